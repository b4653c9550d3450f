// What the GPU implementations of all primitives share.
#pragma once

#include <baselines/site.cuh>
#include <rowbench/execution.cuh>

#include "conformance/device/cuda.cuh"
#include "conformance/model/primitive.hpp"

namespace rowbench::suite {

inline Rows device_rows(const Arguments& arguments, std::size_t operand = 0) {
  const RowsArgument& rows = arguments.operands[operand];
  const std::int64_t count = rows.layout.count(), items = rows.layout.items();
  if (!rows.layout.ragged()) return {count, rows.layout.columns()};
  if (rows.offset_type == Type::i64) return {static_cast<const std::int64_t*>(rows.offsets), count, items};
  return {static_cast<const std::int32_t*>(rows.offsets), count, items};
}

inline baselines::Site site_of(const Arguments& arguments, std::size_t operand = 0) {
  return {device_rows(arguments, operand),
          [rows = arguments.rows(operand).all()](std::int64_t row) { return rows.begin(row); },
          arguments.allocate, arguments.stream};
}

/// A call into the library, `run(execution)`. Its scratch is the harness's, so that it is poisoned and
/// guarded.
inline Call library_call(const Arguments& arguments,
                         const std::function<cudaError_t(const Execution&)>& run) {
  std::size_t bytes = 0;
  require(run(Execution::measure_scratch(bytes)));
  return {[=, scratch = arguments.allocate(bytes)](Stream stream) {
    require(run({stream, scratch, bytes}));
  }};
}

inline Implementation& implement_tuned(Primitive& primitive) {
  return primitive.implement({.name = "tuned", .role = Role::tuned, .promises = every_promise});
}

/// A peer, or with the name `looped` the baseline. Its promises are those that CUB and Thrust document.
inline Implementation& implement_baseline(Primitive& primitive, const std::string& name) {
  return primitive.implement({.name = name,
                              .role = name == "looped" ? Role::looped : Role::peer,
                              .promises = {.in_place = true, .any_alignment = true},
                              .size_limit = baselines::size_limit});
}

/// Offers a variant through `route(site, task)`, where `task_of(Tag<T>{}, arguments)` describes the work.
template <class TypeList, class TaskOf, class RouteOf>
void provide_route(Implementation& implementation, const std::string& variant, TypeList types, TaskOf task_of,
                   RouteOf route_of) {
  implementation.provide(variant, types, [=](auto tag, const Arguments& arguments) {
    const baselines::Route route = route_of(site_of(arguments), task_of(tag, arguments));
    return Call{route.launch, route.finish};
  });
}

/// The types of one variant, for each kind of implementation. Every type costs a baseline seconds of
/// compiling.
template <class Tuned, class Looped = CommonTypes, class Peers = CommonTypes>
struct Coverage {
  Tuned tuned;
  Looped looped;
  Peers peers;
};

}  // namespace rowbench::suite
