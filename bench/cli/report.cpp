#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "bench/cli/command.hpp"
#include "bench/page/pages.hpp"
#include "bench/report/files.hpp"
#include "bench/survey/origin.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

class MakePage final : public Command {
 public:
  Help help() const override {
    return {"report",
            "Make one page of a run, a history or a fleet",
            {"report nightly/ --out history.html", "report cluster/ --out fleet.html --fail-on-outlier",
             "report results/report.json --primitive scan --out row-length.svg"}};
  }

  void declare(Flags& flags) override {
    constexpr Flags::Count list = Flags::Count::comma_separated;
    flags.texts({"reports", "FILE", "Reports, or folders that hold them", true}, inputs_);
    flags.text({"--out", "FILE", "A page (.html), or one run's charts by row length (.svg)", true}, out_);
    choice(flags, {"--view", "VIEW", "run, history or fleet (default: what the reports suggest)"},
           {"run", "history", "fleet"}, view_);
    flags.texts({"--primitive", "NAME", "Only the timings of these primitives"}, primitives_, list);
    flags.number<double>(
        {"--threshold", "PERCENT",
         fmt::format("The least step in a history (default: {}) or lag in a fleet (default: {})",
                     history_.threshold_percent, fleet_.threshold_percent)},
        threshold_);
    choice(flags, {"--by", "AXIS", "History: date or commit (default: date)"}, {"date", "commit"}, axis_);
    flags.texts({"--expect-host", "NAME", "Fleet: list these hosts as missing if they gave no report"},
                fleet_.expected_hosts, list);
    flags.number<int>({"--expect-gpus", "N", "Fleet: list a host that gave reports of fewer GPUs"},
                      fleet_.gpus_per_host);
    flags.toggle("--fail-on-outlier", "Fleet: exit with 1 if a GPU is wrong, slow or unaccounted for",
                 fail_on_outlier_);
  }

  int execute(const Program&) override {
    if (!wants_svg() && !out_.ends_with(".html")) {
      throw InputError(fmt::format("--out takes a name that ends in .html or .svg, not '{}'", out_));
    }
    settle_view_by_flags();
    require_writable(out_);
    const survey::Collection collection = collect();
    if (view_.empty()) view_ = view_suggested_by(collection.reports);
    if (view_ == "fleet") return write_fleet(collection);
    return view_ == "history" ? write_history(collection) : write_run(collection);
  }

 private:
  static void choice(Flags& flags, const Flags::Option& option, const std::vector<std::string>& choices,
                     std::string& target) {
    flags.add(option, Flags::Count::one, [&target, choices, flag = option.name](const std::string& value) {
      if (!contains(choices, value)) throw unknown_name("value of " + flag, value, choices);
      target = value;
    });
  }

  bool wants_svg() const { return out_.ends_with(".svg"); }

  /// A flag that belongs to one view asks for that view, so that none is ever ignored.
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
    ask(!fleet_.expected_hosts.empty(), "--expect-host", "fleet");
    ask(fleet_.gpus_per_host > 0, "--expect-gpus", "fleet");
    ask(fail_on_outlier_, "--fail-on-outlier", "fleet");
  }

  static std::string view_suggested_by(const std::vector<Report>& reports) {
    if (reports.size() == 1) return "run";
    const std::string device = survey::device_of(reports.front());
    const auto is_of_device = [&](const Report& report) { return survey::device_of(report) == device; };
    return std::all_of(reports.begin(), reports.end(), is_of_device) ? "history" : "fleet";
  }

  survey::Collection collect() const {
    survey::Collection collection = survey::collect_reports(inputs_);
    // Where hosts are expected, no report at all is a result: all of them are missing.
    if (collection.reports.empty() && fleet_.expected_hosts.empty()) {
      throw InputError(fmt::to_string(fmt::join(collection.left_out, "\n")));
    }
    for (const std::string& cause : collection.left_out) std::cerr << "Left out: " << cause << '\n';
    survey::keep_primitives(collection, primitives_);
    return collection;
  }

  int write_run(const survey::Collection& collection) const {
    if (collection.reports.size() > 1) {
      throw InputError(fmt::format("{} shows one run, but there are {} reports",
                                   wants_svg() ? "an .svg" : "--view run", collection.reports.size()));
    }
    const Report& report = collection.reports.front();
    save(wants_svg() ? page::row_length_poster(report) : page::run_page(report, collection.left_out));
    return 0;
  }

  int write_history(const survey::Collection& collection) {
    history_ = {axis_ == "commit", threshold_.value_or(history_.threshold_percent)};
    const survey::History history = trace_history(collection, history_);
    save(page::history_page(history, collection.left_out));
    std::cout << describe(history);
    return 0;
  }

  int write_fleet(const survey::Collection& collection) {
    fleet_.threshold_percent = threshold_.value_or(fleet_.threshold_percent);
    const survey::Fleet fleet = survey_fleet(collection, fleet_);
    save(page::fleet_page(fleet, collection.left_out));
    std::cout << describe(fleet);
    return fail_on_outlier_ && !fleet.is_healthy() ? 1 : 0;
  }

  void save(const std::string& contents) const {
    write_atomically(out_, contents);
    std::cerr << (wants_svg() ? "Chart: " : "Page: ") << out_ << '\n';
  }

  std::vector<std::string> inputs_, primitives_;
  std::string out_, view_, axis_;
  std::optional<double> threshold_;
  survey::HistoryOptions history_;
  survey::FleetOptions fleet_;
  bool fail_on_outlier_ = false;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<MakePage>(); }

}  // namespace rowbench::suite
