// Prometheus's text format.
#pragma once

#include <fmt/format.h>

#include <string>
#include <utility>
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
  void set_common_labels(const Labels& labels) { common_ = text_of(labels); }

  /// With no timestamp, which the node exporter's textfile collector does not take.
  template <class Number>
  void sample(const Gauge& gauge, Number value, const Labels& labels = {}) {
    const std::string all = text_of(labels) + common_;
    block_of(gauge) +=
        fmt::format("rowbench_{}{} {}\n", gauge.name, all.empty() ? "" : '{' + all.substr(1) + '}', value);
  }

  /// What has come since the last call. Of the gauges in it, only the last may then get more samples.
  std::string take_text() {
    std::string all;
    for (auto& [name, block] : blocks_) all += std::exchange(block, {});
    return all;
  }

 private:
  /// Each after a comma. An empty one is absent.
  static std::string text_of(const Labels& labels) {
    std::string all;
    for (const auto& [name, text] : labels) {
      if (!text.empty()) all += fmt::format(",{}=\"{}\"", name, escaped(text));
    }
    return all;
  }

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

  std::string common_;
  std::vector<std::pair<std::string, std::string>> blocks_;  ///< Each gauge's name and lines.
};

}  // namespace rowbench::suite
