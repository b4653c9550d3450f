// For tests of what the library promises beyond the catalog's variants and types.
#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <utility>
#include <vector>

#include <rowbench/rows.hpp>

namespace rowbench::test {

#define ASSERT_CUDA(call) ASSERT_EQ((call), cudaSuccess)

/// The emulator is far slower than a GPU, and its GPUs are so small that less work takes the same ways.
constexpr int sized([[maybe_unused]] int on_gpu, [[maybe_unused]] int emulated) {
#ifdef ROWBENCH_EMULATED
  return emulated;
#else
  return on_gpu;
#endif
}

class GpuTest : public testing::Test {
 protected:
  void SetUp() override {
    if (int count = 0; cudaGetDeviceCount(&count) != cudaSuccess || count == 0)
      GTEST_SKIP() << "there is no usable GPU";
  }
};

/// Device memory for types that thrust::device_vector cannot hold, and far quicker to compile.
template <class T>
class Buffer {
 public:
  /// Poisoned.
  explicit Buffer(std::size_t count) : count_(count) {
    EXPECT_EQ(cudaMalloc(&data_, count * sizeof(T)), cudaSuccess);
    cudaMemset(data_, 0xa5, count * sizeof(T));
    cudaDeviceSynchronize();
  }
  Buffer(const std::vector<T>& values) : Buffer(values.size()) { write(values); }
  Buffer(const Buffer&) = delete;
  ~Buffer() { cudaFree(data_); }

  T* get() const { return data_; }

  void write(const std::vector<T>& values) const {
    cudaMemcpy(data_, values.data(), values.size() * sizeof(T), cudaMemcpyDefault);
    cudaDeviceSynchronize();
  }

  std::vector<T> read() const {
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    std::vector<std::byte> bytes(count_ * sizeof(T));
    cudaMemcpy(bytes.data(), data_, bytes.size(), cudaMemcpyDefault);
    const auto* values = reinterpret_cast<const T*>(bytes.data());
    return {values, values + count_};
  }

 private:
  T* data_ = nullptr;
  std::size_t count_;
};

inline std::vector<int> offsets_of(const std::vector<int>& lengths, int first = 0) {
  std::vector<int> offsets{first};
  for (const int length : lengths) offsets.push_back(offsets.back() + length);
  return offsets;
}

/// Rows on both sides: regular, or ragged with their offsets in device memory.
class Layout {
 public:
  Layout(int count, int columns)
      : offsets_(offsets_of(std::vector<int>(count, columns))), on_device_(0), rows_(count, columns) {}
  explicit Layout(const std::vector<int>& lengths) : Layout(lengths, 0, 0) {}
  /// A slice that begins at item `first`, and whose Rows are told of `spare` items more than it has.
  Layout(const std::vector<int>& lengths, int first, int spare)
      : offsets_(offsets_of(lengths, first)),
        on_device_(offsets_),
        rows_(on_device_.get(), lengths.size(), offsets_.back() - first + spare),
        after_(std::max(spare - first, 0)) {}

  operator const Rows&() const { return rows_; }
  int count() const { return static_cast<int>(rows_.count()); }
  /// Of the whole array.
  int items() const { return offsets_.back() + after_; }
  int begin(int row) const { return offsets_[row]; }

 private:
  std::vector<int> offsets_;
  Buffer<int> on_device_;
  Rows rows_;
  int after_ = 0;
};

template <class Second>
using Pairs = std::vector<std::pair<int, Second>>;

/// Short, long and ragged rows; the longest fill their tiles, and reach the second level of the carry tree.
template <class Check>
void for_each_layout(Check check) {
  for (const auto& [count, columns] : Pairs<int>{{1, 1}, {1, 1537}, {3000, 7}, {5, 20011}, {1, 600011}}) {
    SCOPED_TRACE(testing::Message() << count << "x" << columns);
    check(Layout(count, columns));
  }
  SCOPED_TRACE("ragged");
  std::vector<int> lengths{0, 1, 0, 570000, 31, 9000};
  lengths.resize(20000, 0);
  for (int i = 0; i < 3000; ++i) lengths.push_back(i % 23);
  check(Layout(lengths));
}

/// Slices of one tile and of many, with rows that are short or long. Each is told its own number of items,
/// and then the array's.
template <class Check>
void for_each_slice(Check check) {
  std::vector<int> many(sized(40000, 6000), 0);
  for (std::size_t i = 0; i < many.size(); ++i) many[i] = static_cast<int>(i % 37);
  for (const std::vector<int>& lengths :
       std::vector<std::vector<int>>{{3, 0, 5}, {0, 0}, {31, 0, 90001}, {sized(300000, 30000), 7, 0}, many}) {
    for (const auto& [first, spare] : Pairs<int>{{1, 0}, {50001, 0}, {3, 5}, {50001, 170000}}) {
      SCOPED_TRACE(testing::Message()
                   << lengths.size() << " rows from " << first << ", " << spare << " spare");
      check(Layout(lengths, first, spare));
    }
  }
}

/// `make(bits)` turns random bits into a value.
template <class Make>
auto random_vector(int count, Make make, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<decltype(make(0U))> values;
  for (int i = 0; i < count; ++i) values.push_back(make(static_cast<unsigned>(random())));
  return values;
}

template <class T, class Op>
std::vector<T> inclusive_on_host(std::vector<T> values, const Layout& rows, Op op) {
  for (int row = 0; row < rows.count(); ++row) {
    for (int i = rows.begin(row) + 1; i < rows.begin(row + 1); ++i) values[i] = op(values[i - 1], values[i]);
  }
  return values;
}

template <class T, class Op>
std::vector<T> exclusive_on_host(std::vector<T> values, const Layout& rows, const T& init, Op op) {
  for (int row = 0; row < rows.count(); ++row) {
    T total = init;
    for (int i = rows.begin(row); i < rows.begin(row + 1); ++i)
      values[i] = std::exchange(total, op(total, values[i]));
  }
  return values;
}

template <class T, class Op>
std::vector<T> reduce_on_host(const std::vector<T>& values, const Layout& rows, const T& init, Op op) {
  std::vector<T> totals(rows.count(), init);
  for (int row = 0; row < rows.count(); ++row) {
    for (int i = rows.begin(row); i < rows.begin(row + 1); ++i) totals[row] = op(totals[row], values[i]);
  }
  return totals;
}

template <class T>
testing::AssertionResult same(const std::vector<T>& actual, const std::vector<T>& expected) {
  const auto [a, e] = std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end());
  if (a == actual.end() && e == expected.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "they differ at " << a - actual.begin() << " of " << expected.size();
}

class Stream {
 public:
  Stream() { cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking); }
  Stream(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(stream_); }
  cudaStream_t get() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
};

/// What `enqueue(stream)` puts on a stream.
class Graph {
 public:
  explicit Graph(auto enqueue) {
    cudaGraph_t graph = nullptr;
    EXPECT_EQ(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeGlobal), cudaSuccess);
    enqueue(stream_.get());
    EXPECT_EQ(cudaStreamEndCapture(stream_.get(), &graph), cudaSuccess);
    EXPECT_EQ(cudaGraphInstantiate(&executable_, graph), cudaSuccess);
    cudaGraphDestroy(graph);
  }
  Graph(const Graph&) = delete;
  ~Graph() { cudaGraphExecDestroy(executable_); }

  cudaError_t launch() const { return cudaGraphLaunch(executable_, stream_.get()); }

 private:
  Stream stream_;
  cudaGraphExec_t executable_ = nullptr;
};

}  // namespace rowbench::test
