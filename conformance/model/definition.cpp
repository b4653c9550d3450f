#include "conformance/model/definition.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <numeric>

#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

/// Empty unless the text is positive numbers with an "x" between them.
std::vector<std::int64_t> sizes_in(std::string_view text) {
  std::vector<std::int64_t> sizes;
  for (const char *at = text.data(), *const end = at + text.size();; ++at) {
    at = std::from_chars(at, end, sizes.emplace_back()).ptr;
    if (sizes.back() < 1 || (at != end && *at != 'x')) return {};
    if (at == end) return sizes;
  }
}

}  // namespace

Type Tensor::type() const {
  return static_cast<Type>(std::ranges::find(type_names, dtype) - type_names.begin());
}

std::int64_t Tensor::count() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies{});
}

std::string Tensor::position_of(std::int64_t element) const {
  std::vector<std::int64_t> indices = shape;
  for (std::size_t axis = shape.size(); axis-- > 0; element /= shape[axis])
    indices[axis] = element % shape[axis];
  return fmt::format("[{}]", fmt::join(indices, ", "));
}

std::int64_t bytes_of(const std::vector<Tensor>& tensors) {
  return std::transform_reduce(tensors.begin(), tensors.end(), std::int64_t{0}, std::plus{},
                               std::mem_fn(&Tensor::bytes));
}

Shape Definition::shape_named(std::string_view text) const {
  const std::string_view plain = text.substr(0, text.find(':')), modifier = text.substr(plain.size());
  Shape shape{.name = std::string(text), .sizes = sizes_in(plain)};
  if (shape.sizes.size() != axes.size() || !contains(std::array{"", ":warm", ":graph"}, modifier))
    throw InputError(fmt::format("'{}' is not a shape of {}; write a size from 1 up for each of: {}", text,
                                 name, fmt::join(axes, " x ")));
  if (has_own_inputs && plain != shapes.front())
    throw InputError(fmt::format("{} has only its file's shape, {}", name, shapes.front()));
  shape.timing = Shape::parse(fmt::format("1x1{}", modifier)).timing;

  for (const Tensor& input : inputs_of(shape, Type::f32)) {
    if (std::accumulate(input.shape.begin(), input.shape.end(), 1.0, std::multiplies<double>{}) > 0x1p50)
      throw InputError(
          fmt::format("shape '{}' is impossible: {} has more than 2^50 items", text, input.name));
    const std::int64_t columns = input.shape.empty() ? 1 : input.shape.back();
    if (shape.blocks.empty()) shape.blocks = {{input.count() / columns, columns}};
    shape.items = std::max(shape.items, input.count());
  }
  return shape;
}

std::int64_t Definition::size_of_axis(const std::string& axis, const Shape& shape) const {
  const auto named = std::ranges::find(axes, axis);
  return named != axes.end() ? shape.sizes[named - axes.begin()] : std::stoll(axis);
}

std::vector<Tensor> Definition::inputs_of(const Shape& shape, Type type) const {
  std::vector<Tensor> tensors;
  for (const Input& input : inputs) {
    tensors.push_back({input.name, input.dtype.empty() ? std::string(name_of(type)) : input.dtype});
    for (const std::string& axis : input.axes) tensors.back().shape.push_back(size_of_axis(axis, shape));
  }
  return tensors;
}

std::string name_of_sizes(const std::vector<std::int64_t>& sizes) {
  return fmt::to_string(fmt::join(sizes, "x"));
}

}  // namespace rowbench::suite
