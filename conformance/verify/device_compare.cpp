#include "conformance/verify/device_compare.hpp"

#include "conformance/verify/grid.hpp"
#include "conformance/verify/tolerance.hpp"
#include "conformance/verify/view.hpp"

namespace rowbench::suite::oracle {

std::optional<Mismatch> find_mismatch(Device& device, const Array& expected, const Array& error_bounds,
                                      std::span<std::byte> actual) {
  const View want = View::of(expected), got{actual.data(), expected.type()}, bounds = View::of(error_bounds);
  const Spacing spacing = spacing_of(expected.type());
  const auto wrong = find_index(device, expected.count(), [=] ROWBENCH_ANYWHERE(std::int64_t i) {
    if (!want.holds_floats()) return want.integer(i) != got.integer(i);
    const double value = want.real(i);
    return !agree(value, got.real(i), bounds.exists() ? spacing.allowed_error(value, bounds.real(i)) : 0);
  });
  if (!wrong) return std::nullopt;

  // The host's comparison words it.
  const auto element = [&](Type type, std::span<std::byte> all) {
    return all.empty() ? Array() : device.fetch(type, all.subspan(*wrong * size_of(type), size_of(type)));
  };
  const std::optional<Mismatch> mismatch =
      suite::find_mismatch(element(want.type, expected.bytes()), element(bounds.type, error_bounds.bytes()),
                           element(got.type, actual).bytes());
  return Mismatch{*wrong,
                  mismatch ? mismatch->description : "wrong on the GPU, but right once copied to the host"};
}

std::optional<std::int64_t> find_changed(Device& device, const Array& original, std::span<std::byte> actual) {
  const std::int64_t size = size_of(original.type());
  const Type bits = size == 2 ? Type::u16 : size == 4 ? Type::u32 : Type::u64;
  const View before{original.data<void>(), bits}, after{actual.data(), bits};
  return find_index(device, original.count(),
                    [=] ROWBENCH_ANYWHERE(std::int64_t i) { return before.integer(i) != after.integer(i); });
}

}  // namespace rowbench::suite::oracle
