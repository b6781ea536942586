// The C interface, through the drop-in as a linked library.
#include <hipjit/hiprtc.h>
#include <hipjit/inspect.hpp>

#include "compile/support.hpp"
#include "support/serialize.hpp"

namespace hipjit::test {
namespace {

constexpr const char* k_source =
    "template <class T, int N = 1> __global__ void k(T* p) { *p = N; }\n__device__ int count;";

class Program {
 public:
  explicit Program(const char* source = k_source) {
    EXPECT_EQ(hiprtcCreateProgram(&handle, source, "test.hip", 0, nullptr, nullptr),
              HIPRTC_SUCCESS);
  }
  Program(const Program&) = delete;
  ~Program() { hiprtcDestroyProgram(&handle); }

  hiprtcResult compile(std::vector<const char*> options = {"--offload-arch=gfx90a"}) const {
    return hiprtcCompileProgram(handle, static_cast<int>(options.size()), options.data());
  }

  std::string get(decltype(&hiprtcGetCodeSize) get_size, decltype(&hiprtcGetCode) get_bytes) const {
    size_t size = 99;
    EXPECT_EQ(get_size(handle, &size), HIPRTC_SUCCESS);
    std::string bytes(size + 1, '!');
    EXPECT_EQ(get_bytes(handle, bytes.data()), HIPRTC_SUCCESS);
    EXPECT_EQ(bytes.back(), '!') << "wrote past the size";
    return bytes.substr(0, size);
  }
  std::string log() const { return get(hiprtcGetProgramLogSize, hiprtcGetProgramLog); }
  std::string code() const { return get(hiprtcGetCodeSize, hiprtcGetCode); }

  std::string lowered(const char* expression) const {
    const char* name = nullptr;
    const hiprtcResult result = hiprtcGetLoweredName(handle, expression, &name);
    return result == HIPRTC_SUCCESS ? name : hiprtcGetErrorString(result);
  }

