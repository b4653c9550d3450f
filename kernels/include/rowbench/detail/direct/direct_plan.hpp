// How a reduction without tiles is shared out: a team of threads for each row, and help for rows that are
// long.
#pragma once

#include <optional>

#include <rowbench/detail/core/bits.hpp>
#include <rowbench/detail/schedule/tile_shape.hpp>
#include <rowbench/rows.hpp>

namespace rowbench::detail {

/// Counted from the first row's start.
struct ItemRange {
  int begin = 0;
  int end = 0;

  ROWBENCH_HOST_DEVICE int length() const { return end - begin; }
};

inline constexpr int octet_items = 8;

/// Whether a reduction's arithmetic takes longer than reading its items does. A tile applies the operator a
/// dozen more times for each thread, so only a `light` or `plain` one is left to the tiles when it is large.
enum class DirectWork {
  light,
  plain,  ///< Light, on 4- or 8-byte numbers in memory, with totals of the same size.
  costly,
  octets,  ///< Costly, and read as in octets.cuh.
};

/// Long rows get help. Each regular row is cut into equal spans; of ragged rows, the whole input is. Where a
/// span begins inside a long row, a team of its own totals that row's items in it. The row's team takes the
/// items before the first such span, and then those totals.
struct DirectPlan {
  static constexpr int threads = direct_tuning.threads, batch = 1 << direct_tuning.batch_bits;
  static constexpr int resident_blocks =
      lesser(direct_tuning.blocks_per_sm, room_on(compiled_architecture).threads / threads);

  int rows = 0;
  int columns = 0;
  int team_bits = 0;
  int span_items = 0;
  int spans = 0;          ///< That have a team of their own. None if no row can be long.
  int spans_per_row = 0;  ///< Of those, if the rows are regular.
  int row_blocks = 0;
  int span_blocks = 0;

  /// For a device that runs `blocks` at once. Nothing if the rows are better off in tiles.
  static std::optional<DirectPlan> choose(const Rows& rows, int blocks, DirectWork work = DirectWork::light) {
    const std::int64_t room = std::int64_t{blocks} * threads;
    if (work == DirectWork::plain && is_middling(rows, blocks)) return with_a_batch_each(rows);
    const std::int64_t most_items =
        work <= DirectWork::plain ? room * direct_tuning.items_per_thread : 1 << 30;
    const Teams teams = teams_for(rows, work);
    const bool are_few = rows.count() <= room / warp_size, are_long = rows.columns() >= teams.least_columns;
    if (!rows.valid() || !(are_few || are_long) || rows.items() > most_items) return {};
    DirectPlan plan{static_cast<int>(rows.count()), static_cast<int>(rows.columns())};
    const auto items = static_cast<int>(rows.items());
    const int longest = rows.ragged() ? items : plan.columns;
    plan.choose_team(longest, rows.ragged() ? room / 2 : room, teams);

    // Rows spin on spans, so all blocks must be resident.
    if (!rows.ragged()) {
      plan.share_rows(work <= DirectWork::plain
                          ? blocks * direct_tuning.light_blocks_per_sm / direct_tuning.blocks_per_sm
                          : blocks);
      return plan;
    }
    // Spans start at one batch per thread, and may double twice: a row just under two spans is read by one
    // team.
    for (const int batches : {1, 2, 4}) {
      plan.span_items = batches * batch * plan.team();
      plan.spans = plan.is_long(items) ? ceil_div(items, plan.span_items) : 0;
      plan.span_blocks = plan.blocks_for(plan.spans);
      if (plan.spans == 0 || plan.row_blocks + plan.span_blocks <= blocks) return plan;
    }
    return {};
  }

  /// Of any input of no more items. A span's team is a warp or more.
  static std::int64_t most_spans(const Rows& rows, int blocks) {
    return clamped<std::int64_t>(rows.items() / (warp_size * batch) + 1, 0, blocks * threads / warp_size);
  }

  ROWBENCH_HOST_DEVICE int team() const { return 1 << team_bits; }
  ROWBENCH_HOST_DEVICE bool is_long(int length) const { return spans_per_row > 0 || length > 2 * span_items; }

