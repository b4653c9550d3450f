#include "conformance/check/staged_call.hpp"

#include <fmt/format.h>

#include <thread>
#include <utility>

#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

using Extent = Output::Extent;

/// Where a chunk belongs in the buffer that holds its whole array.
std::byte* place_in(const GuardedBuffer& buffer, const Array& chunk) {
  return buffer.contents().data() + chunk.first() * size_of(chunk.type());
}

/// Calls `visit(index, array)` for the inputs of all operands.
template <class Visit>
void for_each_input(const Trial& chunk, Visit visit) {
  std::size_t index = 0;
  for (const Operand& operand : chunk.problem.operands) {
    for (const Array& array : operand.arrays) visit(index++, array);
  }
}

}  // namespace

StagedCall::StagedCall(const Case& subject, Exam exam, Device& device, Placement placement,
                       bool prepares_afresh)
    : workload_(subject.workload),
      implementation_(*subject.implementation),
      exam_(std::move(exam)),
      device_(device),
      placement_(placement),
      prepares_afresh_(prepares_afresh) {
  std::int64_t extent = 0;
  for (const RowLayout& rows : exam_.rows) {
    add_operand(rows);
    extent += rows.extent();
  }
  for (const Output& output : workload_.variant->outputs) {
    outputs_.push_back(
        placement.in_place
            ? inputs_[outputs_.size()]
            : &add_buffer(fmt::format("output '{}'", output.name), type_of_output(outputs_.size()),
                          output.count(exam_.rows.front().count(), extent), placement.output_shift));
    arguments_.outputs.push_back(outputs_.back()->contents().data());
  }
  write_inputs(true);
  if (workload_.variant->outputs.back().extent == Extent::padding_flag) poison_outputs();
  arguments_.modifier = workload_.shape.modifier;
  arguments_.stream = device.stream();
  arguments_.allocate = [this](std::size_t bytes) { return add_scratch(bytes); };
  arguments_.pooled_scratch = placement.pooled_scratch;
  device.synchronize();
  prepare();
  device.synchronize_all();
}

void StagedCall::prepare() {
  blaming_host_memory([&] {
    call_ = implementation_.calls.at({workload_.variant->name, workload_.type})(arguments_);
  });
  is_prepared_ = true;
}

/// Several times what the greediest peer takes, which holds three more copies of the data with 64-bit keys.
std::int64_t StagedCall::plausible_scratch() const {
  return 16 * footprint(workload_) + (std::int64_t{1} << 30);
}

/// A shortage is the machine's fault, and so a skip, only if the request is plausible.
void* StagedCall::add_scratch(std::size_t bytes) {
  const auto absurd = [&] {
    return WrongResult(fmt::format("asked for {} bytes of scratch, for {} of inputs and outputs", bytes,
                                   format_bytes(footprint(workload_))));
  };
  if (bytes > static_cast<std::size_t>(std::max(plausible_scratch(), device_.capacity()))) throw absurd();
  const auto size = static_cast<std::int64_t>(bytes);
  try {
    device_.require_room(scratch_bytes_ += size);
    return scratch_.emplace_back(device_, "the scratch", size, 0, placement_.poison, placement_.fence)
        .contents()
        .data();
  } catch (const Skip&) {
    if (scratch_bytes_ > plausible_scratch()) throw absurd();
    throw;
  }
}

void StagedCall::blaming_host_memory(const std::function<void()>& work) const try {
  work();
} catch (const std::bad_alloc&) {
  if (plausible_scratch() > the_cpu().capacity()) throw;
  throw WrongResult(fmt::format("ran the host out of memory, on {} of inputs and outputs",
                                format_bytes(footprint(workload_))));
}

void StagedCall::launch() {
  if (!is_prepared_) prepare();
  blaming_host_memory([this] { call_.launch(device_.stream()); });
}

