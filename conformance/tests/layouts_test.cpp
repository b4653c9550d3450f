// Rows along an axis, pitched rows, and rows that flags or keys mark.
#include <gmock/gmock.h>

#include <numeric>

#include "bench/cases/selection.hpp"
#include "conformance/check/arrangement.hpp"
#include "conformance/check/checker.hpp"

namespace rowbench::suite {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class InLayouts : public testing::Test {
 protected:
  Case sum_by(const std::string& implementation, const std::string& shape) const {
    const Selection selection{.variants = {"inclusive_sum"},
                              .types = {"i32"},
                              .shapes = {shape},
                              .implementations = {implementation}};
    return select_cases(catalog, selection, Purpose::checking).front();
  }

  /// The buffers that `host` leaves when the rows hold 1, 2, 3 and so on, and the poison is 0.
  std::vector<std::vector<int>> buffers_of(const std::string& shape) const {
    const Case subject = sum_by("host", shape);
    const RowLayout rows = draw_rows(subject.workload, 1).front();
    const Array counting(Type::i32, rows.items());
    std::iota(counting.data<int>(), counting.data<int>() + rows.items(), 1);
    StagedCall call(subject, TestData::of({{{{rows, {counting}}}}}), the_cpu(), {.poison = std::byte{0}});
    call.launch();
    const std::int64_t extent = call.outputs().front().count();
    const int *in = call.arguments().input<int>(), *out = call.arguments().output<int>();
    return {{in, in + extent}, {out, out + extent}};
  }

  Catalog catalog = Catalog::built_in();
};

TEST_F(InLayouts, RowsRunAlongTheMiddleAxis) {
  EXPECT_THAT(buffers_of("2x3x2"), ElementsAre(ElementsAre(1, 4, 2, 5, 3, 6, 7, 10, 8, 11, 9, 12),
                                               ElementsAre(1, 4, 3, 9, 6, 15, 7, 10, 15, 21, 24, 33)));
}

TEST_F(InLayouts, EachColumnOfARowOfVectorsIsARow) {
  EXPECT_THAT(buffers_of("2+0+1:inner2"),
              ElementsAre(ElementsAre(1, 3, 2, 4, 5, 6), ElementsAre(1, 3, 3, 7, 5, 6)));
}

TEST_F(InLayouts, PitchedRowsHaveGapsBetweenThemAndNoneAfter) {
  EXPECT_THAT(buffers_of("2x2:pitch5"),
              ElementsAre(ElementsAre(1, 2, 0, 0, 0, 3, 4), ElementsAre(1, 3, 0, 0, 0, 3, 7)));
}

TEST_F(InLayouts, FlagsAndKeysMarkTheRowsThatHaveItems) {
  const RowLayout rows({0, 2, 2, 3, 6});
  const Array flags = marks_of({.kind = Layout::Kind::flags}, rows),
              keys = marks_of({.kind = Layout::Kind::keys}, rows);
  EXPECT_THAT(std::vector(flags.data<char>(), flags.data<char>() + 6), ElementsAre(1, 0, 1, 1, 0, 0));
  EXPECT_THAT(std::vector(keys.data<int>(), keys.data<int>() + 6),
              ElementsAre(0, 0, testing::Ne(0), 0, 0, 0));
  EXPECT_THAT(buffers_of("2+0+1+3:keys").back(), ElementsAre(1, 3, 3, 4, 9, 15));
}

TEST_F(InLayouts, MarksCountAmongTheBytesReadAndGapsDoNot) {
  const auto bytes_of = [&](const std::string& shape) {
    const Workload workload = sum_by("host", shape).workload;
    return bytes_read(workload, draw_rows(workload, 1));
  };
  EXPECT_EQ(bytes_of("15+5:flags"), 80 + 20);
  EXPECT_EQ(bytes_of("15+5:keys"), 80 + 80);
  EXPECT_EQ(bytes_of("4x5:pitch64"), 80);
  EXPECT_EQ(bytes_of("3+2:inner4"), 80 + 12);
}

TEST_F(InLayouts, AnImplementationGetsOnlyThoseThatItTakes) {
  const auto calls = sum_by("host", "1x1").implementation->calls;
  catalog.primitive("scan").implement(
      {.name = "pitched", .calls = calls, .layouts = {Layout::Kind::pitched}});
  EXPECT_EQ(sum_by("pitched", "2x2:pitch3").name(), "scan/inclusive_sum/i32/2x2:pitch3/pitched");
  EXPECT_EQ(sum_by("pitched", "2x2x1").name(), "scan/inclusive_sum/i32/2x2x1/pitched");
  for (const char* shape : {"2x2x2", "2x2:flags", "2x2:keys"})
    EXPECT_THAT([&] { sum_by("pitched", shape); }, ThrowsMessage<InputError>(HasSubstr("matches no case")));
}

TEST_F(InLayouts, APrimitiveKeepsAModifierThatIsSpeltAsOne) {
  catalog.primitive("scan").modifiers = {"keys"};
  const Shape shape = sum_by("host", "2x2:keys").workload.shape;
  EXPECT_EQ(shape.distribution, "keys");
  EXPECT_EQ(shape.layout.kind, Layout::Kind::adjacent);
}

TEST_F(InLayouts, EveryCheckCanBeMadeInChunksAndInPlace) {
  Implementation& host = catalog.primitive("tuple_scan").implementations.front();
  host.promises = usual_promises;
  Checker checker({.chunk_items = 70});
  const Selection selection{
      .primitives = {"tuple_scan"},
      .types = {"f32"},
      .shapes = {"2x50x3", "3x101:pitch128", "0+150+3+0+9:flags", "0+150+3+0+9:keys", "0+50+3:inner3"},
      .implementations = {"host"}};
  for (const Case& subject : select_cases(catalog, selection, Purpose::checking))
    EXPECT_NO_THROW(checker.check(subject)) << subject.name();
}

TEST_F(InLayouts, TheReferenceRunsOnPartOfASlab) {
  EXPECT_NO_THROW(Checker({}).check(sum_by("reference", "1x1500000x3")));
}

}  // namespace
}  // namespace rowbench::suite
