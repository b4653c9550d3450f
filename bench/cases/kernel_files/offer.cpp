#include "bench/cases/kernel_files/offer.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

Processor processor_of(const std::string& file, const rowbench_description& description) {
  if (description.processor == ROWBENCH_CPU) return Processor::cpu;
  if (description.processor == ROWBENCH_GPU) return Processor::gpu;
  if (description.processor == 0 && (file.ends_with(".cu") || file.ends_with(".cu.so")))
    return Processor::gpu;
  if (description.processor == 0 && !file.ends_with(".so")) return Processor::cpu;
  throw InputError(
      fmt::format("{} must set `processor` to ROWBENCH_CPU or ROWBENCH_GPU, in rowbench_describe", file));
}

bool takes(const rowbench_description& limits, const Shape& shape) {
  if (shape.kind != Shape::Kind::regular)
    return !limits.regular_rows_only && limits.shortest_row <= 0 && limits.longest_row <= 0 &&
           limits.row_multiple <= 0;
  const std::int64_t length = shape.blocks.front().columns;
  return length >= limits.shortest_row && (limits.longest_row <= 0 || length <= limits.longest_row) &&
         (limits.row_multiple <= 0 || length % limits.row_multiple == 0);
}

}  // namespace

const std::vector<FilePromise>& file_promises() {
  using Own = rowbench_description;
  static const std::vector<FilePromise> all{
      {"reproducible", &Own::reproducible, &Promises::reproducible},
      {"capturable", &Own::capturable, &Promises::capturable},
      {"no_padding", &Own::no_padding, &Promises::no_padding},
      {"reentrant", &Own::reentrant, &Promises::reentrant},
      {"in_place", &Own::in_place, &Promises::in_place},
      {"any_alignment", &Own::any_alignment, &Promises::any_alignment},
      {"wide_offsets", &Own::wide_offsets, &Promises::wide_offsets},
      {"subnormals", &Own::subnormals, &Promises::subnormals},
      {"batch_invariant", &Own::batch_invariant, &Promises::batch_invariant},
      {"monotone", &Own::monotone, &Promises::monotone},
      {"canonical", &Own::canonical, &Promises::canonical}};
  return all;
}

void require_cuda_for(const std::string& file) {
  if (!ROWBENCH_HAS_CUDA) throw InputError(fmt::format("{} is for a GPU, and this build has no CUDA", file));
}

Implementation described(const std::string& file, const std::string& name, const rowbench_description& own) {
  Implementation implementation{
      .name = name, .processor = processor_of(file, own), .takes = std::bind_front(takes, own), .file = file};
  for (const FilePromise& promise : file_promises())
    implementation.promises.*promise.promised = own.*promise.described;
  if (own.size_limit > 0) implementation.size_limit = own.size_limit;
  if (own.any_axis) implementation.layouts.push_back(Layout::Kind::axis);
  if (own.pitched_rows) implementation.layouts.push_back(Layout::Kind::pitched);
  if (own.head_flags) implementation.layouts.push_back(Layout::Kind::flags);
  if (own.keys) implementation.layouts.push_back(Layout::Kind::keys);
  if (implementation.processor == Processor::gpu) require_cuda_for(file);
  return implementation;
}

}  // namespace rowbench::suite
