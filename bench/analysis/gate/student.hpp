#pragma once

#include <cstddef>
#include <map>

namespace rowbench::suite::gate {

/// Critical values of Student's t distribution for one miss rate, each computed once.
class Student {
 public:
  /// More degrees of freedom count as this many, which widens an interval by under 1%.
  static constexpr std::size_t most_degrees = 1000;

  explicit Student(double miss_rate) : miss_rate_(miss_rate) {}

  /// The value that |t| exceeds with the probability of the miss rate. `degrees` is at least 1.
  double critical_value(std::size_t degrees);

 private:
  double miss_rate_;
  std::map<std::size_t, double> known_;
};

}  // namespace rowbench::suite::gate
