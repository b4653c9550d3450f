#include <gmock/gmock.h>

#include "bench/cases/selection.hpp"
#include "conformance/model/errors.hpp"
#include "conformance/verify/trial.hpp"

namespace rowbench::suite {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Catalog& catalog() {
  static const Catalog built_in = Catalog::built_in();
  return built_in;
}

std::vector<std::string> workloads(Selection selection, Purpose purpose = Purpose::timing) {
  selection.implementations = {"host"};
  std::vector<std::string> names;
  for (const Case& subject : select_cases(catalog(), selection, purpose))
    names.push_back(subject.workload.name());
  return names;
}

RowLayout rows_of(std::string_view shape) { return RowLayout::draw(Shape::parse(shape), Random(1)); }

TEST(Shape, DrawsTheRowsThatItNames) {
  const RowLayout listed = rows_of("1+0+2x3");
  const auto* offsets = listed.all().offsets;
  EXPECT_THAT(std::vector(offsets, offsets + listed.count() + 1), ElementsAre(0, 1, 1, 4, 7));
  EXPECT_EQ(listed.row_of(1), 2);

  const RowLayout uniform = rows_of("uniform16@160000");
  EXPECT_EQ(uniform.items(), 160000);
  EXPECT_EQ(uniform.longest(), 32);
  EXPECT_NEAR(uniform.count(), 10000, 300);

  const RowLayout power_law = rows_of("power_law@160000");
  EXPECT_EQ(power_law.items(), 160000);
  EXPECT_THAT(power_law.longest(), testing::AllOf(testing::Gt(1000), testing::Le(10000)));
}

TEST(Shape, RefusesWhatIsMalformedOrImpossible) {
  for (const char* text : {"", "5", "5x", "x5", "-1x5", "1x2x3x4", "2x2:pitch", "2x2:pitch4k", "1+2x3x4",
                           "1.5x2", "uniform@9", "2x2:", "1+", "example:x"}) {
    EXPECT_THAT([&] { Shape::parse(text); }, ThrowsMessage<InputError>(HasSubstr("is not a shape"))) << text;
  }
  for (const char* text : {"uniform0@9", "power_law@15", "4294967296x4294967296", "99999999999999999999x1",
                           "2x5:pitch4", "1+2:pitch4", "2x2x2:flags", "2x2:flags:keys",
                           "4294967296x0x4294967296", "4294967296x1:pitch4294967296"}) {
    EXPECT_THAT([&] { Shape::parse(text); }, ThrowsMessage<InputError>(HasSubstr("is impossible"))) << text;
  }
}

TEST(Shape, CombinesItsModifiers) {
  const Shape shape = Shape::parse("4x5:gpu_shifted_input:repeats:gpu_in_place");
  EXPECT_EQ(shape.distribution, "repeats");
  EXPECT_TRUE(shape.on_gpu && shape.placement.in_place && !shape.huge);
  EXPECT_EQ(std::pair(shape.placement.input_shift, shape.placement.output_shift), std::pair(1, 0));
}

TEST(Random, IsSplitMix64OnEveryMachine) {
  EXPECT_EQ(Random(0).bits(0), 0xe220a8397b1dcdaf);
  EXPECT_EQ(Random(0).bits(2), 0x06c45d188009454f);
}

TEST(Selection, HoldsTheHeadlineWorkloads) {
  EXPECT_EQ(workloads({.suite = "headline"}).size(), 40);
  EXPECT_THAT(workloads({}), testing::IsSupersetOf(workloads({.suite = "headline"})));
}

TEST(Selection, TakesNamedVariantsAndTypesOnAnyShape) {
  EXPECT_THAT(workloads({.variants = {"argmax"}, .types = {"u16"}, .shapes = {"7x9"}}),
              ElementsAre("transform_reduce/argmax/u16/7x9"));
  EXPECT_THAT(workloads({.shapes = {"7x9:disjoint"}}), ElementsAre("sparse_sum/add/f32/7x9:disjoint"));
}

TEST(Selection, ChecksEveryVariantOnItsExampleAndEveryPrimitiveOnTheAwkwardSizes) {
  const std::vector<std::string> names = workloads({}, Purpose::checking);
  for (const Primitive& primitive : catalog().primitives()) {
    EXPECT_GE(primitive.variants.front().reference.size(), primitive.name == "normalize" ? 2 : 8);
    for (const Variant& variant : primitive.variants) {
      if (variant.name.ends_with("ranges")) continue;  // They watch the operator, on u64 alone.
      EXPECT_THAT(names, Contains(primitive.name + "/" + variant.name + "/f32/example"));
      EXPECT_THAT(names, Contains(primitive.name + "/" + variant.name + "/f32/1x129852"));
    }
  }
}

TEST(Selection, ChecksTheCanonicalOrderButTimesItOnlyIfNamed) {
  const auto holds_it = [](const Selection& selection, Purpose purpose) {
    return std::ranges::any_of(select_cases(catalog(), selection, purpose), [](const Case& subject) {
      return subject.implementation->name == "host_canonical";
    });
  };
  EXPECT_TRUE(holds_it({.suite = "quick"}, Purpose::checking));
  EXPECT_FALSE(holds_it({.suite = "quick"}, Purpose::timing));
  EXPECT_TRUE(holds_it({.suite = "quick", .implementations = {"host_canonical"}}, Purpose::timing));
}

TEST(Selection, ListsTheChoicesForAMistypedName) {
  const auto refuses = [](const Selection& selection, const std::string& text) {
    EXPECT_THAT([&] { select_cases(catalog(), selection, Purpose::timing); },
                ThrowsMessage<InputError>(HasSubstr(text)));
  };
  refuses({.suite = "fast"}, "quick, standard");
  refuses({.primitives = {"scan"}, .variants = {"argmax"}}, "inclusive_sum, exclusive_sum");
  refuses({.types = {"float"}}, "f32, f64");
  refuses({.implementations = {"cub"}}, "host");
  refuses({.shapes = {"2x2:same"}}, "identical");
  refuses({.filter = "("}, "not a regular expression");
}

TEST(Trial, CountsTheLeastBytesMoved) {
  const auto bytes_of = [](const std::string& variant, const std::string& shape) {
    const Selection selection{.variants = {variant}, .shapes = {shape}};
    const Workload workload = select_cases(catalog(), selection, Purpose::timing).front().workload;
    const Problem problem = draw_problem(workload, draw_rows(workload, 1), Pattern::random, 1);
    return bytes_moved(workload, solve(workload, problem, Pattern::random));
  };
  EXPECT_EQ(bytes_of("inclusive_sum", "4x5"), 2 * 80);
  EXPECT_EQ(bytes_of("inclusive_sum", "15+5"), 2 * 80 + 12);
  EXPECT_EQ(bytes_of("argmax", "4x5"), 80 + 4 * 8);
  EXPECT_EQ(bytes_of("multiply_add", "15+5"), 4 * 80);
  EXPECT_EQ(bytes_of("add", "4x5:identical"), 3 * (2 * 80 + 20));
  EXPECT_EQ(bytes_of("add", "4x5:interleaved"), 4 * 2 * 80 + 3 * 20);
}

}  // namespace
}  // namespace rowbench::suite
