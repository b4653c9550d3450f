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
TestData in_chunks(const Workload& workload, const Oracle& start, const std::vector<RowLayout>& rows,
                   std::int64_t length) {
  return {rows, [=](TestData::Needs needs, const TestData::Visit& visit) {
            Oracle oracle = start;
            const auto draw = [&] {
              oracle.draw(*workload.variant);
              visit({oracle.trial().problem});
            };
            if (!workload.primitive->independent_rows) draw();
            const std::int64_t items = rows[0].items(),
                               chunks = std::max<std::int64_t>((items + length - 1) / length, 1);
            for (std::int64_t turn = 0; turn < chunks; ++turn) {
              const std::int64_t first = length * (workload.variant->from_row_end ? chunks - 1 - turn : turn);
              oracle.choose_chunk(first, std::min(first + length, items));
              if (workload.primitive->independent_rows) draw();
              if (needs == TestData::Needs::inputs) continue;
              oracle.solve(*workload.variant);
              visit({{}, oracle.trial().expected, oracle.trial().error_bounds});
            }
          }};
}

}  // namespace

TestData test_data_of(const Trial& trial, Device& device, std::int64_t length) {
  return {trial.problem.layouts(), [=, &device](TestData::Needs needs, const TestData::Visit& visit) {
            const Trial wanted = needs == TestData::Needs::answers ? trial : Trial{trial.problem};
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
  std::vector<RowLayout>& part = parts_[implementation.role];
  if (part.empty()) part = leading_part(implementation.role, without_values(rows())).layouts();
  const bool is_whole = part[0].count() == rows()[0].count() && part[0].items() == rows()[0].items();
  return is_whole || workload_.shape.on_gpu ? Role::user : implementation.role;
}

double TrialCache::scale_for(const Implementation& implementation) {
  const Role role = part_of(implementation);
  if (role == Role::user) return 1;
  const Problem all = without_values(rows()), part = without_values(parts_[role]);
  if (role == Role::looped) return static_cast<double>(all.rows()) / static_cast<double>(part.rows());
  return static_cast<double>(all.items()) / static_cast<double>(part.items());
}

Trial TrialCache::from_shelf(Role part, Draw draw, bool bounded, const Device& device,
                             const std::function<Trial()>& make) {
  Shelf& shelf = device.is_gpu() ? on_gpu_ : on_host_;
  const std::tuple key{part, draw.pattern, draw.round, bounded};
  std::unique_lock lock(shelves_);
  if (const auto found = shelf.trials.find(key); found != shelf.trials.end()) return found->second;
  lock.unlock();
  Trial trial = make();
  lock.lock();
  std::int64_t bytes = 0;
  changed(trial, [&](const Array& array) { return bytes += std::ssize(array.bytes()), array; });
  // Three staged calls and the data in use need the rest.
  const std::int64_t room = device.capacity() / 4 * (device.is_gpu() ? 3 : 2) - 6 * footprint(workload_);
  if (shelf.bytes + bytes <= room || (draw.pattern == Pattern::whole && !device.is_gpu())) {
    shelf.bytes += bytes;
    shelf.trials[key] = trial;
  }
  return trial;
}

Trial TrialCache::by_reference(Role part, Draw draw, bool bounded) {
  bounded = bounded && is_generated() && rounds(*workload_.variant, workload_.type, draw.pattern);
  return from_shelf(part, draw, bounded, the_cpu(), [&] {
    if (bounded) return with_bounds(workload_, by_reference(part, draw, false), draw.pattern);
    if (workload_.given)
      return given_trial(workload_, leading_part(part, workload_.given->problem), draw, seed_);
    if (!is_generated()) return example_trial(workload_);
    return solve_without_bounds(workload_, problem_of(part, draw));
  });
}

Problem TrialCache::problem_of(Role part, Draw draw) {
  if (part != Role::user) return draw_problem(workload_, parts_.at(part), draw, seed_);
  std::unique_lock lock(shelves_);
  const std::optional<Problem> earlier = structure_;
  lock.unlock();
  Problem problem = draw_problem(workload_, rows(), draw, seed_, earlier ? &*earlier : nullptr);
  lock.lock();
  structure_ = problem;
  for (Operand& operand : structure_->operands) {
    for (std::size_t i = 0; i < operand.arrays.size(); ++i) {
      if (!workload_.variant->inputs[i]) operand.arrays[i] = {};
    }
  }
  return problem;
}

bool TrialCache::can_make_several() const {
  return workload_.variant->oracle.answer != nullptr && is_generated() && workload_.shape.items >= 1000 &&
         100 * footprint(workload_) <= the_cpu().capacity();
}

void TrialCache::expect(const Implementation& implementation, const std::vector<Pattern>& patterns,
                        const Device& device) {
  if (!can_make_several()) return;
  const Role part = part_of(implementation);
  std::vector<Pattern> missing = patterns;
  std::erase_if(missing, [&](Pattern pattern) {
    return is_for_oracle(part, pattern, device) || on_host_.trials.contains({part, pattern, 0, false});
  });
  on_all_cores(std::ssize(missing), 1, [&](std::int64_t index, std::int64_t) {
    by_reference(part, missing[index], device.is_gpu());
  });
}

/// Whole, a trial with its bounds takes up to twice what a staged call does, and three of each may be in use.
std::int64_t TrialCache::chunk_items_for(const Device& device) const {
  if (chunk_items_ > 0) return chunk_items_;
  return device.is_gpu() && 10 * footprint(workload_) > device.capacity() ? 1 << 26 : 0;
}

std::int64_t TrialCache::room_for(const Device& device, std::int64_t calls) const {
  // A problem's reference works in f64, and says so itself if it has no room. One more call must leave it
  // that.
  if (workload_.primitive->definition) return (calls == 1 ? 2 : calls + 6) * footprint(workload_);
  const std::int64_t staged = footprint(workload_), trials = 3 * staged,
                     chunk =
                         (std::int64_t{4} << 30) + (workload_.primitive->independent_rows ? 0 : staged / 2);
  const bool has_chunks = workload_.shape.on_gpu || device.is_gpu();
  return calls * staged + (has_chunks && chunk_items_for(device) > 0 ? std::min(trials, chunk) : trials);
}

void TrialCache::require_room(const Device& device) const {
  device.require_room(room_for(device, 1));
  const auto& problem = workload_.primitive->definition;
  if (problem ? problem->is_for_numpy || !device.is_gpu() : !workload_.shape.on_gpu)
    the_cpu().require_room((problem ? 5 : 3) * footprint(workload_));
}

/// Unless its shape says otherwise, a case meets the reference at least on whole numbers.
bool TrialCache::is_for_oracle(Role part, Draw draw, const Device& device) const {
  constexpr std::int64_t quick_on_host = 1 << 16;
  if (workload_.variant->oracle.answer == nullptr) return false;
  return workload_.shape.on_gpu ||
         (device.is_gpu() && !workload_.given && draw.pattern != Pattern::whole &&
          (part == Role::user ? workload_.shape.items : parts_.at(part)[0].items()) > quick_on_host);
}

TestData TrialCache::data(const Implementation& implementation, Draw draw, Device& device,
                          const std::function<void()>& on_drift) {
  if (workload_.primitive->definition) {
    // Each implementation has values of its own, or it might find another's results in recycled memory.
    if (!of_problem_ || served_ != &implementation)
      of_problem_.emplace(workload_, Random(seed_).fork(implementation.name).bits(0), device);
    served_ = &implementation;
    return of_problem_->data(draw, on_drift);
  }
  const Role part = part_of(implementation);
  TestData tight = data(part, draw, device);
  if (workload_.shape.kind == Shape::Kind::example ||
      !rounds(*workload_.variant, workload_.type, draw.pattern))
    return tight;
  const auto drifting = [=, this, &device] {
    const Trial trial = with_bounds(workload_, by_reference(part, draw, false), draw.pattern, true);
    TestData loose = test_data_of(trial, device);
    loose.on_drift = on_drift;
    return loose;
  };
  if (!workload_.shape.on_gpu) tight.looser = drifting;
  if (device.is_gpu() || chunk_items_ > 0 || workload_.shape.on_gpu) return tight;
  tight.looser = [=, this] {
    TestData bounded = TestData::of(by_reference(part, draw));
    bounded.looser = drifting;
    return bounded;
  };
  return tight;
}

TestData TrialCache::data(Role part, Draw draw, Device& device) {
  const std::int64_t length = chunk_items_for(device);
  std::function<Trial()> make = [&] {
    return changed(by_reference(part, draw), [&](const Array& array) { return device.put(array); });
  };
  if (is_for_oracle(part, draw, device)) {
    const std::vector<RowLayout>& layouts = part == Role::user ? rows() : parts_[part];
    if (offsets_.empty())
      offsets_ = put_offsets(device, rows());  // Those of a leading part are the first of these.
    const Oracle oracle(device, recipe_of(workload_, draw, seed_), layouts, offsets_);
    if (length > 0) return in_chunks(workload_, oracle, layouts, length);
    make = [this, oracle] { return solve_whole(workload_, oracle); };
  } else if (length > 0) {
    return test_data_of(by_reference(part, draw), device, length);
  } else if (!device.is_gpu()) {
    return TestData::of(by_reference(part, draw, false));  // A result equal to the answer needs no bound.
  }
  return TestData::of(from_shelf(part, draw, true, device, [&] {
    Trial trial = make();
    device.synchronize();  // Other streams may use it.
    return trial;
  }));
}

std::int64_t TrialCache::bytes_read() {
  return of_problem_ ? bytes_of(of_problem_->signature().inputs) : suite::bytes_read(workload_, rows());
}

std::int64_t TrialCache::bytes_written(Device& device) {
  if (of_problem_) return bytes_of(of_problem_->signature().outputs);
  if (bytes_written_) return *bytes_written_;
  std::int64_t bytes = 0;
  data(Role::user, Pattern::whole, device).for_each_chunk(TestData::Needs::answers, [&](const Trial& chunk) {
    for (const Array& array : chunk.expected) bytes += std::ssize(array.bytes());
  });
  return *(bytes_written_ = bytes);
}

}  // namespace rowbench::suite
