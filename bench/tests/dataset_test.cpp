// The cases that a user's files make.
#include <gmock/gmock.h>

#include <deque>
#include <limits>
#include <set>

#include "bench/cases/data_files/npy.hpp"
#include "bench/cases/selection.hpp"
#include "bench/tests/support/memory_file.hpp"
#include "conformance/check/checker.hpp"

namespace rowbench::suite::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class OwnData : public testing::Test {
 protected:
  std::string array(const Dimensions& dimensions, const std::vector<double>& values, Type type = Type::f32) {
    return files_.emplace_back(npy_bytes({dimensions, Array(type, values)})).path();
  }
  std::string offsets(const std::vector<double>& values) {
    return array({std::ssize(values)}, values, Type::i64);
  }
  std::string matrix(const std::string& body) {
    return files_.emplace_back("%%MatrixMarket matrix coordinate real general\n" + body).path();
  }

  std::vector<Case> cases(const Selection& selection) const {
    return select_cases(catalog_, selection, Purpose::checking);
  }
  std::set<std::string> primitives(const std::vector<std::string>& inputs) const {
    std::set<std::string> names;
    for (const Case& subject : cases({.files = {inputs}})) names.insert(subject.workload.primitive->name);
    return names;
  }
  std::string refusal(const Selection& selection) const {
    return complaint_of([&] { cases(selection); });
  }

  Catalog catalog_ = Catalog::built_in();

 private:
  std::deque<MemoryFile> files_;
};

TEST_F(OwnData, RunsWhatTakesThatManyFiles) {
  const std::string x = array({2, 2}, {1, 2, 3, 4}), square = matrix("2 2 1\n1 2 5\n");
  EXPECT_THAT(primitives({x}), ElementsAre("normalize", "scan", "transform_reduce"));
  EXPECT_THAT(primitives({x, x}), ElementsAre("normalize", "transform_reduce", "tuple_scan"));
  EXPECT_THAT(primitives({x, x, x}), ElementsAre("transform", "tuple_scan"));
  EXPECT_THAT(primitives({square}), ElementsAre("scan", "sparse_sum", "transform_reduce"));
  EXPECT_THAT(primitives({square, matrix("2 2 1\n2 2 5\n")}), ElementsAre("sparse_sum"));
}

TEST_F(OwnData, TakesTheLastAxisAsTheRowAndTheTypeFromTheFile) {
  const Workload workload = cases({.files = {{array({2, 1, 3}, {1, 2, 3, 4, 5, 6}, Type::u16)}}})[0].workload;
  EXPECT_EQ(workload.type, Type::u16);
  EXPECT_EQ(workload.shape.kind, Shape::Kind::regular);
  EXPECT_EQ(workload.shape.expected_rows(), 2);
  EXPECT_EQ(workload.given->problem.operands[0].rows.columns(), 3);
}

TEST_F(OwnData, GivesTheShapeOfRaggedRowsTheirCounts) {
  const Shape shape = cases({.files = {{array({2}, {1, 2})}, offsets({0, 0, 0, 2, 2})}})[0].workload.shape;
  EXPECT_NE(shape.kind, Shape::Kind::regular);
  EXPECT_EQ(shape.expected_rows(), 4);
  EXPECT_EQ(shape.items, 2);
}

TEST_F(OwnData, IsCheckedOnItsOwnValuesAndOnWholeNumbersInTheSamePlaces) {
  const Case subject =
      cases({.primitives = {"sparse_sum"}, .files = {{matrix("3 3 2\n1 3 .5\n3 1 .25\n")}}})[0];
  const Workload& workload = subject.workload;
  const Trial own = given_trial(workload, workload.given->problem, Pattern::random, 1),
              whole = given_trial(workload, workload.given->problem, Pattern::whole, 1);
  EXPECT_THAT(values_of(own.expected[2]), ElementsAre(0.75, 0.75));
  EXPECT_THAT(values_of(whole.expected[2]), Not(testing::Contains(0.75)));
  for (const Trial* trial : {&own, &whole}) {
    EXPECT_THAT(values_of(trial->expected[0]), ElementsAre(0, 1, 1, 2));
    EXPECT_THAT(values_of(trial->expected[1]), ElementsAre(2, 0));
  }
}

