#pragma once

#include "bench/kernel_files/offer.hpp"
#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

/// What a .c, .cpp, .cu or .so file offers, under its stem. Throws InputError.
std::vector<Offer> offers_of_compiled(const std::string& file, const Catalog& catalog);

}  // namespace rowbench::suite
