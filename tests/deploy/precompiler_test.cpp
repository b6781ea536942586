#include <unistd.h>
#include <hipjit/precompiler.hpp>
#include <hipjit/reduce.hpp>
#include <hipjit/transform.hpp>

#include "deploy/recordings/journal.hpp"
#include "deploy/sandbox.hpp"

namespace hipjit::test {
namespace {

class CompileAhead : public Sandbox {};

/// A text that no cache has seen.
std::string fresh(const std::string& text, const std::string& folder) {
  return text + " /* " + folder + " */";
}

TEST_F(CompileAhead, RunsNothingAndLeavesNothingToCompile) {
  std::vector<int> x(100, 2);
  const auto twice = op(fresh("a * 2", m_folder));
  const auto sum = op(fresh("a + b", m_folder));
  const auto work = [&](const Policy& policy) {
    transform(policy, x.data(), x.data() + x.size(), x.data(), twice);
    return reduce(policy, x.data(), x.data() + x.size(), 0, sum);
  };
  const Precompiler ahead(Device("cpu"));
  work(ahead.policy());
  EXPECT_THAT(x, testing::Each(2));
  ahead.wait();

  const Descriptor journal = memory_file(k_counting_journal);
  setenv(k_journal_variable, format("/proc/{}/fd/{}", getpid(), journal.get()).c_str(), 1);
  EXPECT_EQ(work(par), 400);
  unsetenv(k_journal_variable);
  const std::vector<JournalEvent> events = read_journal(read_file(journal.path()));
  EXPECT_THAT(events,
              testing::AllOf(testing::SizeIs(2),
                             testing::Each(testing::Field(&JournalEvent::origin, Origin::memory))));
}

TEST_F(CompileAhead, ReportsAnErrorOnlyToWhoeverWaits) {
  const Precompiler ahead(Device("cpu"));
  int* const nowhere = nullptr;
  transform(ahead.policy(), nowhere, nowhere + 1, nowhere, op<int>("a + undeclared"));
  EXPECT_THAT([&] { ahead.wait(); }, testing::ThrowsMessage<Error>(HasSubstr("undeclared")));
}

}  // namespace
}  // namespace hipjit::test
