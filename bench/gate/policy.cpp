#include "bench/gate/policy.hpp"

#include <fmt/format.h>

#include "bench/report/files.hpp"

namespace rowbench::suite::gate {

void Policy::declare(Flags& flags) {
  flags.number<double>(
      {"--threshold", "PERCENT",
       fmt::format("A case fails if it is surely slower by more (default: {})", threshold_percent)},
      threshold_percent);
  flags.number<double>(
      {"--noise", "PERCENT",
       fmt::format("The least noise to assume between processes (default: {})", noise_percent)},
      noise_percent);
  flags.add({"--policy", "FILE", "Thresholds, exclusions and accepted slowdowns, by pattern"},
            Flags::Count::one, [this](const std::string& file) {
              protect_input(file);
              rules = read_rules(file);
            });
  flags.toggle("--strict", "An inconclusive case fails too", strict);
  flags.toggle("--allow-missing", "A case that the new side lacks or skipped does not fail", allow_missing);
}

}  // namespace rowbench::suite::gate
