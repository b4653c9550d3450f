#include "bench/qualify/load/known_answers.hpp"

#include <gmock/gmock.h>

#include "conformance/model/names.hpp"

namespace rowbench::suite::load {
namespace {

TEST(KnownAnswers, AreMetByTheCanonicalOrderAndByNoOther) {
  Catalog catalog = Catalog::built_in();
  const KnownAnswers right = check_known_answers(catalog, the_cpu());
  EXPECT_EQ(right.met, 4);
  EXPECT_THAT(right.misses, testing::IsEmpty());

  auto& all = catalog.primitive("scan").implementations;
  find_named(all, "host_canonical", "").calls.at({"inclusive_sum", Type::f32}) =
      find_named(all, "reference", "").calls.at({"inclusive_sum", Type::f32});
  const KnownAnswers wrong = check_known_answers(catalog, the_cpu());
  EXPECT_EQ(wrong.met, 2);
  EXPECT_THAT(wrong.misses,
              testing::Contains(testing::ContainsRegex("f32/1x151936/.* and not afc8b459c774910c")));
}

}  // namespace
}  // namespace rowbench::suite::load
