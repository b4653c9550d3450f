// What the verified load needs of a GPU. The tests have a rig on the CPU.
#pragma once

#include <optional>

#include "bench/qualify/load/units.hpp"
#include "conformance/device/device.hpp"

namespace rowbench::suite::load {

/// It starts on a multiple of 16 bytes, and is a multiple of 4 long. The bytes up to the next multiple of 16
/// may be written too.
using Memory = std::span<std::byte>;
/// SMs, by the numbers that PTX's `%smid` gives.
using Sms = std::vector<int>;

/// What memory is to hold: a copy of other memory, or else noise that depends on the address.
struct Contents {
  const std::byte* original = nullptr;
  Random noise{0};
  bool inverted = false;  ///< Of the noise.

  ROWBENCH_ANYWHERE std::uint64_t noise_at(const void* address) const {
    const std::uint64_t bits = noise.bits(reinterpret_cast<std::uintptr_t>(address) / 8);
    return inverted ? ~bits : bits;
  }
};

/// One wrong word, of the earliest check that found any.
struct Difference {
  const std::byte* address;
  std::uint32_t expected, actual;
  unsigned long long words;  ///< How many were wrong, in all the checks since the last wait.
};

/// Damage to one word, for planted faults.
struct Tampering {
  std::uint32_t* word;
  std::uint32_t set = 0, flip = 0;
  int sm = -1;  ///< If given, it happens only when that SM is free to work.
};

/// Operations are enqueued on one stream, and throw GpuError.
class Rig {
 public:
  virtual ~Rig() = default;

  virtual std::int64_t total_bytes() const = 0;
  /// Memory that lasts as long as the rig. Empty once there is no more to spare.
  virtual Memory take(std::int64_t bytes) = 0;
  /// A device with a stream and a pool of its own, whose memory is free again once it is destroyed.
  virtual std::unique_ptr<Device> open_side_device() const = 0;
  virtual Stream stream() const = 0;
  virtual const Sms& sms() const = 0;

  virtual void write(Memory memory, const Contents& contents) = 0;
  /// If it `inverts`, it then leaves the complement of the contents there.
  virtual void check(Memory memory, const Contents& contents, bool inverts) = 0;
  /// The call writes `result`, among other outputs.
  virtual void launch(const Call& call, Memory /*result*/) {
    call.launch(stream());
    if (call.finish) call.finish(stream());
  }
  virtual void tamper(const Tampering& tampering) = 0;
  /// Waits for all of that, and tells what the checks since the last wait found.
  virtual std::optional<Difference> wait() = 0;
  /// Waits for what `enqueue` puts on the stream, and returns its nanoseconds by the device's own clock, to
  /// which a busy host that wakes late adds nothing.
  virtual double time(const std::function<void()>& enqueue) = 0;

  /// The most that a block can have.
  virtual int shared_bytes() const = 0;
  /// Runs it once for each SM, and waits. It may leave an SM out, and run on another twice.
  virtual std::vector<Digest> exercise(const Exercise& exercise) = 0;
  /// Replaces so much host memory by what comes back from a copy to the GPU.
  virtual void round_trip(std::span<std::byte> data) = 0;
  static constexpr std::int64_t round_trip_bytes = 1 << 20;

  /// Keeps what `enqueue` puts on the stream off all other SMs, and returns whether that was seen to hold.
  /// The work must not wait for the GPU, nor need all its blocks to be resident.
  virtual bool confine(const Sms& only, const std::function<void()>& enqueue) = 0;

  /// As `confine`, which all the SMs do not need.
  bool run_on(const Sms& only, const std::function<void()>& enqueue) {
    if (only.size() < sms().size()) return confine(only, enqueue);
    enqueue();
    return true;
  }
};

}  // namespace rowbench::suite::load
