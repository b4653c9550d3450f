#include "conformance/verify/trial_cache.hpp"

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

/// Nothing, if the whole problem is quick enough.
std::optional<Problem> leading_part(Role role, const Problem& problem) {
  const RowLayout& rows = problem.operands.front().rows;
  if (role == Role::looped && rows.count() > looped_rows) return problem.head(looped_rows);
  if (role != Role::reference || rows.items() <= reference_items) return std::nullopt;
  if (rows.end(0) > reference_items) return start_of_first_row(problem, reference_items);
  const std::int64_t count = rows.row_of(reference_items - 1) + 1;
  return count < rows.count() ? std::optional(problem.head(count)) : std::nullopt;
}

}  // namespace

const Trial& TrialCache::whole(Pattern pattern) {
  if (const auto found = whole_.find(pattern); found != whole_.end()) return found->second;
  if (workload_.given) return whole_[pattern] = given_trial(workload_, pattern, seed_);
  if (workload_.shape.kind == Shape::Kind::example) return whole_[pattern] = example_trial(workload_);
  if (rows_.empty()) rows_ = draw_rows(workload_, seed_);
  if (maker_ != nullptr)
    return whole_[pattern] = Oracle::make_trial(workload_, rows_, pattern, seed_, *maker_);
  return whole_[pattern] = solve(workload_, draw_problem(workload_, rows_, pattern, seed_), pattern);
}

const Trial& TrialCache::part_for(const Implementation& implementation, Pattern pattern) {
  const std::pair key{pattern, implementation.role};
  if (const auto found = parts_.find(key); found != parts_.end()) return found->second;
  const Trial& all = whole(pattern);
  if (maker_ != nullptr) return all;
  const std::optional<Problem> part = leading_part(implementation.role, all.problem);
  return part ? parts_[key] = solve(workload_, *part, pattern) : all;
}

double TrialCache::scale_for(const Implementation& implementation, Pattern pattern) {
  const Problem& all = whole(pattern).problem;
  const Problem& part = part_for(implementation, pattern).problem;
  if (&part == &all) return 1;
  if (implementation.role == Role::looped)
    return static_cast<double>(all.rows()) / static_cast<double>(part.rows());
  return static_cast<double>(all.items()) / static_cast<double>(part.items());
}

}  // namespace rowbench::suite
