#pragma once

#include "bench/cases/data_files/tensor.hpp"

namespace rowbench::suite {

/// The tensor's values as `type`, shared with it if they have that type already. Floats round to nearest. Any
/// other change to a value (a lost fraction, wrapping, overflow) throws InputError, naming it and its place.
Array converted(const FileTensor& tensor, Type type);

}  // namespace rowbench::suite
