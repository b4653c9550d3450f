#pragma once

#include "bench/qualify/load/rig.hpp"
#include "conformance/verify/trial.hpp"

namespace rowbench::suite::load {

/// One call of a reproducible implementation, which can be placed in any slot: first its inputs, then its
/// outputs, then its scratch. One slot, the golden copy, keeps the inputs and the outputs' right bits.
class Job {
 public:
  Job(Rig& rig, Case subject, const Trial& trial, Memory golden);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  const Case& subject() const { return subject_; }
  Memory golden() const { return golden_; }
  std::int64_t items() const { return items_; }
  std::int64_t input_bytes() const { return input_bytes_; }
  std::int64_t output_bytes() const;
  /// The least that a launch must move.
  std::int64_t launch_bytes() const { return launch_bytes_; }

  /// Fills the golden copy by a launch on the given SMs. Throws WrongResult unless that agrees with the
  /// trial's answers.
  void make_golden_copy(const Trial& trial, Device& side_device, const Sms& sms);

  // These enqueue work on another slot.
  void fill(Memory slot) const;
  void launch(Memory slot);
  void check_inputs(Memory slot) const;
  /// It leaves every bit wrong, so the next launch must change them all.
  void check_outputs(Memory slot) const;
  /// All four in turn.
  void run_afresh(Memory slot);

 private:
  struct Piece {
    std::int64_t start, bytes;
    Memory in(Memory slot) const { return slot.subspan(start, bytes); }
  };
  struct Placed {
    Arguments arguments;
    Call call;
  };

  const Call& call_in(Memory slot);

  Rig& rig_;
  Case subject_;
  Memory golden_;
  std::vector<RowLayout> rows_;
  std::vector<Piece> offsets_, inputs_, outputs_;  ///< The used part of each. Regular rows have no offsets.
  std::int64_t items_, launch_bytes_, input_bytes_, scratch_start_;
  std::map<const std::byte*, Placed> placed_;
};

}  // namespace rowbench::suite::load
