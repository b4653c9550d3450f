#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "bench/util/clock.hpp"

namespace rowbench::suite {

/// Shows how far a list of steps has come: a bar with the time left on a terminal, plain lines in a log.
class Progress {
 public:
  struct Step {
    std::string name;
    double weight;  ///< In proportion to the time that it is expected to take.
  };

  /// `terminal_width` is 0 for a log.
  Progress(std::vector<Step> steps, std::ostream& out, int terminal_width);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Ends the current step. A log gets a line for each step with a `result`, and one now and then for the
  /// rest.
  void advance(const std::string& result = "");
  /// Writes a line that stays.
  void say(const std::string& line);

 private:
  void draw_bar();
  std::string time_left() const;

  std::vector<Step> steps_;
  std::ostream& out_;
  int terminal_width_;
  std::size_t done_ = 0;
  double weight_done_ = 0;
  double weight_in_all_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_line_ = start_;
};

/// The width of standard error, or 0 if it is not a terminal.
int terminal_width();

}  // namespace rowbench::suite
