// The checker against implementations that are wrong on purpose.
#include "conformance/check/checker.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "conformance/check/outcome.hpp"
#include "conformance/primitives/scan/variants.hpp"
#include "conformance/primitives/transform_reduce/variants.hpp"
#include "conformance/tests/mismatch.hpp"

namespace rowbench::suite {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// What the checker says of an f32 inclusive sum; for a pass, its findings.
std::string complaint_about(const std::string& shape, const std::function<void(const Arguments&)>& scan,
                            Promises promises = {}, Role role = Role::user) {
  Catalog catalog = Catalog::built_in();
  Primitive& primitive = catalog.primitive("scan");
  Implementation& subject = primitive.implement(
      {.name = "subject", .role = role, .processor = Processor::cpu, .promises = promises});
  subject.provide_direct("inclusive_sum", Types<float>{}, [=](auto, const Arguments& a, Stream) { scan(a); });
  return outcome_of([&] {
           return Checker({}).check(
               {{&primitive, &primitive.variants.front(), Type::f32, Shape::parse(shape)}, &subject});
         })
      .detail;
}

/// A serial sum in f32, the least accurate grouping there is, which leaves out item `lost`.
void scan_losing(const Arguments& a, std::int64_t lost) {
  for (std::int64_t row = 0; row < a.rows().count(); ++row) {
    float sum = -0.0F;
    for (std::int64_t i = a.rows().begin(row); i < a.rows().end(row); ++i) {
      a.output<float>()[i] = sum += i == lost ? 0 : a.input<float>()[i];
    }
  }
}

void right_scan(const Arguments& a) { scan_losing(a, -1); }

TEST(Checker, PassesHonestRounding) {
  EXPECT_THAT(complaint_about("2x1000000", right_scan, usual_promises), StartsWith("has rounding drift"));
}

TEST(Checker, CatchesOneItemLostInAMillion) {
  EXPECT_THAT(complaint_about("2x1000000", [](const Arguments& a) { scan_losing(a, 1'900'000); }),
              StartsWith("whole numbers: output 'out', row 1, column 900000: expected"));
}

TEST(Checker, ForgivesAPeerItsBitsButNotAWrongResult) {
  const auto wrong_from = [](int first_wrong, int& launches) {
    return complaint_about(
        "1x50", [&](const Arguments& a) { scan_losing(a, ++launches >= first_wrong ? 7 : -1); }, {},
        Role::peer);
  };
  int launches = 0;
  for (int first_wrong = 1; first_wrong < 40; ++first_wrong) {
    const std::string complaint = wrong_from(first_wrong, launches = 0);
    if (complaint.starts_with("reproducibility: output 'out'")) return;
    EXPECT_THAT(complaint, testing::Not(HasSubstr("from run to run"))) << first_wrong;
  }
  FAIL() << "no wrong result was blamed on that pass";
}

TEST(Checker, CatchesStrayWrites) {
  const auto then_writing = [](auto address_of) {
    return [=](const Arguments& a) {
      right_scan(a);
      *address_of(a) = 9;
    };
  };
  EXPECT_THAT(complaint_about("4x5", then_writing([](const Arguments& a) { return a.output<float>() + 20; })),
              HasSubstr("wrote past the end of output 'out'"));
  EXPECT_THAT(
      complaint_about("4x5", then_writing([](const Arguments& a) { return a.scratch<float>(4) - 1; })),
      HasSubstr("wrote before the start of the scratch"));
  EXPECT_THAT(complaint_about("4x5", then_writing([](const Arguments& a) {
                                return const_cast<float*>(a.input<float>()) + 3;
                              })),
              HasSubstr("changed element 3 of input 0"));
}

TEST(Checker, CatchesASecondLaunchThatDoesNothing) {
  int launches = 0;
  const auto lazy = [&](const Arguments& a) {
    if (++launches < 3) right_scan(a);
  };
  EXPECT_THAT(complaint_about("4x5", lazy), StartsWith("random values"));
}

TEST(Checker, HoldsAnImplementationOnlyToItsPromises) {
  int launches = 0;
  const auto wobbly = [&](const Arguments& a) {
    right_scan(a);
    float& last = a.output<float>()[19];
    if (++launches % 2 == 0 && std::isnormal(last) && last != std::round(last))
      last = std::nextafter(last, 0.0F);
  };
  EXPECT_EQ(complaint_about("4x5", wobbly), "");
  EXPECT_THAT(complaint_about("4x5", wobbly, {.reproducible = true}), HasSubstr("different bits"));

  const auto clears_first = [](const Arguments& a) {
    std::fill_n(a.output<float>(), 20, 0);
    right_scan(a);
  };
  EXPECT_EQ(complaint_about("4x5", clears_first), "");
  EXPECT_THAT(complaint_about("4x5", clears_first, {.in_place = true}), StartsWith("in place"));
}

TEST(Checker, HoldsASerialSumToThePromisesOfOrder) {
  EXPECT_EQ(complaint_about("3x100", right_scan, {.batch_invariant = true, .monotone = true}), "");
  EXPECT_EQ(complaint_about("3x33", right_scan, {.canonical = true}), "");
  EXPECT_THAT(complaint_about("3x100", right_scan, {.canonical = true}), StartsWith("canonical order: "));
}

TEST(Checker, ReportsThePromisesOfOrderThatAPeerLacks) {
  const auto odd_rows_by_halves = [](const Arguments& a) {
    right_scan(a);
    for (std::int64_t row = 1; row < a.rows().count(); row += 2) {
      const float* x = a.input<float>() + a.rows().begin(row);
      for (std::int64_t count = 1; count <= a.rows().columns(); ++count) {
        a.output<float>()[a.rows().begin(row) + count - 1] =
            std::accumulate(x, x + count / 2, 0.0F) + std::accumulate(x + count / 2, x + count, 0.0F);
      }
    }
  };
  EXPECT_EQ(complaint_about("4x300", odd_rows_by_halves), "");
  EXPECT_EQ(complaint_about("4x300", odd_rows_by_halves, {}, Role::peer),
            "gives a row other bits in another batch\n"
            "lets a sum of non-negative items decrease, or change at a zero\n");
}

TEST(Checker, FindsFlushedSubnormalsAndFailsThemOnlyIfPromised) {
  const auto flushing = [](const Arguments& a) {
    right_scan(a);
    std::replace_if(
        a.output<float>(), a.output<float>() + 20, [](float x) { return std::fpclassify(x) == FP_SUBNORMAL; },
        0);
  };
  EXPECT_EQ(complaint_about("4x5", flushing), "is wrong on subnormals: does it flush them to zero?\n");
  EXPECT_THAT(complaint_about("4x5", flushing, {.subnormals = true}), StartsWith("subnormals: output"));
}

TEST(Checker, CatchesAReadJustPastAnyInputIfAlignmentIsNotNeeded) {
  const auto reading = [](const Arguments& a) {
    right_scan(a);
    [[maybe_unused]] const float unused = *static_cast<const volatile float*>(a.input<float>() + 15 + 7);
  };
  EXPECT_EQ(complaint_about("3x5", reading, {.any_alignment = true}),
            "unmapped pages after the buffers: read or wrote 28 bytes past the end of input 0");
}

TEST(Checker, CatchesAReadPastTheOffsetsOfItsRows) {
  const auto prefetching = [](const Arguments& a) {
    right_scan(a);
    [[maybe_unused]] const volatile std::int64_t next_end = a.rows().end(a.rows().count());
  };
  EXPECT_EQ(complaint_about("3+0+5", prefetching, {.any_alignment = true}),
            "unmapped pages after the buffers: read or wrote 0 bytes past the end of the offsets");
}

TEST(Checker, LetsAnImplementationKeepItsRows) {
  std::vector<RowLayout> kept;
  const auto keeping = [&](const Arguments& a) {
    right_scan(a);
    kept.push_back(a.rows());
  };
  EXPECT_EQ(complaint_about("3+0+5", keeping), "");
  EXPECT_THAT(kept, AllOf(Not(testing::IsEmpty()), Each(testing::Property(&RowLayout::items, 8))));
}

TEST(Checker, BlamesTheImplementationForAnAbsurdAllocation) {
  EXPECT_THAT(complaint_about("4x5", [](const Arguments&) { throw std::bad_alloc(); }),
              HasSubstr("ran the host out of memory"));
}

TEST(Checker, LetsAnImplementationBePreparedForEachInput) {
  Catalog catalog = Catalog::built_in();
  const auto outcome_with = [&](const std::string& name, Promises promises) {
    const auto subject =
        implement<scan::Scan>(catalog, {.name = name, .processor = Processor::cpu, .promises = promises});
    provide<scan::InclusiveSum>(subject, Types<float>{}, [](const Arguments& a, const float* in, float* out) {
      return Call{[&a, out, copy = std::vector(in, in + 20)](Stream) {
        scan::InclusiveSum::reference(a.rows().all(), copy.data(), out);
      }};
    });
    const Primitive& primitive = catalog.primitive("scan");
    return outcome_of([&] {
      return Checker({}).check({{&primitive, &primitive.variants.front(), Type::f32, Shape::parse("4x5")},
                                &subject.implementation});
    });
  };
  const Outcome plain = outcome_with("plain", {}), promising = outcome_with("promising", {.reusable = true});
  EXPECT_EQ(plain.status, Outcome::Status::passed);
  EXPECT_EQ(plain.detail, "is right only when prepared afresh for each input\n");
  EXPECT_EQ(promising.status, Outcome::Status::failed);
  EXPECT_THAT(promising.detail, HasSubstr("state from earlier"));
}

template <class V, class P, class T, class Run>
concept Binds = requires(Binding<P> binding, Run run) {
  provide_direct<V>(binding, Types<T>{}, run);
};

TEST(Descriptor, RefusesAMismatchAtCompileTime) {
  using OnFloats = void (*)(const Arguments&, Stream, const float*, float*);
  using OnInts = void (*)(const Arguments&, Stream, const int*, int*);
  EXPECT_TRUE((Binds<reduction::LogSumExp, reduction::TransformReduce, float, OnFloats>));
  EXPECT_FALSE((Binds<reduction::LogSumExp, scan::Scan, float, OnFloats>));
  EXPECT_FALSE((Binds<reduction::LogSumExp, reduction::TransformReduce, int, OnInts>));
  EXPECT_FALSE((Binds<reduction::Argmax, reduction::TransformReduce, float, OnFloats>));
}

TEST(Compare, NeverLetsAnUnexpectedNanOrInfinityPass) {
  const Array bounds(Type::f32, std::vector<double>{INFINITY});
  const auto passes = [&](double expected, double actual) {
    return !test::find_mismatch(Array(Type::f32, std::vector{expected}), bounds,
                                Array(Type::f32, std::vector{actual}));
  };
  EXPECT_TRUE(passes(1, 2));
  EXPECT_TRUE(passes(NAN, -NAN));
  EXPECT_FALSE(passes(1, NAN));
  EXPECT_FALSE(passes(NAN, 1));
  EXPECT_FALSE(passes(1, INFINITY));
  EXPECT_FALSE(passes(-INFINITY, INFINITY));
}

TEST(Values, AreThinnedUntilEveryGroupingIsExact) {
  constexpr std::int64_t length = 12'000'000;
  const WholeValues values(Type::f32, Random(1), length, 2);
  double squares = 0;
  for (std::int64_t i = 0; i < length; ++i) squares += values.real(i) * values.real(i);
  EXPECT_LE(squares, 1 << 24);
  EXPECT_GE(squares, 1 << 21);
}

}  // namespace
}  // namespace rowbench::suite
