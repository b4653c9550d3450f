// Each `fields` names a structure's JSON fields once, for both writing and reading.
#pragma once

#include <concepts>

#include "bench/report/health_fields.hpp"
#include "bench/report/report.hpp"

namespace rowbench::suite::json_fields {

template <class Visit>
void fields(Measurement& m, Visit field) {
  field("name", m.name);
  field("real_time", m.real_time);
  field("threads", m.threads);
  field("bytes_per_second", m.bytes_per_second);
  field("items_per_second", m.items_per_second);
  field("primitive", m.primitive);
  field("variant", m.variant);
  field("type", m.type);
  field("shape", m.shape);
  field("impl", m.impl);
  field("percent_of_ceiling", m.percent_of_ceiling);
  field("spread", m.spread);
  field("extrapolated", m.extrapolated);
  field("throttled", m.throttled);
  field("noisy", m.noisy);
  field("samples_ns", m.samples_ns);
}

/// Those that a row may lack. They are left out rather than null, since dashboards take a row's keys for
/// figures.
template <class Visit>
void optional_fields(Measurement& m, Visit field) {
  field("enqueue_ns", m.enqueue_ns);
  field("launch_ns", m.launch_ns);
  field("prepared_each_sample", m.prepared_each_sample);
  field("output_in_l2", m.output_in_l2);
  field("pins_l2", m.pins_l2);
  field("has_outlier", m.has_outlier);
  field("sm_mhz", m.sm_mhz);
  field("clock_cause", m.clock_cause);
  field("percent_of_copy", m.percent_of_copy);
}

template <class Visit>
void optional_fields(Report& r, Visit field) {
  field("verdict_line", r.verdict_line);
  field("selection", r.selection);
  field("telemetry", r.telemetry);
  field("health", r.health);
}

template <class Visit>
void fields(Ceilings& c, Visit field) {
  field("copy", c.copy);
  field("read", c.read);
  field("theoretical", c.theoretical);
  field("cpu_copy", c.cpu_copy);
}

template <class Visit>
void fields(DeviceInfo& d, Visit field) {
  field("name", d.name);
  field("uuid", d.uuid);
  field("pci_bus_id", d.pci_bus_id);
  field("compute_capability", d.compute_capability);
  field("memory_bytes", d.memory_bytes);
  field("ecc", d.ecc);
  field("driver", d.driver);
  field("runtime", d.runtime);
  field("code_path", d.code_path);
  field("code_origin", d.code_origin);
}

template <class Visit>
void optional_fields(DeviceInfo& d, Visit field) {
  field("code_sized_for", d.code_sized_for);
}

template <class Visit>
void fields(BuildInfo& b, Visit field) {
  field("version", b.version);
  field("commit", b.commit);
  field("compiler", b.compiler);
  field("cub_version", b.cub_version);
  field("architectures", b.architectures);
}

template <class Visit>
void fields(Context::Cache& c, Visit field) {
  field("type", c.type);
  field("level", c.level);
  field("size", c.size);
  field("num_sharing", c.num_sharing);
}

template <class Visit>
void fields(Context& c, Visit field) {
  field("date", c.date);
  field("host_name", c.host_name);
  field("executable", c.executable);
  field("num_cpus", c.num_cpus);
  field("mhz_per_cpu", c.mhz_per_cpu);
  field("cpu_scaling_enabled", c.cpu_scaling_enabled);
  field("caches", c.caches);
  field("load_avg", c.load_avg);
  field("library_build_type", c.library_build_type);
}

template <class Visit>
void fields(Incident& i, Visit field) {
  field("name", i.name);
  field("reason", i.reason);
}

/// The part of a report that lies under "rowbench".
template <class Visit>
void fields(Report& r, Visit field) {
  field("complete", r.complete);
  field("verdict", r.verdict);
  field("suite", r.suite);
  field("seed", r.seed);
  field("labels", r.labels);
  field("roles", r.roles);
  field("ceilings", r.ceilings);
  field("device", r.device);
  field("build", r.build);
  field("failed", r.failed);
  field("skipped", r.skipped);
}

template <class T>
concept Structure = requires(T& value) {
  fields(value, 0);
};

template <class T>
concept HasOptionalFields = requires(T& value) {
  optional_fields(value, 0);
};

template <class T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

}  // namespace rowbench::suite::json_fields
