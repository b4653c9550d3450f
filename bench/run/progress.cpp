#include "bench/run/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>

namespace rowbench::suite {
namespace {

constexpr std::string_view clear_line = "\r\033[K";

}  // namespace

Progress::Progress(std::vector<Step> steps, std::ostream& out, int terminal_width)
    : steps_(std::move(steps)), out_(out), terminal_width_(terminal_width) {
  for (const Step& step : steps_) weight_in_all_ += step.weight;
  draw_bar();
}

Progress::~Progress() {
  if (terminal_width_ > 0) out_ << clear_line << std::flush;
}

void Progress::advance(const std::string& result) {
  const Step& step = steps_[done_++];
  weight_done_ += step.weight;
  if (terminal_width_ > 0) return draw_bar();
  if (result.empty() && Clock::now() - last_line_ < std::chrono::seconds(5)) return;
  last_line_ = Clock::now();
  say(fmt::format("[{}/{}] {}{}{}", done_, steps_.size(), step.name, result.empty() ? "" : "  ", result));
}

void Progress::say(const std::string& line) {
  out_ << fmt::format("{}{}\n", terminal_width_ > 0 ? clear_line : "", line) << std::flush;
  draw_bar();
}

void Progress::draw_bar() {
  if (terminal_width_ == 0 || done_ == steps_.size()) return;
  constexpr int length = 20;
  const std::string bar(static_cast<std::size_t>(length * weight_done_ / weight_in_all_), '#');
  const std::string line = fmt::format("[{:.<{}}] {}/{}{}  {}", bar, length, done_, steps_.size(),
                                       time_left(), steps_[done_].name);
  out_ << fmt::format("{}{}", clear_line, line.substr(0, terminal_width_ - 1)) << std::flush;
}

std::string Progress::time_left() const {
  if (weight_done_ == 0) return "";
  const long seconds = std::lround(seconds_between(start_) * (weight_in_all_ - weight_done_) / weight_done_);
  return fmt::format("  {}:{:02} left", seconds / 60, seconds % 60);
}

int terminal_width() {
  const char* kind = std::getenv("TERM");
  if (isatty(STDERR_FILENO) == 0 || (kind != nullptr && std::string_view(kind) == "dumb")) return 0;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace rowbench::suite
