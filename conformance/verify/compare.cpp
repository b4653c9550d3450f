#include "conformance/verify/compare.hpp"

#include <fmt/format.h>

#include <cstring>
#include <mutex>

#include "conformance/verify/error_bound.hpp"
#include "conformance/verify/tolerance.hpp"
#include "reference/host/parallel.hpp"

namespace rowbench::suite {
namespace {

/// The least index that `find_in(begin, end)` gives for any range, where it gives `end` for none.
template <class FindIn>
std::optional<std::int64_t> find_first(std::int64_t count, FindIn find_in) {
  std::optional<std::int64_t> first;
  std::mutex mutex;
  host::for_each_range(count, [&](std::int64_t begin, std::int64_t end) {
    const std::int64_t found = find_in(begin, end);
    if (found == end) return;
    const std::lock_guard lock(mutex);
    first = std::min(first.value_or(found), found);
  });
  return first;
}

template <class T>
double allowed_error(double expected, double bound) {
  constexpr Spacing spacing = spacing_of(type_of(Tag<T>{}));
  return spacing.allowed_error(expected, bound);
}

template <class T>
bool is_right(T expected, T actual, const Accumulated<T>* bound) {
  if constexpr (std::integral<T>) {
    return expected == actual;
  } else {
    const auto want = static_cast<double>(expected), got = static_cast<double>(actual);
    return agree(want, got, bound != nullptr ? allowed_error<T>(want, *bound) : 0);
  }
}

template <class T>
std::string describe(T expected, T actual, const Accumulated<T>* bound) {
  if constexpr (std::integral<T>) {
    return fmt::format("expected {}, got {}", expected, actual);
  } else {
    const auto want = static_cast<double>(expected), got = static_cast<double>(actual);
    const std::string margin =
        bound != nullptr ? fmt::format(" within {:.3g}", allowed_error<T>(want, *bound)) : "";
    return fmt::format("expected {}{}, got {}", static_cast<Accumulated<T>>(want), margin,
                       static_cast<Accumulated<T>>(got));
  }
}

}  // namespace

std::optional<Mismatch> find_mismatch(const Array& expected, const Array& error_bounds,
                                      std::span<const std::byte> actual, std::int64_t offset) {
  std::optional<Mismatch> mismatch;
  visit_type(expected.type(), [&]<class T>(Tag<T>) {
    const std::int64_t first = offset / size_of(expected.type());
    const T* want = expected.data<T>() + first;
    const T* got = reinterpret_cast<const T*>(actual.data());
    const Accumulated<T>* bounds =
        error_bounds.count() > 0 ? error_bounds.data<Accumulated<T>>() + first : nullptr;
    const auto bound_of = [=](std::int64_t i) { return bounds != nullptr ? bounds + i : nullptr; };
    const auto wrong =
        find_first(std::ssize(actual) / size_of(expected.type()), [=](std::int64_t i, std::int64_t end) {
          if (std::memcmp(want + i, got + i, (end - i) * sizeof(T)) == 0) return end;
          while (i < end && is_right(want[i], got[i], bound_of(i))) ++i;
          return i;
        });
    if (wrong) mismatch = Mismatch{first + *wrong, describe(want[*wrong], got[*wrong], bound_of(*wrong))};
  });
  return mismatch;
}

std::optional<std::int64_t> find_difference(std::span<const std::byte> a, std::span<const std::byte> b) {
  return find_first(std::ssize(a), [=](std::int64_t begin, std::int64_t end) -> std::int64_t {
    if (std::memcmp(&a[begin], &b[begin], end - begin) == 0) return end;
    return std::mismatch(a.begin() + begin, a.begin() + end, b.begin() + begin).first - a.begin();
  });
}

}  // namespace rowbench::suite
