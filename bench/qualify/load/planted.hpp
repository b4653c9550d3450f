// Faults that stand in for bad hardware. They damage the data as it would, and the load is not told of them.
#pragma once

#include "bench/qualify/load/rig.hpp"

namespace rowbench::suite::load {

struct HardwareFault {
  enum class Kind {
    address,   ///< Bit 9 of one word is stuck at 1.
    sm,        ///< Whenever one SM takes part in a launch, it flips the lowest bit of a result.
    upset,     ///< One launch has the lowest bit of one result flipped.
    transfer,  ///< A bit flips on the way back to the host.
    unit,      ///< One unit of one SM flips a bit.
  };

  Kind kind;
  std::int64_t onset = 0;  ///< The launches that go well first.
  int sm = 5;
  /// Of the stuck word, as an Arena counts.
  std::int64_t offset = 0x2a41230;
  Unit unit = Unit::tensor_cores;
};

template <class Sound>
class Planted final : public Sound {
 public:
  explicit Planted(HardwareFault fault, const auto&... arguments) : Sound(arguments...), fault_(fault) {}

  Memory take(std::int64_t bytes) override {
    const Memory memory = Sound::take(bytes);
    if (const std::int64_t within = fault_.offset - taken_; within >= 0 && within < std::ssize(memory))
      stuck_ = reinterpret_cast<std::uint32_t*>(memory.data() + within);
    taken_ += std::ssize(memory);
    return memory;
  }

  void check(Memory memory, const Contents& contents, bool inverts) override {
    stick();
    Sound::check(memory, contents, inverts);
  }

  void launch(const Call& call, Memory result) override {
    stick();
    Sound::launch(call, result);
    auto* const word = reinterpret_cast<std::uint32_t*>(result.data()) + result.size() / 8;
    if (fault_.kind == Kind::upset && launches_ == fault_.onset) this->tamper({.word = word, .flip = 1});
    if (has_begun(Kind::sm)) this->tamper({.word = word, .flip = 1, .sm = fault_.sm});
    ++launches_;
  }

  std::vector<Digest> exercise(const Exercise& sound) override {
    Exercise exercise = sound;
    if (has_begun(Kind::unit) && exercise.unit == fault_.unit) exercise.spoilt_sm = fault_.sm;
    return Sound::exercise(exercise);
  }

  void round_trip(std::span<std::byte> data) override {
    Sound::round_trip(data);
    if (has_begun(Kind::transfer)) data[data.size() / 2] ^= std::byte{1};
  }

 private:
  using Kind = HardwareFault::Kind;

  bool has_begun(Kind kind) const { return fault_.kind == kind && launches_ >= fault_.onset; }

  void stick() {
    if (has_begun(Kind::address) && stuck_ != nullptr) this->tamper({.word = stuck_, .set = 1 << 9});
  }

  HardwareFault fault_;
  std::int64_t launches_ = 0, taken_ = 0;
  std::uint32_t* stuck_ = nullptr;
};

/// Opens the GPU as `open_gpu` does.
std::unique_ptr<Rig> open_gpu_rig(int index, std::optional<HardwareFault> fault);

}  // namespace rowbench::suite::load
