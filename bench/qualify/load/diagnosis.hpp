// From one wrong word to its cause, by repeating the work and moving it to other memory and other SMs.
#pragma once

#include "bench/qualify/load/arena.hpp"

namespace rowbench::suite::load {

struct Fault {
  enum class Kind {
    address,    ///< It stays with the memory.
    sm,         ///< It follows some SMs to other memory.
    upset,      ///< It did not happen again.
    recurring,  ///< It follows neither.
    unit,       ///< One kind of arithmetic or storage is wrong on some SMs.
    transfer,   ///< Data changed between the host and the GPU.
  };

  Kind kind;
  std::string detail;
  std::optional<std::int64_t> offset;  ///< Of a wrong word, in the arena.
  std::optional<std::uint32_t> bits;   ///< Those that were wrong in it.
  Sms sms;
  std::optional<std::string> unit;
};

struct WrongWord {
  std::string work;                     ///< Its name.
  std::function<void(Memory)> attempt;  ///< Enqueues all of the work afresh on a slot, with its checks.
  Difference difference;
  Sms sms;        ///< Those that it ran on.
  Memory golden;  ///< What it was compared with, if that is stored.
};

/// It overwrites the slot of the difference, and one of the arena's last two. The golden copy survives an
/// upset.
Fault diagnose(Rig& rig, const Arena& arena, const WrongWord& mismatch);

}  // namespace rowbench::suite::load
