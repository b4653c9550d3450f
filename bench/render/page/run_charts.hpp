#pragma once

#include "bench/render/page/charts.hpp"
#include "bench/render/page/sweeps.hpp"

namespace rowbench::suite::page {

/// The palette of a report's implementations.
Palette palette_of(const Report& report);

/// The charts of one primitive in one run. It refers to what it is given.
class RunCharts {
 public:
  RunCharts(const Report& report, const Sweeps& sweeps, const Palette& palette)
      : report_(report), sweeps_(sweeps), palette_(palette) {}

  /// A card for each chart that the report has the cases for.
  Html cards() const;

  /// These two need a sweep by row length.
  LineChart row_length_chart() const;
  std::string row_length_caption() const;

 private:
  enum class Quantity { percent, rate };

  Html row_length_card() const;
  Html size_card() const;
  Html bar_card(std::string_view title, const Sweep& sweep) const;

  std::vector<Series> series_of(const Sweep& sweep, Quantity quantity) const;
  std::optional<double> gpu_ceiling(const Sweep& sweep) const;
  std::string size_lessons() const;
  Html absences(const Sweep& sweep) const;
  std::string subject() const { return sweeps_.variant + ", " + sweeps_.type; }

  const Report& report_;
  const Sweeps& sweeps_;
  const Palette& palette_;
};

}  // namespace rowbench::suite::page
