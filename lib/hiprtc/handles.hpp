#pragma once

#include <hipjit/hiprtc.h>

#include <pthread.h>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <new>

namespace hipjit {

/// The live objects behind one kind of C handle, so that a stale handle is an error, not a crash.
/// They stay valid in a forked child.
template <class Object>
class Handles {
 public:
  static void* add(std::shared_ptr<Object> object) {
    const std::lock_guard lock(all().m_mutex);
    // Numbers, since an address could be reused by a later object.
    void* handle = reinterpret_cast<void*>(all().m_last += alignof(std::max_align_t));
    all().m_objects.emplace(handle, std::move(object));
    return handle;
  }

  static std::shared_ptr<Object> find(void* handle) {
    const std::lock_guard lock(all().m_mutex);
    const auto found = all().m_objects.find(handle);
    return found == all().m_objects.end() ? nullptr : found->second;
  }

  static bool remove(void* handle) {
    const std::lock_guard lock(all().m_mutex);
    return all().m_objects.erase(handle) > 0;
  }

 private:
  static Handles& all() {
    // Never destroyed: static destructors may still call.
    static Handles* const handles = [] {
      const auto unlock = [] { all().m_mutex.unlock(); };
      auto* created = new Handles;
      pthread_atfork([] { all().m_mutex.lock(); }, unlock, unlock);
      return created;
    }();
    return *handles;
  }

  std::mutex m_mutex;
  std::map<void*, std::shared_ptr<Object>> m_objects;
  uintptr_t m_last = 0x10000;
};

/// Keeps exceptions out of C callers.
template <class Call>
hiprtcResult guarded(Call call) noexcept {
  try {
    return call();
  } catch (const std::bad_alloc&) {
    return HIPRTC_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception&) {
    return HIPRTC_ERROR_INTERNAL_ERROR;
  }
}

/// Calls `use` with the handle's object, locked; gives `stale` if there is none.
template <class Object, class Use>
hiprtcResult with_object(void* handle, hiprtcResult stale, Use use) noexcept {
  return guarded([&]() -> hiprtcResult {
    const auto object = Handles<Object>::find(handle);
    if (!object) return stale;
    const std::lock_guard lock(object->mutex);
    return use(*object);
  });
}

}  // namespace hipjit
