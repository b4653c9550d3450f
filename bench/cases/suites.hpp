// Which workloads each suite holds.
#pragma once

#include <vector>

#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

/// A suite has large shapes to time, and awkward ones to check.
enum class Purpose { timing, checking };

/// What shapes are chosen for where there is no GPU to ask: an H100.
inline constexpr int usual_sms = 132, usual_architecture = 90;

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
  std::string variant;    ///< Optional: takes the headline variant's place.
  Type type = Type::f32;  ///< The one that a breadth names.
};

struct Suite {
  /// For a GPU of so many SMs, in code for that architecture.
  using Entries = std::function<std::vector<SuiteEntry>(const Primitive&, int sms, int architecture)>;

  std::string name;
  Entries timed, checked = timed;
  bool draws_shapes = false;  ///< For a user's implementation, after the checked ones.
  bool needs_gpu = false;
  bool shows_weak_spots = false;  ///< After its table, which is too long to show them.
  bool times_a_copy_of_each_size = false;
  bool is_a_profile = false;  ///< It also times a copy and a read of each size, and by default no peer.
};

const std::vector<Suite>& all_suites();
/// Throws InputError for an unknown one.
const Suite& suite_named(std::string_view name);

/// 1 GiB of input, made on the GPU. From the headline variant on f32 in aligned rows of 1000, one thing
/// varies at a time.
std::vector<SuiteEntry> sweep_entries(const Primitive& primitive);

/// A problem's own shapes, whatever the suite; for checking, after some awkward ones.
std::vector<SuiteEntry> problem_entries(const Definition& problem, Purpose purpose);
/// How long each axis may be in shapes that the problem does not declare.
std::vector<std::int64_t> longest_axes(const Definition& problem);

/// Shapes that take each variant through every way in which the library schedules its tiles on a GPU of so
/// many SMs, in code for that architecture. They follow from the library's tuning, which changes their size
/// and not what they are checked against.
std::vector<SuiteEntry> schedule_entries(const Primitive& primitive, int sms, int architecture);

}  // namespace rowbench::suite
