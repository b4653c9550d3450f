#include "bench/analysis/fleet/fleet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "bench/report/findings.hpp"
#include "bench/report/origin.hpp"
#include "bench/report/standing.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite::analysis {
namespace {

using Kind = FleetFinding::Kind;
using Reports = std::vector<const Report*>;

/// In the order of their hosts.
Reports latest_of_each_device(const Reports& oldest_first) {
  Reports latest;
  std::set<std::string> devices;
  for (std::size_t i = oldest_first.size(); i-- > 0;) {
    if (devices.insert(device_of(*oldest_first[i])).second) latest.push_back(oldest_first[i]);
  }
  const auto place = [](const Report* report) {
    return std::pair(host_of(*report), report->device ? report->device->pci_bus_id : device_of(*report));
  };
  std::sort(latest.begin(), latest.end(), [&](auto* a, auto* b) { return place(a) < place(b); });
  return latest;
}

/// Empty if the member is slow on no measure.
std::string slowness(const Model& model, std::size_t member) {
  std::vector<std::string> lines;
  std::set<std::string> named;
  for (const Measure& measure : model.measures) {
    const std::optional<Place>& place = measure.places[member];
    if (!place || !place->slow || named.contains(measure.primitive)) continue;
    if (!measure.is_ceiling) named.insert(measure.name);
    const std::string name = measure.is_ceiling ? measure.name : "median " + measure.name + " case";
    lines.push_back(fmt::format("{}: {} against its siblings' {} ({})", name, format_rate(place->rate),
                                format_rate(*place->siblings), format_change(place->ratio())));
  }
  const std::optional<DeviceInfo>& gpu = model.members[member]->device;
  if (!lines.empty() && gpu && !gpu->ran_own_code()) lines.emplace_back(foreign_code_warning);
  return fmt::to_string(fmt::join(lines, "\n"));
}

/// Empty if it skipped only what its siblings also lack, and ran most of its cases.
std::string gaps_of(const Report& report, const std::set<std::string>& measured_by_model) {
  const auto was_possible = [&](const Incident& skip) { return measured_by_model.contains(skip.name); };
  auto example = std::find_if(report.skipped.begin(), report.skipped.end(), was_possible);
  if (example == report.skipped.end()) {
    if (report.skipped.size() <= report.benchmarks.size()) return "";
    example = report.skipped.begin();
  }
  return fmt::format("it skipped {} of {}, such as {}: {}", report.skipped.size(),
                     count_of(report.skipped.size() + report.benchmarks.size(), "case"), example->name,
                     first_line(example->reason));
}

/// The runs of one device, oldest first, that have a fault which no later run has shown to be gone: the
/// latest first. That takes verifying each case that failed, or getting through the same suite.
Reports unmended(const Reports& runs) {
  using State = Standing::State;
  Reports faulty;
  std::set<std::string> verified, skipped, tried_again, passed_again;
  for (const auto& run : Reports(runs.rbegin(), runs.rend())) {
    const Standing standing = standing_of(*run);
    const std::string suite = suite_of(*run);
    const auto is_mended = [&](const Incident& failure) {
      return verified.contains(failure.name) ||
             (passed_again.contains(suite) && !skipped.contains(failure.name));
    };
    if (standing.state == State::incomplete ? !tried_again.contains(suite)
                                            : !std::ranges::all_of(standing.failures, is_mended))
      faulty.push_back(run);
    tried_again.insert(suite);
    if (!standing.is_fault() || standing.state == State::slow) passed_again.insert(suite);
    for (const Measurement& m : run->benchmarks) verified.insert(m.name);
    for (const Incident& skip : run->skipped) skipped.insert(skip.name);
  }
  return faulty;
}

/// Gives each member its findings.
class Examiner {
 public:
  explicit Examiner(Fleet& fleet) : fleet_(fleet) {
    // One host's wrong clock must not make all the others stale.
    const FleetOptions& options = fleet.options;
    present_ = fleet.newest;
    if (options.now && (options.max_age_days || options.now < present_)) present_ = options.now;
  }

  void examine(const Model& model) {
    std::set<std::string> measured;
    for (const Measurement& m : model.cases) measured.insert(m.name);
    for (std::size_t member = 0; member < model.members.size(); ++member) {
      const Report& report = *model.members[member];
      std::set<Standing::State> seen;
      for (const Report* run : unmended(model.runs[member])) {
        constexpr std::array kinds{Kind::failed, Kind::slow, Kind::incomplete};
        const Standing standing = standing_of(*run);
        const Kind kind = kinds.at(static_cast<std::size_t>(standing.state));
        if ((kind != Kind::incomplete || run == &report || staleness(*run).empty()) &&
            seen.insert(standing.state).second)
          note(report, kind, standing.reason, run);
      }
      if (!standing_of(report).is_fault())
        note(report, Kind::incomplete,
             fleet_.has_gpus() && report.verdict == "cpu_only" ? "no GPU code ran"
                                                               : gaps_of(report, measured));
      for (const Health::Finding& finding : findings_of(report)) {
        if (!report.health && finding.severity == "untested") note(report, Kind::incomplete, finding.detail);
      }
      note(report, Kind::slow, slowness(model, member));
      note(report, Kind::stale, staleness(report));
      for (const Report* run : model.runs[member]) {
        if (run->health && staleness(*run).empty()) fleet_.qualifications[&report] = run;
      }
    }
  }

