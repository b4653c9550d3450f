// The forms of a comparison. Each lists the worst case first.
#pragma once

#include "bench/analysis/gate/comparison.hpp"

namespace rowbench::suite::gate {

/// Ends with the verdict line.
std::string as_text(const Comparison& comparison);

/// Begins with the verdict line, and is short enough for a comment on a pull request.
std::string as_markdown(const Comparison& comparison);

/// docs/report.md lists the fields.
std::string as_json(const Comparison& comparison);

/// "FAIL: 1 slower, 2 inconclusive, 0 faster, 37 same of 40 gated cases; 1 missing", and then all else
/// that limits the verdict. It holds no text from a report.
std::string verdict_line(const Comparison& comparison);

}  // namespace rowbench::suite::gate
