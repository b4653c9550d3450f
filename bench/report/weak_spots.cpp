#include "bench/report/weak_spots.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/report/text.hpp"

namespace rowbench::suite {
namespace {

using Cases = std::vector<const Measurement*>;
using Lines = std::vector<std::vector<std::string>>;

constexpr std::size_t lowest_shown = 3;
constexpr double tolerated_percent = 3;

/// From the lowest share of the ceiling to the highest.
Cases tuned_cases(const Report& report) {
  Cases cases;
  for (const Measurement& m : report.benchmarks) {
    if (report.roles.at(m.impl) == "tuned") cases.push_back(&m);
  }
  std::stable_sort(cases.begin(), cases.end(),
                   [](auto* a, auto* b) { return a->percent_of_ceiling < b->percent_of_ceiling; });
  return cases;
}

/// For each workload. The loop counts, where it ran whole.
std::map<std::string, const Measurement*> fastest_peers(const Report& report) {
  std::map<std::string, const Measurement*> fastest;
  for (const Measurement& m : report.benchmarks) {
    const std::string& role = report.roles.at(m.impl);
    if ((role != "peer" && role != "looped") || m.extrapolated) continue;
    const Measurement*& best = fastest[m.workload()];
    if (best == nullptr || m.real_time < best->real_time) best = &m;
  }
  return fastest;
}

std::string lowest_of(const Cases& tuned) {
  std::map<std::pair<std::string, std::string>, Cases> groups;
  for (const Measurement* m : tuned) {
    const bool regular = m->shape.find_first_of("+@") == std::string::npos;
    Cases& group = groups[{regular ? "regular" : "ragged", m->primitive}];
    if (group.size() < lowest_shown) group.push_back(m);
  }
  Lines lines{{"lowest tuned cases", "rows", "% ceiling"}};
  for (const auto& [key, group] : groups) {
    for (const Measurement* m : group) {
      lines.push_back({m->workload(), key.first, fmt::format("{:.1f}", m->percent_of_ceiling)});
    }
  }
  return format_columns(lines, "llr");
}

std::string losses_of(const Cases& tuned, const std::map<std::string, const Measurement*>& peers) {
  Lines lines{{fmt::format("tuned is over {}% slower than a peer", tolerated_percent), "peer", "by"}};
  std::size_t contests = 0;
  for (const Measurement* m : tuned) {
    const auto peer = peers.find(m->workload());
    if (peer == peers.end()) continue;
    ++contests;
    const double percent = 100 * (m->real_time / peer->second->real_time - 1);
    if (percent > tolerated_percent)
      lines.push_back({m->workload(), peer->second->impl, fmt::format("{:.1f}%", percent)});
  }
  if (lines.size() > 1) return format_columns(lines, "llr");
  if (contests == 0) return "No peer ran beside tuned.\n";
  return fmt::format("No peer is over {}% faster than tuned, in the {} with a peer.\n", tolerated_percent,
                     count_of(contests, "workload"));
}

}  // namespace

std::string weak_spots(const Report& report) {
  const Cases tuned = tuned_cases(report);
  if (tuned.empty()) return "";
  return fmt::format("\n{}\n{}\n", lowest_of(tuned), losses_of(tuned, fastest_peers(report)));
}

}  // namespace rowbench::suite
