// What a bundle's keys and values are. Users keep bundles, so none of this may change without a new
// version of the format.
//
//   bundle_key(request, salt)  a list of MovableResult, one for each version of the headers
//   k_calls_key                the BundledCalls; version 1 has none
#pragma once

#include "deploy/bundles/bundle.hpp"
#include "deploy/movable_result.hpp"
#include "deploy/recordings/recording.hpp"

namespace hipjit {

/// BundleInfo has the salts.
Digest bundle_key(Request request, std::string_view salt);

/// The keys of all the code that runs on the request's target, the most specific first.
std::vector<Digest> suitable_keys(Request request, std::string_view salt);

/// What it takes to build a bundle's algorithms again.
struct BundledCalls {
  std::vector<RecordedCall> calls;  ///< Once for each target that it was built for.
  std::vector<std::int32_t> cpu_levels;
  std::vector<Digest> kernel_keys;  ///< Of the calls' kernels. All others are the application's.

  static auto fields(auto& self) { return std::tie(self.calls, self.cpu_levels, self.kernel_keys); }
};

constexpr Digest k_calls_key{};

BundledCalls calls_in(const Bundle& bundle);

using ResultVisitor = std::function<void(const Digest& key, const MovableResult&, Author)>;

/// Reads every byte that a lookup could. Programs count as the application's.
void for_each_result(const Bundle& bundle, const ResultVisitor& visit);

}  // namespace hipjit
