#pragma once

/// Marks a function of the harness that both the CPU and the GPU run.
#ifdef __CUDACC__
#define ROWBENCH_ANYWHERE __host__ __device__
#else
#define ROWBENCH_ANYWHERE
#endif
