// Offload bundles, as the toolchain's own clang writes them and as each Clang spells their entries.
#include <zlib.h>
#include <zstd.h>

#include "code_object/offload_bundle.hpp"
#include "compile/support.hpp"
#include "support/os/process.hpp"
#include "support/serialize.hpp"

namespace hipjit::test {
namespace {

std::string packed(const std::string& bundle, std::uint16_t version, bool with_zstd) {
  std::string data(2 * bundle.size(), '\0');
  uLongf size = data.size();
  if (with_zstd) {
    size = ZSTD_compress(data.data(), size, bundle.data(), bundle.size(), 1);
  } else {
    compress(reinterpret_cast<Bytef*>(data.data()), &size,
             reinterpret_cast<const Bytef*>(bundle.data()), bundle.size());
  }
  const std::string sizes[] = {encode(std::uint32_t(bundle.size())),
                               encode(std::uint32_t(size + 24), std::uint32_t(bundle.size())),
                               encode(std::uint64_t(size + 32), std::uint64_t(bundle.size()))};
  return "CCOB" + encode(version, std::uint16_t{with_zstd}) + sizes[version - 1] +
         encode(std::uint64_t{0}) + data.substr(0, size);
}

TEST(BundleFormats, TheExactProcessorComesBeforeAGenericOne) {
  const std::string bundle =
      make_offload_bundle({{"hip-amdgcn-amd-amdhsa-unknown-gfx11-generic", "generic"},
                           {"hipv4-amdgcn-amd-amdhsa--gfx1100", "exact"},
                           {"hip-amdgpu9.42-amd-amdhsa-unknown-gfx942:xnack-", "off"}});
  EXPECT_EQ(unbundle(bundle, "gfx1100"), "exact");
  EXPECT_EQ(unbundle(bundle, "gfx1151"), "generic");
  EXPECT_EQ(unbundle(bundle, "gfx942:sramecc+:xnack-"), "off");
  EXPECT_EQ(unbundle(bundle, "gfx942:xnack+"), std::nullopt);
}

TEST(BundleFormats, EachCompressedFormIsReadOrRefused) {
  const std::string bundle = make_offload_bundle({{offload_id("gfx90a"), "code"}});
  for (const std::uint16_t version : {1, 2, 3}) {
    for (const bool with_zstd : {false, true}) {
      const std::string whole = packed(bundle, version, with_zstd);
      EXPECT_EQ(unbundle(whole, "gfx90a"), "code");
      for (size_t size = 4; size < whole.size(); ++size)
        EXPECT_THROW(unbundle(whole.substr(0, size), "gfx90a"), Error) << size;
    }
  }
  const auto header = [](std::uint16_t version, std::uint64_t size) {
    return "CCOB" + encode(version, std::uint16_t{1}, std::uint64_t{32}, size, std::uint64_t{0});
  };
  EXPECT_THAT(error_from([&] { decompress_bundle(header(4, 1)); }), HasSubstr("unknown version 4"));
  EXPECT_THAT(error_from([&] { decompress_bundle(header(3, 1ULL << 40)); }), HasSubstr("limit"));
}

using OffloadBundles = WithToolchain;

TEST_F(OffloadBundles, ClangsCompressedBitcodeLinks) {
  const Toolchain toolchain = toolchain_for(Platform::amd);
  const ScratchFolder folder;
  const std::string source =
      folder.write("k.hip", "extern \"C\" __attribute__((global)) void linked() {}");
  const std::string log = output_of(
      {{toolchain.clang, "-x", "hip", "--cuda-device-only", "-nogpuinc", "-nogpulib", "-O1",
        "--offload-arch=gfx90a", "--offload-arch=gfx1030", "-fgpu-rdc", "--gpu-bundle-output",
        "--offload-compress", "--no-offload-new-driver", "-c", source, "-o", folder / "k.bc"}});
  const std::string bundle = try_read_file(folder / "k.bc").value_or("");
  if (!bundle.starts_with("CCOB"))
    GTEST_SKIP() << "this clang writes no compressed bundle: " << log;
  const Artifact artifact = compiled({.target = "gfx1030", .link_inputs = {{"k.bc", bundle}}});
  ASSERT_THAT(artifact, Compiles());
  EXPECT_THAT(artifact.code, HasSubstr("linked.kd"));
}

}  // namespace
}  // namespace hipjit::test
