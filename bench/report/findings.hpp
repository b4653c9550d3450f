#pragma once

#include "bench/report/report.hpp"

namespace rowbench::suite {

/// What is amiss or unknown in the telemetry of a GPU under load. docs/qualify.md gives each rule's reason.
std::vector<Health::Finding> findings_in(const Telemetry& telemetry);

/// Those of a qualification; or of another run, the hardware errors and the other processes.
std::vector<Health::Finding> findings_of(const Report& report);

/// Whether a run had another process on its GPU. A qualification has that in its own verdict.
bool shared_its_gpu(const Report& report);

/// "python (pid 4021, 1.5 GiB)"
std::string describe(const Telemetry::Process& process);

/// What a reader should know of a figure, in a few words each.
std::vector<std::string> marks_of(const Measurement& m);

/// The marks of work that is kept out of the time, or that favours it.
inline constexpr std::array favours{std::pair{"prepared_each_sample", &Measurement::prepared_each_sample},
                                    std::pair{"pins_l2", &Measurement::pins_l2}};

/// How many rows are of the reference on inputs where it has only itself to agree with.
std::size_t count_unproven(const Report& report);

inline std::size_t count_verified(const Report& report) {
  return report.benchmarks.size() - count_unproven(report);
}

}  // namespace rowbench::suite
