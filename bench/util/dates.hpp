// Dates as instants, so that those written with different offsets can be compared.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace rowbench::suite {

/// Seconds since 1970 began, in UTC.
using Instant = std::int64_t;

inline constexpr Instant seconds_in_a_day = 86'400;

/// A report older than this says little of today.
inline constexpr int stale_after_days = 30;

/// Takes ISO 8601 and the forms that Google Benchmark has written. A date without an offset is in UTC.
std::optional<Instant> parse_date(const std::string& text);

/// "2026-03-01 14:05", in UTC.
std::string format_instant(Instant instant);

/// "the newest report is 400 days old"; empty if it is not stale, or either instant is unknown.
std::string staleness_of(std::optional<Instant> newest, std::optional<Instant> now);

}  // namespace rowbench::suite
