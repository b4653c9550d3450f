// Flags that several commands take.
#pragma once

#include "bench/analysis/fleet/fleet.hpp"
#include "bench/cases/selection.hpp"
#include "bench/render/comparison.hpp"
#include "bench/run/session.hpp"
#include "bench/util/flags.hpp"

namespace rowbench::suite {

/// `input`, `--offsets` and `--axis`.
void declare_input_files(Flags& flags, const Flags::Option& input, InputPaths& paths);
void declare_selection(Flags& flags, Selection& selection);
void declare_timing(Flags& flags, Selection& selection);

/// The flags beyond --suite that give this selection, in one order however they were typed. As in a case's
/// name, a file stands without its folder, and one of `kernels` by its implementation's name.
std::optional<std::string> selection_as_flags(const Selection& selection,
                                              const std::vector<std::string>& kernels = {});

/// Given `all_devices`, it also takes `--device all`, which means `all_help`, and sets that.
void declare_device(Flags& flags, std::optional<int>& device, bool* all_devices, const std::string& all_help);
void declare_time_limit(Flags& flags, Supervision& supervision, const std::string& help);
/// `--out` and `--label`.
void declare_report(Flags& flags, std::string& out, std::map<std::string, std::string>& labels);

/// `all_devices` is as for `declare_device`.
void declare_session(Flags& flags, SessionOptions& options, bool* all_devices = nullptr);

using ComparisonFormat = std::string (*)(const gate::Comparison&);
void declare_comparison_format(Flags& flags, ComparisonFormat& format);

/// Names each file that was left out on standard error. If no report remains and `may_be_empty` is false, it
/// throws InputError with those causes.
void announce_left_out(const analysis::Collection& collection, bool may_be_empty);

/// Declares --expect-host, --expect-gpus and --max-age.
void declare_fleet_expectations(Flags& flags, analysis::FleetOptions& options);

}  // namespace rowbench::suite
