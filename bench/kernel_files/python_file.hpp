#pragma once

#include "bench/kernel_files/offer.hpp"
#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

/// What a .py file offers, under its functions' names. Throws InputError.
std::vector<Offer> offers_of_python(const std::string& file, const Catalog& catalog);

}  // namespace rowbench::suite
