// What the toolchain's own hipRTC compiles, the drop-in compiles to the same kernels.
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "code_object/elf.hpp"
#include "code_object/kernel_symbols.hpp"
#include "compile/support.hpp"
#include "worker/pool.hpp"

namespace hipjit::test {
namespace {

struct Kernel {
  nlohmann::json metadata;  ///< Argument layout and resources.
  std::string descriptor;
  std::string instructions;
};

// Blanks the offsets in `s_getpc_b64; s_add_u32 literal; s_addc_u32 literal`, which depend on where
// the linker put things.
std::string without_addresses(std::string_view code) {
  std::string blanked(code);
  for (size_t at = 0; at + 20 <= blanked.size(); at += 4) {
    const auto byte = [&](size_t offset) { return static_cast<unsigned char>(code[at + offset]); };
    const bool adds_literals =
        byte(5) == 0xff && byte(7) == 0x80 && byte(13) == 0xff && byte(15) == 0x82;
    const bool follows_long_form =
        byte(1) == 0xff && byte(3) == 0x80 && byte(9) == 0xff && byte(11) == 0x82;
    if (adds_literals) blanked.replace(at + 8, 4, 4, '\0').replace(at + 16, 4, 4, '\0');
    if (follows_long_form) blanked.replace(at + 4, 4, 4, '\0').replace(at + 12, 4, 4, '\0');
  }
  return blanked;
}

std::map<std::string, Kernel> kernels_of(const std::string& code) {
  const ElfFile file(code);
  std::map<std::string, Kernel> kernels;
  const auto metadata = nlohmann::json::from_msgpack(
      file.find_note(k_amd_note_owner, k_amd_metadata_note).value(), false);
  for (const auto& kernel : metadata.at("amdhsa.kernels")) {
    const std::string name = kernel.at(".name");
    std::string descriptor(file.contents_of(*file.find_symbol(name + ".kd")));
    descriptor.replace(16, 8, 8, '\0');  // The offset of the code.
    kernels[name] = {kernel, descriptor,
                     without_addresses(file.contents_of(*file.find_symbol(name)))};
  }
  return kernels;
}

class Differential : public WithToolchain {
 protected:
  static void expect_same(const Request& request) {
    SCOPED_TRACE(request.name + " for " + request.target.text() + " " + join(request.options, " "));
    const Toolchain toolchain = toolchain_for(Platform::amd);
    const ScopedVariable clang_headers(
        "LLVM_PATH", std::filesystem::path(toolchain.clang).parent_path().parent_path());
    // A sanitizer's dlopen ignores the caller's RUNPATH, and would find another ROCm's.
    static const SharedLibrary comgr(
        std::filesystem::path(toolchain.prelude_library).replace_filename("libamd_comgr.so"));
    static const RtcClient amd(amd_hiprtc_of(toolchain));
    const Artifact theirs = amd.compile(request);
    const Artifact ours = drop_in().compile(request);
    ASSERT_THAT(theirs, Compiles());
    ASSERT_THAT(ours, Compiles());
    for (size_t i = 0; i < theirs.lowered_names.size(); ++i) {
      // HIP 5.2 finds a name only if it is spelled as the demangler would.
      EXPECT_THAT(theirs.lowered_names[i], testing::AnyOf(ours.lowered_names[i], ""));
    }
    EXPECT_EQ(ElfFile(ours.code).flags(), ElfFile(theirs.code).flags());
    EXPECT_EQ(ElfFile(ours.code).abi_version(), ElfFile(theirs.code).abi_version());

    const auto expected = kernels_of(theirs.code);
    const auto kernels = kernels_of(ours.code);
    ASSERT_THAT(expected, Not(IsEmpty()));
    ASSERT_EQ(kernels.size(), expected.size());
    // Only the resident engine can repeat HIP 5.2's two rounds of optimisation.
    const bool is_exact = choose_engine(toolchain) == EngineKind::resident ||
                          toolchain.hip_version >= HipVersion{5, 3};
    for (const auto& [name, kernel] : expected) {
      SCOPED_TRACE(name);
      EXPECT_EQ(kernels.at(name).metadata[".args"], kernel.metadata[".args"]);
      if (!is_exact) continue;
      EXPECT_EQ(kernels.at(name).metadata, kernel.metadata);
      EXPECT_TRUE(kernels.at(name).descriptor == kernel.descriptor);
      EXPECT_TRUE(kernels.at(name).instructions == kernel.instructions);
    }
  }
};

TEST_F(Differential, Programs) {
  for (const auto& file : std::filesystem::directory_iterator(HIPJIT_PROGRAMS))
    expect_same(annotated_request(file.path()));
}

TEST_F(Differential, Targets) {
  Request request = annotated_request(HIPJIT_PROGRAMS "/histogram.hip");
  Strings targets = {"gfx906", "gfx908:xnack-", "gfx90a:sramecc+:xnack-", "gfx1030"};
  if (toolchain_for(Platform::amd).hip_version.major >= 6)
    append(targets, {"gfx942", "gfx1100", "gfx1201"});
  for (const std::string& target : targets) {
    request.target = target;
    expect_same(request);
  }
}

// Among these are options that Clang would accept a wrong precompiled prelude for.
TEST_F(Differential, Options) {
  for (const char* options :
       {"", "-munsafe-fp-atomics", "-ffast-math", "-O1", "-ffp-contract=off", "-std=c++17 -DNDEBUG",
        "-fgpu-flush-denormals-to-zero", "--gpu-max-threads-per-block=256 -fno-slp-vectorize",
        "-mcumode -fwrapv"}) {
    expect_same(new_request(R"(extern "C" __global__ void k(float* v, double* sum, int n) {
      for (int i = 0; i < n; ++i) v[i] = v[i] * v[i + 1] + 1 / v[i + 2];
      atomicAdd(v + threadIdx.x, 1.0f);
      atomicAdd(sum, 2.0);
    })",
                            split(options, " ")));
  }
}

TEST_F(Differential, KernelsOfDifferentLaunchBoundsThatShareFunctions) {
  expect_same(new_request(R"(
    __device__ float inner(float x) { return sinf(x) + threadIdx.x; }
    __device__ float outer(float x) { return inner(x) * threadIdx.y; }
    __device__ __attribute__((noinline)) float apart(float x) { return inner(x) / x; }
    __global__ void any(float* p) { p[threadIdx.x] = outer(*p); }
    __global__ __launch_bounds__(128) void calls(float* p) { p[threadIdx.x] = apart(*p); }
    __global__ __launch_bounds__(512) void too(float* p) { p[threadIdx.x] = apart(p[1]); }
    __global__ __launch_bounds__(64) void narrow(float* p) { p[threadIdx.x] = outer(*p); }
    __global__ __launch_bounds__(256, 4) void wide(float* p) { p[threadIdx.x] = inner(*p); }
    __global__ __launch_bounds__(64) void plain(float* p) { p[threadIdx.x] = blockIdx.x; })"));
}

TEST_F(Differential, NamesWithThePreludesOwnTypes) {
  Request request = new_request(
      R"(namespace a { template <class T, int N> __global__ void k(T* p) { p[N] = p[0]; } }
    __constant__ float table[4]; namespace a { __device__ int count; }
    __global__ void plain(int* p) { *p = a::count + table[1]; })");
  request.name_expressions = {
      "a::k<int64_t, 1>", "a::k<uint64_t, 2>", "a::k<float3, 3>", "a::k<__half, 4>", "plain",
      "&table",           "&a::count"};
  expect_same(request);
}

}  // namespace
}  // namespace hipjit::test