const GuardedBuffer& StagedCall::add_buffer(std::string name, Type type, std::int64_t count, int shift) {
  const std::int64_t skipped = placement_.shifts ? placement_.shifts->below(buffers_.size(), 12) : shift;
  return buffers_.emplace_back(device_, std::move(name), count * size_of(type), skipped * size_of(type),
                               placement_.poison, placement_.fence,
                               implementation_.promises.any_alignment ? size_of(type) : 256);
}

void StagedCall::add_operand(const RowLayout& rows) {
  RowsArgument& argument = arguments_.operands.emplace_back(
      RowsArgument{rows, nullptr, placement_.wide_offsets ? Type::i64 : rows.offset_type()});
  if (rows.ragged()) {
    const Array original = device_.put(rows.offsets(argument.offset_type));
    const GuardedBuffer& buffer =
        add_buffer("the offsets", original.type(), original.count(), placement_.input_shift);
    device_.copy(buffer.contents().data(), original.bytes());
    offsets_.emplace_back(&buffer, original);
    argument.offsets = buffer.contents().data();
  }
  for (const std::optional<Type>& type : workload_.variant->inputs) {
    inputs_.push_back(&add_buffer(fmt::format("input {}", inputs_.size()), type.value_or(workload_.type),
                                  rows.extent(), placement_.input_shift));
    arguments_.inputs.push_back(inputs_.back()->contents().data());
  }
}

void StagedCall::write_inputs(bool all) const {
  if (!all && !placement_.in_place) return;
  exam_.for_each_chunk(Exam::Needs::inputs, [&](const Trial& chunk) {
    for_each_input(chunk, [&](std::size_t index, const Array& array) {
      if (all || contains(outputs_, inputs_[index]))
        device_.copy(place_in(*inputs_[index], array), array.bytes());
    });
  });
}

void StagedCall::poison_outputs() const {
  for (std::size_t i = 0; i < outputs_.size() && !placement_.in_place; ++i) {
    const bool is_flag = workload_.variant->outputs[i].extent == Extent::padding_flag;
    device_.fill(outputs_[i]->contents(), is_flag ? std::byte{0} : placement_.poison);
  }
}

void StagedCall::finish_unawaited() {
  if (call_.finish) blaming_host_memory([this] { call_.finish(device_.stream()); });
}

void StagedCall::finish() {
  finish_unawaited();
  device_.synchronize_all();
}

void StagedCall::rewind() const {
  poison_outputs();
  write_inputs(false);
  device_.synchronize();
}

void StagedCall::load(Exam exam, std::byte poison) {
  exam_ = std::move(exam);
  placement_.poison = poison;
  poison_outputs();
  write_inputs(true);
  if (!prepares_afresh_) return;
  device_.synchronize();
  is_prepared_ = false;
  call_.launch = nullptr;
  scratch_.clear();
  scratch_bytes_ = 0;
}

Watch StagedCall::watch() const {
  std::vector<std::span<const std::byte>> memory(outputs_.size());
  std::ranges::transform(outputs_, memory.begin(), &GuardedBuffer::contents);
  return {device_, memory};
}

void StagedCall::settling(const std::function<void()>& checks) const {
  // A thread that is still writing must end before its buffers are freed.
  const auto settle = [this] {
    const Watch outputs = watch();
    for (int turn = 0; turn < 100; ++turn) {
      outputs.mark_end();
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      if (!outputs.has_changed_since_end()) return turn > 0;
    }
    return true;
  };
  try {
    checks();
  } catch (const StrayWork&) {
    settle();
    throw;
  } catch (const WrongValues&) {
    if (settle() || is_right()) throw StrayWork::late(device_);
    throw;
  }
}

bool StagedCall::is_right() const try {
  verify();
  return true;
} catch (const WrongResult&) {
  return false;
}

Type StagedCall::type_of_output(std::size_t index) const {
  return workload_.variant->outputs[index].type.value_or(workload_.type);
}

