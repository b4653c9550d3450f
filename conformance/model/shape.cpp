#include "conformance/model/shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

/// Far beyond any memory, and small enough that sizes in bytes cannot overflow.
constexpr std::int64_t largest_count = std::int64_t{1} << 50;

class ShapeParser {
 public:
  ShapeParser(std::string_view text, std::span<const std::string> own_modifiers)
      : text_(text), rest_(text), own_modifiers_(own_modifiers) {}

  Shape parse() {
    Shape shape;
    if (take("example")) {
      shape.kind = Shape::Kind::example;
    } else if (take("uniform")) {
      read_uniform(shape);
    } else if (take("power_law@")) {
      shape.kind = Shape::Kind::power_law;
      shape.items = number();
      if (shape.items < 16) impossible("no row may exceed a sixteenth of the items, so it takes 16 or more");
    } else if (take("mostly_empty@")) {
      shape.kind = Shape::Kind::mostly_empty;
      shape.items = number();
    } else {
      read_blocks(shape);
    }
    if (shape.kind != Shape::Kind::example && rest_.size() > 1 && take(":")) {
      read_modifiers(shape);
    } else if (!rest_.empty()) {
      malformed();
    }
    shape.name = text_;
    return shape;
  }

 private:
  void read_uniform(Shape& shape) {
    shape.kind = Shape::Kind::uniform;
    shape.mean_length = number();
    if (!take("@")) malformed();
    shape.items = number();
    if (shape.mean_length == 0) impossible("the mean row length must be at least 1");
  }

  void read_blocks(Shape& shape) {
    bool has_row_count = false;
    do {
      const std::int64_t first = number();
      has_row_count = take("x");
      const Shape::Block block = has_row_count ? Shape::Block{first, number()} : Shape::Block{1, first};
      if (block.rows > 0 && block.columns > (largest_count - shape.items) / block.rows) too_large();
      shape.items += block.rows * block.columns;
      shape.blocks.push_back(block);
      if (shape.expected_rows() > largest_count) too_large();
    } while (take("+"));
    if (shape.blocks.size() > 1) {
      shape.kind = Shape::Kind::listed;
    } else if (!has_row_count) {
      malformed();
    } else if (take("x")) {
      interleave(shape, number());
    }
  }

  /// Makes `inner` rows of each.
  void interleave(Shape& shape, std::int64_t inner) const {
    if (inner > largest_count / std::max<std::int64_t>({shape.items, shape.expected_rows(), 1})) too_large();
    for (Shape::Block& block : shape.blocks) block.rows *= inner;
    shape.items *= inner;
    const bool is_regular = shape.kind == Shape::Kind::regular;
    if (inner > 1)
      shape.layout = {.kind = is_regular ? Layout::Kind::axis : Layout::Kind::vectors, .inner = inner};
  }

  /// Returns whether the word names a layout.
  bool read_layout(Shape& shape, std::string_view word) const {
    if (contains(own_modifiers_, word)) return false;
    Layout layout;
    if (word == "flags" || word == "keys") {
      layout.kind = word == "flags" ? Layout::Kind::flags : Layout::Kind::keys;
    } else if (word.starts_with("pitch")) {
      layout = {.kind = Layout::Kind::pitched, .pitch = pitch_in(word, shape)};
    } else if (!word.starts_with("inner")) {
      return false;
    }
    if (shape.layout.kind != Layout::Kind::adjacent)
      impossible("it can have only one of a third axis, a pitch, flags and keys");
    shape.layout = layout;
    if (word.starts_with("inner")) interleave(shape, number_after("inner", word));
    return true;
  }

  std::int64_t number_after(std::string_view name, std::string_view word) const {
    ShapeParser digits = *this;
    digits.rest_ = word.substr(name.size());
    const std::int64_t value = digits.number();
    if (!digits.rest_.empty()) malformed();
    return value;
  }

  std::int64_t pitch_in(std::string_view word, const Shape& shape) const {
    const std::int64_t pitch = number_after("pitch", word);
    if (shape.kind != Shape::Kind::regular) impossible("only regular rows can have a pitch");
    if (pitch < shape.blocks.front().columns) impossible("the pitch is less than the rows' length");
    if (pitch > largest_count / std::max<std::int64_t>(shape.blocks.front().rows, 1)) too_large();
    return pitch;
  }

  void read_modifiers(Shape& shape) {
    const std::string_view all = rest_;
    do {
      const std::string_view word = rest_.substr(0, rest_.find(':'));
      if (word.empty()) malformed();
      rest_.remove_prefix(word.size());
      const auto* known = std::ranges::find(gpu_modifiers, word, &GpuModifier::name);
      const auto& timings = Shape::timing_names;
      const auto* timing = std::find(timings.begin() + 1, timings.end(), word);  // The first has no modifier.
      if (known != gpu_modifiers.end()) {
        shape.placement.input_shift |= known->input_shift;
        shape.placement.output_shift |= known->output_shift;
        shape.placement.in_place |= known->in_place;
        shape.on_gpu = true;
      } else if (timing != timings.end() && !contains(own_modifiers_, word)) {
        shape.timing = static_cast<Shape::Timing>(timing - timings.begin());
      } else if (word == huge_modifier) {
        shape.on_gpu = shape.huge = true;
      } else if (!read_layout(shape, word)) {
        shape.distribution.append(shape.distribution.empty() ? "" : ":").append(word);
      }
    } while (take(":"));
    shape.modifier = shape.distribution.empty() ? all : shape.distribution;
  }

  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  std::int64_t number() {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error == std::errc::invalid_argument) malformed();
    if (error != std::errc{} || value > largest_count) too_large();
    rest_.remove_prefix(end - rest_.data());
    return static_cast<std::int64_t>(value);
  }

  [[noreturn]] void malformed() const {
    throw InputError(
        fmt::format("'{}' is not a shape; write RxC (1000x32), RxC:pitchP, AxLxI (8x1000x32), "
                    "uniformM@N (uniform16@100000), power_law@N, "
                    "mostly_empty@N, a list of row lengths (1+0+3x5) or example",
                    text_));
  }
  [[noreturn]] void impossible(std::string_view why) const {
    throw InputError(fmt::format("shape '{}' is impossible: {}", text_, why));
  }
  [[noreturn]] void too_large() const { impossible("it has more than 2^50 rows or items"); }

  std::string_view text_;
  std::string_view rest_;
  std::span<const std::string> own_modifiers_;
};

}  // namespace

Shape Shape::parse(std::string_view text) { return parse(text, {}); }

Shape Shape::parse(std::string_view text, std::span<const std::string> own_modifiers) {
  return ShapeParser(text, own_modifiers).parse();
}

std::int64_t Shape::expected_rows() const {
  if (kind == Kind::uniform) return items / mean_length + layout.inner;
  if (kind == Kind::power_law) return items / 4 + 16 * layout.inner;
  if (kind == Kind::mostly_empty) return items / 7 + 256 * layout.inner;
  std::int64_t rows = 0;
  for (const Block& block : blocks) rows += block.rows;
  return rows;
}

}  // namespace rowbench::suite
