#pragma once

#include <compiled/gpu/offer.cuh>

#include <rowbench/normalize.cuh>

namespace rowbench::compiled {

template <class T>
void add_normalizing(Add add) {
  if constexpr (Float<T>) {
    // An axis and vectors have the same kernels.
    constexpr Reach reach = std::same_as<T, f32>   ? Reach::strided()
                            : std::same_as<T, f64> ? Reach{}
                                                   : of_arrays;
    const GpuOffer<T, reach> offer{add};
    GpuOffer<T, std::same_as<T, bf16> ? Reach::strided() : reach>{add}(
        "normalize/softmax", [](const auto& c) { return softmax(c.in(0), c.out(0), c.rows, c.on); });
    offer("normalize/log_softmax",
          [](const auto& c) { return log_softmax(c.in(0), c.out(0), c.rows, c.on); });
    offer("normalize/softmax_backward",
          [](const auto& c) { return softmax_backward(c.in(0), c.in(1), c.out(0), c.rows, c.on); });
    GpuOffer<T, reach & of_arrays>{add}("normalize/log_softmax_backward", [](const auto& c) {
      return log_softmax_backward(c.in(0), c.in(1), c.out(0), c.rows, c.on);
    });

    // PyTorch's is for the last axes alone.
    constexpr Reach of_rms = OneOf<T, f32, bf16> ? reach : Reach{};
    GpuOffer<T, of_rms>{add}(
        "normalize/rms", [](const auto& c) { return rms_norm(c.in(0), c.out(0), c.rows, c.epsilon, c.on); });
    GpuOffer<T, std::same_as<T, f32> ? of_arrays : Reach{}>{add}("normalize/rms_backward", [](const auto& c) {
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
