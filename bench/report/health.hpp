// What `qualify` adds to a report. docs/report.schema.json describes each field.
#pragma once

#include <array>
#include <string_view>

#include "bench/report/telemetry.hpp"

namespace rowbench::suite {

/// The gravest first, each with the verdict that it leads to. A GPU that others use looks slow, so `untested`
/// comes before `slow`.
inline constexpr std::array<std::string_view, 4> severities{"faulty", "untested", "slow", "warning"},
    health_verdicts{"FAULTY", "UNTESTED", "SLOW", "HEALTHY"};

/// A GPU of which less was covered is not called healthy.
inline constexpr double least_memory_covered = 0.9;

struct Health {
  struct Finding {
    std::string severity, kind, detail;
    std::optional<std::int64_t> offset, bits;
    std::optional<std::vector<int>> sms;
    std::optional<std::string> unit;

    bool is_warning() const { return severity == "warning"; }

    ROWBENCH_FIELDS(severity, kind, detail)
    ROWBENCH_OPTIONAL_FIELDS(offset, bits, sms, unit)
  };
  struct Unit {
    std::string name;
    bool verified = false;  ///< On every SM.
    ROWBENCH_FIELDS(name, verified)
  };
  struct Figure {
    std::string name;
    double bytes_per_second = 0;
    ROWBENCH_FIELDS(name, bytes_per_second)
  };
  struct Baseline {
    struct Expectation {
      std::string name;
      double bytes_per_second = 0;
      double spread = 0;     ///< Between the cards.
      double tolerance = 0;  ///< The share by which a GPU may fall short.
      ROWBENCH_FIELDS(name, bytes_per_second, spread, tolerance)
    };

    std::string source = "none";  ///< Or "built_in", "theoretical" or "file".
    std::optional<std::string> file;
    int cards = 0;
    std::vector<Expectation> figures;
    std::optional<int> pcie_width;  ///< The fewest lanes of any of the cards.

    const Expectation* find(std::string_view name) const {
      for (const Expectation& figure : figures) {
        if (figure.name == name) return &figure;
      }
      return nullptr;
    }
    bool finds_slow(const Figure& figure) const {
      const Expectation* expected = find(figure.name);
      return expected != nullptr &&
             figure.bytes_per_second < expected->bytes_per_second * (1 - expected->tolerance);
    }

    ROWBENCH_FIELDS(source, file, cards, figures)
    ROWBENCH_OPTIONAL_FIELDS(pcie_width)
  };
  struct Phase {
    std::string name;
    double start = 0, end = 0;  ///< In seconds since the run began.
    ROWBENCH_FIELDS(name, start, end)
  };
  struct Traffic {
    double seconds = 0;
    double bytes = 0;  ///< Moved up to then.
    ROWBENCH_FIELDS(seconds, bytes)
  };

  std::string verdict = "UNTESTED";
  std::vector<Finding> findings;  ///< The gravest first.
  double seconds = 0;
  double memory_covered = 0, sms_covered = 0;
  int sms = 0;
  std::int64_t launches_verified = 0;
  std::optional<int> known_answers_met;
  std::optional<std::vector<Unit>> units;
  std::optional<double> power_watts, power_limit_watts, gigabytes_per_joule;
  std::vector<Figure> figures;
  Baseline baseline;
  Telemetry telemetry;
  std::vector<Phase> phases;
  std::vector<Traffic> traffic;

  static constexpr NumberRange number_range = any_figure;
  ROWBENCH_FIELDS(verdict, findings, seconds, memory_covered, sms_covered, sms, launches_verified,
                  power_watts, power_limit_watts, gigabytes_per_joule, figures, baseline, telemetry, phases,
                  traffic)
  ROWBENCH_OPTIONAL_FIELDS(known_answers_met, units)
};

/// The contents of a baseline file.
struct KnownCards {
  struct Card {
    std::string model, uuid;
    std::vector<Health::Figure> figures;
    std::optional<int> pcie_width;
    ROWBENCH_FIELDS(model, uuid, figures)
    ROWBENCH_OPTIONAL_FIELDS(pcie_width)
  };

  int schema_version = 1;
  std::vector<Card> cards;

  static constexpr NumberRange number_range = positive_figure;
  ROWBENCH_FIELDS(schema_version, cards)
};

}  // namespace rowbench::suite
