#include "conformance/check/order_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "conformance/check/staged_call.hpp"
#include "conformance/errors.hpp"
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

}  // namespace

std::vector<Array> results_of(const Case& subject, const Problem& problem, Device& device) {
  StagedCall call(subject, exam_of({problem}, device), device);
  call.launch();
  call.finish();
  return call.results();
}

std::vector<Trial> OrderChecks::canonical_trials(TrialCache& trials,
                                                 std::span<const Pattern> patterns) const {
  const Workload& workload = subject_.workload;
  std::vector<Trial> solved(patterns.size());
  on_all_cores(std::ssize(patterns), 1, [&](std::int64_t i, std::int64_t) {
    solved[i] = solve_by(workload.variant->canonical.at(workload.type), workload, trials.inputs(patterns[i]));
  });
  return solved;
}

void OrderChecks::require_canonical(const Trial& trial) const {
  const Workload& workload = subject_.workload;
  const Problem& problem = trial.problem;
  const std::vector<Array> found = results_of(subject_, problem, device_);
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Output& output = workload.variant->outputs[i];
    const std::int64_t wrong = first_difference(trial.expected[i], found[i]);
    if (wrong == found[i].count()) continue;
    throw WrongResult(fmt::format("{}: expected {}, got {}",
                                  position_of(output, problem.operands[0].rows, wrong / output.fields),
                                  text_of(trial.expected[i], wrong), text_of(found[i], wrong)));
  }
}

bool OrderChecks::require_batch_invariant(const Problem& problem) const {
  const RowLayout& rows = problem.operands.front().rows;
  if (rows.count() == 0) return true;
  const std::vector<Array> first = results_of(subject_, problem, device_);
  bool is_checked = false;
  for (const Batch& batch : other_batches(rows)) {
    Operand operand{batch.layout(rows)};
    Case moved = subject_;
    moved.workload.shape = operand.rows.outline();
    if (!offers(*moved.implementation, moved.workload)) continue;
    for (const Array& input : problem.operands.front().arrays)
      operand.arrays.push_back(batch.pick(input, rows));
    const std::vector<Array> found = results_of(moved, {{operand}}, device_);
    for (std::size_t i = 0; i < found.size(); ++i) {
      const Output& output = subject_.workload.variant->outputs[i];
      if (output.extent == Output::Extent::padding_flag) continue;
      const Array expected = batch.pick(
          first[i], output.extent == Output::Extent::rows ? RowLayout(rows.count(), 1) : rows, output.fields);
      const std::int64_t wrong = first_difference(expected, found[i]);
      if (wrong == expected.count()) continue;
      throw WrongResult(fmt::format("{}: {} in its own batch, but {} {}",
                                    position_of(output, operand.rows, wrong / output.fields, batch.rows),
                                    text_of(expected, wrong), text_of(found[i], wrong), batch.name));
    }
    is_checked = true;
  }
  return is_checked;
}

void OrderChecks::require_monotone(const RowLayout& rows, Random random) const {
  const Variant& variant = *subject_.workload.variant;
  Operand operand{rows};
  while (operand.arrays.size() < variant.inputs.size())
    operand.arrays.push_back(
        non_negative_values(subject_.workload.type, rows.items(), random.fork(operand.arrays.size())));
  const std::vector<Array> results = results_of(subject_, {{operand}}, device_);

  const std::int64_t step = variant.from_row_end ? -1 : 1,
                     lag = variant.running_sums == reference::Scan::exclusive ? step : 0;
  const auto require_of_sums = [&](const Output& output, View items, View sums) {
    for (std::int64_t row = 0; row < rows.count(); ++row) {
      for (std::int64_t right = rows.begin(row) + 1, end = rows.end(row); right < end; ++right) {
        const std::int64_t i = variant.from_row_end ? right - 1 : right;
        const double item = items.real(i - lag), before = sums.real(i - step), after = sums.real(i);
        if (item == 0 ? after == before : after >= before) continue;
        throw WrongResult(fmt::format("{}: adding {} took the sum from {} to {}",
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
