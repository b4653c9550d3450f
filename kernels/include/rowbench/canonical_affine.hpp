#pragma once

#include <rowbench/rounded.hpp>

namespace rowbench::canonical {

/// `rowbench::Affine`, with its product rounded before it is added. A step is any tuple or struct of a and b.
struct Affine {
  template <class Step>
  ROWBENCH_HOST_DEVICE Step operator()(const Step& earlier, const Step& later) const {
    const auto& [product, h] = earlier;
    const auto& [a, b] = later;
    return {a * product, rowbench::rounded(a * h) + b};
  }
};

}  // namespace rowbench::canonical
