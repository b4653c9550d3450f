// The contents of report.json. docs/report.schema.json describes each field.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/report/health.hpp"
#include "bench/report/profile.hpp"

namespace rowbench::suite {

inline constexpr int report_schema_version = 1;

/// In the order of the catalog's `Role`.
inline constexpr std::array<std::string_view, 6> role_names{"tuned", "user",   "peer",
                                                            "host",  "looped", "reference"};

/// Whether a role's speed is judged. Baselines and peers are not the code under test, and vary with the
/// host's load. A plain file's rows have no role.
inline bool is_gated_by_default(std::string_view role, bool cpu_only) {
  return role.empty() || role == "tuned" || role == "user" || (role == "host" && cpu_only);
}

/// One verified and timed case.
struct Measurement {
  std::string name, primitive, variant, type, shape, impl;
  double real_time = 0;  ///< The median, in nanoseconds.
  std::vector<double> samples_ns;
  double spread = 0;
  double bytes_per_second = 0;
  double items_per_second = 0;
  double percent_of_ceiling = 0;
  int threads = 1;
  bool extrapolated = false;
  bool throttled = false;
  bool noisy = false;
  std::optional<double> enqueue_ns;  ///< The median time that a GPU call keeps the calling thread.
  std::optional<double> launch_ns;   ///< Where the time includes a `finish`: the median without it.
  /// Each is true or absent. docs/measuring.md says what they mean.
  std::optional<bool> prepared_each_sample, output_in_l2, pins_l2, has_outlier;
  std::optional<double> sm_mhz;            ///< The median clock, as an SM counted it just before each sample.
  std::optional<std::string> clock_cause;  ///< What held it down in most samples, by NVML.
  std::optional<double> percent_of_copy;   ///< Against a copy that moves as many bytes.
  std::optional<double> percent_of_read;   ///< For a reduction, in its place.
  std::optional<std::string> processor;    ///< "gpu" or "cpu". A plain file does not say.
  /// Of the time, as a fraction, where a plain file has only a summary of the samples.
  std::optional<double> standard_error;

  bool ran_on_cpu() const { return processor == "cpu"; }
  std::string workload() const { return primitive + '/' + variant + '/' + type + '/' + shape; }

  static constexpr NumberRange number_range = any_figure;
  ROWBENCH_FIELDS(name, real_time, threads, bytes_per_second, items_per_second, primitive, variant, type,
                  shape, impl, percent_of_ceiling, spread, extrapolated, throttled, noisy, samples_ns)
  /// They are never null, since dashboards take a row's keys for figures.
  ROWBENCH_OPTIONAL_FIELDS(enqueue_ns, launch_ns, prepared_each_sample, output_in_l2, pins_l2, has_outlier,
                           sm_mhz, clock_cause, percent_of_copy, percent_of_read, processor)
};

/// A GPU whose copy reaches less of the theoretical bandwidth has slow memory.
inline constexpr double healthy_bandwidth_percent = 70;

/// In bytes per second; each is absent where the run had no use for it.
struct Ceilings {
  std::optional<double> copy, read, theoretical, cpu_copy;

  /// The copy's percentage of the theoretical bandwidth.
  std::optional<double> bandwidth_percent() const {
    if (!copy || !theoretical) return std::nullopt;
    return 100 * *copy / *theoretical;
  }

  static constexpr NumberRange number_range = positive_figure;
  ROWBENCH_FIELDS(copy, read, theoretical, cpu_copy)
};

struct DeviceInfo {
  std::string name, uuid, pci_bus_id, compute_capability;
  std::int64_t memory_bytes = 0;
  bool ecc = false;
  std::string driver, runtime;
  std::string code_path;    ///< "hopper" or "portable"
  std::string code_origin;  ///< "native" or "ptx"
  /// Such as "sm_80", where the code's tiles are sized for another architecture's shared memory.
  std::optional<std::string> code_sized_for;