 private:
  /// A member has one finding of each kind. `run` is where the detail comes from, if not the member itself.
  void note(const Report& member, Kind kind, std::string detail, const Report* run = nullptr) {
    if (detail.empty()) return;
    if (run != nullptr && run != &member)
      detail = fmt::format("suite {} at {}: {}", suite_of(*run), time_of(*run), detail);
    const auto known = std::ranges::find_if(
        fleet_.findings, [&](const FleetFinding& f) { return f.report == &member && f.kind == kind; });
    if (known == fleet_.findings.end())
      return fleet_.findings.push_back({kind, host_of(member), detail, &member});
    known->detail += '\n' + detail;
  }

  /// Empty if the report is fresh.
  std::string staleness(const Report& report) const {
    if (!present_) return "";
    const std::optional<Instant> instant = instant_of(report);
    if (!instant) return "its report has no date that can be read";
    const double days = static_cast<double>(*present_ - *instant) / seconds_in_a_day;
    if (days <= fleet_.options.max_age_days.value_or(stale_after_days)) return "";
    return fmt::format("its report of {} is {} days {}", time_of(report), format_figure(days),
                       present_ == fleet_.options.now ? "old" : "older than the newest");
  }

  Fleet& fleet_;
  std::optional<Instant> present_;
};

/// Whether the names are equal but for case, and for a domain that only one of them has.
bool is_same_host(const std::string& a, const std::string& b) {
  const auto [in_a, in_b] =
      std::mismatch(a.begin(), a.end(), b.begin(), b.end(),
                    [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
  return in_a == a.end() ? in_b == b.end() || *in_b == '.' : in_b == b.end() && *in_a == '.';
}

void find_missing(const Reports& reports, const FleetOptions& options, std::vector<FleetFinding>& findings) {
  std::map<std::string, int> gpus_of_host;
  for (const Report* report : reports) gpus_of_host[host_of(*report)] += is_of_gpu(*report) ? 1 : 0;

  // One report from `n1` cannot stand for both `n1.east` and `n1.west`.
  std::map<std::string, std::string> taken_for;
  std::set<std::string> missing;
  for (const std::string& host : options.expected_hosts) {
    const auto answers = [&](const auto& entry) {
      return is_same_host(entry.first, host) &&
             is_same_host(taken_for.try_emplace(entry.first, host).first->second, host);
    };
    if (std::any_of(gpus_of_host.begin(), gpus_of_host.end(), answers)) continue;
    if (missing.insert(host).second) findings.push_back({Kind::missing, host, "it gave no report"});
  }
  for (const auto& [host, gpus] : gpus_of_host) {
    if (gpus >= options.gpus_per_host) continue;
    findings.push_back({Kind::missing, host,
                        fmt::format("only {} of its {} GPUs gave a report", gpus, options.gpus_per_host)});
  }
}

}  // namespace

Fleet survey_fleet(const Collection& collection, const FleetOptions& options) {
  const Reports latest = latest_of_each_device(latest_of_each_suite(collection.reports));
  std::map<std::string, Reports> runs_of_device;
  for (const Report& report : collection.reports) runs_of_device[device_of(report)].push_back(&report);
  Fleet fleet{.options = options,
              .superseded = collection.reports.size() - latest.size(),
              .unreadable = collection.left_out.size()};

  std::map<std::string, std::vector<Reports>> members_of_model;
  for (const Report* report : latest) {
    members_of_model[model_of(*report)].push_back(runs_of_device.at(device_of(*report)));
    if (!is_of_unusable_gpu(*report)) fleet.newest = std::max(fleet.newest, instant_of(*report));
  }
  for (const auto& [name, members] : members_of_model) {
    fleet.models.push_back(compare_siblings(name, members, options.threshold_percent));
  }
  std::stable_sort(fleet.models.begin(), fleet.models.end(),
                   [](auto& a, auto& b) { return a.members.size() > b.members.size(); });

  Examiner examiner(fleet);
  for (const Model& model : fleet.models) examiner.examine(model);
  find_missing(latest, options, fleet.findings);
  std::stable_sort(fleet.findings.begin(), fleet.findings.end(),
                   [](auto& a, auto& b) { return a.kind < b.kind; });
  return fleet;
}

bool Fleet::has_gpus() const {
  return std::any_of(models.begin(), models.end(),
                     [](const Model& model) { return is_of_gpu(*model.members.front()); });
}

bool Fleet::is_qualified(const Report& member) const {
  return qualifications.contains(&member) && qualifications.at(&member)->health->verdict == "HEALTHY";
}

std::size_t Fleet::unqualified() const {
  std::size_t gpus = 0;
  for (const Model& model : models)
    gpus += std::ranges::count_if(
        model.members, [&](const Report* member) { return is_of_gpu(*member) && !is_qualified(*member); });
  return gpus;
}

std::size_t Fleet::size() const {
  std::size_t devices = 0;
  for (const Model& model : models) devices += model.members.size();
  return devices;
}

std::size_t Fleet::count(FleetFinding::Kind kind) const {
  return std::count_if(findings.begin(), findings.end(),
                       [&](const FleetFinding& f) { return f.kind == kind; });
}

}  // namespace rowbench::suite::analysis
