#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hipjit {

/// A vendor library loaded on demand. It is never unloaded: such libraries start threads.
class SharedLibrary {
 public:
  /// `name` is a path or a name for the loader to search. Test the result, then read error().
  explicit SharedLibrary(const std::string& name);

  explicit operator bool() const { return m_handle != nullptr; }
  const std::string& error() const { return m_error; }

  /// The symbol's address, or null.
  void* find(const char* symbol) const;

  /// Points `function` at the symbol; throws if there is none.
  template <class Function>
  void bind(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(require(symbol));
  }

 private:
  void* require(const char* symbol) const;

  std::string m_name;
  void* m_handle;
  std::string m_error;
};

/// The paths of this process's libraries. The first is empty, and stands for the program.
std::vector<std::string> loaded_libraries();

/// The folders in which the loader looks on behalf of one of those, apart from its cache.
std::vector<std::string> library_search_path(const std::string& loaded);

/// The path of a library in this process whose file name starts with `name`.
std::optional<std::string> loaded_library(std::string_view name);

/// How many libraries this process has ever loaded. Much quicker than looking for one.
std::uint64_t library_loads();

}  // namespace hipjit
