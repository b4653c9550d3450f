// The mean and the variance of each row of an oracle's chunk, as its two outputs.
#pragma once

#include "conformance/verify/oracle.hpp"

namespace rowbench::suite::oracle {

void answer_moments(Oracle& oracle);
void bound_moments(Oracle& oracle);

}  // namespace rowbench::suite::oracle
