// Flags that several commands take.
#pragma once

#include "bench/flags/flags.hpp"
#include "bench/runner/session.hpp"
#include "conformance/select/selection.hpp"

namespace rowbench::suite {

void declare_selection(Flags& flags, Selection& selection);

/// The flags beyond --suite that give this selection, in one order however they were typed. As in a case's
/// name, a file stands without its folder.
std::optional<std::string> selection_as_flags(const Selection& selection);

/// Given `all_devices`, it also takes `--device all`, and sets that.
void declare_session(Flags& flags, SessionOptions& options, bool* all_devices = nullptr);

}  // namespace rowbench::suite
