#include "bench/cases/data_files/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "bench/cases/data_files/convert.hpp"
#include "bench/cases/data_files/messages.hpp"
#include "bench/cases/data_files/offsets.hpp"
#include "bench/cases/data_files/sparse.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

RowLayout regular_rows(Dimensions dimensions, std::size_t axis) {
  if (dimensions.empty()) return {1, 1};
  const std::int64_t columns = std::exchange(dimensions[axis], 1);
  return {count_items(dimensions), columns};
}

/// The values of a C-ordered array, one row after another.
Array with_adjacent_rows(const Array& values, const RowLayout& rows, const Layout& layout) {
  if (!layout.is_strided()) return values;
  Array result(values.type(), values.count());
  visit_type(values.type(), [&]<class T>(Tag<T>) {
    for (std::int64_t row = 0; row < rows.count() && rows.columns() > 0; ++row) {
      const T* from = values.data<T>() + layout.start_of(row, rows.columns());
      T* to = result.data<T>() + rows.begin(row);
      for (std::int64_t column = 0; column < rows.columns(); ++column)
        to[column] = from[column * layout.inner];
    }
  });
  return result;
}

Operand sparse_operand(const FileTensor& matrix, Type type) {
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
  if (paths_.inputs.empty())
    throw InputError(paths_.axis ? "--axis needs --input" : "--offsets needs --input");
  for (const std::string& path : paths_.inputs) {
    const Dimensions& dimensions = files_.emplace_back(DataFile::read(path)).tensor.dimensions;
    if (dimensions == model().dimensions) continue;
    throw InputError(fmt::format("{} has the shape {}, but {} has {}", path, format_dimensions(dimensions),
                                 files_.front().path, format_dimensions(model().dimensions)));
  }
  if (!paths_.offsets.empty()) dense_rows_ = divide_into_rows(files_.front(), DataFile::read(paths_.offsets));
  choose_axis();
}

/// As in NumPy, a single number counts as having one axis.
void Dataset::choose_axis() {
  const Dimensions& dimensions = model().dimensions;
  const std::int64_t axes = std::max<std::int64_t>(std::ssize(dimensions), 1),
                     given = paths_.axis.value_or(-1);
  if (given < -axes || given >= axes) {
    throw InputError(fmt::format("{} has the shape {}, so --axis can be {} to {}, not {}",
                                 files_.front().path, format_dimensions(dimensions), -axes, axes - 1, given));
  }
  const std::int64_t axis = (given + axes) % axes;
  axis_ = axis;
  if (axis == axes - 1) return;
  if (ragged()) throw InputError(fmt::format("--axis {} needs dense arrays and no --offsets", given));
  const std::int64_t inner = count_items(std::span(dimensions).subspan(axis + 1));
  if (inner > 1) layout_ = {.kind = Layout::Kind::axis, .inner = inner};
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
  std::optional<std::string> cause = is_sparse(variant) ? sparse_misfit() : dense_misfit(primitive, variant);
  if (!cause && !variant.reference.contains(type)) {
    cause = fmt::format("cannot take {} as {}; --type can be {}", files_.front().path, name_of(type),
                        types_of(variant));
  }
  if (!cause) return std::nullopt;
  return fmt::format("{}/{} {}", primitive.name, variant.name, *cause);
}

std::optional<std::string> Dataset::dense_misfit(const Primitive& primitive, const Variant& variant) const {
  if (layout_.is_strided() && !contains(primitive.layouts, layout_.kind))
    return "takes no --axis but the last";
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
  if (axis_ + 1 < model().dimensions.size()) return "takes no --axis but the last";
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
      return model().sparse() ? rows_of(model()) : regular_rows(model().dimensions, axis_);
    });
  }
  return *dense_rows_;
}

Problem Dataset::dense_problem(Type type) {
  Operand operand{dense_rows()};
  for (const DataFile& file : files_) {
    operand.arrays.push_back(about_file(
        file.path, [&] { return with_adjacent_rows(converted(file.tensor, type), operand.rows, layout_); }));
  }
  return {{operand}};
}

Problem Dataset::sparse_problem(Type type) const {
  Problem problem;
  for (const DataFile& file : files_) {
    about_file(file.path, [&] {
      const FileTensor matrix = as_sparse(file.tensor);
      problem.operands.push_back(sparse_operand(matrix, type));
      if (files_.size() == 1) problem.operands.push_back(sparse_operand(transposed(matrix), type));
    });
  }
  return problem;
}

Shape Dataset::shape_of(const Problem& problem) const {
  const std::int64_t operands = std::ssize(problem.operands);
  Shape shape = problem.operands.front().rows.outline();
  shape.items = (problem.items() + operands - 1) / operands;
  if (shape.kind == Shape::Kind::listed) shape.blocks.front().columns = shape.items;
  shape.layout = layout_;
  for (const std::string& path : paths_.inputs)
    shape.name += (shape.name.empty() ? "" : "+") + label_of(path);
  if (!paths_.offsets.empty()) shape.name += "+" + label_of(paths_.offsets);
  shape.name += fmt::format("@{}", model().values.count());
  if (axis_ + 1 < model().dimensions.size()) shape.name += fmt::format(":axis{}", axis_);
  return shape;
}

}  // namespace rowbench::suite
