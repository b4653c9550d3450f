#include "bench/run/session.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <iostream>
#include <thread>
#include <utility>

#include "bench/run/machine/description.hpp"
#include "bench/run/progress.hpp"
#include "bench/run/timing/ceilings.hpp"
#include "bench/run/workers/ask.hpp"
#include "conformance/device/hardware.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

/// What `question` says of the GPU in a worker.
template <class Question>
auto ask_gpu(int index, const Supervision& supervision, Question question) {
  return ask_worker<UnusableGpu>(
      [&] { return question(*open_gpu(index)); }, for_start_up(supervision),
      "the GPU cannot be used: ", "\n--cpu-only runs the CPU implementations alone.");
}

std::vector<Progress::Step> steps_of(const std::vector<Case>& cases, bool has_gpu) {
  constexpr double overhead_in_bytes = 4e6;
  std::vector<Progress::Step> steps;
  steps.reserve(cases.size());
  for (const Case& subject : cases) {
    const bool runs = has_gpu || !is_on_gpu(subject);
    steps.push_back(
        {subject.name(), runs ? overhead_in_bytes + static_cast<double>(footprint(subject.workload)) : 1});
  }
  return steps;
}

/// The cases of a workload are together, and share their trials.
std::vector<std::size_t> workload_numbers(const std::vector<Case>& cases) {
  std::vector<std::size_t> numbers(cases.size());
  for (std::size_t i = 1; i < cases.size(); ++i)
    numbers[i] = numbers[i - 1] + (cases[i].workload.name() != cases[i - 1].workload.name() ? 1 : 0);
  return numbers;
}

bool asks_for_gpu(const SessionOptions& options) { return options.device || options.require_gpu; }

}  // namespace

void require_consistent(const SessionOptions& options) {
  if (options.cpu_only && asks_for_gpu(options))
    throw InputError("--cpu-only contradicts --device and --require-gpu");
}

Session::Session(std::vector<Case> cases, const SessionOptions& options, const std::string& program)
    : cases_(std::move(cases)),
      supervision_(options.supervision),
      check_options_{.seed = options.seed,
                     .program = program,
                     .one_thread = options.one_thread,
                     .exact_buffers = options.exact_buffers} {
  tally_.add_untested(options.primitives);
  tally_.add_untested(options.left_out);
  tally_.requires_gpu = options.require_gpu;
  tally_.fails_on_skip = options.fail_on_skip;
  require_consistent(options);
  if (options.cpu_only || !(asks_for_gpu(options) || has_nvidia_hardware())) {
    check_options_.why_no_gpu = options.cpu_only ? "--cpu-only was given" : "this machine has no NVIDIA GPU";
    std::cerr << "No GPU code will run: " << check_options_.why_no_gpu << ".\n";
    return;
  }
  check_options_.gpu = options.device.value_or(0);
  const OpenedGpu opened =
      ask_gpu(*check_options_.gpu, supervision_, [](Device&) { return describe_opened_gpu(); });
  gpu_ = opened.info;
  sms_ = opened.sms;
  architecture_ = opened.architecture;
  std::cerr << fmt::format("GPU {}: {}, driver {}, runtime {}, {} code ({})\n", *check_options_.gpu,
                           gpu_->name, gpu_->driver, gpu_->runtime, gpu_->code_path, gpu_->code_origin);
}

void Session::fit_to_gpu(const Catalog& catalog, Selection selection, Purpose purpose) {
  const bool fits = sms_ == selection.sms && architecture_ == selection.architecture;
  if (!gpu_ || fits || !selection.files.inputs.empty()) return;
  selection.sms = sms_;
  selection.architecture = architecture_;
  cases_ = select_cases(catalog, selection, purpose);
}

void Session::keep_shard(int index, int count) {
  const std::vector<std::size_t> workloads = workload_numbers(cases_);
  std::vector<Case> kept;
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    if (std::cmp_equal(workloads[i] % count, index)) kept.push_back(cases_[i]);
  }
  cases_ = std::move(kept);
}

bool Session::can_run_beside_its_like(const Case& subject) const {
  return !supervision_.in_process && !(gpu_ && is_on_gpu(subject)) && !subject.workload.primitive->definition;
}

Ceilings Session::measure_ceilings() const {
  Ceilings ceilings = gpu_ ? ask_gpu(*check_options_.gpu, supervision_, measure_gpu_ceilings) : Ceilings{};
  if (!std::ranges::all_of(cases_, is_on_gpu))
    ceilings.cpu_copy =
        ask_worker(measure_cpu_copy, for_start_up(supervision_), "cannot measure the CPU's copy rate: ");
  return ceilings;
}

