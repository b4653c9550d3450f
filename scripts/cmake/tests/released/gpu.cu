#include <baselines/cub_scan.cuh>
#include <rowbench/scan.cuh>

#include "conformance/primitives/closed_form.cuh"
#include "conformance/primitives/gpu.cuh"
#include "released.hpp"

using namespace rowbench;
using namespace rowbench::suite;

namespace {

template <class T>
struct StepsOfRow {
  const T* in;
  T *steps, *last;
  Rows rows;

  __device__ void operator()(int row) const {
    T previous = 0;
    for (std::int64_t i = rows.begin(row); i < rows.begin(row + 1); previous = in[i++])
      steps[i] = in[i] - previous;
    last[row] = previous;
  }
};

struct Ones {
  __device__ static std::int64_t input(int, std::int64_t, std::int64_t) { return 1; }
  __device__ static std::int64_t output(int array, std::int64_t i, std::int64_t columns) {
    return array == 1 || i % columns == 0 ? 1 : 0;
  }
};

void add_differences(Primitive& primitive) {
  primitive.add_closed_form(closed_form_of<Ones>({"1000x1000"}));
  const Coverage<Types<float>, Types<float>> coverage{};
  provide_route(
      implement_baseline(primitive, "by_row"), "adjacent", coverage.looped,
      []<class T>(Tag<T>, const Arguments& a) {
        return StepsOfRow<T>{a.input<T>(), a.output<T>(0), a.output<T>(1), device_rows(a, 0)};
      },
      [](const baselines::Site& site, auto task) {
        if (site.begin_on_host(site.row_count()) != site.items() || site.rows.items() > baselines::size_limit)
          throw WrongResult("the site is not the arguments'");
        baselines::require(cudaMemsetAsync(site.array<int>(1), 0, sizeof(int), site.stream));
        return baselines::Route{
            [=](cudaStream_t stream) { baselines::for_each_index(site.row_count(), stream, task); }, nullptr};
      });
}

void add_scans(Primitive& primitive) {
  implement_tuned(primitive).provide(
      "inclusive_sum", Types<float>{}, []<class T>(Tag<T>, const Arguments& a) {
        return library_call(a, [&a](const Execution& execution) {
          return inclusive_scan(a.input<T>(), a.output<T>(), device_rows(a), cuda::std::plus{}, execution);
        });
      });
  implement_baseline(primitive, "looped")
      .provide("inclusive_sum", Types<float>{}, [](auto, const Arguments& a) {
        const baselines::Route route = baselines::looped_scan(
            site_of(a), baselines::ScanTask{a.input<float>(), a.output<float>(), cuda::std::plus<>{}});
        return Call{route.launch, route.finish};
      });
}

[[maybe_unused]] baselines::Route use_the_rest(const baselines::Site& site) {
  static_assert(type_of(Tag<__half>{}) == Type::f16 && type_of(Tag<__nv_bfloat16>{}) == Type::bf16);
  AllGpuTypes::for_each([](auto) {});
  const Event event;
  Owned<cudaStream_t, cudaStreamDestroy> stream;
  suite::require(cudaStreamCreate(stream.receive()), "creating a stream");
  if (device_attribute(cudaDevAttrMultiProcessorCount) > 1)
    return baselines::cub_route(site, [](void*, std::size_t&, cudaStream_t) { return cudaSuccess; });
  return baselines::looped_cub_route(
      site, [](void*, std::size_t&, cudaStream_t, int, std::int64_t, int) { return cudaSuccess; });
}

}  // namespace

void add_gpu_implementations(Catalog& catalog) {
  add_differences(catalog.primitive("differences"));
  add_scans(catalog.primitive("borrowed"));
}
