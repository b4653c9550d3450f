#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <iostream>

#include "bench/cli/command.hpp"
#include "bench/export/formats.hpp"
#include "bench/gate/subset.hpp"
#include "bench/report/report_files.hpp"
#include "bench/report/text.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

struct Format {
  const char* name;
  std::string (*write)(const Report&);
};

constexpr std::array<Format, 5> formats{{{"csv", export_csv},
                                         {"markdown", export_markdown},
                                         {"github", export_github},
                                         {"bencher", export_bencher},
                                         {"prometheus", export_prometheus}}};

class Export final : public Command {
 public:
  Help help() const override {
    return {"export",
            "Print a report for a spreadsheet, a document or a dashboard",
            {"export results/report.json --format csv",
             "export results/report.json --format github --impl tuned"}};
  }

  void declare(Flags& flags) override {
    flags.text({"FILE", "PATH", "A report of 'run'", true}, file_);
    flags.text({"--format", "NAME", fmt::to_string(fmt::join(names_of(formats), ", ")), true}, format_);
    subset_.declare(flags);
  }

  int execute(const Program&) override {
    const Format& format = find_named(formats, format_, "format");
    Report report = read_report(file_);
    const auto is_chosen = subset_.among(names_of(report.benchmarks));
    std::erase_if(report.benchmarks, [&](const Measurement& m) { return !is_chosen(m.name); });

    // A dashboard would show only that some points are absent.
    if (!report.complete) std::cerr << "Warning: the run is incomplete.\n";
    if (!report.failed.empty())
      std::cerr << "Warning: the run has " << count_of(report.failed.size(), "failure") << ".\n";
    std::cout << format.write(report);
    return 0;
  }

 private:
  std::string file_, format_;
  gate::Subset subset_;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace rowbench::suite
