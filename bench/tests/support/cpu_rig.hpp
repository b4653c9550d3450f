#pragma once

#include <cstring>
#include <utility>

#include "bench/qualify/load/rig.hpp"
#include "bench/util/clock.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite::test {

/// Host memory and the `host` implementations, in place of a GPU with eight SMs and 64 MiB, of which the
/// driver has one.
class CpuRig : public load::Rig {
 public:
  static constexpr std::int64_t mebibyte = 1 << 20;

  explicit CpuRig(std::int64_t free_bytes = 63 * mebibyte) : free_bytes_(free_bytes) {}

  std::int64_t total_bytes() const override { return 64 * mebibyte; }
  load::Memory take(std::int64_t bytes) override {
    if (bytes > free_bytes_) return {};
    free_bytes_ -= bytes;
    return {taken_.emplace_back(allocate_host(bytes)).get(), static_cast<std::size_t>(bytes)};
  }
  std::unique_ptr<Device> open_side_device() const override { return open_cpu(); }
  Stream stream() const override { return nullptr; }
  const load::Sms& sms() const override { return sms_; }

  double time(const std::function<void()>& enqueue) override {
    const Clock::time_point start = Clock::now();
    enqueue();
    return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
  }

  void write(load::Memory memory, const load::Contents& contents) override {
    std::memcpy(memory.data(), wanted_in(memory, contents), memory.size());
  }

  void check(load::Memory memory, const load::Contents& contents, bool inverts) override {
    auto* const words = reinterpret_cast<std::uint32_t*>(memory.data());
    const auto* const wanted = static_cast<const std::uint32_t*>(wanted_in(memory, contents));
    const std::size_t count = memory.size() / 4;
    const bool is_right = std::memcmp(words, wanted, memory.size()) == 0;
    for (std::size_t i = 0; i < count && (inverts || !is_right); ++i) {
      if (words[i] != wanted[i]) {
        if (!found_) found_ = {memory.data() + 4 * i, wanted[i], words[i], 0};
        ++found_->words;
      }
      if (inverts) words[i] = ~wanted[i];
    }
  }

  void tamper(const load::Tampering& tampering) override {
    if (tampering.sm < 0 || is_working(tampering.sm))
      *tampering.word = (*tampering.word | tampering.set) ^ tampering.flip;
  }

  std::optional<load::Difference> wait() override { return std::exchange(found_, std::nullopt); }

  bool confine(const load::Sms& only, const std::function<void()>& enqueue) override {
    working_ = only;
    enqueue();
    working_ = sms_;
    return true;
  }

  int shared_bytes() const override { return 1024; }
  std::vector<load::Digest> exercise(const load::Exercise& exercise) override {
    const std::uint64_t sum = right_sum_of(exercise).value_or(exercise.random.bits(0));
    std::vector<load::Digest> digests;
    digests.reserve(sms_.size());
    for (const int sm : sms_) digests.push_back({sm, sm == exercise.spoilt_sm ? sum + 1 : sum});
    return digests;
  }
  void round_trip(std::span<std::byte>) override {}

  bool is_working(int sm) const { return contains(working_, sm); }

 private:
  const void* wanted_in(load::Memory memory, const load::Contents& contents) {
    if (contents.original != nullptr) return contents.original;
    noise_.resize(memory.size() / 8 + 1);
    std::uint64_t* const noise = noise_.data();
    const std::byte* const start = memory.data();
    for (std::size_t i = 0, count = noise_.size(); i < count; ++i)
      noise[i] = contents.noise_at(start + 8 * i);
    return noise;
  }

  std::int64_t free_bytes_;
  load::Sms sms_{0, 1, 2, 3, 4, 5, 6, 7}, working_ = sms_;
  std::vector<std::shared_ptr<std::byte>> taken_;
  std::vector<std::uint64_t> noise_;
  std::optional<load::Difference> found_;
};

}  // namespace rowbench::suite::test
