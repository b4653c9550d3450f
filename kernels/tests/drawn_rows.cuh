// Layouts and arrays that are drawn from a seed, for the generated tests.
#pragma once

#include <cmath>
#include <numeric>

#include <rowbench/detail/schedule/device_limits.cuh>
#include <rowbench/layouts.hpp>

#include "gpu_test.cuh"
#include "reference/rows.hpp"
#include "test_seed.hpp"

namespace rowbench::test {

class Dice {
 public:
  explicit Dice(unsigned trial) : random_(std::uint64_t{seed()} << 32 | trial) {}

  std::uint64_t bits() { return random_(); }
  int below(int limit) { return static_cast<int>(bits() % limit); }
  /// From 0 to about `most`: log-uniform, and often next to a power of two.
  int size(int most) {
    const auto drawn = static_cast<unsigned>(std::pow(most + 2.0, below(1000) / 1000.0));
    return static_cast<int>(below(4) == 0 ? std::bit_floor(drawn) + below(3) : drawn) - 1;
  }

  /// Rows of about `items` in all, in stretches that are empty, alike or mixed.
  std::vector<int> lengths(int items) {
    std::vector<int> all;
    do {
      const int longest = size(items), rows = 1 + size(items / (longest + 1));
      const bool are_alike = below(3) == 0;
      for (int i = 0; i < rows; ++i) items -= 1 + all.emplace_back(are_alike ? longest : size(longest));
    } while (items > 0);
    return all;
  }

 private:
  std::mt19937_64 random_;
};

/// Calls `check(dice)` for each trial, on any of the GPUs.
void for_trials(int count, auto check) {
  int gpus = 0;
  ASSERT_CUDA(cudaGetDeviceCount(&gpus));
  for (int trial = 0; trial < count && !testing::Test::HasFailure(); ++trial) {
    SCOPED_TRACE(testing::Message() << "trial " << trial << " of ROWBENCH_TEST_SEED=" << seed());
    ASSERT_CUDA(cudaSetDevice(trial % gpus));
    Dice dice(trial);
    check(dice);
  }
  ASSERT_CUDA(cudaSetDevice(0));
}

/// A T's low half is the odd factor, and its high half the term, of a map x -> a x + b.
template <class T>
struct Chain {
  __host__ __device__ T operator()(std::uint64_t earlier, std::uint64_t later) const {
    constexpr std::uint64_t low = (std::uint64_t{1} << 4 * sizeof(T)) - 1;
    return static_cast<T>((earlier * later & low) + (earlier & ~low) * (later & low) + (later & ~low));
  }
  template <class>
  static T identity() {
    return 1;
  }
};

template <class T>
std::vector<T> odd_values(Dice& dice, std::size_t count) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(dice.bits() | 1);
  return values;
}

/// An array at any alignment that its type allows, which ends where its memory does.
template <class T>
class Shifted {
 public:
  Shifted(Dice& dice, std::vector<T> values)
      : shift_(dice.below(2) * dice.below(130)),
        buffer_((values.insert(values.begin(), shift_, T{}), values)) {}

  T* get() const { return buffer_.get() + shift_; }
  std::vector<T> read() const {
    const std::vector<T> all = buffer_.read();
    EXPECT_EQ(std::count(all.begin(), all.begin() + shift_, T{}), shift_) << "wrote before an array";
    return {all.begin() + shift_, all.end()};
  }

 private:
  int shift_;
  Buffer<T> buffer_;
};

/// Where a layout's items lie, row after row, in an array of `extent`.
struct Packing {
  std::vector<std::int64_t> offsets{0};
  std::vector<int> places;
  int extent = 0;

  void add_row(int first, int length, int step = 1) {
    for (int i = 0; i < length; ++i) places.push_back(first + i * step);
    offsets.push_back(std::ssize(places));
    if (length > 0) extent = std::max(extent, places.back() + 1);
  }
  reference::Rows rows() const { return {0, std::ssize(offsets) - 1, 0, offsets.data()}; }

  template <class T>
  std::vector<T> pack(const std::vector<T>& array) const {
    std::vector<T> packed;
    for (const int place : places) packed.push_back(array[place]);
    return packed;
  }
  template <class T>
  std::vector<T> unpack(const std::vector<T>& packed, std::vector<T> array) const {
    for (std::size_t i = 0; i < places.size(); ++i) array[places[i]] = packed[i];
    return array;
  }
};

inline constexpr int most_drawn_items = 300'000;

/// On which drawn inputs count as large.
inline detail::DeviceLimits device_with_tiny_l2() {
  detail::DeviceLimits device = detail::DeviceLimits::current();
  device.l2_bytes = 128;
  return device;
}

