#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <ctime>
#include <iostream>

#include "bench/analysis/gate/subset.hpp"
#include "bench/cli/command.hpp"
#include "bench/cli/shared_flags.hpp"
#include "bench/render/export/formats.hpp"
#include "bench/report/findings.hpp"
#include "bench/report/origin.hpp"
#include "bench/report/standing.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

constexpr std::array formats{"csv", "markdown", "github", "bencher", "prometheus"};

class Export final : public Command {
 public:
  Help help() const override {
    return {
        "export",
        "Print reports for a spreadsheet, a document or a dashboard",
        {"export results/report.json --format csv", "export results/report.json --format github --impl tuned",
         "export cluster/ --format prometheus --summary"}};
  }

  void declare(Flags& flags) override {
    flags.texts({"FILE", "PATH", "Reports or Google Benchmark files, or folders that hold them", true},
                inputs_);
    flags.text({"--format", "NAME", fmt::to_string(fmt::join(formats, ", ")), true}, format_);
    subset_.declare(flags);
    flags.toggle("--summary", "Prometheus: leave out the series of single cases", summary_);
    declare_fleet_expectations(flags, fleet_);
  }

  int execute(const Program&) override {
    if (!contains(formats, format_)) throw unknown_name("format", format_, {formats.begin(), formats.end()});
    if (format_ != "prometheus" && (summary_ || fleet_.expects_anything())) {
      throw InputError("--summary, --expect-host, --expect-gpus and --max-age are for --format prometheus");
    }
    analysis::Collection collection = analysis::collect_reports(
        inputs_,
        {.read = read_report_or_plain_file, .keep_samples = format_ != "prometheus", .of_one_kind = true});
    announce_left_out(collection, !fleet_.expected_hosts.empty());
    const std::string of_fleet = format_ == "prometheus" ? fleet_metrics(collection) : "";
    const bool are_many = collection.reports.size() > 1;
    std::vector<Report> reports = current_reports(std::move(collection.reports));
    keep_chosen_cases(reports);
    for (const Report& report : reports) warn_of_faults(report, are_many);

    if (format_ == "prometheus") {
      export_prometheus(reports, summary_, std::cout);
      std::cout << of_fleet;
    } else if (format_ == "csv" || format_ == "markdown") {
      std::cout << (format_ == "csv" ? export_csv(reports) : export_markdown(reports));
    } else {
      // A tracker knows a case by its name alone.
      analysis::keep_names_apart(reports, suite_of);
      analysis::keep_names_apart(reports, device_of);
      std::cout << (format_ == "github" ? export_github(reports) : export_bencher(reports));
    }
    return 0;
  }

 private:
  /// Only a table's rows carry their date. The other formats give the present state.
  std::vector<Report> current_reports(std::vector<Report> all) const {
    if (format_ == "csv") return all;
    std::vector<Report> reports;
    for (const Report* report : analysis::latest_of_each_suite(all))
      reports.push_back(std::move(all[report - all.data()]));
    if (reports.size() < all.size()) {
      std::cerr << fmt::format("Only the latest report of each device and suite is exported: {} of {}.\n",
                               reports.size(), all.size());
    }
    return reports;
  }

  void keep_chosen_cases(std::vector<Report>& reports) const {
    std::vector<std::string> names;
    for (const Report& report : reports) {
      for (const Measurement& m : report.benchmarks) names.push_back(m.name);
    }
    const auto is_chosen = subset_.among(names);
    for (Report& report : reports)
      std::erase_if(report.benchmarks, [&](const Measurement& m) { return !is_chosen(m.name); });
  }

  /// A dashboard would show only that some points are absent.
  static void warn_of_faults(const Report& report, bool is_one_of_many) {
    const std::string run =
        is_one_of_many ? display_text(fmt::format("the run on {} at {}", host_of(report), time_of(report)))
                       : "the run";
    const auto warn = [&](const std::string& what) {
      std::cerr << fmt::format("Warning: {} {}.\n", run, what);
    };
    if (!report.complete) warn("is incomplete");
    if (const Standing standing = standing_of(report); !standing.failures.empty())
      warn(fmt::format("has {}: {}", count_of(standing.failures.size(), "failure"),
                       display_text(standing.reason)));
    if (shared_its_gpu(report)) warn("had another process on its GPU");
    if (!report.skipped.empty()) warn("skipped " + count_of(report.skipped.size(), "case"));
  }

  std::string fleet_metrics(const analysis::Collection& collection) {
    const bool is_plain = !collection.reports.empty() && collection.reports.front().is_plain();
    if (is_plain && fleet_.expects_anything()) throw InputError("plain Google Benchmark files make no fleet");
    if (inputs_.size() == 1 && !std::filesystem::is_directory(inputs_.front()) && !fleet_.expects_anything())
      return "";
    fleet_.now = std::time(nullptr);
    return export_prometheus(is_plain ? analysis::Fleet{.unreadable = collection.left_out.size()}
                                      : survey_fleet(collection, fleet_),
                             inputs_.front());
  }

  std::vector<std::string> inputs_;
  std::string format_;
  gate::Subset subset_;
  analysis::FleetOptions fleet_;
  bool summary_ = false;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace rowbench::suite
