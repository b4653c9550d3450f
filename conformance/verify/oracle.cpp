#include "conformance/verify/oracle.hpp"

#include "conformance/verify/error_bound.hpp"

namespace rowbench::suite {

using Extent = Output::Extent;
using oracle::View;

Oracle::Oracle(Device& device, Recipe recipe, std::vector<RowLayout> layouts,
               const std::vector<Array>& offsets)
    : device_(device), recipe_(std::move(recipe)), layouts_(std::move(layouts)) {
  for (const RowLayout& layout : layouts_) {
    rows_.push_back({layout.count(), layout.items(), layout.columns(),
                     offsets.empty() ? layout.all().offsets : offsets[rows_.size()].data<std::int64_t>()});
    trial_.problem.operands.push_back({layout});
  }
}

double Oracle::roundoff() const { return unit_roundoff_of(recipe_.type); }

void Oracle::mirror() {
  rows_.front() = rows().mirrored();
  for (std::vector<View>* views : {&inputs_, &expected_, &bounds_}) {
    for (View& view : *views) view = view.mirrored(rows().items);
  }
}

Array& Oracle::next_carry() {
  if (carries_taken_ == carries_.size()) carries_.emplace_back();
  return carries_[carries_taken_++];
}

void Oracle::choose_chunk(std::int64_t first, std::int64_t last) {
  oracle::DeviceRows& rows = rows_.front();
  rows.first_item = first;
  rows.last_item = last;
  rows.first_row = first == 0 ? 0 : layout().row_of(first);
  rows.last_row = last == rows.items ? rows.count : layout().row_of(last);
  carries_taken_ = 0;
  first_entry_ = last_entry_;
}

bool Oracle::reuse(std::size_t index) {
  if (earlier_ == nullptr) return false;
  const std::size_t side = index / variant_->inputs.size(), own = index % variant_->inputs.size();
  inputs_[index] = View::of(trial_.problem.operands[side].arrays[own] = earlier_->operands[side].arrays[own]);
  return true;
}

void Oracle::draw(const Variant& variant, const Problem* earlier) {
  variant_ = &variant;
  earlier_ = earlier;
  inputs_.clear();
  for (std::size_t side = 0; side < rows_.size(); ++side) {
    std::vector<Array>& arrays = trial_.problem.operands[side].arrays;
    arrays.clear();
    for (const std::optional<Type>& type : variant.inputs) {
      const std::int64_t first = rows_[side].first_item, count = rows_[side].last_item - first;
      arrays.push_back(device_.allocate_array(type.value_or(recipe_.type), count).placed_at(first));
      inputs_.push_back(View::of(arrays.back()));
    }
  }
  variant.oracle.draw(*this);
}

Oracle Oracle::drawn(std::int64_t first, std::int64_t last) const {
  Oracle other = *this;
  other.choose_chunk(first, last);
  other.draw(*variant_);
  return other;
}

void Oracle::solve(const Variant& variant) {
  const oracle::DeviceRows& chunk = rows();
  const bool is_whole = chunk.last_item - chunk.first_item == chunk.items;
  outputs_ = variant.outputs;
  bounded_ = rounds(variant, recipe_.type, recipe_.pattern);
  trial_.expected.clear();
  trial_.error_bounds.clear();
  for (const Output& output : outputs_) {
    const bool starts = chunk.first_item == 0 || output.extent == Extent::padding_flag;
    const std::int64_t first = starts ? 0 : output.count(chunk.first_row, chunk.first_item);
    std::int64_t count = output.count(chunk.last_row, chunk.last_item) - first;
    if (output.extent == Extent::entries) count = is_whole ? trial_.problem.items() : 0;
    const Type type = output.type.value_or(recipe_.type);
    trial_.expected.push_back(device_.allocate_array(type, count).placed_at(first));
    const bool is_bounded = is_float(type) && bounded_;
    trial_.error_bounds.push_back(
        is_bounded ? device_.allocate_array(accumulated(type), count).placed_at(first) : Array());
  }
  view_outputs();
  variant.oracle.answer(*this);
  if (bounded_) variant.oracle.bound(*this);
}

void Oracle::bound(const Variant& variant, const Trial& trial, bool allows_drift) {
  trial_ = trial;
  allows_drift_ = allows_drift;
  outputs_ = variant.outputs;
  for (const Operand& operand : trial.problem.operands) {
    for (const Array& array : operand.arrays) inputs_.push_back(View::of(array));
  }
  view_outputs();
  variant.oracle.bound(*this);
}

std::int64_t Oracle::use_entries(std::int64_t count) {
  if (rows().last_item - rows().first_item == rows().items) return 0;  // There is room for all.
  if (last_entry_ == first_entry_ + count) return first_entry_;
  last_entry_ = first_entry_ + count;
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    if (outputs_[i].extent != Extent::entries) continue;
    const Type type = trial_.expected[i].type();
    trial_.expected[i] = device_.allocate_array(type, count).placed_at(first_entry_);
    if (bounded_ && is_float(type))
      trial_.error_bounds[i] = device_.allocate_array(accumulated(type), count).placed_at(first_entry_);
  }
  view_outputs();
  return first_entry_;
}

void Oracle::view_outputs() {
  expected_.clear();
  bounds_.clear();
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    for (int field = 0; field < outputs_[i].fields; ++field) {
      expected_.push_back(View::of(trial_.expected[i], field, outputs_[i].fields));
      bounds_.push_back(View::of(trial_.error_bounds[i], field, outputs_[i].fields));
    }
  }
}

Trial solve_whole(const Workload& workload, Oracle oracle) {
  oracle.draw(*workload.variant);
  oracle.solve(*workload.variant);
  Trial trial = oracle.trial();
  keep_used_entries(*workload.variant, trial, [&](const Array& offsets) {
    return *oracle.device().fetch(Type::i32, offsets.bytes().last(sizeof(std::int32_t))).data<std::int32_t>();
  });
  return trial;
}

Trial solve_on(Device& device, const Workload& workload, const std::vector<RowLayout>& rows, Pattern pattern,
               std::uint64_t seed) {
  return solve_whole(workload, {device, recipe_of(workload, pattern, seed), rows, put_offsets(device, rows)});
}

std::vector<Array> put_offsets(Device& device, const std::vector<RowLayout>& rows) {
  std::vector<Array> offsets;
  offsets.reserve(rows.size());
  for (const RowLayout& layout : rows)
    offsets.push_back(layout.ragged() ? device.put(layout.offsets(Type::i64)) : Array());
  return offsets;
}

}  // namespace rowbench::suite
