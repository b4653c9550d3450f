#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

namespace rowbench::suite {

/// The bytes in use of the whole GPU, its default pool, the host's heap and the host's other mappings.
/// Other processes count in the first, and other threads in the rest.
using Gauges = std::array<std::int64_t, 4>;

struct Leak {
  std::size_t gauge;
  std::int64_t calls;
  std::int64_t bytes_per_call;
};

/// Repeats `call` until no gauge grows with it, or one is shown to.
std::optional<Leak> find_leak(const std::function<void()>& call, const std::function<Gauges()>& read);

}  // namespace rowbench::suite
