#include "bench/cases/data_files/results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "conformance/model/errors.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

void require_one_for_each_result(const Variant& variant, const std::vector<std::string>& paths) {
  const std::size_t results = is_sparse(variant) ? 1 : variant.outputs.size();
  if (paths.size() == results) return;
  const std::string names = fmt::to_string(fmt::join(names_of(variant.outputs), ", "));
  throw InputError(
      fmt::format("{} takes {}, not {}", variant.name,
                  results == 1 ? "1 --output file" : fmt::format("{} --output files ({})", results, names),
                  paths.size()));
}

/// A name with no extension promises no format.
void require_known_extension(const std::string& path) {
  std::filesystem::path name = std::filesystem::path(path).filename();
  if (name.extension() == ".gz") name = name.stem();
  if (format_named_by(path) || !name.has_extension()) return;
  throw InputError(fmt::format("{}: rowbench does not write {} files; name it .npy or .mtx", path,
                               name.extension().string()));
}

/// The other axes of a regular input are kept; ragged rows give flat results.
Dimensions dimensions_of(const Output& output, const Dataset& dataset, const Problem& problem) {
  const bool per_row = output.extent == Output::Extent::rows;
  Dimensions dimensions = dataset.model().dimensions;
  if (dataset.ragged()) {
    dimensions = {per_row ? problem.rows() : problem.items()};
  } else if (per_row && !dimensions.empty()) {
    dimensions.erase(dimensions.begin() + static_cast<std::ptrdiff_t>(dataset.axis()));
  }
  if (output.fields > 1) dimensions.push_back(output.fields);
  return dimensions;
}

DataFile dense_blank(const std::string& path, const Output& output, const Dataset& dataset,
                     const Problem& problem) {
  Dimensions dimensions = dimensions_of(output, dataset, problem);
  if (format_named_by(path) != Format::matrix_market) return {path, Format::npy, {dimensions}};
  if (dataset.model().sparse() && output.extent == Output::Extent::items && output.fields == 1) {
    return {path, Format::matrix_market, dataset.model()};
  }
  if (dimensions.size() > 2) {
    throw InputError(fmt::format("{}: Matrix Market cannot hold a result of the shape {}; write it as .npy",
                                 path, format_dimensions(dimensions)));
  }
  dimensions.resize(2, 1);  // A vector becomes a column.
  return {path, Format::matrix_market, {dimensions}};
}

DataFile sparse_blank(const std::string& path, const Dataset& dataset) {
  if (format_named_by(path) == Format::npy) {
    throw InputError(path + ": a sparse result is written as Matrix Market; name it .mtx");
  }
  return {path, Format::matrix_market, {dataset.model().dimensions}};
}

/// From compressed rows, which come from an implementation that nothing has checked.
FileTensor sparse_matrix(const Dimensions& dimensions, const Array& offsets, const Array& columns,
                         const Array& values) {
  const std::span starts(offsets.data<std::int32_t>(), offsets.count());
  if (starts.front() != 0 || starts.back() > values.count() ||
      !std::is_sorted(starts.begin(), starts.end())) {
    throw WrongResult("the result's offsets are impossible");
  }
  std::vector<Position> positions(starts.back());
  for (std::int32_t row = 0; row < dimensions[0]; ++row) {
    for (std::int32_t i = starts[row]; i < starts[row + 1]; ++i) {
      positions[i] = {row, columns.data<std::int32_t>()[i]};
      if (positions[i].column >= 0 && positions[i].column < dimensions[1]) continue;
      throw WrongResult(fmt::format("row {} of the result has the column {}", row, positions[i].column));
    }
  }
  return {dimensions, values.head(starts.back()), std::move(positions)};
}

}  // namespace

ResultFiles::ResultFiles(const Dataset& dataset, const Workload& workload,
                         const std::vector<std::string>& paths)
    : sparse_(is_sparse(*workload.variant)) {
  require_one_for_each_result(*workload.variant, paths);
  for (const std::string& path : paths) {
    require_known_extension(path);
    const Output& output = workload.variant->outputs[blanks_.size()];
    blanks_.push_back(sparse_ ? sparse_blank(path, dataset)
                              : dense_blank(path, output, dataset, workload.given->problem));
  }
}

std::vector<DataFile> ResultFiles::filled_with(const std::vector<Array>& outputs) const {
  std::vector<DataFile> files = blanks_;
  if (sparse_) {
    FileTensor& sum = files.front().tensor;
    sum = sparse_matrix(sum.dimensions, outputs[0], outputs[1], outputs[2]);
  } else {
    for (std::size_t i = 0; i < files.size(); ++i) files[i].tensor.values = outputs[i];
  }
  return files;
}

}  // namespace rowbench::suite