  bool ran_own_code() const { return code_origin != "ptx" && !code_sized_for; }
  /// "portable, native, sized for sm_80"
  std::string code() const {
    return code_path + ", " + code_origin + (code_sized_for ? ", sized for " + *code_sized_for : "");
  }

  ROWBENCH_FIELDS(name, uuid, pci_bus_id, compute_capability, memory_bytes, ecc, driver, runtime, code_path,
                  code_origin)
  ROWBENCH_OPTIONAL_FIELDS(code_sized_for)
};

inline constexpr const char* foreign_code_warning =
    "the code that ran was not built for this GPU, and may be slower than its own";

struct BuildInfo {
  std::string version, commit, compiler;
  std::string cub_version, architectures;  ///< Empty without CUDA.
  ROWBENCH_FIELDS(version, commit, compiler, cub_version, architectures)
};

/// Google Benchmark's description of the host.
struct Context {
  struct Cache {
    std::string type;
    int level = 0;
    std::int64_t size = 0;
    int num_sharing = 0;
    ROWBENCH_FIELDS(type, level, size, num_sharing)
  };

  std::string date, host_name, executable;
  int num_cpus = 0;
  int mhz_per_cpu = 0;
  bool cpu_scaling_enabled = false;
  std::vector<Cache> caches;
  std::vector<double> load_avg;
  std::string library_build_type;

  ROWBENCH_FIELDS(date, host_name, executable, num_cpus, mhz_per_cpu, cpu_scaling_enabled, caches, load_avg,
                  library_build_type)
};

/// A case that failed or was skipped.
struct Incident {
  std::string name, reason;
  bool operator==(const Incident&) const = default;
  ROWBENCH_FIELDS(name, reason)
};

/// The suite of a report that was read from the file of another Google Benchmark program. Its cases have only
/// a name and times.
inline constexpr const char* plain_suite = "plain Google Benchmark file";

struct Report {
  Context context;
  std::vector<Measurement> benchmarks;

  bool complete = false;
  std::string verdict = "fail";  ///< "pass", "fail" or "cpu_only"
  std::string suite;
  std::uint64_t seed = 0;
  std::map<std::string, std::string> labels;
  /// For each implementation's name, one of `role_names`.
  std::map<std::string, std::string> roles;
  Ceilings ceilings;
  std::optional<DeviceInfo> device;
  BuildInfo build;
  std::vector<Incident> failed, skipped;
  std::optional<std::string> verdict_line;  ///< As printed, with all that qualifies the verdict.
  std::optional<std::string> selection;     ///< The flags that narrowed or changed the suite, if any did.
  std::optional<Telemetry> telemetry;       ///< Of a `run` on a GPU.
  std::optional<Health> health;             ///< Of a `qualify`.
  std::optional<Profile> profile;           ///< Of the suite of that name.
  std::string file;                         ///< The one that it was read from, if any.

  bool is_plain() const { return suite == plain_suite; }
  bool used_gpu() const { return device && verdict != "cpu_only"; }
  /// Empty in a plain file.
  std::string_view role_of(const std::string& impl) const {
    const auto role = roles.find(impl);
    return role == roles.end() ? std::string_view() : role->second;
  }
  /// Whether the implementation is the library's or the user's, and so not a peer, a baseline or a reference.
  bool is_under_test(const std::string& impl) const {
    return role_of(impl) == "tuned" || role_of(impl) == "user";
  }
  bool has_enqueue_times() const {
    return std::any_of(benchmarks.begin(), benchmarks.end(),
                       [](auto& m) { return m.enqueue_ns.has_value(); });
  }

  /// The part that lies under "rowbench".
  ROWBENCH_FIELDS(complete, verdict, suite, seed, labels, roles, ceilings, device, build, failed, skipped)
  ROWBENCH_OPTIONAL_FIELDS(verdict_line, selection, telemetry, health, profile)
};

}  // namespace rowbench::suite
