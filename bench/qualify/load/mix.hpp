// What the load is made of.
#pragma once

#include "conformance/model/catalog.hpp"

namespace rowbench::suite::load {

struct LoadEntry {
  std::string primitive, variant;
  Type type;
  std::int64_t columns;                 ///< A slot that holds fewer items has one row.
  int batches_between = 0;              ///< If given, it runs so many batches after each of the others' one.
  int lone_items_per_sm = 5000;         ///< Times the SM count, the size of the case that each SM runs alone.
  const Implementation* own = nullptr;  ///< A user's, in place of the library's. No SM runs it alone.
};

/// One for each primitive.
const std::vector<LoadEntry>& the_mix();

/// That, and one for each variant and type of the catalog's kernel files. Throws InputError unless they
/// promise to be reproducible.
std::vector<LoadEntry> mix_with_kernel_files(const Catalog& catalog);

/// The case that fills a slot. Throws Skip if the build lacks it.
Case filling_case(const Catalog& catalog, const LoadEntry& entry, Processor processor,
                  std::int64_t slot_bytes);

/// A smaller one, in rows that need no cooperative launch, since one SM could not hold all its blocks.
Case lone_case(Case filling, const LoadEntry& entry, std::int64_t sms);

}  // namespace rowbench::suite::load
