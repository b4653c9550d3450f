// Values of any size, with an operator that does not commute.
#pragma once

namespace rowbench::test {

/// `Count` words and no default constructor. The first two words are a map x -> a x + b, and the last is
/// replaced.
template <class Word, int Count>
struct Map {
  explicit Map(unsigned bits) {
    for (int i = 0; i < Count; ++i) words[i] = static_cast<Word>(i == 0 ? bits | 1 : bits >> (8 + i));
  }
  bool operator==(const Map&) const = default;

  Word words[Count];
};

struct Compose {
  template <class Word, int Count>
  __host__ __device__ Map<Word, Count> operator()(const Map<Word, Count>& earlier,
                                                  Map<Word, Count> later) const {
    const unsigned a = later.words[0];
    later.words[0] = static_cast<Word>(a * earlier.words[0]);
    later.words[1] = static_cast<Word>(a * earlier.words[1] + later.words[1]);
    return later;
  }
};

}  // namespace rowbench::test
