// The arrays of one call, borrowed through DLPack.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "python/native/exchange.hpp"

namespace rowbench::python {

namespace nb = nanobind;

inline std::int64_t product_of(std::span<const std::int64_t> counts) {
  return std::accumulate(counts.begin(), counts.end(), std::int64_t{1}, std::multiplies{});
}

/// A contiguous array.
struct Borrowed {
  std::byte* data;
  int element_bytes;
  int gpu;  ///< Its number, or -1 for the CPU.
  std::span<const std::int64_t> shape;

  static Borrowed from(const nb::dlpack::dltensor& array) {
    const int device = array.device.device_type;
    const bool on_gpu = device == nb::device::cuda::value || device == nb::device::cuda_managed::value;
    if (!on_gpu && device != nb::device::cpu::value && device != nb::device::cuda_host::value)
      throw std::invalid_argument("an array is on DLPack's device type " + std::to_string(device) +
                                  ", not the CPU or CUDA");
    return {static_cast<std::byte*>(array.data) + array.byte_offset,
            array.dtype.bits / 8,
            on_gpu ? array.device.device_id : -1,
            {array.shape, static_cast<std::size_t>(array.ndim)}};
  }

  std::pair<std::byte*, std::byte*> bytes() const { return {data, data + product_of(shape) * element_bytes}; }
  bool overlaps(const Borrowed& other) const {
    return std::max(data, other.data) < std::min(bytes().second, other.bytes().second);
  }
};

/// Keeps them alive.
class Loan {
 public:
  /// Unless it is None, `exporter` is quicker than the arrays' own method: their type's exchange table, or a
  /// function that gives a DLPack capsule.
  explicit Loan(nb::handle exporter)
      : exporter_(exporter),
        exchange_(nb::isinstance<nb::capsule>(exporter) ? Exchange::in(nb::borrow<nb::capsule>(exporter))
                                                        : nullptr) {}

  std::span<const Borrowed> borrow(const nb::list& objects, bool to_write) {
    for (const nb::handle object : objects) all_.at(count_++) = Borrowed::from(describe(object, to_write));
    return all().last(objects.size());
  }
  std::span<const Borrowed> all() const { return {all_.data(), count_}; }

  void* scratch(nb::object array) { return Borrowed::from(describe(scratch_ = std::move(array), true)).data; }

 private:
  nb::dlpack::dltensor describe(nb::handle object, bool to_write) {
    if (exchange_ != nullptr) return exchange_->description_of(object);
    const nb::ndarray<nb::ro>& array = imported_.emplace_back(
        imported(nb::isinstance<nb::callable>(exporter_) ? exporter_(object) : nb::borrow(object), to_write));
    return {const_cast<void*>(array.data()),
            {array.device_type(), array.device_id()},
            static_cast<std::int32_t>(array.ndim()),
            array.dtype(),
            const_cast<std::int64_t*>(array.shape_ptr())};
  }

  static nb::ndarray<nb::ro> imported(nb::handle object, bool to_write) {
    if (nb::ndarray<> writable; to_write && nb::try_cast(object, writable, false))
      return nb::ndarray<nb::ro>(writable);
    if (to_write) throw std::invalid_argument("out is read-only");
    return nb::cast<nb::ndarray<nb::ro>>(object, false);
  }

  nb::handle exporter_;
  const Exchange* exchange_;
  std::array<Borrowed, 9> all_;
  std::size_t count_ = 0;
  std::vector<nb::ndarray<nb::ro>> imported_;
  nb::object scratch_;
};

}  // namespace rowbench::python
