#include "bench/analysis/gate/ab.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <array>
#include <deque>
#include <fstream>
#include <iostream>

#include "bench/report/report_files.hpp"
#include "bench/report/standing.hpp"
#include "bench/util/child.hpp"
#include "bench/util/files.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/errors.hpp"
#include "conformance/model/random.hpp"

namespace rowbench::suite::gate {
namespace {

/// A coin decides each odd round, and the next reverses it, so that a gain from going first cancels.
std::array<Build, 2> order_in(std::size_t round, const Random& coin) {
  const bool old_first = (coin.below((round + 1) / 2, 2) + round) % 2 == 0;
  return old_first ? std::array{Build::old_one, Build::new_one} : std::array{Build::new_one, Build::old_one};
}

std::vector<std::string> undecided_in(const Comparison& comparison) {
  std::vector<std::string> names;
  for (const ComparedCase& compared : comparison.cases) {
    if (compared.is_undecided()) names.push_back(compared.name);
  }
  return names;
}

namespace fs = std::filesystem;

const char* name_of(Build build) { return build == Build::old_one ? "old" : "new"; }

std::string last_lines(const fs::path& log) {
  std::deque<std::string> lines;
  std::ifstream file(log);
  for (std::string line; std::getline(file, line);) {
    lines.push_back("\n  " + display_text(line));
    if (lines.size() > 5) lines.pop_front();
  }
  return fmt::to_string(fmt::join(lines, ""));
}

/// A name without a slash is left to the search of PATH.
void require_runnable(const std::string& program) {
  if (program.find('/') == std::string::npos) return;
  const int error = access(program.c_str(), X_OK) != 0 ? errno : fs::is_directory(program) ? EISDIR : 0;
  if (error != 0)
    throw InputError(fmt::format("cannot run {}: {}", program, std::generic_category().message(error)));
}

}  // namespace

Comparison run_rounds(const std::function<Report(const Launch&)>& launch, const Policy& policy,
                      std::uint64_t order_seed) {
  const Random coin(order_seed);
  Side base, candidate;
  std::vector<std::string> undecided;
  for (std::size_t round = 1;; ++round) {
    for (const Build build : order_in(round, coin)) {
      (build == Build::old_one ? base : candidate).push_back(launch({build, round, undecided}));
    }
    Comparison comparison = compare(base, candidate, policy);
    undecided = undecided_in(comparison);
    if (undecided.empty() || round == policy.most_pairs.value() || !candidate.back().complete)
      return comparison;
  }
}

void Launcher::require_ready() const {
  require_runnable(old_program);
  require_runnable(new_program);
  for (const Build build : {Build::old_one, Build::new_one}) {
    if (!fs::exists(folder / name_of(build))) continue;
    throw InputError(fmt::format("{} exists already; remove it, or give another --out",
                                 (folder / name_of(build)).string()));
  }
}

Report Launcher::operator()(const Launch& launch) const {
  const std::string& program = launch.build == Build::old_one ? old_program : new_program;
  const fs::path out = folder / name_of(launch.build) / fmt::format("{:02}", launch.round);
  const fs::path report = out / "report.json", log = out / "run.log";
  require_writable(log);
  std::cerr << fmt::format(
      "Round {}, {}: {}\n", launch.round, name_of(launch.build),
      launch.cases.empty() ? "all selected cases" : count_of(launch.cases.size(), "undecided case"));

  std::vector<std::string> command{program, "run", "--out", out.string()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const std::string& kernel = launch.build == Build::old_one ? old_kernel : new_kernel;
  if (!kernel.empty()) command.push_back("--kernel=" + kernel);
  const std::string wanted = launch.cases.empty() ? filter : filter_for(launch.cases).value_or(filter);
  if (!wanted.empty()) command.insert(command.end(), {"--filter", wanted});
  const int exit_code = run_child(command, log);

  // A new build that fails or dies is the gate's business. An old one that dies would leave cases ungated.
  constexpr int bad_usage = 2;
  if (exit_code != bad_usage && fs::exists(report)) {
    Report run = read_report_or_plain_file(report);
    const bool report_tells_all = exit_code == 0 || (exit_code == 1 && !run.failed.empty());
    if (run.complete && report_tells_all) return run;
    if (run.complete)
      run.failed.push_back({whole_run, fmt::format("ended with status {} after writing its report; see {}",
                                                   exit_code, log.string())});
    if (launch.build == Build::new_one) return run;
  }
  throw InputError(fmt::format("{} ended with status {} and no usable report; {} ends:{}", program, exit_code,
                               log.string(), last_lines(log)));
}

std::optional<std::string> filter_for(const std::vector<std::string>& names) {
  constexpr std::size_t longest = 25'000;  // PCRE2 compiles a letter to two bytes, of at most 65,535.
  std::string alternatives;
  for (const std::string& name : names) {
    if (!alternatives.empty()) alternatives += '|';
    for (const char letter : name) {
      if (std::string_view(R"(^$\.*+?()[]{}|)").find(letter) != std::string_view::npos) alternatives += '\\';
      alternatives += letter;
    }
  }
  if (alternatives.size() > longest) return std::nullopt;
  return "^(?:" + alternatives + ")$";
}

}  // namespace rowbench::suite::gate
