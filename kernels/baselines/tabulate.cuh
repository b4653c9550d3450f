// An output iterator that calls `function(index, value)`. CCCL 3.2 deprecates Thrust's for libcu++'s.
#pragma once

#include <cuda/std/version>

#if CCCL_VERSION >= 3002000
#include <cuda/iterator>
#else
#include <thrust/iterator/tabulate_output_iterator.h>
#endif

namespace rowbench::baselines {

#if CCCL_VERSION >= 3002000
using cuda::make_tabulate_output_iterator;
#else
using thrust::make_tabulate_output_iterator;
#endif

}  // namespace rowbench::baselines
