#pragma once

#include <cstdint>
#include <string_view>

#include "conformance/model/anywhere.hpp"

namespace rowbench::suite {

/// A counter-based generator (SplitMix64): draw `i` depends only on the seed and on `i`, so inputs are the
/// same on every machine, whatever its thread count or standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : key_(mix(seed)) {}

  /// An independent sequence.
  Random fork(std::uint64_t label) const { return Random(bits(label) + 1); }
  Random fork(std::string_view label) const {
    Random result = *this;
    for (const char letter : label) result = result.fork(static_cast<unsigned char>(letter));
    return result;
  }

  ROWBENCH_ANYWHERE std::uint64_t bits(std::uint64_t i) const {
    return mix(key_ + (i + 1) * 0x9e3779b97f4a7c15);
  }
  /// Uniform on 0 to `limit - 1`.
  std::int64_t below(std::uint64_t i, std::int64_t limit) const {
    return static_cast<std::int64_t>(bits(i) >> 1) % limit;
  }
  /// The same with no division, for a `limit` under 2^52.
  ROWBENCH_ANYWHERE std::int64_t index(std::uint64_t i, std::int64_t limit) const {
    return static_cast<std::int64_t>((1 - unit(i)) * static_cast<double>(limit));
  }
  /// Uniform on (0, 1].
  ROWBENCH_ANYWHERE double unit(std::uint64_t i) const {
    return static_cast<double>(static_cast<std::int64_t>(bits(i) >> 11) + 1) * 0x1p-53;
  }

 private:
  ROWBENCH_ANYWHERE static std::uint64_t mix(std::uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
  }

  std::uint64_t key_;
};

}  // namespace rowbench::suite
