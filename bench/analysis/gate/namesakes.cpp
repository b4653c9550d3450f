#include "bench/analysis/gate/namesakes.hpp"

#include <fmt/format.h>

namespace rowbench::suite::gate {
namespace {

std::string last_parts(const std::string& path, std::size_t depth) {
  std::size_t start = path.size();
  for (; depth > 0; --depth) {
    start = start == 0 ? std::string::npos : path.rfind('/', start - 1);
    if (start == std::string::npos) return path;
  }
  return path.substr(start + 1);
}

std::set<std::string> common_programs(const Side& base, const Side& candidate, std::size_t depth) {
  std::set<std::string> of_base, common;
  for (const Report& run : base) of_base.insert(last_parts(run.context.executable, depth));
  for (const Report& run : candidate) {
    if (const std::string program = last_parts(run.context.executable, depth); of_base.contains(program))
      common.insert(program);
  }
  return common;
}

}  // namespace

std::string benchmark_name(std::string name) {
  for (const std::string_view mark : {" <in ", " of "}) {
    const std::size_t tag = name.rfind(" <");
    if (name.ends_with('>') && name.find(mark, tag) != std::string::npos) name.resize(tag);
  }
  return name;
}

ProgramTags::ProgramTags(const Side& base, const Side& candidate) {
  // old/map/bench is new/map/bench, and is not old/set/bench: take the depth at which the most programs meet.
  constexpr std::size_t deepest = 8;
  for (std::size_t depth = 1; depth <= deepest; ++depth) {
    std::set<std::string> common = common_programs(base, candidate, depth);
    if (common.size() <= on_both_sides_.size()) continue;
    on_both_sides_ = std::move(common);
    depth_ = depth;
  }

  for (const Side* side : {&base, &candidate}) {
    std::map<std::string_view, std::string> owners;
    for (const Report& run : *side) {
      const std::string program = program_of(run);
      if (program.empty()) continue;
      const auto claim = [&](const std::string& name) {
        if (owners.try_emplace(name, program).first->second != program) shared_names_.insert(name);
      };
      for (const Measurement& reading : run.benchmarks) claim(reading.name);
      for (const Incident& skip : run.skipped) claim(skip.name);
      for (const Incident& failure : run.failed) claim(failure.name);
    }
  }
}

std::string ProgramTags::tagged(const std::string& name, const Report& run) const {
  const std::string program = shared_names_.contains(name) ? program_of(run) : "";
  return program.empty() ? name : fmt::format("{} <in {}>", name, program);
}

/// Empty if unknown. A rowbench program that only one side has is taken for a renamed copy.
std::string ProgramTags::program_of(const Report& run) const {
  const std::string program = last_parts(run.context.executable, depth_);
  return run.is_plain() || on_both_sides_.contains(program) ? program : "";
}

}  // namespace rowbench::suite::gate
