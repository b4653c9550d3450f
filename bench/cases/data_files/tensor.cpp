#include "bench/cases/data_files/tensor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/device/device.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

/// Counts through the items in row-major order, and knows where column-major order keeps each.
class Odometer {
 public:
  explicit Odometer(const Dimensions& dimensions) {
    std::int64_t stride = 1;
    for (const std::int64_t length : dimensions) {
      if (length > 1) wheels_.insert(wheels_.begin(), {length, stride});
      stride *= length;
    }
  }

  std::int64_t place() const { return place_; }

  void advance() {
    for (Wheel& wheel : wheels_) {
      place_ += wheel.stride;
      if (++wheel.index < wheel.length) return;
      place_ -= wheel.length * wheel.stride;
      wheel.index = 0;
    }
  }

 private:
  struct Wheel {
    std::int64_t length, stride, index = 0;
  };

  std::vector<Wheel> wheels_;
  std::int64_t place_ = 0;
};

}  // namespace

std::int64_t count_items(std::span<const std::int64_t> dimensions) {
  constexpr std::int64_t largest_count = std::int64_t{1} << 50;  // Sizes in bytes cannot overflow.
  std::int64_t count = 1;
  for (const std::int64_t length : dimensions) {
    if (length > largest_count / count) {
      throw InputError(fmt::format("the shape {} is larger than any memory",
                                   format_dimensions({dimensions.begin(), dimensions.end()})));
    }
    count *= std::max<std::int64_t>(length, 1);
  }
  return std::count(dimensions.begin(), dimensions.end(), 0) > 0 ? 0 : count;
}

std::string format_dimensions(const Dimensions& dimensions) {
  return fmt::format("({}{})", fmt::join(dimensions, ", "), dimensions.size() == 1 ? "," : "");
}

void require_memory(std::int64_t bytes, std::string_view what) {
  static const std::int64_t capacity = open_cpu()->capacity();
  if (bytes <= capacity) return;
  throw InputError(fmt::format("{} would need {} of memory, and there is {}", what, format_bytes(bytes),
                               format_bytes(capacity)));
}

Array to_row_major(const Array& column_major, const Dimensions& dimensions) {
  Array result(column_major.type(), column_major.count());
  visit_type(result.type(), [&]<class T>(Tag<T>) {
    Odometer source(dimensions);
    for (std::int64_t i = 0; i < result.count(); ++i, source.advance()) {
      result.data<T>()[i] = column_major.data<T>()[source.place()];
    }
  });
  return result;
}

}  // namespace rowbench::suite