  /// The numbers of a row's spans, in a plan that has any.
  ROWBENCH_HOST_DEVICE ItemRange spans_of(int index, ItemRange row) const {
    if (spans_per_row > 0) return {index * spans_per_row, (index + 1) * spans_per_row};
    return {first_span_from(own_part(row).end), first_span_from(row.end)};
  }

  /// What a row's own team reads, in a plan that has spans.
  ROWBENCH_HOST_DEVICE ItemRange own_part(ItemRange row) const {
    if (spans_per_row > 0) return {row.begin, lesser(row.begin + span_items, row.end)};
    return {row.begin, is_long(row.length()) ? first_span_from(row.begin) * span_items : row.end};
  }

  /// What a span's team reads. `row_at(item)` is the ragged row that has an item, or the last if it is past
  /// all.
  ROWBENCH_HOST_DEVICE ItemRange span_part(int span, auto row_at) const {
    if (spans_per_row > 0) {
      const int row = static_cast<int>(static_cast<unsigned>(span) / spans_per_row),
                begin = (span - row * spans_per_row + 1) * span_items;
      return {row * columns + begin, row * columns + lesser(begin + span_items, columns)};
    }
    const int begin = span * span_items;
    const ItemRange row = row_at(begin);
    return is_long(row.length()) && begin < row.end ? ItemRange{begin, lesser(begin + span_items, row.end)}
                                                    : ItemRange{};
  }

 private:
  /// The spans of ragged rows are a power of two long.
  ROWBENCH_HOST_DEVICE int first_span_from(int item) const {
    return ((item - 1) >> (bit_width(span_items) - 1)) + 1;
  }

  /// Gives regular rows as many spans as so many blocks can take, of a batch or more for each thread.
  void share_rows(int blocks) {
    const int parts = lesser(blocks / greater(rows, 1), ceil_div(columns, threads * batch));
    if (parts < 2 || columns <= 2 * threads * batch) return;
    span_items = round_up(ceil_div(columns, parts), warp_size * octet_items);
    spans_per_row = (columns - 1) / span_items;
    spans = rows * spans_per_row;
    span_blocks = blocks_for(spans);
  }

  static bool is_middling(const Rows& rows, int blocks) {
    const std::int64_t room = std::int64_t{blocks} * threads;
    const bool are_one_wave = rows.count() <= blocks && rows.count() >= blocks / middling.least_share_of_wave;
    return rows.valid() && !rows.ragged() && rows.columns() >= middling.least_columns &&
           (rows.columns() <= middling.most_columns || are_one_wave) &&
           rows.items() > room * direct_tuning.items_per_thread &&
           rows.items() <= room * middling.items_per_thread;
  }

  /// The largest teams in which every member has a whole batch, and no spans.
  static DirectPlan with_a_batch_each(const Rows& rows) {
    DirectPlan plan{static_cast<int>(rows.count()), static_cast<int>(rows.columns())};
    while (plan.team() < threads && 2 * plan.team() * batch <= plan.columns) ++plan.team_bits;
    plan.row_blocks = plan.blocks_for(plan.rows);
    return plan;
  }

  int blocks_for(int teams) const { return ceil_div(teams, threads >> team_bits); }

  /// Ragged rows may need spans, and so a warp or more.
  static Teams teams_for(const Rows& rows, DirectWork work) {
    if (work != DirectWork::octets || rows.ragged()) return item_teams;
    return rows.columns() % octet_items == 0 ? octet_teams : shifted_octet_teams;
  }

  /// Doubles the team until a member has four items, or threads have run out and `teams` allow it to stop.
  void choose_team(int longest, std::int64_t room, Teams teams) {
    for (; team() < threads && team() * 4 < longest; ++team_bits) {
      if (team() >= teams.least_threads && std::int64_t{rows} * team() * 2 > room &&
          team() * teams.most_items >= columns)
        break;
    }
    row_blocks = blocks_for(rows);
  }
};

}  // namespace rowbench::detail
