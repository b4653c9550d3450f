// The oracle's side of normalising.
#pragma once

#include "conformance/verify/oracle.hpp"

namespace rowbench::suite::normalizing {

enum class Kind { softmax, log_softmax, rms, softmax_backward };

void write_answers(Oracle& oracle, Kind kind);
void write_bounds(Oracle& oracle, Kind kind);

}  // namespace rowbench::suite::normalizing
