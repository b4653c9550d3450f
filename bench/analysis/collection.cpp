#include "bench/analysis/collection.hpp"

#include <fmt/format.h>

#include <ctime>
#include <set>

#include "bench/report/origin.hpp"
#include "bench/report/standing.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite::analysis {
namespace {

/// A path that does not exist is a slip of the user's. A folder without reports may be that of a dead node.
std::vector<std::filesystem::path> find_files(const std::vector<std::string>& files_or_folders,
                                              std::vector<std::string>& left_out) {
  std::vector<std::string> usable;
  for (const std::string& name : files_or_folders) {
    if (std::error_code ignored; !std::filesystem::exists(name, ignored)) {
      throw InputError(fmt::format("cannot read {}: there is no such file or folder", display_text(name)));
    }
    try {
      find_report_files({name});
      usable.push_back(name);
    } catch (const InputError& error) {
      left_out.emplace_back(error.what());
    }
  }
  return find_report_files(usable);
}

/// Nothing that passed may hide a fault by its date alone. So of one second's reports the worse come later,
/// and a pass from the future counts as undated.
void sort_by_date(std::vector<Report>& reports) {
  constexpr Instant clock_error = 600;
  const Instant now = std::time(nullptr);
  std::multimap<std::pair<std::optional<Instant>, int>, Report> dated;
  for (Report& report : reports) {
    const Standing standing = standing_of(report);
    std::optional<Instant> instant = instant_of(report);
    if (instant > now + clock_error && !standing.is_fault()) instant.reset();
    dated.emplace(
        std::pair(instant, instant && standing.is_fault() ? 3 - static_cast<int>(standing.state) : 0),
        std::move(report));
  }
  reports.clear();
  for (auto& [place, report] : dated) reports.push_back(std::move(report));
}

}  // namespace

Collection collect_reports(const std::vector<std::string>& files_or_folders,
                           const CollectionOptions& options) {
  Collection collection;
  const std::vector<std::filesystem::path> files = find_files(files_or_folders, collection.left_out);
  std::vector<Report> reports(files.size());
  std::vector<std::string> errors(files.size());
#pragma omp parallel for schedule(dynamic)
  for (std::size_t i = 0; i < files.size(); ++i) {
    try {
      reports[i] = options.read(files[i]);
      if (options.keep_samples) continue;
      for (Measurement& m : reports[i].benchmarks) {
        if (!m.has_outlier)
          m.samples_ns = std::vector<double>();  // The mark of an outlier quotes its sample.
      }
    } catch (const std::exception& error) {
      errors[i] = error.what();
    }
  }
  bool has_own_report = false;
  for (std::size_t i = 0; i < files.size(); ++i)
    has_own_report |= errors[i].empty() && !reports[i].is_plain();
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (options.of_one_kind && has_own_report && reports[i].is_plain()) {
      errors[i] =
          fmt::format("cannot read {}: it is not a rowbench report, as others are", files[i].string());
    }
    if (errors[i].empty()) {
      collection.reports.push_back(std::move(reports[i]));
    } else {
      collection.left_out.push_back(errors[i]);
    }
  }
  sort_by_date(collection.reports);
  return collection;
}

void keep_since(Collection& collection, Instant start) {
  std::erase_if(collection.reports, [&](const Report& report) { return instant_of(report) < start; });
  if (collection.reports.empty()) throw InputError("there is no report since " + format_instant(start));
}

std::vector<const Report*> latest_of_each_suite(const std::vector<Report>& oldest_first) {
  std::vector<const Report*> latest;
  std::set<std::pair<std::string, std::string>> suites, places;
  for (std::size_t i = oldest_first.size(); i-- > 0;) {
    const Report& report = oldest_first[i];
    // A GPU that could not be opened left no UUID. A later report from its place shows that it was mended.
    // A run without --device has no label, and used GPU 0.
    const auto label = report.labels.find(gpu_label);
    const std::string number = label != report.labels.end() ? label->second : report.device ? "0" : "";
    const bool place_is_new = places.emplace(host_of(report), number).second;
    if (is_of_unusable_gpu(report) && !place_is_new) continue;
    if (suites.emplace(device_of(report), suite_of(report)).second) latest.push_back(&report);
  }
  std::reverse(latest.begin(), latest.end());
  return latest;
}

void keep_names_apart(std::vector<Report>& reports, std::string (*source_of)(const Report&)) {
  const auto for_each_name = [&](const auto& visit) {
    for (Report& report : reports) {
      const std::string source = source_of(report);
      for (Measurement& m : report.benchmarks) visit(m.name, source);
      for (Incident& failure : report.failed) visit(failure.name, source);
      for (Incident& skip : report.skipped) visit(skip.name, source);
    }
  };
  std::map<std::string, std::set<std::string>> sources;
  for_each_name([&](const std::string& name, const std::string& source) { sources[name].insert(source); });
  for_each_name([&](std::string& name, const std::string& source) {
    if (sources.at(name).size() > 1) name.insert(0, source + ": ");
  });
}

void keep_primitives(Collection& collection, const std::vector<std::string>& primitives) {
  if (primitives.empty()) return;
  std::set<std::string> known;
  for (Report& report : collection.reports) {
    for (const Measurement& m : report.benchmarks) known.insert(m.primitive);
    std::erase_if(report.benchmarks,
                  [&](const Measurement& m) { return !contains(primitives, m.primitive); });
    std::erase_if(report.skipped, [&](const Incident& skip) {
      return !contains(primitives, skip.name.substr(0, skip.name.find('/')));
    });
  }
  for (const std::string& name : primitives) {
    if (known.contains(name)) continue;
    throw InputError(display_text(unknown_name("primitive", name, {known.begin(), known.end()}).what()));
  }
}

}  // namespace rowbench::suite::analysis
