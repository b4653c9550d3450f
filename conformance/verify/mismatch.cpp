#include <fmt/format.h>

#include "conformance/verify/compare.hpp"
#include "conformance/verify/error_bound.hpp"
#include "conformance/verify/view.hpp"

namespace rowbench::suite {
namespace {

std::string text_of(const Array& element) {
  std::string text = fmt::to_string(std::to_integer<int>(element.bytes()[0]));
  visit_type(element.type(), [&]<class T>(Tag<T>) {
    if constexpr (std::integral<T>) {
      text = fmt::to_string(*element.data<T>());
    } else {
      text = fmt::to_string(static_cast<Accumulated<T>>(static_cast<double>(*element.data<T>())));
    }
  });
  return text;
}

}  // namespace

std::string describe_mismatch(Device& device, const Array& expected, const Array& error_bounds,
                              const std::byte* actual, std::int64_t index) {
  const auto element = [&](Type type, const std::byte* all) {
    return device.fetch(type, {all + index * size_of(type), static_cast<std::size_t>(size_of(type))});
  };
  const Array want = element(expected.type(), expected.bytes().data());
  std::string margin;
  if (error_bounds.count() > 0 && is_float(want.type()) && std::isfinite(oracle::View::of(want).real(0))) {
    const double bound = oracle::View::of(element(error_bounds.type(), error_bounds.bytes().data())).real(0);
    margin = fmt::format(" within {:.3g}",
                         spacing_of(want.type()).allowed_error(oracle::View::of(want).real(0), bound));
  }
  return fmt::format("expected {}{}, got {}", text_of(want), margin, text_of(element(want.type(), actual)));
}

}  // namespace rowbench::suite
