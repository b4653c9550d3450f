#include "conformance/primitives/ranges.hpp"

#include "conformance/verify/numbers.hpp"

namespace rowbench::suite::oracle {
namespace {

struct WriteRange {
  Target target;
  std::int64_t base;  ///< The first item's number, which differs from draw to draw.
  bool from_row_start;

  WriteRange(const Oracle& oracle, Target to, bool joined)
      : target(to), base(oracle.recipe().random.below(0, 1 << 28)), from_row_start(joined) {}

  ROWBENCH_ANYWHERE void operator()(const Place& place) const {
    const std::int64_t first = from_row_start ? place.begin : place.item;
    target.put(place, Wrapping{range_of_items(base + first, base + place.item, first == place.begin)});
  }
};

}  // namespace

void draw_ranges(Oracle& oracle) {
  for_each_place(oracle.device(), oracle.rows(), WriteRange(oracle, {oracle.input()}, false));
}

void join_ranges(Oracle& oracle, Target::Keeps keeps) {
  fill_empty_rows(oracle, {oracle.expected(), keeps});
  for_each_place(oracle.device(), oracle.rows(), WriteRange(oracle, {oracle.expected(), keeps}, true));
}

}  // namespace rowbench::suite::oracle
