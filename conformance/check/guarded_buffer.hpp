#pragma once

#include <string>

#include "conformance/verify/compare.hpp"

namespace rowbench::suite {

/// Poisoned memory on a device, between two guard bands.
class GuardedBuffer {
 public:
  /// The contents begin `shift` bytes past a multiple of 256.
  GuardedBuffer(Device& device, std::string name, std::int64_t bytes, std::int64_t shift, std::byte poison);

  const std::string& name() const { return name_; }
  std::span<std::byte> contents() const { return contents_; }

  /// That the guard bands have not been written to.
  void expect_guards(Comparisons& comparisons) const;

 private:
  static constexpr std::int64_t band = 1024;

  std::string name_;
  std::byte poison_;
  std::shared_ptr<std::byte> memory_;
  std::span<std::byte> contents_;
};

}  // namespace rowbench::suite
