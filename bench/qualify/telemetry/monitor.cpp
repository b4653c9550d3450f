#include "bench/qualify/telemetry/monitor.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "bench/qualify/telemetry/looks.hpp"
#include "bench/qualify/telemetry/nvml.hpp"
#include "bench/util/json_codec.hpp"

namespace rowbench::suite {
namespace {

using namespace std::chrono_literals;

/// Or 0.
std::int64_t parent_of(std::int64_t pid) {
  std::ifstream status(fmt::format("/proc/{}/status", pid));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("PPid:")) return std::stoll(line.substr(5));
  }
  return 0;
}

bool is_a_sibling(std::int64_t pid) { return parent_of(pid) == getppid(); }

/// Such as a problem's reference, which works only while its worker waits.
bool is_a_workers_child(const Telemetry::Process& process) { return is_a_sibling(parent_of(process.pid)); }

}  // namespace

Monitor::Monitor(const std::string& uuid, Clock::time_point origin, std::chrono::milliseconds period)
    : origin_(origin), telemetry_{.uuid = uuid} {
  worker_.emplace([&](const OutcomeSink& sink) {
    Nvml nvml(uuid);
    ProcessSieve sieve(is_a_sibling);
    for (;; std::this_thread::sleep_for(period)) {
      const double seconds = seconds_between(origin);
      Telemetry look = nvml.look();
      look.readings.front().seconds = seconds;
      if (look.other_processes) {
        std::erase_if(*look.other_processes, is_a_workers_child);
        sieve.keep_others(*look.other_processes);
      }
      sink({.detail = encode_text(look)});
    }
  });
}

bool Monitor::receive(std::chrono::milliseconds patience) {
  const std::optional<Outcome> outcome = worker_ ? worker_->receive(patience) : std::nullopt;
  if (!outcome) return false;
  if (outcome->status != Outcome::Status::passed) return give_up(outcome->detail), false;
  const auto look = decode_text<Telemetry>(outcome->detail);
  absorb(telemetry_, look);
  if (look.unavailable) worker_.reset();
  return true;
}

void Monitor::give_up(const std::string& cause) {
  worker_.reset();
  telemetry_.unavailable = fmt::format("the telemetry ended after {} s: {}", seconds_between(origin_), cause);
}

const Telemetry& Monitor::telemetry() {
  while (receive(0ms)) {
  }
  return telemetry_;
}

const Telemetry& Monitor::await_look() {
  const Clock::time_point start = Clock::now();
  const double wanted = telemetry_.readings.empty() ? 0 : seconds_between(origin_, start);
  while (worker_ && (telemetry_.readings.empty() || telemetry_.readings.back().seconds < wanted)) {
    if (!receive(100ms) && Clock::now() - start > 20s) give_up("NVML does not answer");
  }
  return telemetry_;
}

}  // namespace rowbench::suite
