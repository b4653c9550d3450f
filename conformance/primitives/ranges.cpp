#include "conformance/primitives/ranges.hpp"

#include "conformance/verify/numbers.hpp"

namespace rowbench::suite::oracle {
namespace {

struct WriteRange {
  Target target;
  bool from_row_start;

  ROWBENCH_ANYWHERE void operator()(const Place& place) const {
    target.put(place, Wrapping{range_of_items(from_row_start ? place.begin : place.item, place.item)});
  }
};

}  // namespace

void draw_ranges(Oracle& oracle) {
  for_each_place(oracle.device(), oracle.rows(), WriteRange{{oracle.input()}, false});
}

void join_ranges(Oracle& oracle, Target::Keeps keeps) {
  fill_empty_rows(oracle, {oracle.expected(), keeps});
  for_each_place(oracle.device(), oracle.rows(), WriteRange{{oracle.expected(), keeps}, true});
}

}  // namespace rowbench::suite::oracle
