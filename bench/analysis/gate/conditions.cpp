#include "bench/analysis/gate/conditions.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "bench/util/statistics.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite::gate {
namespace {

using Runs = std::vector<const Report*>;
/// Something that a run may say of itself. It is empty where the run does not.
using FactOf = std::string (*)(const Report&);

std::string seed_of(const Report& run) { return run.is_plain() ? "" : std::to_string(run.seed); }
std::string gpu_of(const Report& run) { return run.used_gpu() ? run.device->name : ""; }
std::string build_of(const Report& run) { return run.build.commit; }
std::string commit_label_of(const Report& run) {
  return run.labels.contains("commit") ? run.labels.at("commit") : "";
}

Runs runs_of(const Side& side, Runs earlier = {}) {
  for (const Report& run : side) earlier.push_back(&run);
  return earlier;
}

void require_one(std::string_view what, FactOf of, const Runs& runs, std::string_view reason) {
  const Report* first = nullptr;
  for (const Report* run : runs) {
    if (of(*run).empty()) continue;
    if (first == nullptr) first = run;
    if (of(*run) == of(*first)) continue;
    throw InputError(fmt::format("{0} has {1} {2}, but {3} has {1} {4}: {5}", first->file, what, of(*first),
                                 run->file, of(*run), reason));
  }
}

std::size_t count_distinct(FactOf of, const Side& side) {
  std::set<std::string> values{""};
  for (const Report& run : side) values.insert(of(run));
  return values.size() - 1;
}

std::optional<double> median_rate(std::optional<double> Ceilings::*ceiling, const Side& side) {
  std::vector<double> rates;
  for (const Report& run : side) {
    if (const std::optional<double>& rate = run.ceilings.*ceiling) rates.push_back(*rate);
  }
  return rates.empty() ? std::nullopt : std::optional(median(rates));
}

}  // namespace

void require_comparable(const Side& base, const Side& candidate, bool across_devices) {
  constexpr std::string_view one_build = "NEW must be of one build, so remove what is left of an earlier one";
  require_one("commit", build_of, runs_of(candidate), one_build);
  require_one("commit label", commit_label_of, runs_of(candidate), one_build);
  const Runs runs = runs_of(candidate, runs_of(base));
  require_one("seed", seed_of, runs, "their inputs differ, so run both with the same --seed");
  if (!across_devices)
    return require_one(
        "GPU", gpu_of, runs,
        "their times say nothing of the code; --across-devices compares percent of the ceiling instead");
  if (const auto plain = std::ranges::find_if(runs, &Report::is_plain); plain != runs.end())
    throw InputError(
        fmt::format("--across-devices needs ceilings, and {} is not a rowbench report", (*plain)->file));
}

std::size_t count_commits(const Side& side) {
  return std::max({std::size_t{1}, count_distinct(build_of, side), count_distinct(commit_label_of, side)});
}

std::vector<ChangedFact> changes_between(const Side& base, const Side& candidate) {
  std::vector<ChangedFact> changes = changed_facts(runs_of(base), runs_of(candidate));
  for (const auto& [name, ceiling] : {std::pair{"Copy ceiling", &Ceilings::copy},
                                      {"Read ceiling", &Ceilings::read},
                                      {"CPU copy ceiling", &Ceilings::cpu_copy}}) {
    const std::optional<double> before = median_rate(ceiling, base), after = median_rate(ceiling, candidate);
    if (before && after && std::abs(*after / *before - 1) >= 0.01)
      changes.push_back({name, format_rate(*before),
                         fmt::format("{} ({})", format_rate(*after), format_change(*after / *before))});
  }
  return changes;
}

}  // namespace rowbench::suite::gate
