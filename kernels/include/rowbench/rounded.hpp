// `rounded(x)`, which keeps a compiler from fusing two operations.
#pragma once

#include <rowbench/detail/core/rounded.hpp>
