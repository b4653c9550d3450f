#include "bench/qualify/candidate.hpp"

#include <fmt/format.h>

#include <iostream>
#include <thread>

#include "bench/report/json.hpp"
#include "bench/util/files.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite {
namespace {

using namespace std::chrono_literals;
std::string progress_of(Candidate& candidate, double seconds) {
  const Health health = *candidate.report().health;
  std::string line = fmt::format("GPU {}: {:.0f} of {} s, {} launches verified", candidate.gpu(),
                                 health.seconds, seconds, health.launches_verified);
  if (!health.telemetry.readings.empty()) {
    const Telemetry::Reading& latest = health.telemetry.readings.back();
    if (latest.watts) line += fmt::format(", {:.0f} W", *latest.watts);
    if (latest.gpu_celsius) line += fmt::format(", {} °C", *latest.gpu_celsius);
  }
  if (health.verdict == "FAULTY") line += "; FAULTY: " + health.findings.front().detail;
  return display_text(line);
}

}  // namespace

Candidate::Candidate(int gpu, RunOptions files, const Examination& examination, const Baselines& baselines)
    : gpu_(gpu),
      files_(std::move(files)),
      examination_(examination),
      baselines_(baselines),
      examined_(begin_report(files_)) {
  examined_.health.emplace();
  keep_earlier_report(files_);
  write_report_and_page(report(), files_);
}

void Candidate::watch(const std::string& uuid) { monitor_.emplace(uuid, examination_.origin, 100ms); }

void Candidate::start() {
  if (!monitor_) return;
  const std::optional<std::vector<Telemetry::Process>>& others = monitor_->await_look().other_processes;
  if (others && !others->empty()) return end(std::nullopt);
  worker_.emplace([this](const OutcomeSink& sink) {
    Outcome last = outcome_of([&] {
      Report whole = examination_.run(gpu_, examined_,
                                      [&](const Report& so_far) { sink({.detail = to_json_text(so_far)}); });
      whole.complete = true;
      return to_json_text(whole);
    });
    last.spoils_process = false;
    sink(last);
  });
  heard_ = Clock::now();
}

void Candidate::poll(double time_limit) {
  while (worker_) {
    const std::optional<Outcome> outcome = worker_->receive(0ms);
    if (!outcome) break;
    take(*outcome);
  }
  if (worker_ && seconds_between(heard_) > time_limit)
    take({Outcome::Status::failed, fmt::format("no answer within the time limit of {} s", time_limit)});
  if (monitor_) monitor_->telemetry();
  if (!worker_) return;
  examined_.health->seconds = seconds_between(examination_.origin);
  if (Clock::now() - saved_ < 2s) return;
  write_atomically(files_.report_file, to_json_text(report()));
  saved_ = Clock::now();
}

/// A GPU that could not be opened may only be set up wrongly, and one that fails later is at fault. Only the
/// worker's death, which says nothing of the GPU, comes as an outcome that spoils it.
void Candidate::take(const Outcome& outcome) {
  heard_ = Clock::now();
  if (outcome.status == Outcome::Status::passed) {
    examined_ = parse_report(outcome.detail);
    if (examined_.complete) end(std::nullopt);
  } else if (outcome.spoils_process) {
    end({{"untested", "incomplete", outcome.detail}});
  } else if (outcome.status == Outcome::Status::failed && examined_.device) {
    end({{"faulty", "gpu_error", outcome.detail}});
  } else {
    refuse(outcome.detail);
  }
}

void Candidate::interrupt() {
  if (worker_) end({{"untested", "incomplete", "the run was interrupted"}});
}

void Candidate::end(std::optional<Health::Finding> ending) {
  worker_.reset();
  ending_ = std::move(ending);
  examined_.health->seconds = seconds_between(examination_.origin);
}

Report Candidate::report() {
  return judge_health(examined_, monitor_ ? monitor_->telemetry() : Telemetry{}, baselines_, ending_);
}

Report Candidate::conclude() {
  if (monitor_) monitor_->await_look();
  Report whole = report();
  monitor_.reset();
  write_report_and_page(whole, files_);
  return whole;
}

std::optional<int> qualify_together(std::deque<Candidate>& candidates, double seconds,
                                    double time_limit) try {
  for (Candidate& candidate : candidates) candidate.start();
  const auto period = seconds > 600 ? 60s : 10s;
  for (Clock::time_point shown = Clock::now(); std::ranges::any_of(candidates, &Candidate::is_running);) {
    std::this_thread::sleep_for(20ms);
    throw_if_interrupted();
    for (Candidate& candidate : candidates) candidate.poll(time_limit);
    if (Clock::now() - shown < period) continue;
    shown += period;
    for (Candidate& candidate : candidates) {
      if (candidate.is_running()) std::cerr << progress_of(candidate, seconds) << '\n';
    }
  }
  return std::nullopt;
} catch (const Interrupted& interruption) {
  for (Candidate& candidate : candidates) {
    candidate.poll(time_limit);
    candidate.interrupt();
  }
  return interruption.signal;
}

}  // namespace rowbench::suite