TEST_F(OwnData, SkipsARecurrenceThatOverflows) {
  const std::string x = array({2}, {1e30, 1e30});
  const Case subject =
      cases({.variants = {"inclusive_affine_soa"}, .implementations = {"host"}, .files = {{x, x}}})[0];
  EXPECT_THROW(Checker({}).check(subject), Skip);
}

TEST_F(OwnData, ChecksMeansBesideAnEmptyRowButNotBesideAnInfinity) {
  const auto check_with = [&](double last) {
    return Checker({}).check(cases({.variants = {"mean_variance"},
                                    .implementations = {"host"},
                                    .files = {{array({3}, {1, 2, last})}, offsets({0, 0, 2, 3})}})[0]);
  };
  EXPECT_EQ(check_with(3), "");
  EXPECT_THROW(check_with(std::numeric_limits<double>::infinity()), Skip);
}

TEST_F(OwnData, IsNotGivenToAVariantWhoseOutputNoFileHolds) {
  catalog_.primitive("scan").variants.front().outputs.push_back({"probe", Output::Extent::entries});
  EXPECT_EQ(refusal({.variants = {"inclusive_sum"}, .files = {{array({1}, {1})}}}),
            "scan/inclusive_sum runs on generated inputs only");
}

TEST_F(OwnData, SaysWhyItDoesNotFit) {
  const std::string x = array({3}, {1, 2, 3.5}), whole = array({3}, {1, 2, 3}, Type::i32);
  const std::string wide = matrix("2 3 1\n1 1 1\n"), other = matrix("2 3 1\n1 2 1\n");
  const std::vector<std::pair<Selection, std::string>> selections{
      {{.files = {{x, array({1, 3}, {1, 2, 3})}}}, "has the shape (1, 3), but " + x + " has (3,)"},
      {{.files = {{x, whole}}}, "choose one type with --type"},
      {{.files = {{x, x, x, x}}}, "takes 1 input file, not 4"},
      {{.files = {{"no-such-file"}}}, "no-such-file: No such file"},
      {{.files = {{"/"}}}, "/: Is a directory"},
      {{.types = {"i32"}, .files = {{x}}}, x + ": i32 cannot hold the 3.5 at index (2,)"},
      {{.variants = {"sum", "dot"}, .files = {{x}}}, "transform_reduce/dot takes 2 input files, not 1"},
      {{.variants = {"logsumexp"}, .files = {{whole}}}, "as i32; --type can be f32, f64, f16, bf16"},
      {{.variants = {"dot"}, .files = {{wide, other}}}, "store different positions"},
      {{.primitives = {"scan", "sparse_sum"}, .files = {{wide}}}, "is not square"},
      {{.primitives = {"sparse_sum"}, .files = {{x}}}, "takes Matrix Market files"},
      {{.shapes = {"3x3"}, .files = {{x}}}, "--input takes the place of --shape"},
      {{.files = {{}, whole}}, "--offsets needs --input"},
      {{.files = {{x}, offsets({})}}, "holds no offsets"},
      {{.files = {{x}, offsets({1, 3})}}, "the first offset must be 0, not 1"},
      {{.files = {{x}, offsets({0, 2, 1, 3})}}, "the offsets decrease from 2 to 1 at index 2"},
      {{.files = {{x}, offsets({0, 4})}}, "the last offset must be 3"},
      {{.files = {{wide}, offsets({0, 1})}}, wide + ": --offsets goes with flat arrays"},
      {{.files = {{array({2, 2}, {1, 2, 3, 4})}, offsets({0, 4})}}, "has the shape (2, 2)"}};
  for (const auto& [selection, cause] : selections) EXPECT_THAT(refusal(selection), HasSubstr(cause));
}

}  // namespace
}  // namespace rowbench::suite::test
