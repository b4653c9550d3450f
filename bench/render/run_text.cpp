#include "bench/render/run_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "bench/report/findings.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite {
namespace {

using Cells = std::vector<std::string>;

/// The host's time gets its column if it is this share of any case's time.
constexpr double notable_enqueue_share = 0.1;
constexpr int enqueue_column = 3, copy_column = 6, tuned_column = 7, host_column = 8;

/// The measurements of one workload.
class Contest {
 public:
  Contest(const Report& report, std::span<const Measurement> entrants)
      : report_(report), entrants_(entrants) {}

  /// The tuned kernel and users' own; failing those, whatever is listed first.
  bool is_featured(const Measurement& m) const {
    return role(m) == "user" || role(m) == role(entrants_.front());
  }

  Cells cells_for(const Measurement& m) const {
    const Measurement* peer = fastest("peer", m);
    const bool is_challenger = role(m) == "user" || (role(m) == "tuned" && &m != &entrants_.front());
    const std::string mark = m.extrapolated ? "~" : "";
    const std::optional<double> of_its_size = m.percent_of_read ? m.percent_of_read : m.percent_of_copy;
    return {m.workload(),
            m.impl,
            mark + format_time(m.real_time),
            m.enqueue_ns ? mark + format_time(*m.enqueue_ns) : "-",
            mark + format_figure(m.bytes_per_second / 1e9),
            fmt::format("{}{:.1f}", mark, m.percent_of_ceiling),
            of_its_size ? fmt::format("{}{:.1f}", mark, *of_its_size) : "-",
            speed_up(m, is_challenger ? fastest("tuned", m) : nullptr),
            speed_up(m, is_challenger ? fastest("host", m) : nullptr),
            speed_up(m, peer),
            peer != nullptr ? peer->impl : "",
            speed_up(m, fastest("looped", m)),
            speed_up(m, fastest("reference", m)),
            fmt::format("{}", fmt::join(marks_of(m), ", "))};
  }

 private:
  std::string_view role(const Measurement& m) const { return report_.role_of(m.impl); }

  const Measurement* fastest(std::string_view wanted, const Measurement& other_than) const {
    const Measurement* best = nullptr;
    for (const Measurement& m : entrants_) {
      if (&m != &other_than && role(m) == wanted && (best == nullptr || m.real_time < best->real_time))
        best = &m;
    }
    return best;
  }

  static std::string speed_up(const Measurement& m, const Measurement* over) {
    if (over == nullptr) return "-";
    return fmt::format("{}{}x", m.extrapolated || over->extrapolated ? "~" : "",
                       format_figure(over->real_time / m.real_time));
  }

  const Report& report_;
  std::span<const Measurement> entrants_;
};

using Cases = std::vector<const Measurement*>;
using Lines = std::vector<std::vector<std::string>>;

constexpr std::size_t lowest_shown = 3;
constexpr double tolerated_percent = 3;

/// From the lowest share of the ceiling to the highest.
Cases tuned_cases(const Report& report) {
  Cases cases;
  for (const Measurement& m : report.benchmarks) {
    if (report.role_of(m.impl) == "tuned") cases.push_back(&m);
  }
  std::stable_sort(cases.begin(), cases.end(),
                   [](auto* a, auto* b) { return a->percent_of_ceiling < b->percent_of_ceiling; });
  return cases;
}

/// For each workload. The loop counts, where it ran whole.
std::map<std::string, const Measurement*> fastest_peers(const Report& report) {
  std::map<std::string, const Measurement*> fastest;
  for (const Measurement& m : report.benchmarks) {
    const std::string_view role = report.role_of(m.impl);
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

std::string summary_table(const Report& report) {
  if (report.benchmarks.empty()) return "";
  std::vector<Cells> rows{{"workload", "impl", "time", "enqueue", "GB/s", "% ceiling", "% at its size",
                           "vs tuned", "vs host", "vs peer", "best peer", "vs looped", "vs reference"}};
  bool enqueue_matters = false;
  for (auto first = report.benchmarks.begin(); first != report.benchmarks.end();) {
    const auto last = std::find_if(first, report.benchmarks.end(),
                                   [&](const Measurement& m) { return m.workload() != first->workload(); });
    const Contest contest(report, {first, last});
    for (; first != last; ++first) {
      if (!contest.is_featured(*first)) continue;
      rows.push_back(contest.cells_for(*first));
      enqueue_matters |= first->enqueue_ns.value_or(0) > notable_enqueue_share * first->real_time;
    }
  }
  std::string alignment = "llrrrrrrrrlrrl";
  const auto drop = [&](int column) {
    for (Cells& cells : rows) cells.erase(cells.begin() + column);
    alignment.erase(column, 1);
  };
  for (const int column : {host_column, tuned_column, copy_column}) {
    if (std::all_of(rows.begin() + 1, rows.end(), [=](const Cells& cells) { return cells[column] == "-"; }))
      drop(column);
  }
  if (!enqueue_matters) drop(enqueue_column);
  std::string table = format_columns(rows, alignment);
  if (table.find('~') != std::string::npos) table += "~ extrapolated from the time of the leading rows\n";
  return table;
}

std::vector<std::vector<std::string>> profile_cells(const Profile& profile) {
  const auto shown = [](std::optional<double> value, double unit) {
    return value ? format_figure(*value / unit) : "-";
  };
  std::vector<std::vector<std::string>> rows{
      {"job", "launch, us", "DRAM, GB/s", "L2, GB/s", "half speed at, MB"}};
  for (const Profile::Curve& curve : profile.curves) {
    rows.push_back({curve.name, shown(curve.launch_ns, 1e3), shown(curve.dram_bytes_per_second, 1e9),
                    shown(curve.l2_bytes_per_second, 1e9), shown(curve.half_speed_bytes, 1e6)});
  }
  return rows;
}

std::string profile_table(const Profile& profile) { return format_columns(profile_cells(profile), "lrrrr"); }

std::string weak_spots(const Report& report) {
  const Cases tuned = tuned_cases(report);
  if (tuned.empty()) return "";
  return fmt::format("\n{}\n{}\n", lowest_of(tuned), losses_of(tuned, fastest_peers(report)));
}

}  // namespace rowbench::suite
