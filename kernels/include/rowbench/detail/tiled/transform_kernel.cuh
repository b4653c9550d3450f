#pragma once

#include <thrust/zip_function.h>

#include <rowbench/detail/memory/scratch.cuh>
#include <rowbench/detail/memory/tile_image.cuh>
#include <rowbench/detail/schedule/device_limits.cuh>
#include <rowbench/detail/schedule/launch.cuh>
#include <rowbench/detail/schedule/tile_shape.hpp>
#include <rowbench/detail/tiled/write_back.cuh>

namespace rowbench::detail {

template <class Function, class... Arguments>
concept ReturnsValue = !cuda::std::is_void_v<cuda::std::invoke_result_t<Function&, Arguments...>>;

template <class Function, class... Arguments>
concept ReturnsVoid = cuda::std::is_void_v<cuda::std::invoke_result_t<Function&, Arguments...>>;

/// Calls a function in whichever of the accepted ways it takes, for item `i`, whose inputs are `values`.
template <class Function, class... Values, class... Ins, class... Outs, std::size_t... I, std::size_t... O>
__device__ void apply_item(Function& function, cuda::std::tuple<Values...> values, const Zip<Ins...>& in,
                           const Zip<Outs...>& out, int i, cuda::std::index_sequence<I...>,
                           cuda::std::index_sequence<O...>) {
  using References = cuda::std::tuple<Values&..., decltype(cuda::std::declval<Outs>()[0])...>;
  const WriteBack<Zip<Ins...>> changes(values);
  const auto write = [&](const auto& result) {
    changes.store(in, i);
    if constexpr (sizeof...(Outs) == 1) {
      detail::write_item(cuda::std::get<0>(out.parts), i, result);
    } else {
      detail::write_item(out, i, result);
    }
  };
  if constexpr (ReturnsValue<Function, Values&...>) {
    write(function(cuda::std::get<I>(values)...));
  } else if constexpr (ReturnsVoid<Function, Values&..., decltype(cuda::std::declval<Outs>()[0])...>) {
    function(cuda::std::get<I>(values)..., cuda::std::get<O>(out.parts)[i]...);
    changes.store(in, i);
  } else if constexpr (ReturnsVoid<Function, References&>) {
    References references(cuda::std::get<I>(values)..., cuda::std::get<O>(out.parts)[i]...);
    function(references);
    changes.store(in, i);
  } else {
    static_assert(
        ReturnsValue<Function, cuda::std::tuple<Values...>&>,
        "the function must take the inputs and return the outputs, or take the inputs and then references "
        "to the outputs; either separately or in one tuple");
    write(function(values));
  }
}

template <class In>
inline constexpr TileShape transform_shape = [] {
  const int item_bytes = TileImage<In>::item_bytes;
  TileShape shape = TileNeeds{transform_tuning, item_bytes, 4, 0}.shape_on(hopper);  // These fit on any GPU.
  // Any parity will do.
  shape.items_per_thread = clamped(transform_tuning.tile_bytes / (shape.threads * item_bytes), 1,
                                   transform_tuning.most_items_per_thread);
  return shape;
}();

/// Inputs come through shared memory, so that many loads are in flight whatever the function does. Outputs
/// are written directly, so a reference to one is to the real thing.
template <int Threads, int Length, class In, class Out, class Function>
__global__ __launch_bounds__(Threads) void transform_tiles(In in, Out out, std::int64_t count,
                                                           Function function) {
  using Image = TileImage<In>;
  constexpr int capacity = Threads * Length;
  __shared__ alignas(image_alignment) std::byte memory[Image::bytes_for(capacity)];
  __shared__ async_copy::Barrier barrier;

  const std::int64_t begin = std::int64_t{blockIdx.x} * capacity;
  const auto tile_count = static_cast<int>(lesser<std::int64_t>(capacity, count - begin));
  Loads loads(barrier, transform_tuning.read_once);
  const Image image(memory, capacity, in + begin);
  image.load(tile_count, loads);
  loads.await();

  const Out results = out + begin;
#pragma unroll
  for (int step = 0; step < Length; ++step) {
    if (const int i = step * Threads + threadIdx.x; i < tile_count) {
      detail::apply_item(function, image.get(i), in + begin, results, i, typename In::Indices{},
                         typename Out::Indices{});
    }
  }
}

/// For a small input a thread for each item has reads enough in flight, and starts sooner.
template <class In, class Out, class Function>
__global__ __launch_bounds__(transform_tuning.threads) void transform_items(In in, Out out, int count,
                                                                            Function function) {
  if (const int i = blockIdx.x * transform_tuning.threads + threadIdx.x; i < count)
    detail::apply_item(function, detail::read_item(in + i), in, out, i, typename In::Indices{},
                       typename Out::Indices{});
}

/// Thrust's adaptor cannot be asked which arguments it takes, but the function inside it can. An array of
/// tuples needs the adaptor.
template <class In, class Function>
Function without_adaptor(const In&, Function function) {
  return function;
}
template <class... Ins, class Function>
requires(sizeof...(Ins) > 1 || !(is_tuple<ValueOf<Ins>> && ...)) Function
    without_adaptor(const Zip<Ins...>&, thrust::zip_function<Function> adapted) {
  return adapted.underlying_function();
}

/// `In` and `Out` are Zips.
template <class In, class Out, class Function>
cudaError_t transform(In in, Out out, std::int64_t count, Function function, const Execution& execution) {
  constexpr TileShape shape = transform_shape<In>;
  if (count < 0) return cudaErrorInvalidValue;
  return with_scratch(execution, 0, [&](void*) {
    if (count <= DeviceLimits::current().sms * untiled_transform_items_per_sm) {
      const Grid grid{ceil_div<std::int64_t>(count, transform_tuning.threads), transform_tuning.threads,
                      execution.stream};
      return detail::launch(transform_items<In, Out, Function>, grid, in, out, static_cast<int>(count),
                            function);
    }
    return detail::launch(transform_tiles<shape.threads, shape.items_per_thread, In, Out, Function>,
                          {ceil_div<std::int64_t>(count, shape.capacity()), shape.threads, execution.stream},
                          in, out, count, function);
  });
}

}  // namespace rowbench::detail
