// The sweep's cases, and the checks that they go through. The CPU stands in for the GPU.
#include <gmock/gmock.h>

#include <set>

#include "bench/cases/selection.hpp"
#include "conformance/check/checker.hpp"
#include "conformance/check/outcome.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;

/// Each primitive gains GPU implementations that can be selected, though not run.
const Catalog& catalog() {
  static const Catalog with_stand_ins = [] {
    Catalog all = Catalog::built_in();
    for (const char* name :
         {"scan", "tuple_scan", "transform_reduce", "transform", "sparse_sum", "normalize"}) {
      Primitive& primitive = all.primitive(name);
      const auto calls = find_named(primitive.implementations, "reference", "implementation").calls;
      primitive.implement({.name = "able", .promises = usual_promises, .calls = calls});
      primitive.implement({.name = "laid_out", .calls = calls, .layouts = every_layout()});
      primitive.implement({.name = "plain", .calls = calls});
      primitive.implement({.name = "loop", .role = Role::looped, .calls = calls});
    }
    return all;
  }();
  return with_stand_ins;
}

std::vector<Case> swept(Selection selection, const std::string& implementation = "able") {
  selection.suite = "sweep";
  selection.implementations = {implementation};
  return select_cases(catalog(), selection, Purpose::timing);
}

std::vector<std::string> workloads_of(const std::vector<Case>& cases) {
  std::vector<std::string> names;
  names.reserve(cases.size());
  for (const Case& subject : cases) names.push_back(subject.workload.name());
  return names;
}

TEST(Sweep, VariesEachAxis) {
  EXPECT_THAT(
      workloads_of(swept({})),
      IsSupersetOf(
          {"scan/inclusive_sum/f32/268435x1000:gpu", "scan/inclusive_sum/f32/268435456x1:gpu",
           "scan/inclusive_sum/f32/349071x769:gpu", "scan/inclusive_sum/f32/2x134217729:gpu",
           "tuple_scan/inclusive_sum_soa/f32/1x268435456:gpu", "scan/inclusive_sum/i16/536871x1000:gpu",
           "scan/inclusive_ranges/u64/134218x1000:gpu", "transform_reduce/sum/f16/536871x1000:gpu",
           "transform_reduce/dot/f32/134218x1000:gpu", "transform/multiply_add/f32/89478x1000:gpu_in_place",
           "sparse_sum/add/f32/67109x1000:gpu_shifted", "sparse_sum/add/f32/mostly_empty@67108864:gpu",
           "scan/inclusive_sum/f32/16777216x4+134217728+16777216x4:gpu"}));
}

TEST(Sweep, HasEachLayout) {
  EXPECT_THAT(
      workloads_of(swept({.primitives = {"scan"}}, "laid_out")),
      IsSupersetOf({"scan/inclusive_sum/f32/1x89478485x3:gpu", "scan/inclusive_sum/f32/258x1000x1037:gpu",
                    "scan/inclusive_sum/f32/268167x1001:pitch1023:gpu",
                    "scan/inclusive_sum/f32/power_law@268435456:keys:gpu"}));
}

TEST(Sweep, HoldsEveryVariantAndTypeAtAGibibyte) {
  std::set<const Variant*> variants;
  std::set<std::pair<const Primitive*, Type>> types;
  for (const Case& subject : swept({.filter = "/[0-9]+x1000:gpu/"})) {
    const Workload& workload = subject.workload;
    variants.insert(workload.variant);
    types.insert({workload.primitive, workload.type});
    std::int64_t bytes = 0;
    for (const auto& input : workload.variant->inputs)
      bytes += workload.shape.items * size_of(input.value_or(workload.type));
    EXPECT_NEAR(bytes * workload.primitive->operand_count, 1 << 30, 20000) << workload.name();
  }
  for (const Primitive& primitive : catalog().primitives()) {
    for (const Variant& variant : primitive.variants)
      EXPECT_THAT(variants, Contains(&variant)) << variant.name;
    for (const auto& specified : primitive.variants.front().reference)
      EXPECT_TRUE(types.contains({&primitive, specified.first}));
  }
}

