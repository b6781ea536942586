// How time grows with the job, and memory with the number of jobs.
#include <cstdio>
#include <filesystem>

#include "cache/disk_store.hpp"
#include "measure.hpp"
#include "support/serialize.hpp"

namespace hipjit::bench {
namespace {

Request with_functions(int count) {
  Request request = saxpy();
  for (int i = 0; i < count; ++i)
    request.source += format("\n__device__ float f{0}(float x) {{ return x * {0} + 1; }}", i);
  return request;
}

Request with_headers(int count) {
  Request request = saxpy();
  for (int i = 0; i < count; ++i) {
    request.headers.push_back({format("part{}.h", i), format("constexpr int k{0} = {0};\n", i)});
    request.source += format("\n#include \"part{}.h\"", i);
  }
  return request;
}

Request with_names(int count) {
  Request request = saxpy();
  request.source = "template <int N> __global__ void fill(int* p) { *p = N; }";
  for (int i = 0; i < count; ++i) request.name_expressions.push_back(format("fill<{}>", i));
  return request;
}

DiskStore filled_store(const std::string& folder, int entries) {
  DiskStore store({.folder = folder});
  const auto entry = std::make_shared<const Entry>(Entry{{}, "code"});
  for (int i = 0; i < entries; ++i) store.put(digest_of(encode(i)), entry);
  return store;
}

double status_mebibytes(const std::string& process, const std::string& field) {
  const std::string status = try_read_file("/proc/" + process + "/status").value_or("");
  const size_t at = status.find(field + ":");
  return at == std::string::npos ? 0 : std::stod(status.substr(at + field.size() + 1)) / 1024;
}

}  // namespace

void run_scaling_rows(const Setting& setting) {
  const RtcClient ours(setting.drop_in);
  const auto compare_sizes = [&](const std::string& what, Request (*make)(int), int usual) {
    compare(
        format("{} {}", usual, what), 3, [&] { return time_compile(ours, made_new(make(usual))); },
        [&] { return time_compile(ours, made_new(make(10 * usual))); }, "ten times as many");
  };
  compare_sizes("functions", with_functions, 2000);
  compare_sizes("supplied headers", with_headers, 300);
  compare_sizes("name expressions", with_names, 100);

  DiskStore usual = filled_store(setting.scratch + "/usual", 10'000);
  DiskStore large = filled_store(setting.scratch + "/large", 100'000);
  const auto write_and_read = [next = 0](DiskStore& store) mutable {
    return milliseconds([&] {
      for (int i = 0; i < 100; ++i) {
        store.put(digest_of(encode(--next)), store.get(digest_of(encode(i))));
      }
    });
  };
  compare("100 hits and writes among 10,000 cache entries", setting.runs,
          std::bind(write_and_read, std::ref(usual)), std::bind(write_and_read, std::ref(large)),
          "ten times as many");
  compare(
      "scanning 10,000 cache entries for eviction", 3,
      [&] { return milliseconds([&] { usual.trim(UINT64_MAX); }); },
      [&] { return milliseconds([&] { large.trim(UINT64_MAX); }); }, "ten times as many");
}

void run_memory_row(const Setting& setting, int compiles) {
  const double before = status_mebibytes("self", "VmRSS");
  const RtcClient ours(setting.drop_in);
  for (int i = 0; i < compiles; ++i) time_compile(ours, made_new(saxpy()));
  double worker = 0;
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    const bool is_ours =
        try_read_file(process.path() / "comm") == "hipjit-worker\n" &&
        contains(try_read_file(process.path() / "environ").value_or(""), setting.scratch);
    if (is_ours) worker = std::max(worker, status_mebibytes(process.path().filename(), "VmHWM"));
  }
  std::printf(
      "after %d compiles: the worker's peak is %.0f MiB, and the application has grown by %.1f "
      "MiB\n",
      compiles, worker, status_mebibytes("self", "VmRSS") - before);
}

}  // namespace hipjit::bench
