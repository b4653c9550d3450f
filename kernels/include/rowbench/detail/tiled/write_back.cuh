// A transform's function is given copies of its inputs. What it writes to one is found by comparing bits, and
// stored. For a function that writes to none, all of this compiles to nothing.
#pragma once

#include <thrust/detail/raw_reference_cast.h>

#include <rowbench/detail/core/failure.cuh>
#include <rowbench/detail/core/iterators.cuh>

namespace rowbench::detail {

/// Of the copy of an unwrapped iterator's item.
template <class In>
class WriteBack {
  using Value = ValueOf<In>;

 public:
  __device__ explicit WriteBack(Value& copy) : copy_(copy), before_(Words<Value>::of(copy)) {
    if constexpr (std::is_class_v<Value>) {
      // Padding is undefined, and so may differ from itself until it is given a value.
#pragma unroll
      for (unsigned& word : before_.word) asm("" : "+r"(word));
      memcpy(static_cast<void*>(&copy), before_.word, sizeof(Value));
    }
  }

  __device__ void store(In in, int i) const {
    const Words<Value> after = Words<Value>::of(copy_);
    bool has_changed = false;
#pragma unroll
    for (int k = 0; k < after.count; ++k) has_changed |= before_.word[k] != after.word[k];
    if (!has_changed) return;
    if constexpr (requires {
                    { thrust::raw_reference_cast(in[i]) } -> std::same_as<Value&>;
                  }) {
      thrust::raw_reference_cast(in[i]) = copy_;
    } else {
      detail::fail("the function of a transform wrote to a read-only input");
    }
  }

 private:
  const Value& copy_;
  Words<Value> before_;
};

template <class... Ins>
class WriteBack<Zip<Ins...>> {
  using Parts = cuda::std::tuple<WriteBack<Ins>...>;

 public:
  __device__ explicit WriteBack(ValueOf<Zip<Ins...>>& copies)
      : parts_(cuda::std::apply([](auto&... copy) { return Parts(copy...); }, copies)) {}

  __device__ void store(const Zip<Ins...>& in, int i) const {
    store_each(in, i, typename Zip<Ins...>::Indices{});
  }

 private:
  template <std::size_t... I>
  __device__ void store_each(const Zip<Ins...>& in, int i, cuda::std::index_sequence<I...>) const {
    (cuda::std::get<I>(parts_).store(cuda::std::get<I>(in.parts), i), ...);
  }

  Parts parts_;
};

}  // namespace rowbench::detail
