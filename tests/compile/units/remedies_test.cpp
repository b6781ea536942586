// The rules, on logs that Clang 22 and NVRTC 13 wrote.
#include "engines/remedies.hpp"

#include <gtest/gtest.h>

#include <deque>
#include <filesystem>

#include "support/os/file.hpp"

namespace hipjit {
namespace {

RemedyContext context_for(Platform platform) {
  static std::deque<std::string> texts;
  static const auto headers = [] {
    std::vector<FileView> found;
    for (const auto& file :
         std::filesystem::recursive_directory_iterator(HIPJIT_KERNELS "/platform")) {
      if (!file.is_regular_file()) continue;
      const std::string name = file.path().lexically_relative(HIPJIT_KERNELS);
      found.push_back({texts.emplace_back("hipjit/kernels/" + name),
                       texts.emplace_back(read_file(file.path()))});
    }
    return found;
  }();
  return {platform, headers, "", true, true};
}

std::string stored_log(std::string_view name) {
  return read_file(format("{}/{}.log", HIPJIT_LOGS, name));
}

std::string describe(const std::optional<Remedy>& remedy) {
  if (!remedy) return "none";
  const PreludeChoice& choice = remedy->choice;
  Strings parts;
  for (const auto& [is_set, word] : {std::pair{remedy->is_guess, "guess"},
                                     {choice.standard_library, "standard library"},
                                     {choice.installed_headers, "installed headers"},
                                     {choice.default_device, "default device"},
                                     {choice.cuda_headers, "CUDA headers"},
                                     {choice.redefines_macros, "redefines macros"},
                                     {choice.own_math_functions, "own math"}}) {
    if (is_set) parts.emplace_back(word);
  }
  for (const std::string& extra : choice.extras)
    parts.push_back(extra.substr(extra.rfind('/') + 1));
  for (const Declaration& clash : choice.clashes) parts.push_back("yield " + clash.name);
  for (const std::string& name : choice.hidden_names) parts.push_back("hide " + name);
  for (const std::string& name : choice.hidden_macros) parts.push_back("undef " + name);
  return join(parts, ", ");
}

TEST(Remedies, FollowFromTheErrors) {
  using enum Platform;
  const std::tuple<std::string_view, Platform, std::string_view> rows[] = {
      {"misspelt_name", amd, "none"},
      {"misspelt_name", cpu, "none"},
      {"missing_header", amd, "none"},
      {"missing_macro", amd, "limits.hpp"},
      {"narrow_mask", amd, "sync_functions.hpp"},
      {"warp_size", amd, "warp_size.hpp"},
      {"complex_builtin", amd, "standard library"},
      {"host_interface", amd, "standard library"},
      {"unannotated_function", amd, "default device"},
      {"own_type", amd, "yield __half"},
      {"own_function", amd, "yield rsqrtf"},
      {"own_operator", amd, "yield operator"},
      {"own_typedef", amd, "hide int8_t"},
      {"redefined_macro", amd, "redefines macros"},
      {"name_of_macro", amd, "guess, undef MASK1"},
      {"cuda_header", amd, "CUDA headers"},
      {"cuda_header", cpu, "CUDA headers"},
      {"cpu_own_function", cpu, "own math"},
      {"nvrtc_vector_operator", nvidia, "vector_types.hpp"},
      {"nvrtc_name_of_macro", nvidia, "guess, undef INFINITY"},
      {"nvrtc_own_typedef", nvidia, "hide int8_t"},
  };
  for (const auto& [log, platform, expected] : rows)
    EXPECT_EQ(describe(find_remedy({}, stored_log(log), context_for(platform))), expected) << log;
}

/// Fails with each of the logs in turn, and returns the one that is reported.
std::string reported_after(const Strings& logs) {
  size_t attempts = 0;
  const Artifact artifact = compile_with_remedies({}, context_for(Platform::amd), [&](const auto&) {
    return Artifact{.log = stored_log(logs.at(attempts++))};
  });
  EXPECT_EQ(attempts, logs.size());
  return artifact.log;
}

TEST(Remedies, LeaveTheSourcesOwnErrorToReport) {
  EXPECT_EQ(reported_after({"misspelt_name"}), stored_log("misspelt_name"));
  EXPECT_EQ(reported_after({"missing_macro", "own_type", "misspelt_name"}),
            stored_log("misspelt_name"));
  EXPECT_EQ(reported_after({"name_of_macro", "misspelt_name"}), stored_log("name_of_macro"));
  // The standard library, then the installed headers, and then nothing is left to try.
  EXPECT_EQ(reported_after({"host_interface", "host_interface", "host_interface"}),
            stored_log("host_interface"));
}

}  // namespace
}  // namespace hipjit
