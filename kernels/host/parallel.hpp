// Sharing rows among OpenMP's threads.
#pragma once

#include <algorithm>
#include <cstdint>

#include <rowbench/rows.hpp>

namespace rowbench::host {

/// Refers to a function, which must outlive it. Its users are compiled once for all functions.
template <class... Arguments>
class Callback {
 public:
  template <class Function>
  Callback(const Function& function)
      : function_(&function),
        call_([](const void* self, Arguments... all) { (*static_cast<const Function*>(self))(all...); }) {}

  void operator()(Arguments... all) const { call_(function_, all...); }

 private:
  const void* function_;
  void (*call_)(const void*, Arguments...);
};

/// Calls `work(begin, end)` from all threads on ranges that cover 0 to `count`. They start in order.
void for_each_range(std::int64_t count, Callback<std::int64_t, std::int64_t> work,
                    std::int64_t length = 1 << 14);

/// Rows whose items are vectors of `inner` elements, each column being a row of its own. Regular ones are a
/// middle axis.
struct Shape {
  Rows rows;
  std::int64_t inner = 1;
  std::int64_t gap = 0;  ///< The items between one row's end and the next row.
};

/// A thread takes columns in multiples of this, so that it reads long runs of memory.
inline constexpr std::int64_t panel_columns = 1024;

struct Part {
  std::int64_t first_row, last_row, first_column, last_column;
  bool is_shared;  ///< It is one long row, which the calling thread may share out itself.
};

/// Calls `work` on parts that cover the shape, from all threads unless it is small. If it `shares_rows`, a
/// row that would hold up the others comes afterwards, as a shared part.
void for_each_part(const Shape& shape, Callback<const Part&> work, bool shares_rows = false);

}  // namespace rowbench::host
