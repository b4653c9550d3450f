// What is normal for a model of GPU.
#pragma once

#include <filesystem>

#include "bench/report/report.hpp"

namespace rowbench::suite {

/// The cards that a qualification is held to.
class Baselines {
 public:
  /// Those that come with rowbench.
  Baselines();
  /// Throws InputError, naming the file and the cause.
  explicit Baselines(const std::filesystem::path& file);

  /// The medians of the model's cards. A model that is not built in is held to its theoretical bandwidth, and
  /// one that a file lacks to nothing.
  Health::Baseline for_model(const std::string& model, const Ceilings& ceilings) const;

 private:
  KnownCards known_;
  std::optional<std::string> file_;
};

/// The figures that fall short, and what could not be compared. The built-in cards ran in other hosts, and on
/// their own code.
std::vector<Health::Finding> judge_speed(const std::vector<Health::Figure>& figures,
                                         const Health::Baseline& baseline, bool ran_own_code);

/// Warnings alone, since other methods made those figures.
std::vector<Health::Finding> judge_by_publications(const std::string& model,
                                                   const std::vector<Health::Figure>& figures);

/// The built-in cards have no lanes recorded, since those depend on the host.
std::vector<Health::Finding> judge_lanes(const Telemetry::Link& link, const Health::Baseline& baseline);

/// Throws InputError unless the file can be written, and is a baseline or absent.
void require_savable(const std::filesystem::path& file);
/// Adds the GPU of a qualification to the file, in place of any earlier entry for it.
void save_card(const Report& report, const std::filesystem::path& file);

}  // namespace rowbench::suite
