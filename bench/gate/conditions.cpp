#include "bench/gate/conditions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <set>

#include "bench/report/text.hpp"
#include "bench/timing/statistics.hpp"
#include "conformance/errors.hpp"

namespace rowbench::suite::gate {
namespace {

/// Something that a run may say of itself. It is empty where the run does not.
struct Fact {
  const char* what;
  std::string (*of)(const Run&);
};

constexpr Fact seed{"seed", [](const Run& run) { return run.seed ? std::to_string(*run.seed) : ""; }};
constexpr Fact gpu_model{"GPU", [](const Run& run) { return run.gpu ? run.gpu->name : ""; }};
constexpr Fact commit{"commit", [](const Run& run) { return run.build.commit; }};
constexpr Fact commit_label{"commit label", [](const Run& run) { return run.commit_label; }};

constexpr std::array<Fact, 11> shown_facts{{
    gpu_model,
    {"GPU UUID", [](const Run& run) { return run.gpu ? run.gpu->uuid : ""; }},
    {"ECC", [](const Run& run) -> std::string { return !run.gpu       ? ""
                                                       : run.gpu->ecc ? "on"
                                                                      : "off"; }},
    {"driver", [](const Run& run) { return run.gpu ? run.gpu->driver : ""; }},
    {"toolkit", [](const Run& run) { return run.gpu ? run.gpu->runtime : ""; }},
    {"code", [](const Run& run) { return run.gpu ? run.gpu->code() : ""; }},
    {"CUB", [](const Run& run) { return run.build.cub_version; }},
    {"compiler", [](const Run& run) { return run.build.compiler; }},
    commit,
    commit_label,
    {"host", [](const Run& run) { return run.host; }},
}};

struct CeilingKind {
  const char* what;
  std::optional<double> Ceilings::*rate;
};

constexpr std::array<CeilingKind, 3> ceiling_kinds{{{"copy ceiling", &Ceilings::copy},
                                                    {"read ceiling", &Ceilings::read},
                                                    {"CPU copy ceiling", &Ceilings::cpu_copy}}};

void require_one(const Fact& fact, const std::vector<const Run*>& runs, std::string_view reason) {
  const Run* first = nullptr;
  for (const Run* run : runs) {
    if (fact.of(*run).empty()) continue;
    if (first == nullptr) first = run;
    if (fact.of(*run) == fact.of(*first)) continue;
    throw InputError(fmt::format("{0} has {1} {2}, but {3} has {1} {4}: {5}", first->file, fact.what,
                                 fact.of(*first), run->file, fact.of(*run), reason));
  }
}

std::set<std::string> distinct(const Fact& fact, const Side& side) {
  std::set<std::string> values;
  for (const Run& run : side) values.insert(fact.of(run));
  values.erase("");
  return values;
}

std::string values_of(const Fact& fact, const Side& side) {
  const std::set<std::string> values = distinct(fact, side);
  return values.empty() ? "none" : fmt::to_string(fmt::join(values, ", "));
}

std::optional<double> median_rate(const CeilingKind& kind, const Side& side) {
  std::vector<double> rates;
  for (const Run& run : side) {
    if (const std::optional<double>& rate = run.ceilings.*kind.rate) rates.push_back(*rate);
  }
  return rates.empty() ? std::nullopt : std::optional(median(rates));
}

}  // namespace

void require_comparable(const Side& base, const Side& candidate, bool across_devices) {
  std::vector<const Run*> runs;
  for (const Side* side : {&base, &candidate}) {
    for (const Run& run : *side) runs.push_back(&run);
  }
  const std::vector<const Run*> candidate_runs(runs.begin() + std::ssize(base), runs.end());
  for (const Fact& fact : {commit, commit_label})
    require_one(fact, candidate_runs, "NEW must be of one build, so remove what is left of an earlier one");
  require_one(seed, runs, "their inputs differ, so run both with the same --seed");
  if (!across_devices) {
    require_one(
        gpu_model, runs,
        "their times say nothing of the code; --across-devices compares percent of the ceiling instead");
  }
  for (const Run* run : runs) {
    if (!across_devices || !run->plain) continue;
    throw InputError(
        fmt::format("--across-devices needs ceilings, and {} is not a rowbench report", run->file));
  }
}

std::size_t count_commits(const Side& side) {
  return std::max({std::size_t{1}, distinct(commit, side).size(), distinct(commit_label, side).size()});
}

std::vector<Change> changes_between(const Side& base, const Side& candidate) {
  std::vector<Change> changes;
  for (const Fact& fact : shown_facts) {
    const Change change{fact.what, values_of(fact, base), values_of(fact, candidate)};
    if (change.base != change.candidate) changes.push_back(change);
  }
  for (const CeilingKind& kind : ceiling_kinds) {
    const std::optional<double> before = median_rate(kind, base), after = median_rate(kind, candidate);
    if (!before || !after) continue;
    const double percent = 100 * (*after / *before - 1);
    if (std::abs(percent) < 1) continue;
    changes.push_back({kind.what, format_figure(*before / 1e9) + " GB/s",
                       fmt::format("{} GB/s ({:+.1f}%)", format_figure(*after / 1e9), percent)});
  }
  return changes;
}

}  // namespace rowbench::suite::gate
