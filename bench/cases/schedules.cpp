#include <fmt/format.h>

#include <rowbench/detail/schedule/tile_shape.hpp>

#include "bench/cases/suites.hpp"

namespace rowbench::suite {
namespace {

using namespace detail;

/// A scan's tile. A reduction's is the same size or a few percent smaller.
TileShape tile_for(const Variant& variant, Type type, int architecture) {
  return TileNeeds{scan_tuning, static_cast<int>(variant.input_bytes(type)), static_cast<int>(size_of(type)),
                   4}
      .shape_on(architecture);
}

}  // namespace

std::vector<SuiteEntry> schedule_entries(const Primitive& primitive, int sms, int architecture) {
  if (primitive.swept_lengths == SweptLengths::none) return {};
  // Up to these, a reduction goes without tiles.
  const std::int64_t direct_threads = std::int64_t{sms} * direct_tuning.blocks_per_sm * direct_tuning.threads;
  const std::int64_t direct_rows = direct_threads / warp_size,
                     direct_items = direct_threads * direct_tuning.items_per_thread;
  const int most_blocks = sms * scan_tuning.blocks_per_sm;

  const auto queued = [=](const char* lengths) {
    return [=](const Variant& variant, Type type) {
      return fmt::format("{}@{}:gpu", lengths,
                         std::int64_t{most_blocks + 1} * tile_for(variant, type, architecture).capacity());
    };
  };
  // For a plain sum this is a middle size, which goes without tiles; `argmax` and `ranges` take them in turn.
  const auto tiles_in_turn = [=](const Variant& variant, Type type) {
    const std::int64_t columns = tile_for(variant, type, architecture).capacity() / 2 * 3 + 1;
    return fmt::format("{}x{}:gpu",
                       std::max<std::int64_t>(rounds_per_part * most_blocks, direct_items / columns) + 1,
                       columns);
  };
  // Too many rows for a reduction to go without tiles: so short that tiles hold them whole, and ragged.
  std::vector<SuiteEntry> entries{
      {fmt::format("{}x5:gpu", direct_rows + 1), SuiteEntry::Breadth::axes},
      {fmt::format("{}x3+40011+9x0+5", direct_rows + 1), SuiteEntry::Breadth::axes},
      // Only long rows are cut, and so carry. Only tiles with no long row are reduced a row to a thread.
      {.breadth = SuiteEntry::Breadth::axes, .shape_for = queued("power_law")},
      {.breadth = SuiteEntry::Breadth::headline, .shape_for = queued("uniform16")}};
  if (!primitive.layouts.empty())
    entries.push_back(
        {fmt::format("power_law@{}:inner72:gpu", 150 * most_blocks), SuiteEntry::Breadth::headline});
  if (primitive.independent_rows)
    entries.push_back({.breadth = SuiteEntry::Breadth::axes, .shape_for = tiles_in_turn});
  return entries;
}

}  // namespace rowbench::suite
