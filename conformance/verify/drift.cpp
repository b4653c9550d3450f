#include "conformance/verify/drift.hpp"

#include <cmath>

namespace rowbench::suite::oracle {
namespace {

/// Whether the errors of loops over the parts of a row add up, or average out.
enum class Errors { add_up, average };

/// `loop(zero, begin, end)` returns a function that takes in the row's next item and gives the result so far,
/// in the type of `zero`. Each bound grows by twice the worst that this has lost up to there.
template <class Narrow, class Wider, class Loop>
void widen_in(const DeviceRows& rows, Target bounds, Errors errors, const Loop& loop) {
  on_all_cores(rows.count, 1 + rows.count / 64, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t row = first; row < last; ++row) {
      const std::int64_t begin = rows.begin(row), end = rows.begin(row + 1);
      auto narrow = loop(Narrow{}, begin, end);
      auto wider = loop(Wider{}, begin, end);
      double worst = 0;
      for (std::int64_t i = begin; i < end; ++i) {
        const auto shares = static_cast<double>(errors == Errors::add_up ? i - begin + 1 : 1);
        const auto error = static_cast<double>(std::abs(narrow(i) - wider(i)));
        if (std::isfinite(error)) worst = std::max(worst, error / shares);
        if (bounds.keeps == (i + 1 == end ? Target::Keeps::exclusive : Target::Keeps::totals)) continue;
        const std::int64_t at = bounds.keeps == Target::Keeps::totals
                                    ? row
                                    : i + (bounds.keeps == Target::Keeps::exclusive ? 1 : 0);
        bounds.view.set_real(at, bounds.view.real(at) + 2 * worst * shares);
      }
    }
  });
}

template <class Loop>
void widen(const Oracle& oracle, Target bounds, Errors errors, const Loop& loop) {
  if (!oracle.allows_drift()) return;
  if (oracle.recipe().type == Type::f64)
    return widen_in<double, long double>(oracle.rows(), bounds, errors, loop);
  widen_in<float, double>(oracle.rows(), bounds, errors, loop);
}

}  // namespace

void allow_drift_of_sums(Oracle& oracle, Terms terms, Target bounds) {
  widen(oracle, bounds, Errors::add_up, [=]<class T>(T sum, std::int64_t, std::int64_t) {
    return [=](std::int64_t i) mutable {
      return sum += T(terms.x.real(i)) * T(terms.y.exists() ? terms.y.real(i) : 1);
    };
  });
}

void allow_drift_of_products(Oracle& oracle) {
  widen(oracle, {oracle.bounds()}, Errors::average,
        [in = oracle.input()]<class T>(T, std::int64_t, std::int64_t) {
          return [=, product = T(1)](std::int64_t i) mutable { return product *= T(in.real(i)); };
        });
}

/// By a running maximum and a sum; and for a scan, by carrying the logarithm itself.
void allow_drift_of_logsumexps(Oracle& oracle, Target bounds) {
  const View in = oracle.input();
  widen(oracle, bounds, Errors::average, [=]<class T>(T sum, std::int64_t, std::int64_t) {
    return [=, largest = std::numeric_limits<T>::lowest()](std::int64_t i) mutable {
      const T item = T(in.real(i));
      sum = item > largest ? sum * std::exp(largest - item) + 1 : sum + std::exp(item - largest);
      largest = std::max(largest, item);
      return std::log(sum);
    };
  });
  widen(oracle, bounds, Errors::average, [=]<class T>(T sum, std::int64_t begin, std::int64_t end) {
    T largest = std::numeric_limits<T>::lowest();
    for (std::int64_t i = begin; i < end && bounds.keeps == Target::Keeps::totals; ++i)
      largest = std::max(largest, T(in.real(i)));
    return [=](std::int64_t i) mutable {
      const T item = T(in.real(i));
      if (bounds.keeps == Target::Keeps::totals) return std::log(sum += std::exp(item - largest));
      return largest = std::max(largest, item) + std::log1p(std::exp(-std::abs(largest - item)));
    };
  });
}

/// By Welford's method, and by two passes.
void allow_drift_of_moments(Oracle& oracle) {
  const View in = oracle.input();
  for (const int output : {0, 1}) {
    const Target bounds{oracle.bounds(output), Target::Keeps::totals};
    widen(oracle, bounds, Errors::average, [=]<class T>(T mean, std::int64_t begin, std::int64_t) {
      return [=, squares = T(0)](std::int64_t i) mutable {
        const T item = T(in.real(i)), count = T(i - begin + 1), step = item - mean;
        mean += step / count;
        squares += step * (item - mean);
        return output == 0 ? mean : squares / count;
      };
    });
    widen(oracle, bounds, Errors::average, [=]<class T>(T sum, std::int64_t begin, std::int64_t end) {
      T mean = 0;
      for (std::int64_t i = begin; i < end && output == 1; ++i) mean += T(in.real(i));
      return [=, mean = mean / T(end - begin)](std::int64_t i) mutable {
        const T step = T(in.real(i)) - mean;
        return (sum += output == 0 ? step : step * step) / T(i - begin + 1);
      };
    });
  }
  // A second pass adds the square of whatever its mean has lost.
  const View of_means = oracle.bounds(0), of_variances = oracle.bounds(1);
  for (std::int64_t row = 0; oracle.allows_drift() && row < oracle.rows().count; ++row)
    of_variances.set_real(row, of_variances.real(row) + of_means.real(row) * of_means.real(row));
}

}  // namespace rowbench::suite::oracle
