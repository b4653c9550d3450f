#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ctime>
#include <iostream>

#include "bench/cli/command.hpp"
#include "bench/cli/shared_flags.hpp"
#include "bench/render/page/pages.hpp"
#include "bench/render/summary_json.hpp"
#include "bench/report/origin.hpp"
#include "bench/util/files.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

class MakePage final : public Command {
 public:
  Help help() const override {
    return {"report",
            "Make one page of a run, a history or a fleet",
            {"report nightly/ --out history.html", "report cluster/ --out fleet.html --fail-on-outlier",
             "report nightly/ --format json --fail-on-step",
             "report results/report.json --primitive scan --out row-length.svg"}};
  }

  void declare(Flags& flags) override {
    constexpr Flags::Count list = Flags::Count::comma_separated;
    flags.texts({"reports", "FILE", "Reports, or folders that hold them", true}, inputs_);
    flags.text({"--out", "FILE", "A page (.html), or one run's charts by row length (.svg)"}, out_);
    flags.choice({"--format", "NAME", "What to print: text or json (default: text)"}, {"text", "json"},
                 [this](const std::string& value) { format_ = value; });
    flags.choice({"--view", "VIEW", "run, history or fleet (default: what the reports suggest)"},
                 {"run", "history", "fleet"}, [this](const std::string& value) { view_ = value; });
    flags.texts({"--primitive", "NAME", "Only the timings of these primitives"}, primitives_, list);
    flags.add({"--since", "DATE", "Leave out earlier reports"}, Flags::Count::one,
              [this](const std::string& date) {
                since_ = parse_date(date);
                if (!since_)
                  throw InputError(fmt::format("--since takes a date such as 2026-03-01, not '{}'", date));
              });
    flags.number<double>(
        {"--threshold", "PERCENT",
         fmt::format("The least step in a history (default: {}) or lag in a fleet (default: {})",
                     history_.threshold_percent, fleet_.threshold_percent)},
        threshold_);
    flags.choice({"--by", "AXIS", "History: date or commit (default: date)"}, {"date", "commit"},
                 [this](const std::string& value) { axis_ = value; });
    flags.toggle("--fail-on-step", "History: exit with 1 if it is slower, failing or incomplete",
                 fail_on_step_);
    declare_fleet_expectations(flags, fleet_);
    flags.toggle("--fail-on-outlier", "Fleet: exit with 1 if a GPU is wrong, slow or unaccounted for",
                 fail_on_outlier_);
  }

  int execute(const Program&) override {
    if (out_.empty() && format_ != "json" && !fail_on_step_ && !fail_on_outlier_) {
      throw InputError("--out is required, unless --format json or a --fail-on flag is given");
    }
    if (!out_.empty() && !wants_svg() && !out_.ends_with(".html")) {
      throw InputError(fmt::format("--out takes a name that ends in .html or .svg, not '{}'", out_));
    }
    settle_view_by_flags();
    if (!out_.empty()) require_writable(out_);
    history_.now = fleet_.now = std::time(nullptr);
    const analysis::Collection collection = collect();
    if (view_.empty()) view_ = view_suggested_by(collection.reports);
    if (view_ == "fleet") return write_fleet(collection);
    return view_ == "history" ? write_history(collection) : write_run(collection);
  }

 private:
  bool wants_svg() const { return out_.ends_with(".svg"); }

  /// A flag that belongs to one view asks for that view, so that it is not ignored.
  void settle_view_by_flags() {
    std::string asker = "--view " + view_;
    const auto ask = [&](bool given, const std::string& flag, const std::string& view) {
      if (!given || view_ == view) return;
      if (!view_.empty())
        throw InputError(fmt::format("{} is for a {}, which contradicts {}", flag, view, asker));
      view_ = view;
      asker = flag;
    };
    ask(wants_svg(), "an .svg", "run");
    ask(!axis_.empty(), "--by", "history");
    ask(fail_on_step_, "--fail-on-step", "history");
    ask(!fleet_.expected_hosts.empty(), "--expect-host", "fleet");
    ask(fleet_.gpus_per_host > 0, "--expect-gpus", "fleet");
    ask(fleet_.max_age_days.has_value(), "--max-age", "fleet");
    ask(fail_on_outlier_, "--fail-on-outlier", "fleet");
  }

