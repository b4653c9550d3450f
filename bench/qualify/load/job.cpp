#include "bench/qualify/load/job.hpp"

#include <fmt/format.h>

#include <utility>

#include "conformance/model/errors.hpp"
#include "conformance/verify/compare.hpp"

namespace rowbench::suite::load {
namespace {

/// Returns where a piece starts, and moves `end` past it.
std::int64_t reserve(std::int64_t& end, std::int64_t bytes, Memory slot) {
  constexpr std::int64_t alignment = 256;
  const std::int64_t start = std::exchange(end, (end + bytes + alignment - 1) / alignment * alignment);
  if (end > std::ssize(slot)) throw Skip("the GPU's memory is too small for the load's buffers");
  return start;
}

}  // namespace

Job::Job(Rig& rig, Case subject, const Trial& trial, Memory golden)
    : rig_(rig),
      subject_(std::move(subject)),
      golden_(golden),
      rows_(trial.problem.layouts()),
      items_(trial.problem.items()),
      launch_bytes_(bytes_moved(subject_.workload, trial)) {
  std::int64_t end = 0;
  const auto add = [&](std::int64_t bytes) { return Piece{reserve(end, bytes, golden), bytes}; };
  for (const Operand& operand : trial.problem.operands) {
    const RowLayout& rows = operand.rows;
    offsets_.push_back(add(rows.ragged() ? (rows.count() + 1) * size_of(rows.offset_type()) : 0));
    for (const Array& array : operand.arrays) inputs_.push_back(add(std::ssize(array.bytes())));
  }
  input_bytes_ = end;
  for (const Output& output : subject_.workload.variant->outputs) {
    const Array& used = trial.expected[outputs_.size()];
    const Piece room = add(output.count(trial.problem.rows(), items_) * size_of(used.type()));
    outputs_.push_back({room.start, std::ssize(used.bytes())});
  }
  scratch_start_ = end;
}

std::int64_t Job::output_bytes() const {
  std::int64_t bytes = 0;
  for (const Piece& output : outputs_) bytes += output.bytes;
  return bytes;
}

const Call& Job::call_in(Memory slot) {
  auto [entry, is_new] = placed_.try_emplace(slot.data());
  auto& [arguments, call] = entry->second;
  if (!is_new) return call;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    arguments.operands.push_back(
        {rows_[i], rows_[i].ragged() ? offsets_[i].in(slot).data() : nullptr, rows_[i].offset_type()});
  }
  for (const Piece& input : inputs_) arguments.inputs.push_back(input.in(slot).data());
  for (const Piece& output : outputs_) arguments.outputs.push_back(output.in(slot).data());
  arguments.stream = rig_.stream();
  arguments.allocate = [slot, end = scratch_start_](std::size_t bytes) mutable {
    return slot.data() + reserve(end, static_cast<std::int64_t>(bytes), slot);
  };
  const Workload& workload = subject_.workload;
  call = subject_.implementation->calls.at({workload.variant->name, workload.type})(arguments);
  if (subject_.implementation->has_free_finish) call.finish = nullptr;  // It would wait for the GPU.
  return call;
}

void Job::make_golden_copy(const Trial& trial, Device& side_device, const Sms& sms) {
  const auto store = [&](const Piece& piece, const Array& array) {
    side_device.copy(piece.in(golden_).data(), side_device.put(array).bytes());
  };
  auto input = inputs_.begin();
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    if (rows_[i].ragged()) store(offsets_[i], rows_[i].offsets(rows_[i].offset_type()));
    for (const Array& array : trial.problem.operands[i].arrays) store(*input++, array);
  }
  side_device.synchronize();

  call_in(golden_).launch(rig_.stream());  // This loads its kernels, which cannot be done while confined.
  rig_.write(golden_.subspan(input_bytes_), {});
  rig_.run_on(sms, [&] { launch(golden_); });
  rig_.wait();

  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const Array expected = side_device.put(trial.expected[i]),
                bounds = side_device.put(trial.error_bounds[i]);
    const std::byte* actual = outputs_[i].in(golden_).data();
    Comparisons comparisons(side_device);
    comparisons.expect_values(expected, bounds, actual, [&](std::int64_t index) {
      return fmt::format("element {} of output '{}': {}", index, subject_.workload.variant->outputs[i].name,
                         describe_mismatch(side_device, expected, bounds, actual, index));
    });
    if (const std::optional<std::string> complaint = comparisons.first_complaint())
      throw WrongResult(*complaint);
  }
}

void Job::fill(Memory slot) const { rig_.write(slot.first(input_bytes_), {golden_.data()}); }

void Job::launch(Memory slot) { rig_.launch(call_in(slot), outputs_.back().in(slot)); }

void Job::check_inputs(Memory slot) const { rig_.check(slot.first(input_bytes_), {golden_.data()}, false); }

void Job::check_outputs(Memory slot) const {
  for (const Piece& output : outputs_) rig_.check(output.in(slot), {output.in(golden_).data()}, true);
}

void Job::run_afresh(Memory slot) {
  fill(slot);
  launch(slot);
  check_inputs(slot);
  check_outputs(slot);
}

}  // namespace rowbench::suite::load
