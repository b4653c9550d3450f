#pragma once

#include <map>

#include "bench/cases/data_files/data_file.hpp"
#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

/// Whether the variant takes and gives sparse matrices, as columns and values, rather than rows of values.
bool is_sparse(const Variant& variant);

/// A user's input files, and the workloads that they make. Workloads share their arrays, and outlive this.
class Dataset {
 public:
  /// Reads the files. Throws InputError if one is bad, or if they differ in shape.
  explicit Dataset(InputPaths paths);

  /// The first input, whose shape the others have.
  const FileTensor& model() const { return files_.front().tensor; }
  /// Whether the rows come from offsets or from a sparse matrix, rather than from an axis.
  bool ragged() const { return model().sparse() || !paths_.offsets.empty(); }
  /// The one along which regular rows run, counted from the first.
  std::size_t axis() const { return axis_; }
  /// The type of the values. Throws InputError if the files disagree.
  Type type() const;

  /// Why the variant cannot run on these files as this type, if it cannot.
  std::optional<std::string> misfit(const Primitive& primitive, const Variant& variant, Type type) const;
  /// For a variant that fits. Throws InputError if a value does not fit the type, or the rows the memory.
  Workload workload(const Primitive& primitive, const Variant& variant, Type type);

 private:
  std::optional<std::string> dense_misfit(const Primitive& primitive, const Variant& variant) const;
  std::optional<std::string> sparse_misfit() const;
  void choose_axis();
  const RowLayout& dense_rows();
  Problem dense_problem(Type type);
  Problem sparse_problem(Type type) const;
  Shape shape_of(const Problem& problem) const;

  InputPaths paths_;
  std::vector<DataFile> files_;
  std::size_t axis_ = 0;
  Layout layout_;
  std::optional<RowLayout> dense_rows_;
  std::map<std::pair<Type, bool>, std::shared_ptr<const GivenProblem>> problems_;  ///< By type and sparsity.
};

}  // namespace rowbench::suite
