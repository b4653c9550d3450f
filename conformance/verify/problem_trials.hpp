#pragma once

#include <map>

#include "conformance/device/device.hpp"
#include "conformance/verify/test_data.hpp"

namespace rowbench::suite {

/// Serves the test data of one workload of a user's problem. The inputs are drawn here, in shared memory, and
/// the reference answers in a process of its own, only once there is a result to compare.
class ProblemTrials {
 public:
  /// Each step widens the bounds of the one before. Most results need only the first. `early_drift` spares
  /// an implementation the many probes once it is known to drift.
  enum class Effort { none, own_error, few_probes, more_probes, early_drift, many_probes, drift };

  /// The device must outlive it, and it the data that it serves.
  ProblemTrials(Workload workload, std::uint64_t seed, Device& device);

  const Signature& signature() const { return *signature_; }
  TestData data(Draw draw, const std::function<void()>& on_drift);
  /// In the device's memory. If it `repeats`, the reference must give the same answers twice.
  void visit(Draw draw, Effort effort, bool repeats, const TestData::Visit& visit);
  /// The reply to `Question::Asks::truncated`, in host memory.
  Trial truncated(Draw draw);
  /// How many answers were left out, in all the trials so far.
  std::int64_t left_out() const;

 private:
  struct Made;

  Question question(Question::Asks asks) const;
  std::shared_ptr<Made> made(Draw draw);
  void draw_inputs(Made& made);
  void solve(Made& made, Effort effort, bool repeats = false);
  TestData data(const std::shared_ptr<Made>& made, Effort effort, const std::function<void()>& on_drift);
  Effort after(Effort effort) const;
  void take_step(Made& made, Effort step, bool repeats);
  void free_unused();
  double growth_for(Pattern pattern) const;

  Workload workload_;
  const Definition& definition_ = *workload_.primitive->definition;
  std::uint64_t seed_;
  Device& device_;
  Device& home_ = definition_.is_for_numpy ? the_cpu() : device_;  ///< Where the reference runs.
  std::shared_ptr<const Signature> signature_;
  /// Freeing a GPU's memory waits for the GPU, so it cannot be left to a call on a held stream.
  std::vector<std::shared_ptr<Made>> made_;
  std::map<std::pair<Pattern, std::uint64_t>, std::int64_t> left_out_;
  bool has_drifted_ = false;
};

/// Throws UnfitProblem unless the reference is deterministic, and refutes zeros, a constant and copies of
/// inputs.
void vet_problem(const Workload& workload, Device& device);

}  // namespace rowbench::suite
