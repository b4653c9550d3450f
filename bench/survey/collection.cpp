#include "bench/survey/collection.hpp"

#include <fmt/format.h>

#include <set>

#include "bench/report/report_files.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite::survey {
namespace {

/// A path that does not exist is a slip of the user's. A folder without reports may be that of a dead node.
std::vector<std::filesystem::path> find_files(const std::vector<std::string>& files_or_folders,
                                              std::vector<std::string>& left_out) {
  std::vector<std::string> usable;
  for (const std::string& name : files_or_folders) {
    if (std::error_code ignored; !std::filesystem::exists(name, ignored)) {
      throw InputError(fmt::format("cannot read {}: there is no such file or folder", name));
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

}  // namespace

Collection collect_reports(const std::vector<std::string>& files_or_folders) {
  Collection collection;
  const std::vector<std::filesystem::path> files = find_files(files_or_folders, collection.left_out);
  std::vector<Report> reports(files.size());
  std::vector<std::string> errors(files.size());
#pragma omp parallel for schedule(dynamic)
  for (std::size_t i = 0; i < files.size(); ++i) {
    try {
      reports[i] = read_report(files[i]);
      for (Measurement& m : reports[i].benchmarks) m.samples_ns = std::vector<double>();
    } catch (const std::exception& error) {
      errors[i] = error.what();
    }
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (errors[i].empty()) {
      collection.reports.push_back(std::move(reports[i]));
    } else {
      collection.left_out.push_back(errors[i]);
    }
  }
  std::stable_sort(collection.reports.begin(), collection.reports.end(),
                   [](const Report& a, const Report& b) { return a.context.date < b.context.date; });
  return collection;
}

void keep_primitives(Collection& collection, const std::vector<std::string>& primitives) {
  if (primitives.empty()) return;
  std::set<std::string> known;
  for (Report& report : collection.reports) {
    for (const Measurement& m : report.benchmarks) known.insert(m.primitive);
    std::erase_if(report.benchmarks,
                  [&](const Measurement& m) { return !contains(primitives, m.primitive); });
  }
  for (const std::string& name : primitives) {
    if (!known.contains(name)) throw unknown_name("primitive", name, {known.begin(), known.end()});
  }
}

}  // namespace rowbench::suite::survey
