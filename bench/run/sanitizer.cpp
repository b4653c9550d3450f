#include "bench/run/sanitizer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

#include "bench/util/child.hpp"
#include "bench/util/regex.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite {
namespace {

constexpr std::array tools{"memcheck", "racecheck"};

/// By the implementation's name, and then by the problem's, since each has shapes of its own.
using Groups = std::map<std::pair<std::string, std::string>, std::vector<Case>>;

/// The first eight of each variant and type.
Groups small_cases_of_files(const std::vector<Case>& cases) {
  Groups chosen;
  std::map<std::tuple<const Implementation*, const Variant*, Type>, int> counts;
  for (const Case& subject : cases) {
    const Workload& workload = subject.workload;
    if (is_on_gpu(subject) && !subject.implementation->file.empty() && !workload.given &&
        workload.shape.items > 1 && workload.shape.items <= 1 << 16 &&
        ++counts[{subject.implementation, workload.variant, workload.type}] <= 8)
      chosen[{subject.implementation->name, workload.primitive->definition ? workload.primitive->name : ""}]
          .push_back(subject);
  }
  return chosen;
}

/// It runs this program again, on those cases alone, and so that it starts no other process.
std::vector<std::string> command_for(const char* tool, const std::vector<Case>& cases,
                                     const CheckOptions& options) {
  std::set<std::string> shapes, names;
  for (const Case& subject : cases) {
    shapes.insert(subject.workload.shape.name);
    names.insert(subject.workload.name());
  }
  const Implementation& kernel = *cases.front().implementation;
  // clang-format off
  std::vector<std::string> command{"sh", "-c", R"(PATH=$PATH:/usr/local/cuda/bin exec compute-sanitizer "$@")", "sh",
          "--tool", tool, "--report-api-errors", "no", "--print-limit", "1", "--target-processes", "application-only",
          std::filesystem::read_symlink("/proc/self/exe"), "check", "--in-process", "--exact-buffers",
          "--kernel", std::filesystem::absolute(kernel.library.empty() ? kernel.file : kernel.library), "--kernel-name", kernel.name,
          "--device", std::to_string(*options.gpu), "--seed", std::to_string(options.seed),
          "--shape", fmt::to_string(fmt::join(shapes, ",")),
          "--filter", fmt::format(R"(^(\Q{}\E)/)", fmt::join(names, R"(\E|\Q)"))};
  // clang-format on
  if (const auto& problem = cases.front().workload.primitive->definition;
      problem && problem->file != kernel.file)
    command.insert(command.end(), {"--problem", std::filesystem::absolute(problem->file)});
  return command;
}

/// In a worker. Throws WrongResult for what the tool finds, and Skip if it cannot run.
std::string run_tool(const std::vector<std::string>& command) {
  unsetenv("GTEST_TOTAL_SHARDS");
  unsetenv("GTEST_SHARD_INDEX");
  const std::string file = fmt::format("/proc/self/fd/{}", memfd_create("log", 0));
  const int status = run_child(command, file);
  const std::string log = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
  const Regex fault(R"(((?<== )(Invalid __|Error: Race)|FAILED )[^\n]*(\n=+     [^\n]*)?)");
  if (const std::optional<std::string_view> found = fault.find(log)) throw WrongResult(std::string(*found));
  if (status == 127) throw Skip("it was not found");
  if (status != 0)
    throw Skip(std::string(Regex(R"((Error|rowbench: )[^\n]*)").find(log).value_or("it crashed")));
  return "";
}

}  // namespace

Sanitizers::Sanitizers(const std::vector<Case>& cases, const Session& session, const Tally& tally) {
  if (!session.gpu() || session.supervision().in_process || !tally.failed.empty() || tally.interruption)
    return;
  const Groups groups = small_cases_of_files(cases);
  const auto is_of_a_problem = [](const Case& one) {
    return is_on_gpu(one) && one.workload.primitive->definition;
  };
  if (groups.empty() && std::ranges::any_of(cases, is_of_a_problem))
    remark_ = "; no case is small enough for compute-sanitizer";
  for (const auto& [group, chosen] : groups) {
    std::cerr << fmt::format("Running {} under compute-sanitizer.\n", names_.emplace_back(group.first));
  }
  for (const char* tool : tools) {
    const Jobs jobs = [=, options = session.check_options()](std::size_t first, const OutcomeSink& sink) {
      for (auto group = std::next(groups.begin(), static_cast<std::ptrdiff_t>(first)); group != groups.end();
           ++group)
        sink(outcome_of([&] { return run_tool(command_for(tool, group->second, options)); }));
    };
    lanes_.emplace_back(groups.size(), jobs, for_start_up(session.supervision()).time_limit);
  }
}

std::string Sanitizers::await(Tally& tally) try {
  if (tally.interruption) return "";
  const InterruptionTrap trap;
  for (const std::string& name : names_) {
    for (std::size_t tool = 0; tool < tools.size(); ++tool) {
      const Outcome outcome = lanes_[tool].next();
      if (outcome.status == Outcome::Status::skipped)
        return "; not checked by compute-sanitizer: " + display_text(outcome.detail);
      if (outcome.status == Outcome::Status::failed)
        tally.failed.push_back({fmt::format("{}/{}", tools.at(tool), name), outcome.detail});
    }
  }
  return remark_;
} catch (const Interrupted& interruption) {
  tally.interruption = interruption;
  return "";
}

}  // namespace rowbench::suite
