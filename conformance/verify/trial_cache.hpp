#pragma once

#include <map>
#include <mutex>

#include "conformance/device/device.hpp"
#include "conformance/verify/problem_trials.hpp"

namespace rowbench::suite {

/// A trial in host memory, taken to the device `length` elements of each array at a time.
TestData test_data_of(const Trial& trial, Device& device, std::int64_t length = 1 << 26);

/// Serves the test data of one workload, by the reference on the CPU or by the oracle where the case runs,
/// and keeps it for the workload's other implementations. The devices that it is given must outlive it.
class TrialCache {
 public:
  /// Given `chunk_items`, it serves all data in chunks of that size, as it does what would not fit.
  TrialCache(Workload workload, std::uint64_t seed, std::int64_t chunk_items = 0)
      : workload_(std::move(workload)), seed_(seed), chunk_items_(chunk_items) {}

  const Workload& workload() const { return workload_; }

  /// On the rows that an implementation is run on: all, or for the two slow baselines a leading part.
  TestData data(const Implementation& implementation, Draw draw, Device& device,
                const std::function<void()>& on_drift = {});
  /// Whether trials are safe and worthwhile to make on several threads at once.
  bool can_make_several() const;
  /// Makes those of several patterns side by side, where one alone would leave most cores idle.
  void expect(const Implementation& implementation, const std::vector<Pattern>& patterns,
              const Device& device);
  bool runs_on_a_part(const Implementation& implementation) { return part_of(implementation) != Role::user; }
  /// The factor that takes a time on those rows to that on all.
  double scale_for(const Implementation& implementation);
  /// Whether there is memory for so many staged calls, and for their data.
  bool has_room(const Device& device, std::int64_t calls) const {
    return room_for(device, calls) <= device.capacity();
  }
  /// Throws Skip unless there is for one.
  void require_room(const Device& device) const;

  /// All the rows, of each operand.
  const std::vector<RowLayout>& rows();
  /// In host memory, with its bounds.
  Trial trial(Pattern pattern) { return by_reference(Role::user, pattern); }
  /// The inputs on them, in host memory.
  Problem inputs(Pattern pattern) { return by_reference(Role::user, pattern, false).problem; }
  /// Frees the trials that it has kept.
  void forget() { on_host_ = on_gpu_ = {}; }
  /// The used part of the outputs on them.
  std::int64_t bytes_written(Device& device);
  /// These three come after a call of `data`.
  std::int64_t bytes_read();
  Trial truncated_answers(Draw draw) { return of_problem_.value().truncated(draw); }
  /// How many of a problem's answers were left out, so far.
  std::int64_t left_out() const { return of_problem_ ? of_problem_->left_out() : 0; }

 private:
  /// The role, if it is one that runs on a part of these rows, and otherwise `user`.
  Role part_of(const Implementation& implementation);
  TestData data(Role part, Draw draw, Device& device);
  bool is_for_oracle(Role part, Draw draw, const Device& device) const;
  std::int64_t room_for(const Device& device, std::int64_t calls) const;
  std::int64_t chunk_items_for(const Device& device) const;
  bool is_generated() const { return !workload_.given && workload_.shape.kind != Shape::Kind::example; }
  Trial by_reference(Role part, Draw draw, bool bounded = true);
  Problem problem_of(Role part, Draw draw);

  /// The trials in one memory. Those that come first are used most, so once it is full later ones are not
  /// kept.
  struct Shelf {
    std::map<std::tuple<Role, Pattern, std::uint64_t, bool>, Trial> trials;
    std::int64_t bytes = 0;
  };
  Trial from_shelf(Role part, Draw draw, bool bounded, const Device& device,
                   const std::function<Trial()>& make);

  Workload workload_;
  std::uint64_t seed_;
  std::int64_t chunk_items_;
  std::vector<RowLayout> rows_;
  std::map<Role, std::vector<RowLayout>> parts_;
  std::vector<Array> offsets_;        ///< For the oracle.
  std::optional<Problem> structure_;  ///< The inputs of a fixed type, such as columns, on the host.
  Shelf on_host_, on_gpu_;
  std::mutex shelves_;
  std::optional<std::int64_t> bytes_written_;
  std::optional<ProblemTrials> of_problem_;
  const Implementation* served_ = nullptr;  ///< By `of_problem_`.
};

}  // namespace rowbench::suite