  hiprtcProgram handle = nullptr;
};

using Hiprtc = WithToolchain;

bool has_gpu() { return stamp_of("/dev/kfd") || stamp_of("/dev/nvidiactl"); }

TEST(HiprtcArguments, VersionAndErrorStrings) {
  int major = 0;
  int minor = 1;
  EXPECT_EQ(hiprtcVersion(&major, &minor), HIPRTC_SUCCESS);
  EXPECT_EQ(std::pair(major, minor), std::pair(9, 0));
  EXPECT_EQ(hiprtcVersion(nullptr, &minor), HIPRTC_ERROR_INVALID_INPUT);
  EXPECT_STREQ(hiprtcGetErrorString(HIPRTC_ERROR_LINKING), "HIPRTC_ERROR_LINKING");
  EXPECT_NE(hiprtcGetErrorString(static_cast<hiprtcResult>(55)), nullptr);
}

TEST(HiprtcArguments, BadOnesAreErrors) {
  hiprtcProgram handle = nullptr;
  const char* empty = "";
  const char* name = "a.h";
  EXPECT_EQ(hiprtcCreateProgram(nullptr, k_source, nullptr, 0, nullptr, nullptr),
            HIPRTC_ERROR_INVALID_PROGRAM);
  EXPECT_EQ(hiprtcCreateProgram(&handle, nullptr, nullptr, 0, nullptr, nullptr),
            HIPRTC_ERROR_INVALID_INPUT);
  EXPECT_EQ(hiprtcCreateProgram(&handle, "", nullptr, 0, nullptr, nullptr),
            HIPRTC_ERROR_INVALID_INPUT);
  EXPECT_EQ(hiprtcCreateProgram(&handle, k_source, nullptr, -1, &name, &name),
            HIPRTC_ERROR_INVALID_INPUT);
  EXPECT_EQ(hiprtcCreateProgram(&handle, k_source, nullptr, 1, nullptr, nullptr),
            HIPRTC_ERROR_INVALID_INPUT);
  EXPECT_EQ(hiprtcCreateProgram(&handle, k_source, nullptr, 1, &empty, &name),
            HIPRTC_ERROR_INVALID_INPUT);
  EXPECT_EQ(hiprtcDestroyProgram(&handle), HIPRTC_SUCCESS);
  EXPECT_EQ(hiprtcCompileProgram(nullptr, 0, nullptr), HIPRTC_ERROR_INVALID_PROGRAM);

  Program program;
  EXPECT_EQ(hiprtcCompileProgram(program.handle, 1, nullptr), HIPRTC_ERROR_INVALID_INPUT);
  EXPECT_EQ(hiprtcCompileProgram(program.handle, -1, &name), HIPRTC_ERROR_INVALID_INPUT);
  EXPECT_EQ(hiprtcAddNameExpression(program.handle, ""), HIPRTC_ERROR_INVALID_INPUT);
  EXPECT_EQ(hiprtcGetCodeSize(program.handle, nullptr), HIPRTC_ERROR_INVALID_INPUT);
  EXPECT_EQ(program.code() + program.log(), "");
  size_t size = 0;
  EXPECT_EQ(hiprtcGetBitcodeSize(program.handle, &size), HIPRTC_ERROR_INVALID_PROGRAM);
  EXPECT_EQ(hiprtcDestroyProgram(&program.handle), HIPRTC_SUCCESS);
  EXPECT_EQ(hiprtcGetCodeSize(program.handle, &size), HIPRTC_ERROR_INVALID_PROGRAM);
}

TEST_F(Hiprtc, LowersNames) {
  const Program program;
  for (const char* name : {"k<float>", "k<float>", "&k<unsigned int, 2>", "count",
                           "static_cast<void (*)(char*)>(k<char>)"}) {
    EXPECT_EQ(hiprtcAddNameExpression(program.handle, name), HIPRTC_SUCCESS);
  }
  EXPECT_EQ(program.lowered("k<float>"), "HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID");
  ASSERT_EQ(program.compile(), HIPRTC_SUCCESS) << program.log();
  EXPECT_EQ(program.lowered("k<float>"), "_Z1kIfLi1EEvPT_");
  EXPECT_EQ(program.lowered("k< unsigned int,2 >"), "_Z1kIjLi2EEvPT_");
  EXPECT_EQ(program.lowered("&count"), "count");
  EXPECT_EQ(program.lowered("static_cast<void (*)(char*)>(k<char>)"), "_Z1kIcLi1EEvPT_");
  EXPECT_EQ(hiprtcAddNameExpression(program.handle, "k<int>"), HIPRTC_SUCCESS);
  EXPECT_EQ(program.lowered("k<int>"), "HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID");
  EXPECT_EQ(program.code().back(), '\0') << "CuPy drops the last byte";
}

TEST_F(Hiprtc, CompilesAgainAfreshEachTime) {
  const Program program("__global__ void k(int* p) { *p = VALUE; }");
  EXPECT_EQ(program.compile(), HIPRTC_ERROR_COMPILATION);
  EXPECT_THAT(program.log(), HasSubstr("test.hip:1:34: error"));
  EXPECT_EQ(program.compile({"--gpu-architecture=gfx90a", "-D VALUE=1", "", "-hip-pch"}),
            HIPRTC_SUCCESS);
  EXPECT_EQ(program.log(), "");
  EXPECT_EQ(program.compile({"--offload-arch=gfx1030", "-DVALUE=1"}), HIPRTC_SUCCESS);
  EXPECT_EQ(inspect(program.code()).target, "gfx1030");
}

TEST_F(Hiprtc, ArchitectureErrorsSayWhy) {
  const Program program;
  EXPECT_EQ(program.compile({"--offload-arch=gfx90a,gfx906"}), HIPRTC_ERROR_COMPILATION);
  EXPECT_THAT(program.log(), HasSubstr("one architecture at a time"));
  if (has_gpu()) return;
  const ScopedVariable fallback("HIPJIT_ARCH", "gfx908");
  ASSERT_EQ(program.compile({}), HIPRTC_SUCCESS) << program.log();
  EXPECT_EQ(inspect(program.code()).target, "gfx908");
  const ScopedVariable none("HIPJIT_ARCH", std::nullopt);
  EXPECT_EQ(program.compile({}), HIPRTC_ERROR_COMPILATION);
  EXPECT_THAT(program.log(), HasSubstr("HIPJIT_ARCH"));
}

TEST_F(Hiprtc, SuppliedHeadersComeFirstAndTheLastWins) {
  const ScratchFolder folder;
  folder.write("a.h", "#error from disk");
  Request request =
      storing("A + B + C", "#include \"a.h\"\n#include <sub/b.h>\n#include \"../up.h\"",
              {"-I", folder.path()});
  request.headers = {{"a.h", "#error replaced"},
                     {"a.h", "#define A 1"},
                     {"sub/b.h", "#include \"c.h\""},
                     {"sub/c.h", "#define B 2"},
                     {"../up.h", "#define C 3"}};
  EXPECT_THAT(drop_in().compile(request), Compiles());
  request.headers[3].text = "\n#error here";
  EXPECT_THAT(drop_in().compile(request), FailsWith("\nsub/c.h:2:2: error: here"));
}

class HiprtcLink : public WithToolchain {
 protected:
  void SetUp() override {
    if (has_gpu()) GTEST_SKIP() << "a link is for the current GPU, and these inputs are for gfx90a";
    WithToolchain::SetUp();
  }