TEST(Sweep, CrossesANamedVariantOrTypeWithEachShape) {
  const std::size_t shapes = swept({.variants = {"sum_squares"}, .types = {"f32"}}).size();
  EXPECT_GT(shapes, 100);
  EXPECT_EQ(swept({.variants = {"argmax"}, .types = {"u16"}}).size(), shapes);
  EXPECT_EQ(swept({.variants = {"ranges"}}).size(), shapes);
}

TEST(Sweep, GivesAnImplementationOnlyWhatItCanRunWhole) {
  EXPECT_THAT(workloads_of(swept({.primitives = {"scan"}, .types = {"f32"}, .filter = "sive_max.*x1000:gpu"},
                                 "plain")),
              ElementsAre("scan/inclusive_max/f32/268435x1000:gpu"));
  EXPECT_THROW(swept({.filter = "shifted|in_place"}, "plain"), std::runtime_error);
  EXPECT_THROW(swept({.primitives = {"transform_reduce"}, .filter = "in_place"}), std::runtime_error);
  EXPECT_THROW(swept({}, "host"), std::runtime_error);
  for (const Case& subject : swept({}, "loop")) EXPECT_LE(subject.workload.shape.expected_rows(), 256);
}

/// What the checker says of the reference on f32, if `after` follows each of its launches; empty for a pass.
std::string complaint_about(const std::string& variant, const std::string& shape,
                            const std::function<void(const Arguments&)>& after) {
  const Workload workload =
      swept({.variants = {variant}, .types = {"f32"}, .shapes = {shape}}).front().workload;
  Implementation subject{.name = "subject", .processor = Processor::cpu};
  subject.provide_direct(variant, Types<float>{}, [&](auto, const Arguments& a, Stream) {
    workload.variant->reference.at(Type::f32)(a, a.rows().all());
    after(a);
  });
  return outcome_of([&] { return Checker({}).check({workload, &subject}); }).detail;
}

TEST(SweepCheck, PlacesTheBuffersAsTheNameSays) {
  for (const GpuModifier& modifier : gpu_modifiers) {
    int launches = 0;
    const auto watch = [&](const Arguments& a) {
      if (++launches > 5) return;  // The last two passes put the buffers against unmapped pages.
      const auto shift_of = [](const void* array) {
        return reinterpret_cast<std::uintptr_t>(array) % 256 / 4;
      };
      EXPECT_EQ(shift_of(a.inputs[1]), modifier.input_shift);
      EXPECT_EQ(shift_of(a.operands[0].offsets), modifier.input_shift);
      EXPECT_EQ(shift_of(a.outputs[1]), modifier.output_shift);
      EXPECT_EQ(a.inputs[1] == a.outputs[1], modifier.in_place);
    };
    EXPECT_EQ(complaint_about("inclusive_sum_soa", "uniform9@500:" + std::string(modifier.name), watch), "");
  }
}

TEST(SweepCheck, NamesWhereAResultIsWrong) {
  EXPECT_THAT(
      complaint_about("inclusive_sum", "7+0+90:gpu", [](const Arguments& a) { a.output<float>()[20] += 1; }),
      ContainsRegex("^whole numbers: output 'out', row 2, column 13: expected -?[0-9]+, got -?[0-9]+$"));
  EXPECT_THAT(complaint_about("add", "4x9:gpu",
                              [](const Arguments& a) { a.output<float>(2)[a.output<int>(0)[3] + 1] = NAN; }),
              ContainsRegex("output 'values', row 3, column 1: expected .*, got nan"));
}

TEST(SweepCheck, CatchesLostPrecision) {
  const auto coarsen = [](const Arguments& a) {
    a.output<float>()[2] = std::round(a.output<float>()[2] * 256) / 256;
  };
  EXPECT_THAT(complaint_about("sum", "3x100:gpu", coarsen),
              ContainsRegex("^random values: output 'out', row 2: .* within"));
}

TEST(SweepCheck, CatchesStrayWrites) {
  EXPECT_THAT(complaint_about("inclusive_sum", "4x5:gpu_shifted",
                              [](const Arguments& a) { a.output<float>()[-1] = 0; }),
              HasSubstr("wrote before the start of output 'out'"));
  EXPECT_THAT(complaint_about("multiply_add", "4x5:gpu_in_place",
                              [](const Arguments& a) { const_cast<float*>(a.input<float>(2))[19] = 9; }),
              HasSubstr("changed element 19 of input 2"));
}

}  // namespace
}  // namespace rowbench::suite
