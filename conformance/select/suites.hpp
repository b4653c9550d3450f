// Which workloads each suite holds.
#pragma once

#include <vector>

#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

/// A suite has large shapes to time, and awkward ones to check.
enum class Purpose { timing, checking };

/// What shapes are chosen for where there is no GPU to ask: an H100.
inline constexpr int usual_sms = 132, usual_architecture = 90;

const std::vector<std::string>& suite_names();

/// One entry of a suite: a shape, and which variants and types run on it unless the user names others.
struct SuiteEntry {
  enum class Breadth {
    headline,  ///< The headline variant on f32.
    cross,     ///< Every variant on f32, and the first variant on every type.
    all,       ///< Every variant on every type.
    axes,  ///< Every variant on f32 or its only type, and one variant on every type: the headline, if it has
           ///< it.
  };
  std::string shape;
  Breadth breadth;
  /// Takes the place of `shape` where the size is fixed in bytes.
  std::function<std::string(const Variant&, Type)> shape_for;
  std::string variant;  ///< Optional: takes the headline variant's place.
};

/// Throws InputError for an unknown suite.
std::vector<SuiteEntry> suite_entries(const std::string& suite, Purpose purpose, const Primitive& primitive,
                                      int sms = usual_sms, int architecture = usual_architecture);

}  // namespace rowbench::suite
