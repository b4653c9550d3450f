#include "conformance/primitives/ranges.hpp"

#include "conformance/verify/values.hpp"

namespace rowbench::suite {
namespace {

void fill_ranges(Problem& problem, const Recipe&) {
  problem.operands.front().arrays = {
      tabulate(Type::u64, problem.items(), [](auto, std::int64_t i) { return range_of_items(i, i); })};
}

}  // namespace

void add_range_variant(Primitive& primitive, const std::string& name, Output::Extent extent) {
  Variant& variant = primitive.variants.emplace_back(
      Variant{.name = name,
              .outputs = {{"out", extent}, {"saw_padding", Output::Extent::padding_flag, Type::i32}},
              .fill = fill_ranges});
  variant.specify(RangeTypes{}, [extent]<class T>(Tag<T>, const Arguments& a, reference::Rows rows) {
    const auto joined = [in = a.input<T>()](std::int64_t first, std::int64_t last) {
      return in[first] >> 32 << 32 | (in[last] & 0xffffffff);
    };
    for (std::int64_t row = rows.first; row < rows.last; ++row) {
      const std::int64_t begin = rows.begin(row), end = rows.end(row);
      if (extent == Output::Extent::rows) {
        a.output<T>()[row] = begin < end ? joined(begin, end - 1) : 0;
      } else {
        for (std::int64_t i = begin; i < end; ++i) a.output<T>()[i] = joined(begin, i);
      }
    }
  });
}

}  // namespace rowbench::suite