/// Regular, or ragged with offsets of either width, which may be a slice's.
class DrawnRows {
 public:
  explicit DrawnRows(Dice& dice) : DrawnRows(dice, lengths_of(dice)) {}
  DrawnRows(Dice& dice, const std::vector<int>& lengths)
      : is_regular_(std::count(lengths.begin(), lengths.end(), lengths[0]) == std::ssize(lengths) &&
                    dice.below(4) > 0),
        offsets_(offsets_of(lengths, is_regular_ ? 0 : dice.below(2) * dice.size(300))),
        narrow_(dice, offsets_),
        wide_(dice, {offsets_.begin(), offsets_.end()}),
        layout(is_regular_          ? Rows(lengths.size(), lengths[0])
               : dice.below(2) == 0 ? Rows(narrow_.get(), lengths.size(), offsets_.back())
                                    : Rows(wide_.get(), lengths.size(), offsets_.back() - offsets_[0])) {
    for (std::size_t row = 0; row < lengths.size(); ++row) packing.add_row(offsets_[row], lengths[row]);
    packing.extent = offsets_.back();
  }

  static std::vector<int> lengths_of(Dice& dice, int most = most_drawn_items) {
    const int items = most >> dice.below(6);
    if (dice.below(2) == 0) return dice.lengths(items);
    const int columns = dice.size(items);
    return std::vector(1 + dice.below(1 + items / (columns + 1)), columns);
  }

 private:
  bool is_regular_;
  std::vector<int> offsets_;
  Shifted<int> narrow_;
  Shifted<std::int64_t> wide_;

 public:
  Rows layout;
  Packing packing;
};

struct DrawnAxis {
  explicit DrawnAxis(Dice& dice) {
    const int inner = 1 + (dice.below(2) == 0 ? dice.size(3000) : dice.below(1500)),
              longest = most_drawn_items / inner,
              length = dice.below(2) == 0 ? dice.size(longest) : dice.below(longest);
    layout = {1 + dice.size(most_drawn_items / inner / (length + 1)), length, inner};
    for (int row = 0; row < layout.outer * inner; ++row)
      packing.add_row(row / inner * length * inner + row % inner, length, inner);
  }

  Axis layout{};
  Packing packing;
};

struct DrawnVectors {
  explicit DrawnVectors(Dice& dice)
      : inner(1 + dice.size(1100)),
        lines(dice, DrawnRows::lengths_of(dice, most_drawn_items / inner)),
        layout{lines.layout, inner} {
    const reference::Rows rows = lines.packing.rows();
    const int origin = lines.packing.extent - static_cast<int>(lines.packing.places.size());
    for (int row = 0; row < rows.last * inner; ++row) {
      const int begin = rows.begin(row / inner);
      packing.add_row((origin + begin) * inner + row % inner, rows.end(row / inner) - begin, inner);
    }
    packing.extent = lines.packing.extent * inner;
  }

  int inner;
  DrawnRows lines;
  VectorRows layout;
  Packing packing;
};

struct DrawnPitchedRows {
  explicit DrawnPitchedRows(Dice& dice) {
    const int columns = dice.size(most_drawn_items / 4), pitch = columns + dice.size(200);
    layout = {1 + dice.below(1 + most_drawn_items / 2 / (pitch + 1)), columns, pitch};
    for (int row = 0; row < layout.count; ++row) packing.add_row(row * pitch, columns);
  }

  PitchedRows layout{};
  Packing packing;
};

/// Rows that flags mark, or keys.
template <bool HasKeys>
class DrawnMarks {
  using Mark = std::conditional_t<HasKeys, int, char>;

 public:
  explicit DrawnMarks(Dice& dice) : marks_(dice, draw(dice)), layout{marks_.get(), packing.extent} {}

  Packing packing;

 private:
  std::vector<Mark> draw(Dice& dice) {
    std::vector<Mark> marks;
    for (const int length : dice.lengths(most_drawn_items >> dice.below(6))) {
      packing.add_row(packing.extent, 1 + length);
      const Mark head = HasKeys ? packing.offsets.size() % 2 : 1 + dice.below(100);
      marks.push_back(head);
      marks.insert(marks.end(), length, HasKeys ? head : 0);
    }
    if (!HasKeys) marks[0] = dice.below(2);
    return marks;
  }

  Shifted<Mark> marks_;

 public:
  std::conditional_t<HasKeys, EqualKeys<int*>, HeadFlags<char*>> layout;
};

}  // namespace rowbench::test
