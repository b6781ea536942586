// Finds the notes that <hipjit/embed.h> writes.
#include <link.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <mutex>

#include "deploy/bundles/bundle.hpp"
#include "support/per_process.hpp"

namespace hipjit {
namespace {

constexpr std::string_view k_owner{"hipjit\0", 7};
constexpr std::uint32_t k_bundle_note = 1;

struct Known {
  std::mutex mutex;
  std::uint64_t loads_and_unloads = 0;
  std::vector<EmbeddedBundle> bundles;
};

std::string program_path() {
  std::error_code no_proc;
  const std::string path = std::filesystem::read_symlink("/proc/self/exe", no_proc);
  return no_proc ? program_invocation_name : path;
}

void add_bundles(std::string_view notes, size_t alignment, const char* file,
                 std::vector<EmbeddedBundle>& bundles) {
  const auto aligned = [&](size_t size) { return (size + alignment - 1) / alignment * alignment; };
  for (ElfW(Nhdr) note{}; notes.size() >= sizeof note;) {
    std::memcpy(&note, notes.data(), sizeof note);
    const size_t start = aligned(sizeof note + note.n_namesz);
    const size_t end = aligned(start + note.n_descsz);
    if (end > notes.size()) return;
    struct {
      std::int64_t distance;
      std::uint64_t size;
    } extent{};
    if (notes.substr(sizeof note, note.n_namesz) == k_owner && note.n_type == k_bundle_note &&
        note.n_descsz == sizeof extent) {
      std::memcpy(&extent, &notes[start], sizeof extent);
      bundles.push_back(
          {*file == '\0' ? program_path() : file, {&notes[start] + extent.distance, extent.size}});
    }
    notes.remove_prefix(end);
  }
}

int visit_object(dl_phdr_info* object, size_t /*size*/, void* bundles) {
  for (int i = 0; i < object->dlpi_phnum; ++i) {
    const ElfW(Phdr) & segment = object->dlpi_phdr[i];
    if (segment.p_type != PT_NOTE) continue;
    add_bundles(
        {reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr), segment.p_memsz},
        segment.p_align == 8 ? 8 : 4, object->dlpi_name,
        *static_cast<std::vector<EmbeddedBundle>*>(bundles));
  }
  return 0;
}

int count_changes(dl_phdr_info* object, size_t /*size*/, void* count) {
  *static_cast<std::uint64_t*>(count) = object->dlpi_adds + object->dlpi_subs;
  return 1;
}

}  // namespace

std::vector<EmbeddedBundle> embedded_bundles() {
  auto& known = per_process<Known>();
  std::uint64_t changes = 0;
  dl_iterate_phdr(count_changes, &changes);
  const std::lock_guard lock(known.mutex);
  if (changes != known.loads_and_unloads) {
    known.loads_and_unloads = changes;
    known.bundles.clear();
    dl_iterate_phdr(visit_object, &known.bundles);
  }
  return known.bundles;
}

}  // namespace hipjit