bool StagedCall::saw_padding() const {
  return workload_.variant->outputs.back().extent == Extent::padding_flag &&
         *device_.fetch(Type::i32, outputs_.back()->contents()).data<std::int32_t>() != 0;
}

std::vector<Array> StagedCall::outputs() const {
  std::vector<Array> arrays(outputs_.size());
  for (std::size_t i = 0; i < arrays.size(); ++i)
    arrays[i] = device_.fetch(type_of_output(i), outputs_[i]->contents());
  return arrays;
}

std::vector<Array> StagedCall::digests() const {
  std::vector<Array> arrays(outputs_.size());
  for (std::size_t i = 0; i < arrays.size(); ++i)
    arrays[i] =
        device_.fetch(Type::u64, digest_of(device_, type_of_output(i), outputs_[i]->contents()).bytes());
  return arrays;
}

void StagedCall::verify() const try { verify(exam_); } catch (const WrongValues&) {
  if (!exam_.with_bounds) throw;
  verify(exam_.with_bounds());
}

void StagedCall::verify(const Exam& exam) const {
  bool is_first = true;
  exam.for_each_chunk(Exam::Needs::answers, [&](const Trial& chunk) {
    Comparisons comparisons(device_);
    if (std::exchange(is_first, false)) {
      for (const GuardedBuffer& buffer : buffers_) buffer.expect_guards(comparisons);
      for (const GuardedBuffer& buffer : scratch_) buffer.expect_guards(comparisons);
      for (const auto& [buffer, original] : offsets_) expect_unchanged(comparisons, *buffer, original);
    }
    for_each_input(chunk, [&](std::size_t index, const Array& array) {
      expect_unchanged(comparisons, *inputs_[index], array);
    });
    for (std::size_t i = 0; i < chunk.expected.size(); ++i) expect_output(comparisons, chunk, i);
    if (const std::optional<std::string> complaint = comparisons.first_complaint())
      throw WrongResult(*complaint);
  });
}

void StagedCall::expect_unchanged(Comparisons& comparisons, const GuardedBuffer& input,
                                  const Array& original) const {
  if (contains(outputs_, &input)) return;
  comparisons.expect_bits(original, place_in(input, original), [&](std::int64_t index) {
    return fmt::format("changed element {} of {}", original.first() + index, input.name());
  });
}

void StagedCall::expect_output(Comparisons& comparisons, const Trial& chunk, std::size_t index) const {
  const Output& output = workload_.variant->outputs[index];
  if (output.extent == Extent::padding_flag) return;
  const Array &expected = chunk.expected[index], &bounds = chunk.error_bounds[index];
  const std::byte* actual = place_in(*outputs_[index], expected);
  comparisons.expect_values(expected, bounds, actual, [&, actual](std::int64_t wrong) -> std::string {
    throw WrongValues(fmt::format("output '{}', {}: {}", output.name,
                                  position_of(output, expected.first() + wrong),
                                  describe_mismatch(device_, expected, bounds, actual, wrong)));
  });
}

/// "row 3, column 7". An output of offsets is compared before the entries, so here it can be trusted.
std::string StagedCall::position_of(const Output& output, std::int64_t index) const {
  const std::int64_t element = index / output.fields;
  if (output.extent == Extent::rows || output.extent == Extent::offsets)
    return fmt::format("row {}", element);
  RowLayout rows = exam_.rows.front();
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    if (workload_.variant->outputs[i].extent != Extent::offsets) continue;
    const Array offsets = device_.fetch(Type::i32, outputs_[i]->contents());
    rows = RowLayout(std::vector<std::int64_t>(offsets.data<std::int32_t>(),
                                               offsets.data<std::int32_t>() + offsets.count()));
  }
  const std::int64_t row = std::max<std::int64_t>(rows.row_of(element), 0);
  const std::string field = output.fields > 1 ? fmt::format(", field {}", index % output.fields) : "";
  return fmt::format("row {}, column {}{}", row, element - rows.begin(row), field);
}

}  // namespace rowbench::suite
