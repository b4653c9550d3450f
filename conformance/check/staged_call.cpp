#include "conformance/check/staged_call.hpp"

#include <fmt/format.h>

#include "conformance/model/names.hpp"
#include "conformance/verify/compare.hpp"
#include "conformance/verify/device_compare.hpp"

namespace rowbench::suite {
namespace {

/// The rows into which the elements of a per-item or per-entry output fall.
RowLayout rows_of_output(const Variant& variant, const Trial& trial, Device& device) {
  for (std::size_t i = 0; i < variant.outputs.size(); ++i) {
    if (variant.outputs[i].extent != Output::Extent::offsets) continue;
    const Array& expected = trial.expected[i];
    const Array on_host = expected.on_device() ? device.fetch(expected.type(), expected.bytes()) : expected;
    const auto* offsets = on_host.data<std::int32_t>();
    return RowLayout(std::vector<std::int64_t>(offsets, offsets + on_host.count()));
  }
  return trial.problem.operands.front().rows;
}

/// "row 3, column 7"
std::string position_of(const Output& output, const RowLayout& rows, std::int64_t index) {
  const std::int64_t element = index / output.fields;
  if (output.extent == Output::Extent::rows || output.extent == Output::Extent::offsets) {
    return fmt::format("row {}", element);
  }
  const std::int64_t row = rows.row_of(element);
  const std::string field = output.fields > 1 ? fmt::format(", field {}", index % output.fields) : "";
  return fmt::format("row {}, column {}{}", row, element - rows.begin(row), field);
}

}  // namespace

StagedCall::StagedCall(const Case& subject, const Problem& problem, Device& device, Placement placement,
                       const InputWriter& writer)
    : workload_(subject.workload), device_(device), placement_(placement) {
  const Variant& variant = *workload_.variant;
  std::vector<const GuardedBuffer*> arrays;
  for (const Operand& operand : problem.operands) {
    RowsArgument rows{operand.rows, nullptr, placement.wide_offsets ? Type::i64 : operand.rows.offset_type()};
    if (operand.rows.ragged()) {
      rows.offsets = add_input("the offsets", operand.rows.offsets(rows.offset_type)).contents().data();
    }
    arguments_.operands.push_back(rows);
    for (std::size_t i = 0; i < variant.inputs.size(); ++i) {
      const int index = static_cast<int>(arrays.size());
      const std::string name = fmt::format("input {}", index);
      const Type type = variant.inputs[i].value_or(workload_.type);
      arrays.push_back(writer ? &add_buffer(name, type, operand.rows.items(), placement.input_shift)
                              : &add_input(name, operand.arrays[i]));
      arguments_.inputs.push_back(arrays.back()->contents().data());
      if (writer) writer(arrays.back()->contents().data(), type, operand.rows.items(), index);
    }
  }
  for (const Output& output : variant.outputs) {
    outputs_.push_back(
        placement.in_place
            ? arrays[outputs_.size()]
            : &add_buffer(fmt::format("output '{}'", output.name), output.type.value_or(workload_.type),
                          output.count(problem.rows(), problem.items()), placement.output_shift));
    arguments_.outputs.push_back(outputs_.back()->contents().data());
  }
  if (!placement.in_place) poison_outputs();
  arguments_.modifier = workload_.shape.modifier;
  arguments_.stream = device.stream();
  arguments_.allocate = [this](std::size_t bytes) {
    return buffers_
        .emplace_back(device_, "the scratch", static_cast<std::int64_t>(bytes), 0, placement_.poison)
        .contents()
        .data();
  };
  call_ = subject.implementation->calls.at({variant.name, workload_.type})(arguments_);
  device.synchronize();
}

const GuardedBuffer& StagedCall::add_buffer(std::string name, Type type, std::int64_t count, int shift) {
  const std::int64_t skipped = placement_.shifts ? placement_.shifts->below(buffers_.size(), 12) : shift;
  return buffers_.emplace_back(device_, std::move(name), count * size_of(type), skipped * size_of(type),
                               placement_.poison);
}

const GuardedBuffer& StagedCall::add_input(std::string name, const Array& array) {
  const GuardedBuffer& buffer =
      add_buffer(std::move(name), array.type(), array.count(), placement_.input_shift);
  inputs_.push_back({&buffer, array});
  load(inputs_.back());
  return buffer;
}

void StagedCall::load(const Input& input) const {
  if (input.original.on_device()) {
    device_.copy(input.buffer->contents().data(), input.original.bytes());
  } else {
    device_.write(input.buffer->contents().data(), input.original.bytes());
  }
}

void StagedCall::finish() const {
  if (call_.finish) call_.finish(device_.stream());
  device_.synchronize();
}

void StagedCall::poison_outputs() const {
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    device_.fill(outputs_[i]->contents(), is_padding_flag(i) ? std::byte{0} : placement_.poison);
  }
}

