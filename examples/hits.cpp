// Sorts, scans and reduces a struct on the default device, and checks the results on the host.
#include <hipjit/hipjit.hpp>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <random>

struct Hit {
  float t;
  std::int32_t id;
};
HIPJIT_STRUCT(Hit, t, id);

namespace {

bool report(const char* what, const std::vector<Hit>& actual, const std::vector<Hit>& expected) {
  const bool is_right = std::equal(actual.begin(), actual.end(), expected.begin(),
                                   [](Hit a, Hit b) { return a.t == b.t && a.id == b.id; });
  std::printf("%-42s%s\n", what, is_right ? "right" : "WRONG");
  return is_right;
}

}  // namespace

int main() try {
  std::vector<Hit> host(1'000'000);
  std::minstd_rand random;
  for (Hit& hit : host)
    hit = {static_cast<float>(random() % 100'000), static_cast<std::int32_t>(random() % 1000)};
  hipjit::device_vector<Hit> hits(host);

  hipjit::sort(hits.begin(), hits.end(), hipjit::by("a.id", hipjit::descending("a.t")));
  std::stable_sort(host.begin(), host.end(),
                   [](Hit a, Hit b) { return a.id != b.id ? a.id < b.id : a.t > b.t; });
  bool is_right = report("sort: by id, then farthest first", hits.to_host(), host);

  const auto nearer = HIPJIT_LAMBDA((Hit a, Hit b) { return b.t < a.t ? b : a; });
  const Hit nearest =
      hipjit::reduce(hits.begin(), hits.end(), Hit{1e30f, -1}, hipjit::op("b.t < a.t ? b : a"));
  is_right &= report("reduce: the nearest hit", {nearest},
                     {std::accumulate(host.begin(), host.end(), host[0], nearer)});

  hipjit::inclusive_scan(hits.begin(), hits.end(), hits.begin(), nearer);
  std::partial_sum(host.begin(), host.end(), host.begin(), nearer);
  is_right &= report("scan: the nearest hit so far", hits.to_host(), host);
  return is_right ? 0 : 1;
} catch (const hipjit::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
