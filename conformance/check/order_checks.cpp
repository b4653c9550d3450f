
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "conformance/check/checks.hpp"
#include "conformance/verify/view.hpp"

namespace rowbench::suite {
namespace {

using oracle::View;
using RowNumbers = std::vector<std::int64_t>;

/// The first element whose bits differ, unless both are NaN; or the count.
std::int64_t first_difference(const Array& one, const Array& other) {
  if (one.count() == 0 || std::memcmp(one.data<void>(), other.data<void>(), one.bytes().size()) == 0)
    return one.count();
  const View a = View::of(one), b = View::of(other);
  std::int64_t i = 0;
  while (i < one.count() && (a.integer(i) == b.integer(i) ||
                             (a.holds_floats() && std::isnan(a.real(i)) && std::isnan(b.real(i)))))
    ++i;
  return i;
}

/// "output 'out', row 3, column 7"
std::string position_of(const Output& output, const RowLayout& rows, std::int64_t element,
                        const RowNumbers& names = {}) {
  const bool per_row = output.extent == Output::Extent::rows;
  const std::int64_t row = per_row ? element : rows.row_of(element);
  return fmt::format("output '{}', row {}{}", output.name, names.empty() ? row : names[row],
                     per_row ? "" : fmt::format(", column {}", element - rows.begin(row)));
}

std::string text_of(const Array& array, std::int64_t index) {
  const View view = View::of(array);
  return view.holds_floats() ? fmt::format("{}", view.real(index)) : fmt::format("{}", view.integer(index));
}

/// Another batch of a problem's rows.
struct Batch {
  std::string name;
  RowNumbers rows;
  bool is_ragged;

  RowLayout layout(const RowLayout& from) const {
    if (!is_ragged) return {std::ssize(rows), from.end(rows.front()) - from.begin(rows.front())};
    std::vector<std::int64_t> offsets{0};
    for (const std::int64_t row : rows) offsets.push_back(offsets.back() + from.end(row) - from.begin(row));
    return RowLayout(offsets);
  }

  /// Its part of an array that has `fields` values for each item of those rows.
  Array pick(const Array& array, const RowLayout& from, int fields = 1) const {
    Array picked(array.type(), layout(from).items() * fields);
    std::byte* next = picked.bytes().data();
    for (const std::int64_t row : rows) {
      const std::span part =
          array.part(from.begin(row) * fields, (from.end(row) - from.begin(row)) * fields).bytes();
      next = std::copy(part.begin(), part.end(), next);
    }
    return picked;
  }
};

std::vector<Batch> other_batches(const RowLayout& rows) {
  RowNumbers all(rows.count());
  std::iota(all.begin(), all.end(), 0);
  const std::int64_t longest = *std::ranges::find(
      all, rows.longest(), [&](std::int64_t row) { return rows.end(row) - rows.begin(row); });
  RowNumbers reversed(all.rbegin(), all.rend());
  reversed.push_back(longest);
  std::vector<Batch> batches{{"with the rows reversed and one repeated", reversed, rows.ragged()}};
  if (rows.count() > 1 || rows.ragged()) batches.push_back({"alone", {longest}, false});
  if (!rows.ragged()) batches.push_back({"with the rows given by offsets", all, true});
  return batches;
}

/// As probabilities are, most are too small to move the sum. One in four is zero.
Array non_negative_values(Type type, std::int64_t count, Random random) {
  Array values(type, count);
  const View view = View::of(values);
  for (std::int64_t i = 0; i < count; ++i) {
    const std::uint64_t bits = random.bits(i);
    view.set_real(i, bits % 4 == 0 ? 0 : std::ldexp(random.unit(i), -4 * static_cast<int>(bits / 4 % 16)));
  }
  return values;
}

void require_canonical(CaseRunner& runner, const Trial& trial) {
  const Problem& problem = trial.problem;
  const std::vector<Array> found = results_of(runner.subject, problem, runner.device());
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Output& output = runner.variant.outputs[i];
    const std::int64_t wrong = first_difference(trial.expected[i], found[i]);
    if (wrong == found[i].count()) continue;
    throw WrongResult(fmt::format("{}: expected {}, got {}",
                                  position_of(output, problem.operands[0].rows, wrong / output.fields),
                                  text_of(trial.expected[i], wrong), text_of(found[i], wrong)));
  }
}

/// Returns false if the implementation takes none of the other batches.
bool require_batch_invariant(CaseRunner& runner, const Problem& problem) {
  const RowLayout& rows = problem.operands.front().rows;
  if (rows.count() == 0) return true;
  const std::vector<Array> first = results_of(runner.subject, problem, runner.device());
  bool is_checked = false;
  for (const Batch& batch : other_batches(rows)) {
    Operand operand{batch.layout(rows)};
    Case moved = runner.subject;
    moved.workload.shape = operand.rows.outline();
    if (!offers(*moved.implementation, moved.workload)) continue;
    for (const Array& input : problem.operands.front().arrays)
      operand.arrays.push_back(batch.pick(input, rows));
    const std::vector<Array> found = results_of(moved, {{operand}}, runner.device());
    for (std::size_t i = 0; i < found.size(); ++i) {
      const Output& output = runner.variant.outputs[i];
      if (output.extent == Output::Extent::padding_flag) continue;
      const Array expected = batch.pick(
          first[i], output.extent == Output::Extent::rows ? RowLayout(rows.count(), 1) : rows, output.fields);
      const std::int64_t wrong = first_difference(expected, found[i]);
      if (wrong == expected.count()) continue;
      throw LacksProperty(fmt::format("{}: {} in its own batch, but {} {}",
                                      position_of(output, operand.rows, wrong / output.fields, batch.rows),
                                      text_of(expected, wrong), text_of(found[i], wrong), batch.name));
    }
    is_checked = true;
  }
  return is_checked;
}

}  // namespace