std::optional<Profile> Session::measure_profile() const {
  if (!gpu_) return std::nullopt;
  return ask_gpu(*check_options_.gpu, supervision_, profile_gpu);
}

bool Session::has_both_processors() const {
  return gpu_ && std::ranges::any_of(cases_, is_on_gpu) && !std::ranges::all_of(cases_, is_on_gpu);
}

/// A lane keeps up to two trials of each pattern, beside its staged calls.
bool Session::has_room_for_two_lanes() const {
  constexpr int least_cores = 4, footprints_per_lane = 32;
  const auto fits = [](const Case& subject) {
    return (subject.workload.shape.on_gpu && is_on_gpu(subject)) ||
           footprint(subject.workload) <= the_cpu().capacity() / 2 / footprints_per_lane;
  };
  const bool is_divisible = has_both_processors() ? std::thread::hardware_concurrency() >= least_cores
                                                  : std::ranges::all_of(cases_, [&](const Case& subject) {
                                                      return can_run_beside_its_like(subject);
                                                    });
  return !supervision_.in_process && is_divisible && std::ranges::all_of(cases_, fits);
}

Jobs Session::jobs_for(std::vector<Case> cases, const Work& work, bool halves_threads) const {
  return [&, cases = std::move(cases), halves_threads](std::size_t first, const OutcomeSink& sink) {
    if (halves_threads) omp_set_num_threads(std::max(omp_get_max_threads() / 2, 1));
    Checker checker(check_options_);
    auto latest = Clock::now();
    work(std::span(cases).subspan(first), checker, [&](Outcome outcome) {
      const auto previous = std::exchange(latest, Clock::now());
      outcome.seconds = seconds_between(previous, latest);
      sink(outcome);
    });
  };
}

/// Each processor has a lane. With only the CPU they take turns at the workloads, and each keeps all its
/// threads, since a kernel's races need them.
void Session::run_in_two_lanes(const Work& work, const OutcomeSink& record) const {
  const bool by_processor = has_both_processors();
  const std::vector<std::size_t> workloads = workload_numbers(cases_);
  supervise_in_two_lanes(
      cases_.size(),
      [&](std::size_t job) { return by_processor ? is_on_gpu(cases_[job]) : workloads[job] % 2 == 1; },
      [&](const std::vector<std::size_t>& jobs) {
        std::vector<Case> cases;
        cases.reserve(jobs.size());
        for (const std::size_t job : jobs) cases.push_back(cases_[job]);
        return jobs_for(std::move(cases), work, by_processor);
      },
      supervision_.time_limit, record);
}

void Session::run(const Work& work, const Observer& observer, bool in_two_lanes) try {
  Progress progress(steps_of(cases_, gpu_.has_value()), std::cerr, terminal_width());
  auto subject = cases_.begin();
  const OutcomeSink record = [&](Outcome outcome) {
    if (outcome.ends_run) {
      tally_.count(*subject, outcome);
      throw InputError(outcome.detail);
    }
    if (outcome.status == Outcome::Status::failed) {
      progress.say(fmt::format("FAILED {}: {}", subject->name(), outcome.detail));
      outcome.detail += "\nrepeat with: " + repeat_command(*subject, check_options_);
    }
    tally_.count(*subject, outcome);
    progress.advance(observer(*subject++, outcome));
  };
  if (in_two_lanes) return run_in_two_lanes(work, record);
  supervise(cases_.size(), jobs_for(cases_, work, false), supervision_, record);
} catch (const Interrupted& interruption) {
  tally_.interruption = interruption;
}

void Tally::add_untested(const std::vector<std::string>& names) {
  untested.insert(names.begin(), names.end());
  untested_on_gpu.insert(names.begin(), names.end());
}

void Tally::count(const Case& subject, const Outcome& outcome) {
  if (outcome.status == Outcome::Status::skipped) {
    if (is_on_gpu(subject)) ++skipped_on_gpu;
    skipped.push_back({subject.name(), outcome.detail});
    return;
  }
  if (outcome.status == Outcome::Status::failed) {
    failed.push_back({subject.name(), outcome.detail});
  } else if (subject.proves_nothing()) {
    ++unproven;
    return;
  } else {
    ++passed;
    if (is_on_gpu(subject)) ++passed_on_gpu;
  }
  untested.erase(subject.workload.primitive->name);
  if (is_on_gpu(subject)) untested_on_gpu.erase(subject.workload.primitive->name);
}

}  // namespace rowbench::suite
