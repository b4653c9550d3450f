#include "bench/qualify/load/unit_tests.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <future>

namespace rowbench::suite::load {

void UnitTests::run() {
  const Random random = random_.fork(turns_++);
  for (std::size_t unit = 0; unit < unit_names.size(); ++unit)
    test(static_cast<Unit>(unit), random.fork(unit));
  test_transfers(random);
}

void UnitTests::test(Unit unit, Random random) {
  const auto index = static_cast<std::size_t>(unit);
  const Exercise exercise{unit, random, rig_.shared_bytes() / 8};
  std::future<std::optional<std::uint64_t>> on_cpu = std::async(std::launch::async, right_sum_of, exercise);
  const std::vector<Digest> digests = rig_.exercise(exercise);
  const auto votes_for = [&](const Digest& one) {
    return std::ranges::count(digests, one.sum, &Digest::sum);
  };
  const Digest commonest = std::ranges::max(digests, {}, votes_for);
  const std::optional<std::uint64_t> exact = on_cpu.get();
  // SMs that all agree are not defective alike, so such a result counts neither way.
  if (exact && exact != commonest.sum && votes_for(commonest) == std::ssize(digests)) return;

  std::set<int> wrong;
  for (const Digest& digest : digests)
    (digest.sum == exact.value_or(commonest.sum) ? right_sms_.at(index) : wrong).insert(digest.sm);
  evidence_.units_verified.at(index) = wrong.empty() && right_sms_.at(index).size() == rig_.sms().size();
  if (wrong.empty()) return;
  faults_.record({.kind = Fault::Kind::unit,
                  .detail = fmt::format("{} on SM {} gives other results than {}", unit_names.at(index),
                                        fmt::join(wrong, ", "), exact ? "the CPU" : "on the other SMs"),
                  .sms = {wrong.begin(), wrong.end()},
                  .unit = std::string(unit_names.at(index))});
}

void UnitTests::test_transfers(Random random) {
  std::vector<std::uint64_t> sent(Rig::round_trip_bytes / 8);
  for (std::size_t i = 0; i < sent.size(); ++i) sent[i] = random.bits(i);
  std::vector<std::uint64_t> returned = sent;
  rig_.round_trip(std::as_writable_bytes(std::span(returned)));
  const auto [went, came] = std::ranges::mismatch(sent, returned);
  if (went == sent.end()) return;
  faults_.record({Fault::Kind::transfer,
                  fmt::format("{:#018x} went to the GPU, and came back as {:#018x}", *went, *came)});
}

}  // namespace rowbench::suite::load
