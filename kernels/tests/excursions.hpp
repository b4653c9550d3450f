#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

namespace rowbench::test {

/// A row whose state is a power of two that wanders over T's whole range. So a loop is exact, while the
/// products of many runs of factors overflow or underflow, and come back.
template <class T>
struct Excursion {
  std::vector<T> a, b;
  std::vector<T> products, states;  ///< Of the a's; and h = a h + b.
  std::vector<T> factors;           ///< Those whose running products are the states.

  Excursion(int length, unsigned seed) {
    constexpr int lowest = std::numeric_limits<T>::min_exponent,
                  highest = std::numeric_limits<T>::max_exponent - 1;
    std::mt19937 random(seed);
    const int stride = std::max(highest >> (seed % 8), 1), first = seed % 2 == 0 ? lowest : highest;
    for (int i = 0, exponent = first, direction = 1; i < length; ++i) {
      if (exponent == lowest || exponent == highest) direction = exponent == lowest ? 1 : -1;
      const int step = i == 0 ? 0 : direction * static_cast<int>(random() % (stride + 1));
      const int next = std::clamp(exponent + step, lowest, highest);
      a.push_back(std::ldexp(T{1}, next - exponent));
      products.push_back(std::ldexp(T{1}, next - first));
      states.push_back(std::ldexp(T{1}, next));
      b.push_back(i == 0 ? states[0] : 0);
      factors.push_back(i == 0 ? states[0] : a.back());
      exponent = next;
    }
  }
};

}  // namespace rowbench::test
