// Benchmarks that share a name, within a program or across programs, are told apart by a tag: "copy <2 of
// 3>", "insert <in set>".
#pragma once

#include <set>

#include "bench/analysis/gate/conditions.hpp"

namespace rowbench::suite::gate {

/// Without its tags.
std::string benchmark_name(std::string name);

/// Tags the names that several programs of one side have. Other names need no tag, so two builds of one
/// program can be compared whatever their files are called.
class ProgramTags {
 public:
  ProgramTags(const Side& base, const Side& candidate);

  std::string tagged(const std::string& name, const Report& run) const;

 private:
  std::string program_of(const Report& run) const;

  std::size_t depth_ = 1;  ///< A program is known by this many of the last parts of its path.
  std::set<std::string> on_both_sides_, shared_names_;
};

}  // namespace rowbench::suite::gate
