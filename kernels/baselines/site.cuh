// For programs written against an earlier interface. Nothing in rowbench uses it.
#pragma once

#include <baselines/call.cuh>

namespace rowbench::baselines {

using Route = Call;

/// CallArguments that can be filled in by hand.
struct Site {
  Rows rows;
  std::function<std::int64_t(std::int64_t row)> begin_on_host;
  std::function<void*(std::size_t bytes)> allocate;
  cudaStream_t stream;

  int row_count() const { return static_cast<int>(rows.count()); }
  int items() const { return static_cast<int>(rows.items()); }

  template <class T>
  T* scratch(std::size_t count) const {
    return static_cast<T*>(allocate(count * sizeof(T)));
  }
  template <class T>
  T* array(std::size_t count) const {
    return scratch<T>(count);
  }
};

inline Rows device_rows(const Site& site) { return site.rows; }
inline std::int64_t begin_on_host(const Site& site, std::int64_t row) { return site.begin_on_host(row); }

}  // namespace rowbench::baselines
