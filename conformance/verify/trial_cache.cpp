#include "conformance/verify/trial_cache.hpp"

#include <algorithm>
#include <utility>

#include "conformance/verify/oracle.hpp"

namespace rowbench::suite {
namespace {

/// A few milliseconds' worth.
constexpr std::int64_t reference_items = 1 << 22;

/// The first `items` of each operand's first row.
Problem start_of_first_row(Problem problem, std::int64_t items) {
  for (Operand& operand : problem.operands) {
    const RowLayout row(1, std::min(items, operand.rows.end(0)));
    operand.rows = operand.rows.ragged() ? row.as_ragged() : row;
    for (Array& array : operand.arrays) array = array.head(row.items());
  }
  return problem;
}

Problem leading_part(Role role, const Problem& problem) {
  const RowLayout& rows = problem.operands.front().rows;
  if (role == Role::looped && rows.count() > looped_rows) return problem.head(looped_rows);
  if (role != Role::reference || rows.items() <= reference_items) return problem;
  if (rows.end(0) > reference_items) return start_of_first_row(problem, reference_items);
  return problem.head(rows.row_of(reference_items - 1) + 1);
}

Problem without_values(const std::vector<RowLayout>& rows) {
  Problem problem;
  for (const RowLayout& layout : rows) problem.operands.push_back({layout});
  return problem;
}

/// With `change` applied to each of its arrays.
Trial changed(Trial trial, const std::function<Array(const Array&)>& change) {
  for (Operand& operand : trial.problem.operands)
    std::ranges::transform(operand.arrays, operand.arrays.begin(), change);
  std::ranges::transform(trial.expected, trial.expected.begin(), change);
  std::ranges::transform(trial.error_bounds, trial.error_bounds.begin(), change);
  return trial;
}

/// The oracle makes each chunk anew whenever it is wanted. Where rows are not independent, any input may bear
/// on any output, so only the outputs come in chunks.
Exam in_chunks(const Workload& workload, const Oracle& start, const std::vector<RowLayout>& rows,
               std::int64_t length) {
  return {rows, [=](Exam::Needs needs, const Exam::Visit& visit) {
            const OracleSteps& steps = *steps_of(workload);
            Oracle oracle = start;
            const auto draw = [&] {
              oracle.allocate_inputs(workload.variant->inputs);
              steps.draw(oracle);
              visit({oracle.trial().problem});
            };
            if (!workload.primitive->independent_rows) draw();
            for (std::int64_t first = 0; first == 0 || first < rows[0].items(); first += length) {
              oracle.choose_chunk(first, std::min(first + length, rows[0].items()));
              if (workload.primitive->independent_rows) draw();
              if (needs == Exam::Needs::inputs) continue;
              oracle.allocate_outputs(*workload.variant);
              steps.solve(oracle);
              visit({{}, oracle.trial().expected, oracle.trial().error_bounds});
            }
          }};
}

}  // namespace

Exam exam_of(const Trial& trial, Device& device, std::int64_t length) {
  return {trial.problem.layouts(), [=, &device](Exam::Needs needs, const Exam::Visit& visit) {
            const Trial wanted = needs == Exam::Needs::answers ? trial : Trial{trial.problem};
            bool goes_on = true;
            for (std::int64_t first = 0; std::exchange(goes_on, false); first += length) {
              visit(changed(wanted, [&](const Array& array) {
                const std::int64_t left = std::max<std::int64_t>(array.count() - first, 0);
                goes_on |= left > length;
                return device.put(array.part(array.count() - left, std::min(left, length)));
              }));
            }
          }};
}

const std::vector<RowLayout>& TrialCache::rows() {
  if (!rows_.empty()) return rows_;
  if (workload_.given) return rows_ = workload_.given->problem.layouts();
  if (workload_.shape.kind == Shape::Kind::example) return rows_ = example_trial(workload_).problem.layouts();
  return rows_ = draw_rows(workload_, seed_);
}

Role TrialCache::part_of(const Implementation& implementation) {
  const Problem all = without_values(rows()), part = leading_part(implementation.role, all);
  const bool is_whole = workload_.shape.on_gpu || (part.rows() == all.rows() && part.items() == all.items());
  return is_whole ? Role::user : implementation.role;
}

double TrialCache::scale_for(const Implementation& implementation, Pattern) {
  const Role role = part_of(implementation);
  if (role == Role::user) return 1;
  const Problem all = without_values(rows()), part = leading_part(role, all);
  if (role == Role::looped) return static_cast<double>(all.rows()) / static_cast<double>(part.rows());
  return static_cast<double>(all.items()) / static_cast<double>(part.items());
}

const Trial& TrialCache::by_reference(Role part, Pattern pattern) {
  const std::pair key{part, pattern};
  if (const auto found = on_host_.find(key); found != on_host_.end()) return found->second;
  if (workload_.given)
    return on_host_[key] =
               given_trial(workload_, leading_part(part, workload_.given->problem), pattern, seed_);
  if (workload_.shape.kind == Shape::Kind::example) return on_host_[key] = example_trial(workload_);
  const std::vector<RowLayout> layouts = leading_part(part, without_values(rows())).layouts();
  return on_host_[key] = solve(workload_, draw_problem(workload_, layouts, pattern, seed_), pattern);
}

/// Whole, the three patterns and their bounds take up to four times what a staged call does.
std::int64_t TrialCache::chunk_items_for(const Device& device) const {
  if (chunk_items_ > 0) return chunk_items_;
  return 8 * footprint(workload_) > device.capacity() ? 1 << 26 : 0;
}

std::int64_t TrialCache::room_for(const Device& device, std::int64_t calls) const {
  const std::int64_t staged = footprint(workload_), exams = 3 * staged, chunk = std::int64_t{4} << 30;
  const bool has_chunks = workload_.shape.on_gpu ? steps_of(workload_) != nullptr : device.is_gpu();
  return calls * staged + (has_chunks && chunk_items_for(device) > 0 ? std::min(exams, chunk) : exams);
}

void TrialCache::require_room(const Device& device) const {
  device.require_room(room_for(device, 1));
  if (!workload_.shape.on_gpu) the_cpu().require_room(3 * footprint(workload_));
}

Exam TrialCache::exam(const Implementation& implementation, Pattern pattern, Device& device) {
  return exam(part_of(implementation), pattern, device);
}

Exam TrialCache::exam(Role part, Pattern pattern, Device& device) {
  const OracleSteps* steps = steps_of(workload_);
  const bool by_oracle = workload_.shape.on_gpu && (steps != nullptr || pattern != Pattern::special);
  const std::int64_t length = chunk_items_for(device);
  if (!by_oracle && length > 0) return exam_of(by_reference(part, pattern), device, length);
  if (!by_oracle && !device.is_gpu()) return Exam::of(by_reference(part, pattern));

  const std::pair key{part, pattern};
  if (const auto found = on_device_.find(key); found != on_device_.end()) return Exam::of(found->second);
  if (by_oracle) {
    if (offsets_.empty()) offsets_ = put_offsets(device, rows());
    const Oracle oracle(device, recipe_of(workload_, pattern, seed_), rows(), offsets_);
    if (steps != nullptr && length > 0) return in_chunks(workload_, oracle, rows(), length);
    on_device_[key] = solve_whole(workload_, oracle);
  } else {
    on_device_[key] =
        changed(by_reference(part, pattern), [&](const Array& array) { return device.put(array); });
  }
  device.synchronize();  // Other streams may use it.
  return Exam::of(on_device_[key]);
}

std::int64_t TrialCache::bytes_written(Device& device) {
  if (bytes_written_) return *bytes_written_;
  std::int64_t bytes = 0;
  exam(Role::user, Pattern::whole, device).for_each_chunk(Exam::Needs::answers, [&](const Trial& chunk) {
    for (const Array& array : chunk.expected) bytes += std::ssize(array.bytes());
  });
  return *(bytes_written_ = bytes);
}

}  // namespace rowbench::suite
