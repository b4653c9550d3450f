#include "conformance/verify/compare.hpp"

#include <atomic>
#include <cstring>

#include "conformance/verify/grid.hpp"

namespace rowbench::suite {
namespace {

using oracle::View;

/// A failure is noted as one word: the comparison's number above the element's.
constexpr int index_bits = 48;

View view_of(const void* memory, Type type) { return {const_cast<void*>(memory), type}; }

struct ValueDiffers {
  View expected, bounds, actual;
  Spacing spacing;
  bool takes_values;  ///< Rather than bits.

  ROWBENCH_ANYWHERE bool operator()(std::int64_t i) const {
    const double bound = bounds.exists() ? bounds.real(i) : 0;
    // The usual case comes first, since whether a rounded result is equal is too random to predict.
    if (bound > 0 && takes_values && std::fabs(actual.real(i) - expected.real(i)) < bound) return false;
    if (expected.integer(i) == actual.integer(i)) return false;
    if (bound == left_out || !takes_values) return bound != left_out;
    const double value = expected.real(i), found = actual.real(i);
    if (bound == any_special_value) return std::isfinite(found) || found == -value;
    return !agree(value, found, bounds.exists() ? spacing.allowed_error(value, bound) : 0);
  }
};

struct ByteDiffers {
  const std::byte *first, *second;
  std::int64_t first_size;
  std::byte value;

  ROWBENCH_ANYWHERE bool operator()(std::int64_t i) const {
    return (i < first_size ? first[i] : second[i - first_size]) != value;
  }
};

struct BytesDiffer {
  const std::byte *expected, *actual;

  ROWBENCH_ANYWHERE bool operator()(std::int64_t i) const { return expected[i] != actual[i]; }
};

struct GapDiffers {
  const std::byte* first;
  std::int64_t width, pitch;
  std::byte value;

  ROWBENCH_ANYWHERE bool operator()(std::int64_t gap) const {
    for (std::int64_t i = 0; i < width; ++i) {
      if (first[gap * pitch + i] != value) return true;
    }
    return false;
  }
};

struct HashColumn {
  View elements, digest;
  Random hash{0};

  ROWBENCH_ANYWHERE void operator()(std::int64_t column) const {
    std::uint64_t sum = 0;
    for (std::int64_t i = column; i < elements.last; i += digest.last)
      sum = hash.bits(sum ^ elements.integer(i));
    digest.set_integer(column, sum);
  }
};

/// On the CPU that is the usual case, and memcmp sees it several times sooner.
bool known_equal(Device& device, const Array& expected, const std::byte* actual) {
  if (device.is_gpu()) return false;
  std::atomic<bool> equal = true;
  on_all_cores(std::ssize(expected.bytes()), 1 << 18, [&](std::int64_t begin, std::int64_t end) {
    if (std::memcmp(expected.bytes().data() + begin, actual + begin, end - begin) != 0) equal = false;
  });
  return equal;
}

}  // namespace

Comparisons::Comparisons(Device& device) : device_(device), least_(device.allocate_array(Type::i64, 1)) {
  device.fill(least_.bytes(), std::byte{0xff});
}

template <class Test>
void Comparisons::note(std::int64_t count, Test test, Complaint complaint) {
  oracle::for_each_index(
      device_, count,
      oracle::NoteLeast<Test>{least_.data<unsigned long long>(), complaints_.size() << index_bits, test});
  complaints_.push_back(std::move(complaint));
}

void Comparisons::expect_values(const Array& expected, const Array& error_bounds, const std::byte* actual,
                                Complaint complaint) {
  if (known_equal(device_, expected, actual)) return;
  const Type type = expected.type();
  note(expected.count(),
       ValueDiffers{View::of(expected.placed_at(0)), View::of(error_bounds.placed_at(0)),
                    view_of(actual, type), spacing_of(type), is_float(type)},
       std::move(complaint));
}

void Comparisons::expect_bits(const Array& expected, const std::byte* actual, Complaint complaint) {
  if (known_equal(device_, expected, actual)) return;
  note(expected.count(), ValueDiffers{View::of(expected.placed_at(0)), {}, view_of(actual, expected.type())},
       std::move(complaint));
}

void Comparisons::expect_bytes(std::span<const std::byte> expected, const std::byte* actual,
                               Complaint complaint) {
  note(std::ssize(expected), BytesDiffer{expected.data(), actual}, std::move(complaint));
}

void Comparisons::expect_gaps(const std::byte* first, std::int64_t width, std::int64_t pitch,
                              std::int64_t count, std::byte value, Complaint complaint) {
  note(count, GapDiffers{first, width, pitch, value}, std::move(complaint));
}

void Comparisons::expect_filled(std::span<const std::byte> first, std::span<const std::byte> second,
                                std::byte value, Complaint complaint) {
  note(std::ssize(first) + std::ssize(second),
       ByteDiffers{first.data(), second.data(), std::ssize(first), value}, std::move(complaint));
}

std::optional<std::string> Comparisons::first_complaint() const {
  const std::int64_t least = *device_.fetch(Type::i64, least_.bytes()).data<std::int64_t>();
  if (least < 0) return std::nullopt;
  return complaints_[least >> index_bits](least & ((std::int64_t{1} << index_bits) - 1));
}

Array digest_of(Device& device, Type type, std::span<const std::byte> memory) {
  const std::int64_t count = std::ssize(memory) / size_of(type);
  Array digest = device.allocate_array(Type::u64, std::min(count, digest_length));
  oracle::for_each_index(
      device, digest.count(),
      HashColumn{{const_cast<std::byte*>(memory.data()), type, 1, 0, count}, View::of(digest)});
  return digest;
}

}  // namespace rowbench::suite
