#include "conformance/check/staged_call.hpp"

#include <fmt/format.h>

#include <utility>

#include "conformance/check/arrangement.hpp"
#include "conformance/model/names.hpp"
#include "conformance/verify/trial_cache.hpp"

namespace rowbench::suite {

using Extent = Output::Extent;

StagedCall::StagedCall(const Case& subject, TestData data, Device& device, Placement placement,
                       bool prepares_afresh)
    : workload_(subject.workload),
      implementation_(*subject.implementation),
      data_(std::move(data)),
      device_(device),
      placement_(placement),
      prepares_afresh_(prepares_afresh) {
  data_.signature ? add_tensors() : add_rows();
  write_inputs(true);
  if (workload_.variant->has_padding_flag()) poison_outputs();
  arguments_.modifier = workload_.shape.modifier;
  arguments_.layout = workload_.shape.layout;
  arguments_.stream = device.stream();
  arguments_.allocate = [this](std::size_t bytes) { return add_scratch(bytes); };
  arguments_.pooled_scratch = placement.pooled_scratch;
  device.synchronize();
  prepare();
  arithmetic_.restore();
  device.synchronize_all();
}

void StagedCall::add_rows() {
  std::int64_t items = 0;
  for (const RowLayout& rows : data_.rows) {
    add_operand(rows);
    items += rows.items();
  }
  for (const Output& output : workload_.variant->outputs)
    add_output(output, arrangement_of(output).extent(output.count(data_.rows.front().count(), items)));
}

void StagedCall::add_tensors() {
  for (const Tensor& input : data_.signature->inputs)
    add_input(fmt::format("input '{}'", input.name), input.type(), input.count());
  for (const Tensor& output : data_.signature->outputs)
    add_output({output.name, Extent::rows, output.type()}, output.count());
  arguments_.operands = {{data_.rows.front()}};
  arguments_.sizes = workload_.shape.sizes;
  arguments_.signature = data_.signature;
  arguments_.hand_in = [this](std::span<const void* const> addresses) {
    handed_in_.resize(outputs_.size());
    for (std::size_t i = 0; i < outputs_.size(); ++i)
      handed_in_[i] = {static_cast<const std::byte*>(addresses[i]), outputs_[i]->contents().size()};
  };
}

void StagedCall::add_input(std::string name, Type type, std::int64_t count) {
  inputs_.push_back(&add_buffer(std::move(name), size_of(type), count, placement_.input_shift));
  arguments_.inputs.push_back(inputs_.back()->contents().data());
}

void StagedCall::add_output(const Output& output, std::int64_t count) {
  kinds_of_outputs_.push_back(output);
  outputs_.push_back(placement_.in_place ? inputs_[outputs_.size()]
                                         : &add_buffer(fmt::format("output '{}'", output.name),
                                                       size_of(type_of_output(outputs_.size())), count,
                                                       placement_.output_shift));
  arguments_.outputs.push_back(outputs_.back()->contents().data());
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

const GuardedBuffer& StagedCall::add_buffer(std::string name, std::int64_t width, std::int64_t count,
                                            int shift) {
  const std::int64_t skipped = placement_.shifts ? placement_.shifts->below(buffers_.size(), 12) : shift;
  return buffers_.emplace_back(device_, std::move(name), count * width, skipped * width, placement_.poison,
                               placement_.fence, implementation_.promises.any_alignment ? width : 256);
}

void StagedCall::add_operand(const RowLayout& rows) {
  RowsArgument& argument = arguments_.operands.emplace_back(
      RowsArgument{rows, nullptr, placement_.wide_offsets ? Type::i64 : rows.offset_type()});
  if (workload_.shape.layout.is_marked()) {
    add_marks(rows);
  } else if (rows.ragged()) {
    const std::int64_t inner = workload_.shape.layout.inner;
    argument.offsets = add_offsets(rows.as_vectors(inner), argument.offset_type).contents().data();
    if (inner > 1) offsets_of_columns_ = device_.put(rows.offsets(Type::i64));
    // On the CPU a kernel finds its rows through the layout, so those offsets need guards too.
    if (!device_.is_gpu() && implementation_.role == Role::user)
      argument.layout = rows.held_in(add_offsets(rows, Type::i64).share());
  }
  for (const std::optional<Type>& type : workload_.variant->inputs)
    add_input(fmt::format("input {}", inputs_.size()), type.value_or(workload_.type),
              arrangement_of_inputs().extent(rows.items()));
}

const GuardedBuffer& StagedCall::add_offsets(const RowLayout& rows, Type type) {
  const Array original = device_.put(rows.offsets(type));
  const GuardedBuffer& buffer =
      add_buffer("the offsets", size_of(type), original.count(), placement_.input_shift);
  device_.copy(buffer.contents().data(), original.bytes());
  offsets_.emplace_back(&buffer, original);
  return buffer;
}

void StagedCall::add_marks(const RowLayout& rows) {
  const Layout& layout = workload_.shape.layout;
  marks_ = &add_buffer(layout.kind == Layout::Kind::keys ? "the keys" : "the flags", layout.mark_bytes(),
                       rows.items(), placement_.input_shift);
  const std::span<std::byte> contents = marks_->contents();
  original_marks_ = device_.put(marks_of(layout, rows));
  device_.copy(contents.data(), original_marks_.bytes().first(contents.size()));
  arguments_.marks = contents.data();
}

Arrangement StagedCall::arrangement_of_inputs() const {
  return {device_, workload_.shape.layout, data_.rows.front(), offsets_of_columns_};
}

Arrangement StagedCall::arrangement_of(const Output& output) const {
  if (output.extent != Extent::items) return Arrangement(device_);
  return {device_, workload_.shape.layout, data_.rows.front(), offsets_of_columns_, output.fields};
}

void StagedCall::write_inputs(bool all) const {
  if (!all && !placement_.in_place) return;
  const Arrangement arrangement = arrangement_of_inputs();
  const auto is_written = [&](const GuardedBuffer* input) { return all || contains(outputs_, input); };
  for (const GuardedBuffer* input : inputs_) {
    if (arrangement.has_gaps() && is_written(input)) device_.fill(input->contents(), placement_.poison);
  }
  data_.for_each_chunk(TestData::Needs::inputs, [&](const Trial& chunk) {
    for_each_input(chunk, [&](std::size_t index, const Array& array) {
      if (is_written(inputs_[index])) arrangement.write(array, *inputs_[index]);
    });
  });
}

void StagedCall::poison_outputs() const {
  for (std::size_t i = 0; i < outputs_.size() && !placement_.in_place; ++i) {
    const bool is_flag = kinds_of_outputs_[i].extent == Extent::padding_flag;
    device_.fill(outputs_[i]->contents(), is_flag ? std::byte{0} : placement_.poison);
  }
}

void StagedCall::finish_unawaited() {
  if (call_.finish) blaming_host_memory([this] { call_.finish(device_.stream()); });
  if (handed_in_.empty()) return;
  handed_in_watch_.emplace(device_, handed_in_).mark_end();
  for (std::size_t i = 0; i < outputs_.size(); ++i)
    device_.copy(outputs_[i]->contents().data(), handed_in_[i]);
}

void StagedCall::finish() {
  finish_unawaited();
  device_.synchronize_all();
}

void StagedCall::run() {
  launch();
  finish();
}

void StagedCall::rewind() const {
  poison_outputs();
  write_inputs(false);
  device_.synchronize();
}

void StagedCall::hold() const {
  // A call through JAX takes the host about half a millisecond.
  if (!prepares_afresh_) device_.hold(std::chrono::microseconds(implementation_.is_interpreted ? 2500 : 500));
}

void StagedCall::protect_inputs() const {
  for (const GuardedBuffer& buffer : buffers_) {
    if (!contains(outputs_, &buffer)) buffer.protect();
  }
}

void StagedCall::load(TestData data, std::byte poison) {
  await(std::move(data), poison);
  deliver();
}

void StagedCall::await(TestData data, std::byte poison) {
  data_ = std::move(data);
  placement_.poison = poison;
  poison_outputs();
  awaits_inputs_ = true;
}

void StagedCall::deliver() {
  if (!std::exchange(awaits_inputs_, false)) return;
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

Type StagedCall::type_of_output(std::size_t index) const {
  return kinds_of_outputs_[index].type.value_or(workload_.type);
}

bool StagedCall::saw_padding() const {
  return workload_.variant->has_padding_flag() &&
         *device_.fetch(Type::i32, outputs_.back()->contents()).data<std::int32_t>() != 0;
}

std::vector<Array> StagedCall::outputs() const {
  std::vector<Array> arrays(outputs_.size());
  for (std::size_t i = 0; i < arrays.size(); ++i)
    arrays[i] = device_.fetch(type_of_output(i), outputs_[i]->contents());
  return arrays;
}

std::vector<Array> StagedCall::results() const {
  std::int64_t items = 0;
  for (const RowLayout& rows : data_.rows) items += rows.items();
  std::vector<Array> arrays;
  for (const Output& output : workload_.variant->outputs) {
    const Array all(type_of_output(arrays.size()), output.count(data_.rows.front().count(), items), nullptr);
    arrays.push_back(
        device_.fetch(all.type(), arrangement_of(output).read(all, *outputs_[arrays.size()]).bytes()));
  }
  return arrays;
}

std::vector<Array> StagedCall::digests() const {
  std::vector<Array> arrays(outputs_.size());
  for (std::size_t i = 0; i < arrays.size(); ++i)
    arrays[i] =
        device_.fetch(Type::u64, digest_of(device_, type_of_output(i), outputs_[i]->contents()).bytes());
  return arrays;
}

std::vector<Array> results_of(const Case& subject, const Problem& problem, Device& device) {
  StagedCall call(subject, test_data_of({problem}, device), device);
  call.run();
  return call.results();
}

}  // namespace rowbench::suite
