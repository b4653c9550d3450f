// The oracle against the reference, on the CPU and on a GPU if there is one.
#include "conformance/verify/oracle.hpp"

#include <gmock/gmock.h>

#include "conformance/device/hardware.hpp"
#include "conformance/select/selection.hpp"
#include "conformance/verify/compare.hpp"
#include "conformance/verify/device_compare.hpp"
#include "conformance/verify/numbers.hpp"
#include "conformance/verify/values.hpp"

namespace rowbench::suite {
namespace {

class OracleOn : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const bool on_gpu = GetParam() == "gpu";
    if (on_gpu && !(ROWBENCH_HAS_CUDA && has_nvidia_hardware())) GTEST_SKIP() << "there is no GPU to use";
    device = on_gpu ? open_gpu(0) : open_cpu();
  }

  Array fetch(const Array& array) const { return device->fetch(array.type(), array.bytes()); }

  Array put(Type type, const std::vector<double>& values) const {
    Array array = device->allocate_array(type, std::ssize(values));
    device->write(array.bytes().data(), Array(type, values).bytes());
    return array;
  }

  void expect_the_references_trial(const Workload& workload, Pattern pattern) const {
    SCOPED_TRACE(workload.name() + (pattern == Pattern::whole ? " on whole numbers" : " on random values"));
    const std::vector<RowLayout> rows = draw_rows(workload, 5);
    const Trial want = solve(workload, draw_problem(workload, rows, pattern, 5), pattern);
    const Trial got = Oracle::make_trial(workload, rows, pattern, 5, *device);
    ASSERT_EQ(bytes_moved(workload, got), bytes_moved(workload, want));
    for (std::size_t side = 0; side < rows.size(); ++side) {
      for (std::size_t i = 0; i < workload.variant->inputs.size(); ++i) {
        EXPECT_FALSE(find_difference(want.problem.operands[side].arrays[i].bytes(),
                                     fetch(got.problem.operands[side].arrays[i]).bytes()));
      }
    }
    for (std::size_t i = 0; i < want.expected.size(); ++i) {
      if (workload.variant->outputs[i].extent == Output::Extent::padding_flag) continue;
      const Array& bounds = want.error_bounds[i];
      ASSERT_EQ(got.error_bounds[i].count(), bounds.count());
      // The last digit of an exp or a log is beyond the oracle's wide arithmetic.
      const bool is_transcendental = workload.variant->name == "logsumexp" && workload.type == Type::f64;
      expect_near(want.expected[i], scaled(bounds, is_transcendental ? 0.1 : 0.001), got.expected[i]);
      expect_near(bounds, scaled(bounds, 1e-6), got.error_bounds[i]);
    }
  }

  void expect_near(const Array& want, const Array& bounds, const Array& on_device) const {
    const std::optional<Mismatch> mismatch = find_mismatch(want, bounds, fetch(on_device).bytes());
    EXPECT_FALSE(mismatch) << "element " << mismatch->index << ": " << mismatch->description;
  }

  static Array scaled(const Array& bounds, double factor) {
    return tabulate(bounds.type(), bounds.count(),
                    [&](auto, std::int64_t i) { return oracle::View::of(bounds).real(i) * factor; });
  }

  std::vector<Case> cases_of(Selection selection) const {
    selection.implementations = {"reference"};
    return select_cases(catalog, selection, Purpose::checking);
  }

  const Catalog catalog = Catalog::built_in();
  std::unique_ptr<Device> device;
};

TEST_P(OracleOn, MakesTheReferencesTrialForEveryVariantAndType) {
  const std::vector<Case> cases =
      cases_of({.shapes = {"0x5", "5x0", "300x1", "37x16", "3x4099", "0+1+0+0+5+700+4+0", "mostly_empty@3000",
                           "power_law@5000"}});
  EXPECT_GT(cases.size(), 8 * 150);
  for (const Case& subject : cases) {
    for (const Pattern pattern : {Pattern::whole, Pattern::random})
      expect_the_references_trial(subject.workload, pattern);
  }
}

TEST_P(OracleOn, ThinsAndCarriesThroughALongRow) {
  const Workload workload =
      cases_of({.variants = {"dot"}, .types = {"f32"}, .shapes = {"1x2000003"}}).front().workload;
  for (const Pattern pattern : {Pattern::whole, Pattern::random})
    expect_the_references_trial(workload, pattern);
}

TEST_P(OracleOn, JudgesAsTheHostDoes) {
  const std::vector<double> values{0, -0.0, 1, 1.001, 1.01, 1.5, -1, 1e-7, 1e-42, HUGE_VAL, -HUGE_VAL, NAN};
  int refused = 0;
  for (const Type type : {Type::f16, Type::bf16, Type::f32, Type::f64}) {
    for (const std::vector<double>& bound : std::vector<std::vector<double>>{{}, {0}, {0.005}, {INFINITY}}) {
      for (const double want : values) {
        for (const double got : values) {
          const Array expected = put(type, {want}), actual = put(type, {got});
          const Array bounds = put(type == Type::f64 ? type : Type::f32, bound);
          const bool is_wrong = oracle::find_mismatch(*device, expected, bounds, actual.bytes()).has_value();
          ASSERT_EQ(is_wrong,
                    find_mismatch(fetch(expected), fetch(bounds), fetch(actual).bytes()).has_value())
              << name_of(type) << ": " << want << " and " << got;
          refused += is_wrong ? 1 : 0;
        }
      }
    }
  }
  EXPECT_GT(refused, 1000);
}

TEST_P(OracleOn, FindsTheFirstWrongElementOfEveryType) {
  std::vector<double> right(3000, 7), wrong = right;
  wrong[1234] = wrong[1235] = wrong[2999] = 9;
  for (const std::string_view name : type_names) {
    const Array expected = put(type_named(name), right), actual = put(type_named(name), wrong);
    const std::optional<Mismatch> mismatch = oracle::find_mismatch(*device, expected, {}, actual.bytes());
    ASSERT_TRUE(mismatch) << name;
    EXPECT_EQ(mismatch->index, 1234);
    EXPECT_EQ(mismatch->description, "expected 7, got 9");
    EXPECT_EQ(oracle::find_changed(*device, expected, actual.bytes()), 1234);
    EXPECT_FALSE(oracle::find_changed(*device, expected, put(type_named(name), right).bytes()));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, OracleOn, testing::Values("cpu", "gpu"),
                         [](const auto& test) { return test.param; });

TEST(Wide, KeepsWhatADoubleLoses) {
  using oracle::Wide;
  EXPECT_EQ((Wide{1} + Wide{0x1p-80} + Wide{-1}).high, 0x1p-80);
  EXPECT_EQ((Wide{1 + 0x1p-40} * Wide{1 - 0x1p-40} + Wide{-1}).high, -0x1p-80);
}

}  // namespace
}  // namespace rowbench::suite
