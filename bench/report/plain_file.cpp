#include <fmt/format.h>

#include <cmath>
#include <set>

#include "bench/report/json.hpp"
#include "bench/util/statistics.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

/// All the rows of one benchmark, with times in nanoseconds.
struct Benchmark {
  std::vector<double> repetitions;
  std::map<std::string, double> aggregates;
  int repetitions_aggregated = 1;
  std::optional<std::string> error, skip;
  std::set<int> repetition_indices;
};

/// The benchmarks of one name, by the index of their family and their index within it.
using Namesakes = std::map<std::pair<int, int>, Benchmark>;

/// Which benchmark a row belongs to, and which of its aggregates it is, if any.
struct Identity {
  std::string benchmark, aggregate;
};

/// Before version 1.5 only a suffix marks an aggregate, and a benchmark's own name may end in "_mean" too.
class Identifier {
 public:
  explicit Identifier(const std::vector<JsonNode>& rows) {
    for (const JsonNode& row : rows) ++rows_named_[row.at("name").as<std::string>()];
  }

  Identity identify(const JsonNode& row) const {
    const auto name = row.at("name").as<std::string>();
    const std::size_t cut = name.rfind('_');
    const Identity split{name.substr(0, cut), cut == std::string::npos ? "" : name.substr(cut + 1)};
    if (const std::optional<JsonNode> run_type = row.find("run_type")) {
      if (run_type->as<std::string>() != "aggregate") return {name};
      return {row.value_or("run_name", split.benchmark), row.value_or("aggregate_name", split.aggregate)};
    }
    return has_aggregates(split.benchmark) && !has_aggregates(name) ? split : Identity{name};
  }

 private:
  int count(const std::string& name) const { return rows_named_.contains(name) ? rows_named_.at(name) : 0; }

  /// A true mean comes with repetitions or a deviation.
  bool has_aggregates(const std::string& name) const {
    return count(name + "_mean") > 0 && (count(name) > 1 || count(name + "_stddev") > 0);
  }

  std::map<std::string, int> rows_named_;
};

bool is_complexity(const JsonNode& row) {
  const auto name = row.at("name").as<std::string>();
  if (!row.find("real_time")) return row.find("big_o") || row.find("rms");
  return (name.ends_with("_BigO") || name.ends_with("_RMS")) && row.value_or("iterations", 0.0) == 0;
}

/// Absent for NaN and infinity.
std::optional<double> nanoseconds_of(const JsonNode& row) {
  static const std::map<std::string, double> units{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  const auto unit = units.find(row.value_or<std::string>("time_unit", "ns"));
  if (unit == units.end()) row.at("time_unit").require(false, "ns, us, ms or s");
  const JsonNode time = row.at("real_time");
  if (time.is_null()) return std::nullopt;
  const double nanoseconds = time.as<double>() * unit->second;
  time.require(nanoseconds >= 0 && nanoseconds <= 1e18, "a time between 0 and 1e+18 ns");
  return nanoseconds;
}

/// Before version 1.6 a row has no family, and a namesake shows only in that the repetitions begin again.
Benchmark& owner_of(const JsonNode& row, const std::string& aggregate, Namesakes& namesakes) {
  if (const std::optional<JsonNode> family = row.find("family_index"))
    return namesakes[{family->as<int>(), row.value_or("per_family_instance_index", 0)}];
  const std::optional<JsonNode> index = aggregate.empty() ? row.find("repetition_index") : std::nullopt;
  const auto begins_again = [&](const Benchmark& last) {
    if (index) return last.repetition_indices.contains(index->as<int>());
    if (aggregate.empty()) return !last.repetitions.empty() && !last.aggregates.empty();
    return last.aggregates.contains(aggregate);
  };
  const bool is_new = namesakes.empty() || begins_again(namesakes.rbegin()->second);
  Benchmark& owner = is_new ? namesakes[{static_cast<int>(namesakes.size()), 0}] : namesakes.rbegin()->second;
  if (index) owner.repetition_indices.insert(index->as<int>());
  return owner;
}

void add_row(const JsonNode& row, const std::string& aggregate, Benchmark& benchmark) {
  if (row.is_true("error_occurred")) {
    benchmark.error = row.value_or<std::string>("error_message", "an error occurred");
  } else if (row.is_true("skipped")) {
    benchmark.skip = row.value_or<std::string>("skip_message", "no reason was given");
  } else if (aggregate.empty()) {
    if (const std::optional<double> time = nanoseconds_of(row)) benchmark.repetitions.push_back(*time);
  } else if (aggregate == "median" || aggregate == "mean" || aggregate == "stddev") {
    if (const std::optional<double> time = nanoseconds_of(row)) benchmark.aggregates[aggregate] = *time;
    benchmark.repetitions_aggregated = std::max(1, row.value_or("repetitions", 1));
  }
}

void add_benchmark(const std::string& name, const Benchmark& benchmark, Report& report) {
  const std::vector<double>& repetitions = benchmark.repetitions;
  const auto aggregate = [&](const std::string& kind, double fallback) {
    return benchmark.aggregates.contains(kind) ? benchmark.aggregates.at(kind) : fallback;
  };
  const double time = repetitions.empty() ? aggregate("median", aggregate("mean", 0)) : median(repetitions);
  if (benchmark.error) {
    report.failed.push_back({name, *benchmark.error});
  } else if (time == 0) {
    report.skipped.push_back({name, benchmark.skip.value_or("its time is zero or not a number")});
  } else if (repetitions.empty()) {
    const double error = aggregate("stddev", 0) / time / std::sqrt(benchmark.repetitions_aggregated);
    report.benchmarks.push_back({.name = name, .real_time = time, .standard_error = error});
  } else {
    report.benchmarks.push_back(
        {.name = name, .real_time = time, .samples_ns = repetitions, .spread = spread(repetitions)});
  }
}

}  // namespace

Report report_from_plain_file(const JsonNode& document) {
  if (!document.find("benchmarks")) {
    throw InputError("it is neither a rowbench report nor a Google Benchmark file: it has no \"benchmarks\"");
  }
  if (document.find("devices") && !document.find("context"))
    throw InputError("it is nvbench's JSON; rowbench reads its own reports and Google Benchmark's files");
  const std::vector<JsonNode> rows = document.at("benchmarks").items();
  const Identifier identifier(rows);
  std::map<std::string, Namesakes> benchmarks;
  for (const JsonNode& row : rows) {
    if (is_complexity(row)) continue;
    const Identity identity = identifier.identify(row);
    add_row(row, identity.aggregate, owner_of(row, identity.aggregate, benchmarks[identity.benchmark]));
  }

  // The file of a program that stopped early is not valid JSON.
  Report report{.complete = true, .suite = plain_suite};
  if (const std::optional<JsonNode> context = document.find("context")) {
    const auto text = [&](std::string_view key) { return context->value_or<std::string>(key, ""); };
    report.context = {text("date"), text("host_name"), text("executable")};
    if (context->find("commit")) report.labels["commit"] = text("commit");
  }
  for (const auto& [name, namesakes] : benchmarks) {
    std::size_t number = 0;
    for (const auto& entry : namesakes)
      add_benchmark(
          namesakes.size() == 1 ? name : fmt::format("{} <{} of {}>", name, ++number, namesakes.size()),
          entry.second, report);
  }
  if (report.failed.empty() && !report.benchmarks.empty()) report.verdict = "pass";
  return report;
}

}  // namespace rowbench::suite
