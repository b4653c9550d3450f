// How a StagedCall judges what a launch left in its buffers.
#include <fmt/format.h>

#include <thread>
#include <utility>

#include "conformance/check/staged_call.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

using Extent = Output::Extent;

std::string change_in(const GuardedBuffer& input, std::int64_t element) {
  return fmt::format("changed element {} of {}", element, input.name());
}

void expect_unchanged(Comparisons& comparisons, const GuardedBuffer& input, const Array& original,
                      const Arrangement& arrangement) {
  const Array found = arrangement.read(original, input);
  comparisons.expect_bits(original, found.bytes().data(), [&, found](std::int64_t index) {
    return change_in(input, original.first() + index);
  });
}

}  // namespace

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

void StagedCall::verify() const {
  // The untimed copy would give such work more time.
  if (handed_in_watch_ && handed_in_watch_->has_changed_since_end()) throw StrayWork::late(device_);
  verify(data_);
}

void StagedCall::verify(const TestData& data) const try {
  verify_exactly(data);
  if (data.on_drift) data.on_drift();
} catch (const WrongValues&) {
  if (!data.looser) throw;
  verify(data.looser());
}

void StagedCall::verify_exactly(const TestData& data) const {
  arithmetic_.restore();
  bool is_first = true;
  data.for_each_chunk(TestData::Needs::answers, [&](const Trial& chunk) {
    Comparisons comparisons(device_);
    if (std::exchange(is_first, false)) expect_surroundings(comparisons);
    for_each_input(chunk, [&](std::size_t index, const Array& array) {
      if (!contains(outputs_, inputs_[index]))
        expect_unchanged(comparisons, *inputs_[index], array, arrangement_of_inputs());
    });
    for (std::size_t i = 0; i < chunk.expected.size(); ++i) expect_output(comparisons, chunk, i);
    if (const std::optional<std::string> complaint = comparisons.first_complaint())
      throw WrongResult(*complaint);
  });
}

/// All but the items and the results.
void StagedCall::expect_surroundings(Comparisons& comparisons) const {
  const Variant& variant = *workload_.variant;
  for (const GuardedBuffer& buffer : buffers_) buffer.expect_guards(comparisons);
  for (const GuardedBuffer& buffer : scratch_) buffer.expect_guards(comparisons);
  for (const auto& [buffer, original] : offsets_)
    expect_unchanged(comparisons, *buffer, original, Arrangement(device_));
  if (marks_ != nullptr) {
    comparisons.expect_bytes(
        original_marks_.bytes().first(marks_->contents().size()), marks_->contents().data(),
        [this](std::int64_t byte) { return change_in(*marks_, byte / workload_.shape.layout.mark_bytes()); });
  }
  if (data_.signature) return;
  for (std::size_t i = 0; i < variant.inputs.size(); ++i)
    arrangement_of_inputs().expect_gaps(comparisons, *inputs_[i], variant.inputs[i].value_or(workload_.type),
                                        placement_.poison);
  for (std::size_t i = 0; i < outputs_.size(); ++i)
    arrangement_of(variant.outputs[i])
        .expect_gaps(comparisons, *outputs_[i], type_of_output(i), placement_.poison);
}

void StagedCall::expect_output(Comparisons& comparisons, const Trial& chunk, std::size_t index) const {
  const Output& output = kinds_of_outputs_[index];
  if (output.extent == Extent::padding_flag) return;
  const Array &expected = chunk.expected[index], &bounds = chunk.error_bounds[index];
  const Array actual = arrangement_of(output).read(expected, *outputs_[index]);
  comparisons.expect_values(
      expected, bounds, actual.bytes().data(), [&, actual, index](std::int64_t wrong) -> std::string {
        throw WrongValues(
            fmt::format("output '{}', {}: {}", output.name,
                        data_.signature ? "at " + data_.signature->outputs[index].position_of(wrong)
                                        : position_of(output, expected.first() + wrong),
                        describe_mismatch(device_, expected, bounds, actual.bytes().data(), wrong)));
      });
}

/// "row 3, column 7". An output of offsets is compared before the entries, so here it can be trusted.
std::string StagedCall::position_of(const Output& output, std::int64_t index) const {
  const std::int64_t element = index / output.fields;
  if (output.extent == Extent::rows || output.extent == Extent::offsets)
    return fmt::format("row {}", element);
  RowLayout rows = data_.rows.front();
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    if (kinds_of_outputs_[i].extent != Extent::offsets) continue;
    const Array offsets = device_.fetch(Type::i32, outputs_[i]->contents());
    rows = RowLayout(std::vector<std::int64_t>(offsets.data<std::int32_t>(),
                                               offsets.data<std::int32_t>() + offsets.count()));
  }
  const std::int64_t row = std::max<std::int64_t>(rows.row_of(element), 0);
  const std::string field = output.fields > 1 ? fmt::format(", field {}", index % output.fields) : "";
  return fmt::format("row {}, column {}{}", row, element - rows.begin(row), field);
}

}  // namespace rowbench::suite
