// Prometheus's text format.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "bench/util/text.hpp"

namespace rowbench::suite {

/// Takes samples in any order, and writes those of each gauge together, as the format demands.
class Exposition {
 public:
  using Labels = std::vector<std::pair<std::string, std::string>>;

  struct Gauge {
    std::string_view name, help;
  };

  /// The samples that follow get these labels after their own.
  void set_common_labels(Labels labels) { common_ = std::move(labels); }

  /// With no timestamp, which the node exporter's textfile collector does not take.
  template <class Number>
  void sample(const Gauge& gauge, Number value, Labels labels = {}) {
    labels.insert(labels.end(), common_.begin(), common_.end());
    std::vector<std::string> pairs;
    for (const auto& [name, text] : labels) {
      if (!text.empty())
        pairs.push_back(fmt::format("{}=\"{}\"", name, escaped(text)));  // Empty means absent.
    }
    const std::string braces = pairs.empty() ? "" : fmt::format("{{{}}}", fmt::join(pairs, ","));
    block_of(gauge) += fmt::format("rowbench_{}{} {}\n", gauge.name, braces, value);
  }

  std::string text() const {
    std::string all;
    for (const auto& [name, block] : blocks_) all += block;
    return all;
  }

 private:
  static std::string escaped(const std::string& value) {
    std::string text;
    for (const char letter : valid_utf8(value)) {
      if (letter == '\\' || letter == '"' || letter == '\n') text += '\\';
      text += letter == '\n' ? 'n' : letter;
    }
    return text;
  }

  std::string& block_of(const Gauge& gauge) {
    for (auto& [name, block] : blocks_) {
      if (name == gauge.name) return block;
    }
    return blocks_
        .emplace_back(gauge.name, fmt::format("# HELP rowbench_{0} {1}\n# TYPE rowbench_{0} gauge\n",
                                              gauge.name, gauge.help))
        .second;
  }

  Labels common_;
  std::vector<std::pair<std::string, std::string>> blocks_;  ///< Each gauge's name and lines.
};

}  // namespace rowbench::suite
