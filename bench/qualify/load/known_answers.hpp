// Holds a device to the stored digests of the canonical order, which are the same for every model.
#pragma once

#include "conformance/device/device.hpp"
#include "conformance/model/catalog.hpp"

namespace rowbench::suite::load {

struct KnownAnswers {
  int met = 0;
  std::vector<std::string> misses;
};

/// Throws Skip if the build lacks the kernels.
KnownAnswers check_known_answers(const Catalog& catalog, Device& device);

}  // namespace rowbench::suite::load
