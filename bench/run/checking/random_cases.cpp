#include "bench/run/checking/random_cases.hpp"

#include <fmt/format.h>

#include <cmath>

#include "bench/cases/suites.hpp"
#include "conformance/model/errors.hpp"
#include "conformance/verify/trial.hpp"

namespace rowbench::suite {
namespace {

/// A shape has up to about 2^22 items: enough for hundreds of tiles, and checked in a few hundredths of a
/// second.
constexpr int item_bits = 22;
constexpr std::uint64_t most_attempts = 2000;

/// Of well-known models' sequences, hidden layers and vocabularies, beyond the small multiples of 64.
constexpr std::array model_widths{1500,   18944,  20480,  24576,  28672,  29568,  30522,  32000,  32064,
                                  32128,  32768,  49152,  50257,  50272,  50304,  51865,  65536,  100277,
                                  102400, 128256, 129280, 131072, 151936, 152064, 201088, 256000, 262144};

class ShapeDrawer {
 public:
  explicit ShapeDrawer(Random random) : random_(random) {}

  std::string draw(const Case& subject) {
    const Primitive& primitive = *subject.workload.primitive;
    if (primitive.definition) return draw_sizes(*primitive.definition);
    const std::vector<std::string>& modifiers = primitive.modifiers;
    const Layouts& layouts = subject.implementation->layouts;
    if (!layouts.empty() && below(3) == 0) return draw_in(layouts[below(std::ssize(layouts))]);
    std::string shape = draw_rows();
    if (modifiers.empty() || below(2) == 0) return shape;
    return shape + ':' + modifiers[below(std::ssize(modifiers))];
  }

  /// From 2^10 items up, with their logarithm shared out at random between the rows and their length.
  std::string rectangle() {
    const double bits = 10 + (item_bits - 10) * random_.unit(draws_++),
                 row_bits = bits * random_.unit(draws_++);
    return fmt::format("{:.0f}x{:.0f}", std::exp2(row_bits), std::exp2(bits - row_bits));
  }

  std::string few_rows(std::int64_t length) { return fmt::format("{}x{}", 2 + below(4), length); }

  std::int64_t below(std::int64_t limit) { return random_.below(draws_++, limit); }

 private:
  /// Under 2^bits, every magnitude alike; often a multiple of 32, or next to one.
  std::int64_t size(std::int64_t bits) {
    const std::int64_t value = below(std::int64_t{1} << (below(bits) + 1));
    return value >= 32 && below(3) == 0 ? value / 32 * 32 + below(3) - 1 : value;
  }

  /// Each axis in turn, from any on, takes some of the items that are left.
  std::string draw_sizes(const Definition& problem) {
    if (problem.has_own_inputs) return problem.shapes.front();
    std::vector<std::int64_t> sizes = longest_axes(problem);
    const std::size_t first = below(std::ssize(sizes));
    std::int64_t left = std::max<std::int64_t>(1 << 18, sizes[first]);
    for (std::size_t turn = 0; turn < sizes.size(); ++turn) {
      std::int64_t& own = sizes[(first + turn) % sizes.size()];
      const std::int64_t most = std::min(own, left);
      own = std::clamp<std::int64_t>(size(std::ilogb(most) + 1), 1, most);
      left /= own;
    }
    return name_of_sizes(sizes);
  }

  std::string block(std::int64_t bits) {
    const std::int64_t row_bits = below(bits - 1) + 1, rows = size(row_bits) + 1;
    return fmt::format("{}x{}", rows, size(bits - row_bits + 1));
  }

  std::string draw_rows() { return below(2) == 0 ? block(item_bits) : draw_ragged(item_bits); }

  std::string draw_ragged(std::int64_t bits) {
    const std::int64_t kind = below(3), items = size(bits) + 16;
    if (kind == 0) return fmt::format("uniform{}@{}", size(15) + 1, items);
    if (kind == 1) return fmt::format("power_law@{}", items);
    std::string blocks = block(bits - 2);
    for (std::int64_t more = below(3) + 1; more > 0; --more) blocks += '+' + block(bits - 2);
    return blocks;
  }