void check_canonical_order(CaseRunner& runner) {
  const auto solve = runner.variant.canonical.find(runner.workload.type);
  if (solve == runner.variant.canonical.end())
    return runner.note("was not checked for the canonical order, which this variant lacks in this type");
  const std::vector<Pattern> patterns = patterns_of(runner.workload);
  std::vector<Trial> trials(runner.trials.can_make_several() ? patterns.size() : 1);
  for (std::size_t first = 0; first < patterns.size(); first += trials.size()) {
    on_all_cores(std::ssize(trials), 1, [&](std::int64_t i, std::int64_t) {
      trials[i] = solve_by(solve->second, runner.workload, runner.trials.inputs(patterns[first + i]));
    });
    for (std::size_t i = 0; i < trials.size(); ++i)
      named(info_of(patterns[first + i]).name,
            [&] { require_canonical(runner, std::exchange(trials[i], {})); });
  }
}

void check_batch_invariance(CaseRunner& runner) {
  const Primitive& primitive = *runner.workload.primitive;
  const bool is_checked = primitive.operand_count == 1 && primitive.independent_rows &&
                          require_batch_invariant(runner, runner.trials.inputs(Pattern::random));
  if (!is_checked && runner.promises.batch_invariant) runner.note("was not checked in another batch");
}

void check_monotone_sums(CaseRunner& runner) {
  const Variant& variant = runner.variant;
  if (!variant.running_sums) return;
  const RowLayout& rows = runner.trials.rows().front();
  const Random random = Random(runner.options.seed).fork("monotone");
  Operand operand{rows};
  while (operand.arrays.size() < variant.inputs.size())
    operand.arrays.push_back(
        non_negative_values(runner.workload.type, rows.items(), random.fork(operand.arrays.size())));
  const std::vector<Array> results = results_of(runner.subject, {{operand}}, runner.device());

  const std::int64_t step = variant.from_row_end ? -1 : 1,
                     lag = variant.running_sums == reference::Scan::exclusive ? step : 0;
  const auto require_of_sums = [&](const Output& output, View items, View sums) {
    for (std::int64_t row = 0; row < rows.count(); ++row) {
      for (std::int64_t right = rows.begin(row) + 1, end = rows.end(row); right < end; ++right) {
        const std::int64_t i = variant.from_row_end ? right - 1 : right;
        const double item = items.real(i - lag), before = sums.real(i - step), after = sums.real(i);
        if (item == 0 ? after == before : after >= before) continue;
        throw LacksProperty(fmt::format("{}: adding {} took the sum from {} to {}",
                                        position_of(output, rows, i), item, before, after));
      }
    }
  };
  auto input = operand.arrays.begin();
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Output& output = variant.outputs[i];
    for (int field = 0; field < output.fields; ++field)
      require_of_sums(output, View::of(*input++), View::of(results[i], field, output.fields));
  }
}

}  // namespace rowbench::suite
