// What a build without CUDA has in place of the functions of the .cu files.
#include "bench/qualify/load/planted.hpp"
#include "bench/run/machine/description.hpp"
#include "bench/run/timing/ceilings.hpp"
#include "bench/run/timing/stopwatch.hpp"
#include "conformance/device/gpu_traits.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

[[noreturn]] void no_cuda() { throw GpuError("this program was built without CUDA"); }

}  // namespace

std::string cub_version() { return ""; }
OpenedGpu describe_opened_gpu() { no_cuda(); }
std::vector<std::string> gpu_uuids() { no_cuda(); }
GpuTraits traits_of_gpu(int) { no_cuda(); }
Ceilings measure_gpu_ceilings(Device&) { no_cuda(); }
double measure_gpu_copy(Device&, std::int64_t) { no_cuda(); }
double measure_gpu_read(Device&, std::int64_t) { no_cuda(); }
Profile profile_gpu(Device&) { no_cuda(); }
std::unique_ptr<Stopwatch> make_gpu_stopwatch(Device&) { no_cuda(); }
std::unique_ptr<load::Rig> load::open_gpu_rig(int, std::optional<HardwareFault>) { no_cuda(); }

}  // namespace rowbench::suite
