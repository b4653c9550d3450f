// Flags that several commands take.
#pragma once

#include "bench/flags/flags.hpp"
#include "bench/runner/session.hpp"
#include "conformance/select/selection.hpp"

namespace rowbench::suite {

/// `input`, `--offsets` and `--axis`.
void declare_input_files(Flags& flags, const Flags::Option& input, InputPaths& paths);
void declare_selection(Flags& flags, Selection& selection);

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

}  // namespace rowbench::suite
