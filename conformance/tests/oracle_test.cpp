// The oracle against the reference, on the CPU and on a GPU if there is one.
#include "conformance/verify/oracle.hpp"

#include <gmock/gmock.h>

#include "bench/cases/selection.hpp"
#include "conformance/check/checker.hpp"
#include "conformance/device/hardware.hpp"
#include "conformance/tests/mismatch.hpp"
#include "conformance/verify/compare.hpp"
#include "conformance/verify/error_bound.hpp"
#include "conformance/verify/numbers.hpp"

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
    SCOPED_TRACE(workload.name() + " on pattern " + std::to_string(static_cast<int>(pattern)));
    const std::vector<RowLayout> rows = draw_rows(workload, 5);
    const Trial want = solve(workload, draw_problem(workload, rows, pattern, 5), pattern);
    const Trial got = solve_on(*device, workload, rows, pattern, 5);
    ASSERT_EQ(bytes_moved(workload, got), bytes_moved(workload, want));
    for (std::size_t side = 0; side < rows.size(); ++side) {
      for (std::size_t i = 0; i < workload.variant->inputs.size(); ++i) {
        const Array &wanted = want.problem.operands[side].arrays[i],
                    &made = got.problem.operands[side].arrays[i];
        if (pattern == Pattern::special ||
            workload.shape.distribution ==
                "cancelling") {  // A NaN's sign and payload are the processor's own.
          expect_near(wanted, {}, made);
        } else {
          EXPECT_TRUE(std::ranges::equal(wanted.bytes(), fetch(made).bytes()));
        }
      }
    }
    for (std::size_t i = 0; i < want.expected.size(); ++i) {
      if (workload.variant->outputs[i].extent == Output::Extent::padding_flag) continue;
      const Array& bounds = want.error_bounds[i];
      ASSERT_EQ(got.error_bounds[i].count(), bounds.count());
      // The last digit of an exp or a log is beyond the oracle's wide arithmetic.
      const bool is_transcendental = workload.variant->name.starts_with("log") && workload.type == Type::f64;
      expect_near(want.expected[i], scaled(bounds, is_transcendental ? 0.1 : 0.001), got.expected[i]);
      expect_near(bounds, scaled(bounds, 1e-6), got.error_bounds[i]);
    }
  }

  void expect_near(const Array& want, const Array& bounds, const Array& on_device) const {
    EXPECT_EQ(test::find_mismatch(want, bounds, fetch(on_device)), std::nullopt);
  }

  static Array scaled(const Array& bounds, double factor) {
    std::vector<double> values(bounds.count());
    for (std::int64_t i = 0; i < bounds.count(); ++i) values[i] = oracle::View::of(bounds).real(i) * factor;
    return {bounds.type(), values};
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
    const bool is_small = subject.workload.shape.items < 1000;
    for (const Pattern pattern : patterns_of(subject.workload)) {
      if (is_small || pattern <= Pattern::random) expect_the_references_trial(subject.workload, pattern);
    }
  }
}

TEST_P(OracleOn, MakesTheReferencesTrialForEverySparseRelation) {
  std::vector<std::string> shapes{"1x11000:repeats"};  // With a long run of one column.
  for (const std::string& modifier : catalog.primitive("sparse_sum").modifiers)
    shapes.push_back("uniform100@2000:" + modifier);
  for (const Case& subject : cases_of({.types = {"i16", "f32"}, .shapes = shapes})) {
    for (const Pattern pattern : patterns_of(subject.workload))
      expect_the_references_trial(subject.workload, pattern);
  }
}

/// Any implementation that is right shows that the chunks join up.
TEST_P(OracleOn, ServesEveryCheckInChunks) {
  const bool on_gpu = device->is_gpu();
  const std::vector<std::string> shapes{"3x2501",          "0+0+700+0+5000+3+0",      "700x3",
                                        "2x30001:repeats", "uniform9@3000:unrelated", "4x500:left_empty"};
  Checker checker({.gpu = 0, .chunk_items = 700});
  for (Case subject : select_cases(
           catalog,
           {.types = {"f32", "u64"}, .shapes = shapes, .implementations = {on_gpu ? "tuned" : "reference"}},
           Purpose::checking)) {
    EXPECT_NO_THROW(checker.check(subject)) << subject.name();
    subject.workload.shape = Shape::parse(subject.workload.shape.name + ":gpu_shifted");
    EXPECT_NO_THROW(checker.check(subject)) << subject.name();
  }
}

TEST_P(OracleOn, ThinsAndCarriesThroughALongRow) {
  const Workload workload =
      cases_of({.variants = {"dot"}, .types = {"f32"}, .shapes = {"1x2000003"}}).front().workload;
  for (const Pattern pattern : {Pattern::whole, Pattern::random})
    expect_the_references_trial(workload, pattern);
}

TEST_P(OracleOn, AllowsTheBoundAndOneUnitInTheLastPlace) {
  const auto passes = [&](Type type, double want, const std::vector<double>& bound, double got) {
    return !test::find_mismatch(put(type, {want}), put(accumulated(type), bound), put(type, {got}), *device);
  };
  for (const Type type : {Type::f16, Type::bf16, Type::f32, Type::f64}) {
    const double unit = spacing_of(type).relative;
    EXPECT_TRUE(passes(type, 0, {}, -0.0) && passes(type, NAN, {}, -NAN) && passes(type, 1, {0}, 1 + unit));
    EXPECT_FALSE(passes(type, 1, {}, 1 + unit) || passes(type, 1, {0}, 1 + 2 * unit));
    EXPECT_TRUE(passes(type, 1, {0.25}, 1.25) && !passes(type, 1, {0.25}, 1.5));
    for (const double odd : {HUGE_VAL, -HUGE_VAL, double{NAN}})
      EXPECT_FALSE(passes(type, 1, {INFINITY}, odd) || passes(type, odd, {INFINITY}, 1));
    EXPECT_FALSE(passes(type, -HUGE_VAL, {INFINITY}, HUGE_VAL));
  }
}

TEST_P(OracleOn, FindsTheFirstWrongElementOfEveryType) {
  std::vector<double> right(3000, 7), wrong = right;
  wrong[1234] = wrong[1235] = wrong[2999] = 9;
  for (const std::string_view name : type_names) {
    const Array expected = put(type_named(name), right), actual = put(type_named(name), wrong);
    EXPECT_EQ(test::find_mismatch(expected, {}, actual, *device), "element 1234: expected 7, got 9") << name;
    Comparisons comparisons(*device);
    comparisons.expect_bits(expected, expected.bytes().data(), nullptr);
    comparisons.expect_bits(expected, actual.bytes().data(),
                            [](std::int64_t index) { return std::to_string(index); });
    EXPECT_EQ(comparisons.first_complaint(), "1234");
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
