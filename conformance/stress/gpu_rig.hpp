#pragma once

#include "conformance/stress/planted.hpp"

namespace rowbench::suite::stress {

/// Opens the GPU as `open_gpu` does. Defined only in a build with CUDA.
std::unique_ptr<Rig> open_gpu_rig(int index, std::optional<PlantedFault> fault);

}  // namespace rowbench::suite::stress
