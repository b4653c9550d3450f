#pragma once

#include "conformance/catalog/catalog.hpp"

/// A primitive from outside: each item less the one before it in its row, and each row's last item.
rowbench::suite::Primitive declare_differences();
rowbench::suite::Oracles difference_oracles();

/// Whether the oracle, run on the CPU, gives the trial that the reference does.
bool oracle_agrees(const rowbench::suite::Workload& workload);

void add_gpu_implementations(rowbench::suite::Catalog& catalog);
