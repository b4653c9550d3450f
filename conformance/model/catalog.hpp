#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "conformance/model/primitive.hpp"

namespace rowbench::suite {

/// Every primitive that a program knows, with its implementations.
class Catalog {
 public:
  /// The primitives that come with rowbench.
  static Catalog built_in();

  /// Adds a primitive, and makes its specification available as the implementation `reference`.
  Primitive& add(Primitive primitive);

  const std::deque<Primitive>& primitives() const { return primitives_; }
  /// These throw InputError if there is no such primitive.
  Primitive& primitive(std::string_view name);
  const Primitive& primitive(std::string_view name) const;

 private:
  std::deque<Primitive> primitives_;
};

/// The files that hold a user's own data.
struct InputPaths {
  std::vector<std::string> inputs;
  std::string offsets;      ///< Optional: where the rows of the inputs begin.
  std::optional<int> axis;  ///< The one along which the rows of dense inputs run, as in NumPy.
};

/// A problem that was read from files.
struct GivenProblem {
  InputPaths paths;
  Problem problem;
};

/// `primitive/variant/type/shape`. It points into a Catalog.
struct Workload {
  const Primitive* primitive;
  const Variant* variant;
  Type type;
  Shape shape;
  std::shared_ptr<const GivenProblem> given;  ///< Null where the inputs are generated.

  std::string name() const;
};

/// A workload and one of its implementations.
struct Case {
  Workload workload;
  const Implementation* implementation;

  std::string name() const { return workload.name() + "/" + implementation->name; }
  /// Whether a pass would only say that the reference agrees with itself.
  bool proves_nothing() const {
    return implementation->role == Role::reference && workload.shape.kind != Shape::Kind::example;
  }
};

/// The most rows that `looped` is run on: a few milliseconds' worth.
inline constexpr std::int64_t looped_rows = 256;

/// Whether the workload lies within what the implementation declares.
bool offers(const Implementation& implementation, const Workload& workload);

}  // namespace rowbench::suite
