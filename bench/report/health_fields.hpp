// As json_fields.hpp, for telemetry and health. What is unknown is null.
#pragma once

#include "bench/report/health.hpp"

namespace rowbench::suite::json_fields {

template <class Visit>
void fields(Telemetry::Reading& r, Visit field) {
  field("seconds", r.seconds);
  field("watts", r.watts);
  field("joules", r.joules);
  field("gpu_celsius", r.gpu_celsius);
  field("memory_celsius", r.memory_celsius);
  field("sm_mhz", r.sm_mhz);
  field("memory_mhz", r.memory_mhz);
}

template <class Visit>
void fields(Telemetry::Counters& c, Visit field) {
  field("ecc_corrected", c.ecc_corrected);
  field("ecc_uncorrected", c.ecc_uncorrected);
  field("lifetime_corrected", c.lifetime_corrected);
  field("lifetime_uncorrected", c.lifetime_uncorrected);
  field("remapped_rows", c.remapped_rows);
  field("remap_pending", c.remap_pending);
  field("remap_failed", c.remap_failed);
  field("retirement_pending", c.retirement_pending);
  field("pcie_replays", c.pcie_replays);
}

template <class Visit>
void fields(Telemetry::Link& l, Visit field) {
  field("generation", l.generation);
  field("width", l.width);
}

template <class Visit>
void fields(Telemetry::Process& p, Visit field) {
  field("pid", p.pid);
  field("name", p.name);
  field("memory_bytes", p.memory_bytes);
}

template <class Visit>
void fields(Telemetry::ClockCause& c, Visit field) {
  field("name", c.name);
  field("is_slowdown", c.is_slowdown);
  field("readings", c.readings);
}

template <class Visit>
void fields(Telemetry& t, Visit field) {
  field("unavailable", t.unavailable);
  field("name", t.name);
  field("uuid", t.uuid);
  field("serial", t.serial);
  field("part_number", t.part_number);
  field("vbios", t.vbios);
  field("power_limit_watts", t.power_limit_watts);
  field("default_power_limit_watts", t.default_power_limit_watts);
  field("max_sm_mhz", t.max_sm_mhz);
  field("gpu_celsius_limit", t.gpu_celsius_limit);
  field("memory_celsius_limit", t.memory_celsius_limit);
  field("peak_watts", t.peak_watts);
  field("peak_gpu_celsius", t.peak_gpu_celsius);
  field("peak_memory_celsius", t.peak_memory_celsius);
  field("ecc", t.ecc);
  field("lost", t.lost);
  field("before", t.before);
  field("after", t.after);
  field("pcie", t.pcie);
  field("pcie_possible", t.pcie_possible);
  field("xids", t.xids);
  field("other_processes", t.other_processes);
  field("clock_causes", t.clock_causes);
  field("readings_taken", t.readings_taken);
  field("readings", t.readings);
}

template <class Visit>
void fields(Health::Finding& f, Visit field) {
  field("severity", f.severity);
  field("kind", f.kind);
  field("detail", f.detail);
}

template <class Visit>
void optional_fields(Health::Finding& f, Visit field) {
  field("offset", f.offset);
  field("bits", f.bits);
  field("sms", f.sms);
}

template <class Visit>
void fields(Health::Figure& f, Visit field) {
  field("name", f.name);
  field("bytes_per_second", f.bytes_per_second);
}

template <class Visit>
void fields(Health::Baseline::Expectation& e, Visit field) {
  field("name", e.name);
  field("bytes_per_second", e.bytes_per_second);
  field("spread", e.spread);
  field("tolerance", e.tolerance);
}

template <class Visit>
void fields(Health::Baseline& b, Visit field) {
  field("source", b.source);
  field("file", b.file);
  field("cards", b.cards);
  field("figures", b.figures);
}

template <class Visit>
void optional_fields(Health::Baseline& b, Visit field) {
  field("pcie_width", b.pcie_width);
}

template <class Visit>
void fields(Health::Phase& p, Visit field) {
  field("name", p.name);
  field("start", p.start);
  field("end", p.end);
}

template <class Visit>
void fields(Health::Traffic& t, Visit field) {
  field("seconds", t.seconds);
  field("bytes", t.bytes);
}

template <class Visit>
void fields(Health& h, Visit field) {
  field("verdict", h.verdict);
  field("findings", h.findings);
  field("seconds", h.seconds);
  field("memory_covered", h.memory_covered);
  field("sms_covered", h.sms_covered);
  field("sms", h.sms);
  field("launches_verified", h.launches_verified);
  field("power_watts", h.power_watts);
  field("power_limit_watts", h.power_limit_watts);
  field("gigabytes_per_joule", h.gigabytes_per_joule);
  field("figures", h.figures);
  field("baseline", h.baseline);
  field("telemetry", h.telemetry);
  field("phases", h.phases);
  field("traffic", h.traffic);
}

template <class Visit>
void optional_fields(Health& h, Visit field) {
  field("known_answers_met", h.known_answers_met);
}

template <class Visit>
void fields(KnownCards::Card& c, Visit field) {
  field("model", c.model);
  field("uuid", c.uuid);
  field("figures", c.figures);
}

template <class Visit>
void optional_fields(KnownCards::Card& c, Visit field) {
  field("pcie_width", c.pcie_width);
}

template <class Visit>
void fields(KnownCards& k, Visit field) {
  field("schema_version", k.schema_version);
  field("cards", k.cards);
}

}  // namespace rowbench::suite::json_fields
