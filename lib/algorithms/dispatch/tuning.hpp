// Tile shapes and the like, as data: kernels/tuning/<family>.json, and the user's own file.
//
// A family's file holds "rows", each with a "target", a "bytes" limit and named integers. Rows for
// "any", then for the vendor ("amd", "nvidia", "cpu"), then for the exact architecture apply in
// turn, a later one overriding only the names that it has. Among one target's rows, the one with
// the smallest "bytes" that is at least the item's size applies; a row without "bytes" fits all.
// cpu:wave32 is tuned as sm_90 and cpu:wave64 as gfx90a. "candidates" lists what `hipjit tune`
// tries.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hipjit {

struct Tuning {
  std::vector<std::pair<std::string, int>> values;

  /// Throws if there is no such name.
  int operator[](std::string_view name) const;
};

/// `overrides` is null or "family.name=value ...". All three texts must live forever, since the
/// result is remembered by their addresses.
const Tuning& find_tuning(const char* family, const char* target, std::size_t item_bytes,
                          const char* overrides);

/// Every combination of the family's candidate values, as overrides.
std::vector<std::string> tuning_candidates(const std::string& family);

/// The user's file: HIPJIT_TUNING, or hipjit/tuning.json in the XDG configuration folder. Empty if
/// there is no such folder.
std::string tuning_file_path();

/// Records overrides in the user's file, for items of exactly that size, or with none forgets them.
/// Processes that start later use them.
void save_tuning(const std::string& family, const std::string& target, std::size_t item_bytes,
                 std::string_view overrides);

}  // namespace hipjit
