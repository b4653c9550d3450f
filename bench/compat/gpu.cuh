// Registering GPU implementations by name, through a Site and a Route.
#pragma once

#include <baselines/site.cuh>

#include "conformance/primitives/on_gpu.cuh"

namespace rowbench::suite {

inline baselines::Site site_of(const Arguments& arguments, std::size_t operand = 0) {
  return {device_rows(arguments, operand),
          [rows = arguments.rows(operand).all()](std::int64_t row) { return rows.begin(row); },
          arguments.allocate, arguments.stream};
}

inline Implementation& implement_tuned(Primitive& primitive) {
  return primitive.implement(tuned_implementation());
}
inline Implementation& implement_baseline(Primitive& primitive, const std::string& name) {
  return primitive.implement(baseline_named(name));
}

/// Offers a variant through `route_of(site, task)`, where `task_of(Tag<T>{}, arguments)` describes the work.
template <class TypeList, class TaskOf, class RouteOf>
void provide_route(Implementation& implementation, const std::string& variant, TypeList types, TaskOf task_of,
                   RouteOf route_of) {
  implementation.provide(variant, types,
                         [=](auto tag, const Arguments& a) { return route_of(site_of(a), task_of(tag, a)); });
}

template <class Tuned, class Looped = CommonTypes, class Peers = CommonTypes>
struct Coverage {
  Tuned tuned;
  Looped looped;
  Peers peers;
};

}  // namespace rowbench::suite
