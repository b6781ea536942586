// Tile shapes and the like, as data: kernels/tuning/<family>.json, and the user's own file.
//
// A family's file holds "rows", each with a "target", a "bytes" limit and named integers. Rows for
// "any", then for the vendor ("amd", "nvidia", "cpu"), then for the exact architecture apply in
// turn, a later one overriding only the names that it has. Among one target's rows, the one with
// the smallest "bytes" that is at least the item's size applies; a row without "bytes" fits all.
// cpu:wave32 is tuned as sm_90 and cpu:wave64 as gfx90a. "candidates" lists what `hipjit tune`
// tries. "former_name" is what users' files and settings of release 0.1.1 call the family.
//
// The build turns the first row's names into a struct (see TuningStruct.cmake), which is how plans
// read them. A family that "extends" another has all of its names, and its struct as a base.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace hipjit {

/// What decides a family's values. The texts must live forever, since the values are remembered by
/// their addresses.
struct TuningKey {
  const char* family;
  const char* target;
  std::size_t item_bytes;
  const char* overrides;  ///< Null, or "family.name=value ...".
};

using TuningLookup = std::function<int(const char* name)>;

/// The struct that `parse` made of these values, the first time that they were asked for.
const void* find_tuning(const TuningKey& key, std::shared_ptr<void> (*parse)(const TuningLookup&));

/// `Family` is the struct of a generated header, such as ScanTuning of "tuning/scan.hpp".
template <class Family>
const Family& find_tuning(const char* target, std::size_t item_bytes, const char* overrides) {
  const auto parse = [](const TuningLookup& value_of) -> std::shared_ptr<void> {
    auto tuning = std::make_shared<Family>();
    tuning->read(value_of);
    return tuning;
  };
  return *static_cast<const Family*>(
      find_tuning({Family::family, target, item_bytes, overrides}, parse));
}

/// Throws if a setting names no tuning or has an impossible value, whether or not a plan reads it.
void check_overrides(const char* overrides);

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
