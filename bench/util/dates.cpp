#include "bench/util/dates.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>
#include <ctime>

namespace rowbench::suite {

std::optional<Instant> parse_date(const std::string& text) {
  for (const char* format :
       {"%Y-%m-%dT%T", "%Y-%m-%d %T", "%Y/%m/%d-%T", "%Y-%m-%dT%R", "%Y-%m-%d %R", "%Y-%m-%d"}) {
    std::tm time{};
    const char* rest = strptime(text.c_str(), format, &time);
    if (rest == nullptr) continue;
    if (*rest == '.') rest += 1 + std::strspn(rest + 1, "0123456789");
    if (*rest != '\0') rest = strptime(rest, "%z", &time);
    if (rest == nullptr || *rest != '\0') continue;
    const Instant offset = time.tm_gmtoff;  // timegm clears it.
    return timegm(&time) - offset;
  }
  return std::nullopt;
}

std::string format_instant(Instant instant) {
  const std::time_t seconds = instant;
  std::tm time{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%F %R", gmtime_r(&seconds, &time));
  return text.data();
}

std::string staleness_of(std::optional<Instant> newest, std::optional<Instant> now) {
  if (!newest || !now || *now - *newest <= stale_after_days * seconds_in_a_day) return "";
  return fmt::format("the newest report is {} days old", (*now - *newest) / seconds_in_a_day);
}

}  // namespace rowbench::suite
