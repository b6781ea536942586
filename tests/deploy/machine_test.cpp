// Machines that differ from this one, made in a mount namespace.
#include "deploy/sandbox.hpp"
#include "toolchain/gpu_libraries.hpp"

namespace hipjit::test {
namespace {

class Machine : public Sandbox {};

TEST_F(Machine, AGpuThatIsPresentButUnusableIsAnError) {
  if (has_hardware(Vendor::nvidia)) GTEST_SKIP() << "this machine has a real GPU";
  const Strings with_gpu = {
      find_program("unshare").value_or("/bin/false"), "-Urm", "sh", "-c",
      R"(mount -t tmpfs none /dev && touch /dev/null /dev/nvidiactl && exec "$0")"};
  if (run(with_gpu + Strings{"true"}).status != 0)
    GTEST_SKIP() << "this machine lets no test mount a file system";
  EXPECT_THAT(refusal(with_gpu + Strings{k_sorting_application}, {"HIPJIT_DEVICE"}),
              testing::AllOf(HasSubstr("nvidia GPU is present but unusable"), HasSubstr("libcuda"),
                             HasSubstr("HIPJIT_DEVICE=cpu")));
  EXPECT_EQ(succeed(with_gpu + Strings{k_sorting_application}, {"HIPJIT_DEVICE=cpu"}), "10\n");
}

}  // namespace
}  // namespace hipjit::test