void StagedCall::restore_inputs() const {
  for (const Input& input : inputs_) {
    if (contains(outputs_, input.buffer)) load(input);
  }
}

void StagedCall::replace_inputs(const Problem& problem) {
  auto input = inputs_.begin();
  for (const Operand& operand : problem.operands) {
    if (operand.rows.ragged()) ++input;
    for (const Array& array : operand.arrays) {
      input->original = array;
      load(*input++);
    }
  }
}

bool StagedCall::is_padding_flag(std::size_t output) const {
  return workload_.variant->outputs[output].extent == Output::Extent::padding_flag;
}

bool StagedCall::saw_padding() const {
  const std::size_t last = outputs_.size() - 1;
  return is_padding_flag(last) && *outputs()[last].data<std::int32_t>() != 0;
}

std::vector<Array> StagedCall::outputs() const {
  std::vector<Array> arrays;
  for (const GuardedBuffer* output : outputs_) {
    const Type type = workload_.variant->outputs[arrays.size()].type.value_or(workload_.type);
    arrays.push_back(device_.fetch(type, output->contents()));
  }
  return arrays;
}

void StagedCall::verify_surroundings() const {
  for (const GuardedBuffer& buffer : buffers_) buffer.verify_guards();
  for (const Input& input : inputs_) {
    if (!contains(outputs_, input.buffer)) verify_unchanged(input);
  }
}

void StagedCall::verify(const Trial& trial) const {
  verify_surroundings();
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    if (!is_padding_flag(i)) verify_output(trial, i);
  }
}

void StagedCall::verify_output(const Trial& trial, std::size_t index) const {
  const Array &expected = trial.expected[index], &bounds = trial.error_bounds[index];
  const std::span<std::byte> used = outputs_[index]->contents().first(expected.bytes().size());
  std::optional<Mismatch> mismatch;
  if (expected.on_device()) {
    mismatch = oracle::find_mismatch(device_, expected, bounds, used);
  } else {
    device_.read(used, [&](std::span<const std::byte> piece, std::int64_t offset) {
      if (!mismatch) mismatch = find_mismatch(expected, bounds, piece, offset);
    });
  }
  if (!mismatch) return;
  const Output& output = workload_.variant->outputs[index];
  const RowLayout rows = rows_of_output(*workload_.variant, trial, device_);
  throw WrongResult(fmt::format("output '{}', {}: {}", output.name,
                                position_of(output, rows, mismatch->index), mismatch->description));
}

void StagedCall::verify_unchanged(const Input& input) const {
  const Array& original = input.original;
  std::optional<std::int64_t> changed;
  if (original.on_device()) {
    changed = oracle::find_changed(device_, original, input.buffer->contents());
  } else {
    device_.read(input.buffer->contents(), [&](std::span<const std::byte> piece, std::int64_t offset) {
      const auto byte = find_difference(piece, original.bytes().subspan(offset, piece.size()));
      if (byte && !changed) changed = (offset + *byte) / size_of(original.type());
    });
  }
  if (changed) throw WrongResult(fmt::format("changed element {} of {}", *changed, input.buffer->name()));
}

}  // namespace rowbench::suite
