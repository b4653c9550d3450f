// What the compiler works out by itself, so that each toolkit is tested on a machine with no GPU.
#include <rowbench/accumulator.cuh>
#include <rowbench/operators.cuh>

namespace rowbench::test {

using cuda::std::tuple;

static_assert(Fieldwise<Plus>{}(tuple(1, 10), tuple(2, 20)) == tuple(3, 30));
static_assert(Fieldwise<Maximum>{}(tuple('a', 2.5, 7L), tuple('c', 0.5, 9L)) == tuple('c', 2.5, 9L));
static_assert(Affine{}(tuple(2, 3), tuple(5, 7)) == tuple(10, 22));

struct Half {
  short bits;
  operator float() const;
};
using HalfByAlias = Half;
static_assert(std::same_as<Accumulator<HalfByAlias>::Type, float>);

}  // namespace rowbench::test
