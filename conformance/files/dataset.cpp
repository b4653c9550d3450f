#include "conformance/files/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "conformance/files/convert.hpp"
#include "conformance/files/messages.hpp"
#include "conformance/files/offsets.hpp"
#include "conformance/files/sparse.hpp"

namespace rowbench::suite {
namespace {

/// The last axis is the row.
RowLayout regular_rows(const Dimensions& dimensions) {
  if (dimensions.empty()) return {1, 1};
  return {count_items(std::span(dimensions).first(dimensions.size() - 1)), dimensions.back()};
}

Operand sparse_operand(const Tensor& matrix, Type type) {
  return {rows_of(matrix), {columns_of(matrix), converted(matrix, type)}};
}

/// A file's own name, with nothing in it that a case's name, a report or a shell would trip on.
std::string label_of(const std::string& path) {
  std::string label = path.substr(path.rfind('/') + 1);
  const auto awkward = [](unsigned char letter) {
    return std::isalnum(letter) == 0 && letter != '.' && letter != '-';
  };
  std::replace_if(label.begin(), label.end(), awkward, '_');
  return label;
}

/// Any other output is a probe, which means something only on the inputs that its variant generates.
bool is_dense_result(const Output& output) {
  return output.extent == Output::Extent::items || output.extent == Output::Extent::rows;
}

std::string types_of(const Variant& variant) {
  std::string names;
  for (const auto& specified : variant.reference) {
    names.append(names.empty() ? "" : ", ").append(name_of(specified.first));
  }
  return names;
}

}  // namespace

bool is_sparse(const Variant& variant) { return variant.outputs.front().extent == Output::Extent::offsets; }

Dataset::Dataset(InputPaths paths) : paths_(std::move(paths)) {
  if (paths_.inputs.empty()) throw InputError("--offsets needs --input");
  for (const std::string& path : paths_.inputs) {
    const Dimensions& dimensions = files_.emplace_back(DataFile::read(path)).tensor.dimensions;
    if (dimensions == model().dimensions) continue;
    throw InputError(fmt::format("{} has the shape {}, but {} has {}", path, format_dimensions(dimensions),
                                 files_.front().path, format_dimensions(model().dimensions)));
  }
  if (!paths_.offsets.empty()) dense_rows_ = divide_into_rows(files_.front(), DataFile::read(paths_.offsets));
}

Type Dataset::type() const {
  const Type first = model().values.type();
  for (const DataFile& file : files_) {
    if (file.tensor.values.type() == first) continue;
    throw InputError(fmt::format("{} holds {}, but {} holds {}; choose one type with --type", file.path,
                                 name_of(file.tensor.values.type()), files_.front().path, name_of(first)));
  }
  return first;
}

std::optional<std::string> Dataset::misfit(const Primitive& primitive, const Variant& variant,
                                           Type type) const {
  std::optional<std::string> cause = is_sparse(variant) ? sparse_misfit() : dense_misfit(variant);
  if (!cause && !variant.reference.contains(type)) {
    cause = fmt::format("cannot take {} as {}; --type can be {}", files_.front().path, name_of(type),
                        types_of(variant));
  }
  if (!cause) return std::nullopt;
  return fmt::format("{}/{} {}", primitive.name, variant.name, *cause);
}

std::optional<std::string> Dataset::dense_misfit(const Variant& variant) const {
  if (!std::all_of(variant.outputs.begin(), variant.outputs.end(), is_dense_result)) {
    return "runs on generated inputs only";
  }
  if (const std::size_t wanted = variant.inputs.size(); wanted != files_.size()) {
    return fmt::format("takes {} input file{}, not {}", wanted, wanted == 1 ? "" : "s", files_.size());
  }
  for (const DataFile& file : files_) {
    if (file.tensor.positions == model().positions) continue;
    return fmt::format("takes its inputs item by item, but {} and {} store different positions",
                       files_.front().path, file.path);
  }
  return std::nullopt;
}

std::optional<std::string> Dataset::sparse_misfit() const {
  if (files_.size() > 2) return fmt::format("takes 1 or 2 input files, not {}", files_.size());
  if (!paths_.offsets.empty()) return "takes no --offsets";
  for (const DataFile& file : files_) {
    if (file.format != Format::matrix_market)
      return "takes Matrix Market files or sparse .npz, and " + file.path + " is a dense NumPy array";
  }
  if (files_.size() == 1 && model().dimensions[0] != model().dimensions[1]) {
    return fmt::format("adds a single matrix to its transpose, but {} is not square: its shape is {}",
                       files_.front().path, format_dimensions(model().dimensions));
  }
  if (model().values.count() + files_.back().tensor.values.count() >
      std::numeric_limits<std::int32_t>::max()) {
    return "takes fewer than 2^31 entries in all";
  }
  return std::nullopt;
}

Workload Dataset::workload(const Primitive& primitive, const Variant& variant, Type type) {
  std::shared_ptr<const GivenProblem>& given = problems_[{type, is_sparse(variant)}];
  if (!given) {
    given = std::make_shared<GivenProblem>(
        GivenProblem{paths_, is_sparse(variant) ? sparse_problem(type) : dense_problem(type)});
  }
  return {&primitive, &variant, type, shape_of(given->problem), given};
}

const RowLayout& Dataset::dense_rows() {
  if (!dense_rows_) {
    dense_rows_ = about_file(files_.front().path, [&] {
      return model().sparse() ? rows_of(model()) : regular_rows(model().dimensions);
    });
  }
  return *dense_rows_;
}

Problem Dataset::dense_problem(Type type) {
  Operand operand{dense_rows()};
  for (const DataFile& file : files_) {
    operand.arrays.push_back(about_file(file.path, [&] { return converted(file.tensor, type); }));
  }
  return {{operand}};
}

Problem Dataset::sparse_problem(Type type) const {
  Problem problem;
  for (const DataFile& file : files_) {
    about_file(file.path, [&] {
      const Tensor matrix = as_sparse(file.tensor);
      problem.operands.push_back(sparse_operand(matrix, type));
      if (files_.size() == 1) problem.operands.push_back(sparse_operand(transposed(matrix), type));
    });
  }
  return problem;
}

/// All that is asked of this shape is its size and whether it is regular, so ragged rows are listed as if the
/// first held every item.
Shape Dataset::shape_of(const Problem& problem) const {
  const RowLayout& rows = problem.operands.front().rows;
  const std::int64_t operands = std::ssize(problem.operands);
  Shape shape{.items = (problem.items() + operands - 1) / operands,
              .blocks = {{rows.count(), rows.columns()}}};
  if (rows.ragged()) {
    shape.kind = Shape::Kind::listed;
    shape.blocks = {{1, shape.items}, {rows.count() - 1, 0}};
  }
  for (const std::string& path : paths_.inputs)
    shape.name += (shape.name.empty() ? "" : "+") + label_of(path);
  if (!paths_.offsets.empty()) shape.name += "+" + label_of(paths_.offsets);
  shape.name += fmt::format("@{}", model().values.count());
  return shape;
}

}  // namespace rowbench::suite
