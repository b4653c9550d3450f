#include "bench/qualify/load/diagnosis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/util/clock.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite::load {
namespace {

using Kind = Fault::Kind;
constexpr int most_repeats = 200, enough_recurrences = 8;

class Diagnosis {
 public:
  Diagnosis(Rig& rig, const Arena& arena, const WrongWord& mismatch)
      : rig_(rig),
        arena_(arena),
        mismatch_(mismatch),
        slot_(arena.slots()[arena.slot_of(mismatch.difference.address)]),
        spare_(arena.slots().last(2)[slot_.data() == arena.slots().back().data() ? 0 : 1]) {}

  Fault find() {
    int repeats = 0, recurrences = 0;
    Difference latest = mismatch_.difference;
    for (; repeats < most_repeats && recurrences < enough_recurrences; ++repeats) {
      const std::optional<Difference> difference = attempt(slot_, mismatch_.sms);
      latest = difference.value_or(latest);
      recurrences += difference ? 1 : 0;
    }
    if (recurrences == 0) return at_word(Kind::upset, latest, fmt::format("{} repeats were right", repeats));

    // A fault of that rate gets through so many once in 20,000 times.
    tries_ = 10 * repeats / recurrences;
    const std::string rate = fmt::format("{} of {} repeats there were wrong", recurrences, repeats);
    if (!fails(spare_, mismatch_.sms)) {
      return at_word(Kind::address, bad_cell_in(slot_).value_or(latest),
                     fmt::format("{}, and none of {} in other memory", rate, tries_));
    }
    if (const Sms sms = guilty_sms(); !sms.empty()) {
      return {
          .kind = Kind::sm,
          .detail = fmt::format("SM {}{} gives wrong results for {} in any memory, and other SMs do not",
                                sms.size() > 1 ? "in the group " : "", fmt::join(sms, ", "), mismatch_.work),
          .sms = sms};
    }
    if (const std::optional<Difference> cell = bad_cell_in(mismatch_.golden))
      return at_word(Kind::address, *cell, "the copy that results are compared with lay there");
    return at_word(Kind::recurring, latest, rate + ", and so are some in other memory and on other SMs");
  }

 private:
  std::optional<Difference> attempt(Memory slot, const Sms& sms) {
    is_sound_ &= rig_.run_on(sms, [&] { mismatch_.attempt(slot); });
    return rig_.wait();
  }

  bool fails(Memory slot, const Sms& sms) {
    for (int i = 0; i < tries_ && is_sound_; ++i) {
      if (attempt(slot, sms)) return true;
      if (sms.size() < mismatch_.sms.size()) is_sound_ &= Clock::now() < deadline_;
    }
    return false;
  }

  /// Follows the fault through ever smaller halves. As many other SMs must then be right.
  Sms guilty_sms() {
    Sms suspects = mismatch_.sms;
    while (suspects.size() > 1) {
      const auto middle = suspects.begin() + std::ssize(suspects) / 2;
      const Sms first(suspects.begin(), middle), second(middle, suspects.end());
      const Sms* half = fails(spare_, first) ? &first : fails(spare_, second) ? &second : nullptr;
      if (half == nullptr || !is_sound_) break;
      suspects = *half;
    }
    Sms others = rig_.sms();
    std::erase_if(others, [&](int sm) { return contains(suspects, sm); });
    if (others.size() > suspects.size()) others.erase(others.begin(), others.end() - std::ssize(suspects));
    is_sound_ = true;
    deadline_ = Clock::now() + patience;
    return others.empty() || fails(spare_, others) || !is_sound_ ? Sms{} : suspects;
  }

  /// A word that does not keep what is written to it, in two pattern tests running.
  std::optional<Difference> bad_cell_in(Memory slot) {
    std::optional<Difference> earlier;
    for (int turn = 0; turn < 8 && !slot.empty(); ++turn) {
      test_pattern(rig_, {&slot, 1}, Random(turn));
      const std::optional<Difference> found = rig_.wait();
      if (found && earlier && found->address == earlier->address) return found;
      earlier = found;
    }
    return std::nullopt;
  }

  Fault at_word(Kind kind, const Difference& word, const std::string& evidence) const {
    const std::int64_t offset = arena_.offset_of(word.address);
    const std::uint32_t bits = word.expected ^ word.actual;
    const std::string more = word.words > 1 ? fmt::format(", one of {} wrong words", word.words) : "";
    return {kind,
            fmt::format("offset {:#x} read {:#010x} for {:#010x} (bits {:#x}{}) in {}; {}", offset,
                        word.actual, word.expected, bits, more, mismatch_.work, evidence),
            offset, bits};
  }

  /// A rare fault takes many tries to rule out, and each is slow on few SMs.
  static constexpr std::chrono::seconds patience{20};

  Rig& rig_;
  const Arena& arena_;
  const WrongWord& mismatch_;
  Memory slot_, spare_;
  int tries_ = 0;
  Clock::time_point deadline_ = Clock::now() + patience;
  bool is_sound_ = true;  ///< Every confinement held, and no series of tries was cut short.
};

}  // namespace

Fault diagnose(Rig& rig, const Arena& arena, const WrongWord& mismatch) {
  return Diagnosis(rig, arena, mismatch).find();
}

}  // namespace rowbench::suite::load
