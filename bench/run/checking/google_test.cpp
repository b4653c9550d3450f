#include "bench/run/checking/google_test.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include "bench/util/files.hpp"
#include "bench/util/flags.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

class CaseTest : public testing::Test {
 public:
  CaseTest(const Case& subject, Checker& checker, Outcome& outcome)
      : subject_(subject), checker_(checker), outcome_(outcome) {}

  void TestBody() override {
    outcome_ = outcome_of([&] { return checker_.check(subject_); });
    if (outcome_.status == Outcome::Status::skipped) GTEST_SKIP() << outcome_.detail;
    EXPECT_EQ(outcome_.status, Outcome::Status::passed) << outcome_.detail;
  }

 private:
  const Case& subject_;
  Checker& checker_;
  Outcome& outcome_;
};

/// Takes the place of GoogleTest's printer.
class Forwarder : public testing::EmptyTestEventListener {
 public:
  Forwarder(const Outcome& latest, const OutcomeSink& sink) : latest_(latest), sink_(sink) {}

  void OnTestEnd(const testing::TestInfo& test) override {
    const testing::TestResult& result = *test.result();
    if (result.Failed() && latest_.status != Outcome::Status::failed) {
      sink_({Outcome::Status::failed, result.GetTestPartResult(0).message()});
    } else {
      sink_(latest_);
    }
  }

 private:
  const Outcome& latest_;
  const OutcomeSink& sink_;
};

std::optional<int> number_in(const char* variable) {
  const char* text = std::getenv(variable);
  if (text == nullptr || *text == '\0') return std::nullopt;
  return Flags::parse_number<int>(variable, text);
}

/// GTEST_FILTER, GTEST_SHUFFLE and the like would drop or reorder cases. The supervisor has already sharded
/// them.
void ignore_google_test_settings() {
  unsetenv("GTEST_TOTAL_SHARDS");
  unsetenv("GTEST_SHARD_INDEX");
  unsetenv("GTEST_SHARD_STATUS_FILE");
  GTEST_FLAG_SET(filter, std::string("*"));
  GTEST_FLAG_SET(also_run_disabled_tests, true);  // An implementation may be called DISABLED_anything.
  GTEST_FLAG_SET(shuffle, false);
  GTEST_FLAG_SET(repeat, 1);
  GTEST_FLAG_SET(fail_fast, false);
  GTEST_FLAG_SET(output, std::string());
}

}  // namespace

std::optional<Shard> accept_sharding() {
  const std::optional<int> index = number_in("GTEST_SHARD_INDEX"), count = number_in("GTEST_TOTAL_SHARDS");
  if (index.has_value() != count.has_value() || (index && *index >= *count))
    throw InputError(
        "GTEST_SHARD_INDEX and GTEST_TOTAL_SHARDS go together, and the first must be the smaller");
  if (const char* status = std::getenv("GTEST_SHARD_STATUS_FILE"); status != nullptr && *status != '\0')
    write_atomically(status, "");
  if (!index) return std::nullopt;
  return Shard{*index, *count};
}

void check_with_google_test(std::span<const Case> cases, Checker& checker, const OutcomeSink& sink) {
  ignore_google_test_settings();
  testing::InitGoogleTest();
  Outcome latest;
  for (const Case& subject : cases) {
    testing::RegisterTest(subject.workload.primitive->name.c_str(), subject.name().c_str(), nullptr, nullptr,
                          __FILE__, __LINE__, [&] { return new CaseTest(subject, checker, latest); });
  }
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new Forwarder(latest, sink));
  [[maybe_unused]] const int status = RUN_ALL_TESTS();  // The sink has seen every failure.
}

}  // namespace rowbench::suite
