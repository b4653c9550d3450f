#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "bench/run/session.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite {

Verdict judge(const Tally& tally, const std::optional<DeviceInfo>& gpu, const std::string& remark) {
  const auto line = [&](std::string_view headline) {
    const std::string where = tally.passed_on_gpu > 0 && gpu ? " on " + gpu->name : "";
    std::string text =
        fmt::format("{}: {} verified{}, {} failed, {} skipped", headline, count_of(tally.passed, "case"),
                    where, tally.failed.size(), tally.skipped.size());
    if (tally.throttled > 0) text += fmt::format(", {} throttled", tally.throttled);
    if (tally.unproven > 0) text += fmt::format(", {} of the reference itself", tally.unproven);
    const std::set<std::string>& untested = where.empty() ? tally.untested : tally.untested_on_gpu;
    if (!untested.empty())
      text += fmt::format("; not tested{}: {}", where.empty() ? "" : " there", fmt::join(untested, ", "));
    if (!where.empty() && !gpu->ran_own_code()) text += fmt::format("; WARNING: {}", foreign_code_warning);
    return text + remark;
  };
  if (tally.interruption) return {"fail", 128 + tally.interruption->signal, line("INTERRUPTED")};
  if (!tally.failed.empty()) return {"fail", 1, line("FAIL")};
  if (tally.passed + tally.unproven == 0) return {"fail", 2, line("NOTHING RAN")};
  if (tally.requires_gpu && tally.passed_on_gpu == 0 && tally.skipped_on_gpu > 0)
    return {"fail", 2, line("NO GPU CASE RAN")};
  if (tally.fails_on_skip && !tally.skipped.empty()) return {"fail", 1, line("FAIL, by --fail-on-skip")};
  if (tally.passed_on_gpu == 0) return {"cpu_only", 0, line("CPU ONLY, no GPU code ran")};
  return {"pass", 0, line("PASS")};
}

std::string describe_incidents(const Tally& tally) {
  std::string text;
  for (const Incident& failure : tally.failed) {
    text += fmt::format("FAILED {}\n  ", failure.name);
    for (const char letter : failure.reason) text += letter == '\n' ? "\n  " : std::string(1, letter);
    text += '\n';
  }
  std::map<std::string, std::vector<std::string>> skips;
  for (const Incident& skip : tally.skipped) skips[skip.reason].push_back(skip.name);
  for (const auto& [reason, names] : skips) {
    text += names.size() == 1
                ? fmt::format("SKIPPED {}: {}\n", names.front(), reason)
                : fmt::format("SKIPPED {} cases: {} (first {})\n", names.size(), reason, names.front());
  }
  return text;
}

}  // namespace rowbench::suite