  static std::string view_suggested_by(const std::vector<Report>& reports) {
    if (reports.size() == 1 && !reports.front().is_plain()) return "run";
    return analysis::is_of_one_device(reports) ? "history" : "fleet";
  }

  analysis::Collection collect() const {
    analysis::CollectionOptions options{.of_one_kind = true};
    if (view_.empty() || view_ == "history") options.read = read_report_or_plain_file;
    analysis::Collection collection = analysis::collect_reports(inputs_, options);
    // Where hosts are expected, no report at all is a result: all of them are missing.
    announce_left_out(collection, !fleet_.expected_hosts.empty());
    if (since_) analysis::keep_since(collection, *since_);
    if (!collection.reports.empty() && collection.reports.front().is_plain()) {
      if (!primitives_.empty()) throw InputError("plain Google Benchmark files have no primitives");
      analysis::keep_names_apart(collection.reports, suite_of);
    }
    analysis::keep_primitives(collection, primitives_);
    return collection;
  }

  int write_run(const analysis::Collection& collection) const {
    if (collection.reports.size() > 1) {
      throw InputError(fmt::format("{} shows one run, but there are {} reports",
                                   wants_svg() ? "an .svg" : "--view run", collection.reports.size()));
    }
    const Report& report = collection.reports.front();
    if (!out_.empty())
      save(wants_svg() ? page::row_length_poster(report) : page::run_page(report, omissions(collection)));
    if (format_ == "json") std::cout << analysis::as_json(report, collection.left_out);
    return 0;
  }

  int write_history(const analysis::Collection& collection) {
    history_.by_commit = axis_ == "commit";
    history_.threshold_percent = threshold_.value_or(history_.threshold_percent);
    const analysis::History history = trace_history(collection, history_);
    if (!out_.empty()) save(page::history_page(history, omissions(collection)));
    std::cout << (format_ == "json" ? as_json(history, collection.left_out) : describe(history));
    return fail_on_step_ && history.needs_action() ? 1 : 0;
  }

  int write_fleet(const analysis::Collection& collection) {
    fleet_.threshold_percent = threshold_.value_or(fleet_.threshold_percent);
    const analysis::Fleet fleet = survey_fleet(collection, fleet_);
    if (!out_.empty()) save(page::fleet_page(fleet, omissions(collection)));
    std::cout << (format_ == "json" ? as_json(fleet, collection.left_out) : describe(fleet));
    return fail_on_outlier_ && !fleet.is_healthy() ? 1 : 0;
  }

  page::Omissions omissions(const analysis::Collection& collection) const {
    page::Omissions omitted{collection.left_out};
    if (!primitives_.empty())
      omitted.filters.push_back(fmt::format("It has only the timings of {}.", fmt::join(primitives_, ", ")));
    if (since_)
      omitted.filters.push_back(fmt::format("It has only the reports since {}.", format_instant(*since_)));
    return omitted;
  }

  void save(const std::string& contents) const {
    write_atomically(out_, contents);
    std::cerr << (wants_svg() ? "Chart: " : "Page: ") << display_text(out_) << '\n';
  }

  std::vector<std::string> inputs_, primitives_;
  std::string out_, view_, axis_, format_;
  std::optional<Instant> since_;
  std::optional<double> threshold_;
  analysis::HistoryOptions history_;
  analysis::FleetOptions fleet_;
  bool fail_on_outlier_ = false, fail_on_step_ = false;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<MakePage>(); }

}  // namespace rowbench::suite