  static std::string bitcode(const char* source) {
    const Program program(source);
    EXPECT_EQ(program.compile({"--offload-arch=gfx90a", "-fgpu-rdc"}), HIPRTC_SUCCESS)
        << program.log();
    return program.get(hiprtcGetBitcodeSize, hiprtcGetBitcode);
  }
  static std::string caller() {
    return bitcode(
        "__device__ float f(float); static __device__ int n; extern \"C\" __global__ void k(float* "
        "p) { *p = f(*p) + n++; }");
  }
  static std::string callee() {
    return bitcode(
        "static __device__ int n; __device__ float f(float x) { return sinf(x) + n++; }");
  }

  static std::string bundled(const std::string& code, const std::string& target = "gfx90a") {
    const std::string id = "hip-amdgcn-amd-amdhsa--" + target;
    return "__CLANG_OFFLOAD_BUNDLE__" + encode(size_t{1}, 56 + id.size(), code.size(), id) + code;
  }

  static Artifact link(std::vector<std::pair<hiprtcJITInputType, std::string>> inputs) {
    std::array<char, 4096> log{};
    hiprtcJIT_option options[] = {HIPRTC_JIT_ERROR_LOG_BUFFER,
                                  HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void* values[] = {log.data(), reinterpret_cast<void*>(log.size())};
    hiprtcLinkState state = nullptr;
    EXPECT_EQ(hiprtcLinkCreate(2, options, values, &state), HIPRTC_SUCCESS);
    for (auto& [type, bytes] : inputs) {
      EXPECT_EQ(
          hiprtcLinkAddData(state, type, bytes.data(), bytes.size(), nullptr, 0, nullptr, nullptr),
          HIPRTC_SUCCESS);
    }
    void* code = nullptr;
    size_t size = 0;
    const hiprtcResult result = hiprtcLinkComplete(state, &code, &size);
    Artifact artifact{result == HIPRTC_SUCCESS,
                      size == 0 ? "" : std::string(static_cast<char*>(code), size), log.data()};
    EXPECT_EQ(hiprtcLinkComplete(state, &code, &size), HIPRTC_ERROR_LINKING);
    EXPECT_EQ(hiprtcLinkDestroy(state), HIPRTC_SUCCESS);
    EXPECT_EQ(hiprtcLinkDestroy(state), HIPRTC_ERROR_INVALID_INPUT);
    return artifact;
  }

  static constexpr auto k_bitcode = HIPRTC_JIT_INPUT_LLVM_BITCODE;
  static constexpr auto k_bundle = HIPRTC_JIT_INPUT_LLVM_BUNDLED_BITCODE;
  ScopedVariable m_target{"HIPJIT_ARCH", "gfx90a"};
};

TEST_F(HiprtcLink, TakesBitcodeTextBundlesAndArchives) {
  const Artifact plain = link({{k_bitcode, caller()}, {k_bitcode, callee()}});
  ASSERT_THAT(plain, Compiles());
  EXPECT_THAT(inspect(plain.code).kernels, ElementsAre(testing::Field(&KernelReport::symbol, "k")));
  EXPECT_EQ(link({{k_bundle, bundled(caller())}, {k_bundle, bundled(callee())}}).code, plain.code);

  const std::string member = bundled(callee());
  const std::string archive = format("!<arch>\n{:<48}{:<10}`\n{}", "f.bc/", member.size(), member);
  EXPECT_EQ(
      link({{k_bitcode, caller()}, {HIPRTC_JIT_INPUT_LLVM_ARCHIVES_OF_BUNDLED_BITCODE, archive}})
          .code,
      plain.code);
  EXPECT_THAT(link({{k_bitcode, caller()},
                    {k_bitcode,
                     "target triple = \"amdgcn-amd-amdhsa\"\ndefine float @_Z1ff(float %x) { ret "
                     "float %x }"}}),
              Compiles());
}

TEST_F(HiprtcLink, FailuresFillTheLog) {
  EXPECT_THAT(link({{k_bitcode, caller()}}), FailsWith("f(float)"));
  EXPECT_THAT(link({{k_bitcode, callee()}, {k_bitcode, callee()}}), FailsWith("duplicate symbol"));
  EXPECT_THAT(link({{k_bitcode, "garbage"}}), FailsWith("not LLVM bitcode"));
  EXPECT_THAT(link({{k_bitcode, caller().substr(0, 200)}}), FailsWith("error"));
  EXPECT_THAT(link({{k_bundle, caller()}}), FailsWith("labelled as bundled"));
  EXPECT_THAT(link({{k_bundle, bundled(caller(), "gfx906")}}), FailsWith("no code for gfx90a"));
}

TEST_F(HiprtcLink, ReadsFilesAndRefusesOtherKinds) {
  const ScratchFolder folder;
  const std::string path = folder.write("f.bc", callee());
  hiprtcLinkState state = nullptr;
  ASSERT_EQ(hiprtcLinkCreate(0, nullptr, nullptr, &state), HIPRTC_SUCCESS);
  const auto add = [&](int type, const std::string& file) {
    return hiprtcLinkAddFile(state, static_cast<hiprtcJITInputType>(type), file.c_str(), 0, nullptr,
                             nullptr);
  };
  EXPECT_EQ(add(HIPRTC_JIT_INPUT_PTX, path), HIPRTC_ERROR_INVALID_INPUT);
  EXPECT_EQ(add(77, path), HIPRTC_ERROR_PROGRAM_CREATION_FAILURE);
  EXPECT_EQ(add(k_bitcode, path + ".absent"), HIPRTC_ERROR_PROGRAM_CREATION_FAILURE);
  EXPECT_EQ(add(k_bitcode, "/dev/zero"), HIPRTC_ERROR_PROGRAM_CREATION_FAILURE);
  EXPECT_EQ(add(k_bitcode, path), HIPRTC_SUCCESS);
  void* code = nullptr;
  size_t size = 0;
  EXPECT_EQ(hiprtcLinkComplete(state, &code, &size), HIPRTC_SUCCESS);
  hiprtcLinkDestroy(state);
}

TEST_F(HiprtcLink, RelocatableCodeIsAsTheToolchainsHiprtcGivesIt) {
  const Program program;
  hiprtcAddNameExpression(program.handle, "k<int>");
  ASSERT_EQ(program.compile({"--offload-arch=gfx90a", "-fgpu-rdc"}), HIPRTC_SUCCESS)
      << program.log();
  EXPECT_EQ(program.lowered("k<int>"), "_Z1kIiLi1EEvPT_");
  EXPECT_EQ(program.code().empty(), (toolchain_for(Platform::amd).hip_version >= HipVersion{5, 3}));
}

}  // namespace
}  // namespace hipjit::test
