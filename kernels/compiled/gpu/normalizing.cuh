#pragma once

#include <compiled/gpu/offer.cuh>

#include <rowbench/normalize.cuh>

namespace rowbench::compiled {

template <class T>
void add_normalizing(Add add) {
  if constexpr (Float<T>) {
    // An axis and vectors have the same kernels.
    constexpr Reach reach = std::same_as<T, f32> ? Reach::strided() : of_arrays;
    const GpuOffer<T, reach> offer{add};
    GpuOffer<T, std::same_as<T, bf16> ? Reach::strided() : reach>{add}(
        "normalize/softmax", [](const auto& c) { return softmax(c.in(0), c.out(0), c.rows, c.on); });
    offer("normalize/log_softmax",
          [](const auto& c) { return log_softmax(c.in(0), c.out(0), c.rows, c.on); });
    offer("normalize/softmax_backward",
          [](const auto& c) { return softmax_backward(c.in(0), c.in(1), c.out(0), c.rows, c.on); });
    const GpuOffer<T, of_arrays> to_python{add};
    to_python("normalize/log_softmax_backward",
              [](const auto& c) { return log_softmax_backward(c.in(0), c.in(1), c.out(0), c.rows, c.on); });
    offer("normalize/rms",
          [](const auto& c) { return rms_norm(c.in(0), c.out(0), c.rows, c.epsilon, c.on); });
    to_python("normalize/rms_backward", [](const auto& c) {
      return rms_norm_backward(c.in(0), c.in(1), c.out(0), c.rows, c.epsilon, c.on);
    });
  }
  if constexpr (OneOf<T, f32, f64, bf16>) {
    const GpuOffer<T, Reach{}> offer{add, true};
    offer("normalize/softmax",
          [](const auto& c) { return canonical::softmax(c.in(0), c.out(0), c.rows, c.on); });
    offer("normalize/log_softmax",
          [](const auto& c) { return canonical::log_softmax(c.in(0), c.out(0), c.rows, c.on); });
    offer("normalize/rms",
          [](const auto& c) { return canonical::rms_norm(c.in(0), c.out(0), c.rows, c.epsilon, c.on); });
  }
}

}  // namespace rowbench::compiled
