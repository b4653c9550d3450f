#include "conformance/verify/strides.hpp"

#include "conformance/verify/grid.hpp"

namespace rowbench::suite {
namespace {

struct MoveValue {
  Strides strides;
  oracle::View chunk, buffer;
  bool gathers;

  ROWBENCH_ANYWHERE void operator()(std::int64_t i) const {
    const std::int64_t place = strides.place_of(i);
    gathers ? chunk.set_integer(i, buffer.integer(place)) : buffer.set_integer(place, chunk.integer(i));
  }
};

void move_values(Device& device, const Strides& strides, const Array& chunk, const std::byte* buffer,
                 bool gathers) {
  const oracle::View adjacent = oracle::View::of(chunk);
  oracle::for_each_index(
      device, adjacent.first, adjacent.last,
      MoveValue{strides, adjacent, {const_cast<std::byte*>(buffer), chunk.type()}, gathers});
}

}  // namespace

void scatter(Device& device, const Strides& strides, const Array& chunk, std::byte* buffer) {
  move_values(device, strides, chunk, buffer, false);
}

Array gather(Device& device, const Strides& strides, const Array& chunk, const std::byte* buffer) {
  Array found = device.allocate_array(chunk.type(), chunk.count()).placed_at(chunk.first());
  move_values(device, strides, found, buffer, true);
  return found;
}

}  // namespace rowbench::suite
