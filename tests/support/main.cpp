#include <gmock/gmock.h>

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  const testing::UnitTest& run = *testing::UnitTest::GetInstance();
  constexpr int k_skipped = 77;
  const bool all_skipped = run.skipped_test_count() > 0 && run.successful_test_count() == 0;
  return status == 0 && all_skipped ? k_skipped : status;
}