  std::string draw_in(Layout::Kind layout) {
    if (layout == Layout::Kind::flags) return draw_rows() + ":flags";
    if (layout == Layout::Kind::keys) return draw_rows() + ":keys";
    const std::int64_t step_bits = below(11) + 1, step = size(step_bits);
    if (layout == Layout::Kind::vectors)
      return fmt::format("{}:inner{}", draw_ragged(item_bits - step_bits), step + 2);
    const std::string rows = block(item_bits - step_bits);
    if (layout == Layout::Kind::axis) return fmt::format("{}x{}", rows, step + 2);
    return fmt::format("{}:pitch{}", rows, Shape::parse(rows).blocks.front().columns + step);
  }

  Random random_;
  std::uint64_t draws_ = 0;
};

}  // namespace

DrawnCase draw_case(const std::vector<Case>& candidates, Random random) {
  ShapeDrawer shapes(random.fork("shape"));
  const std::uint64_t seed = random.fork("seed").bits(0) >> 32;
  for (std::uint64_t attempt = 0;; ++attempt) {
    Case subject = candidates[random.below(attempt, std::ssize(candidates))];
    if (attempt == most_attempts) return {subject, seed};
    subject.workload.shape = subject.workload.primitive->shape_named(shapes.draw(subject));
    if (offers(*subject.implementation, subject.workload)) return {subject, seed};
  }
}

std::vector<Case> on_drawn_shapes(const Case& kernel, Random random, std::int64_t gpu_bytes) {
  const Primitive& primitive = *kernel.workload.primitive;
  ShapeDrawer shapes(random);
  std::vector<Case> cases;
  const auto add = [&](const std::string& shape) {
    Case subject = kernel;
    Workload& workload = subject.workload;
    workload.shape = primitive.shape_named(shape);
    const bool fits = !workload.shape.on_gpu || (workload.variant->oracle.answer != nullptr &&
                                                 footprint(workload) + (std::int64_t{8} << 30) <= gpu_bytes);
    if (!fits || workload.shape.items > primitive.item_limit || !offers(*subject.implementation, workload))
      return false;
    cases.push_back(subject);
    return true;
  };
  const auto add_some = [&](int count, const std::function<std::string()>& draw) {
    for (std::uint64_t attempt = 0; count > 0 && attempt < most_attempts; ++attempt)
      count -= add(draw()) ? 1 : 0;
  };
  const auto sorted = [&] {
    std::ranges::stable_sort(cases, {}, [](const Case& one) { return one.workload.shape.items; });
    return cases;
  };
  if (primitive.definition) {
    // Each shape may make its kernel compile again.
    add_some(48, [&] { return shapes.draw(kernel); });
    return sorted();
  }
  for (int length = 1; length <= 16384; length += length < 1152 ? 1 : 64) add(shapes.few_rows(length));
  for (const int width : model_widths) add(shapes.few_rows(width));
  for (const SuiteEntry& timed : suite_named("quick").timed(primitive, usual_sms, usual_architecture))
    add(timed.shape);
  add_some(32, [&] { return shapes.rectangle(); });
  add_some(32, [&] { return shapes.draw(kernel); });
  add_some(2, [&] { return shapes.few_rows((1 << 20) + shapes.below(1 << 19)); });
  // Two sparse operands share a third of their columns.
  const int past_2_to_24 = primitive.operand_count == 1 ? (1 << 24) + (1 << 16) : 5 << 21;
  add_some(1, [&] { return fmt::format("1x{}", past_2_to_24 + shapes.below(1 << 16)); });
  add("2100000x1024:gpu");
  return sorted();
}

Shape shrink(const Primitive& primitive, Shape shape, const std::function<bool(const Shape&)>& fails) {
  constexpr const char* digits = "0123456789";
  for (std::size_t at = 0; (at = shape.name.find_first_of(digits, at)) != std::string::npos;) {
    const std::size_t end = std::min(shape.name.find_first_not_of(digits, at), shape.name.size());
    const std::string before = shape.name.substr(0, at), after = shape.name.substr(end);
    const auto still_fails = [&](std::int64_t number) {
      try {
        const Shape smaller = primitive.shape_named(fmt::format("{}{}{}", before, number, after));
        if (!fails(smaller)) return false;
        shape = smaller;
        return true;
      } catch (const InputError&) {
        return false;  // Such as a mean length of 0.
      }
    };
    for (std::int64_t low = 0, failing = std::stoll(shape.name.substr(at)); low < failing;) {
      const std::int64_t middle = low + (failing - low) / 2;
      if (still_fails(middle)) {
        failing = middle;
      } else {
        low = middle + 1;
      }
    }
    at = shape.name.size() - after.size();
  }
  return shape;
}

}  // namespace rowbench::suite
