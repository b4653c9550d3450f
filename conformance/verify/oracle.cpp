#include "conformance/verify/oracle.hpp"

namespace rowbench::suite {

Trial Oracle::make_trial(const Workload& workload, const std::vector<RowLayout>& rows, Pattern pattern,
                         std::uint64_t seed, Device& device) {
  Oracle maker(workload, rows, pattern, seed, device);
  workload.primitive->oracles.at(workload.variant->name)(maker);
  device.synchronize();
  keep_used_entries(*workload.variant, maker.trial_, [&](const Array& offsets) {
    return *device.fetch(Type::i32, offsets.bytes().last(sizeof(std::int32_t))).data<std::int32_t>();
  });
  return maker.trial_;
}

Oracle::Oracle(const Workload& workload, const std::vector<RowLayout>& rows, Pattern pattern,
               std::uint64_t seed, Device& device)
    : variant_(*workload.variant), device_(device), recipe_(recipe_of(workload, pattern, seed)) {
  Problem problem;
  for (const RowLayout& layout : rows) problem.operands.push_back(add_operand(layout));
  trial_ = unsolved_trial(workload, problem, pattern,
                          [&](Type type, std::int64_t count) { return device.allocate_array(type, count); });
}

Operand Oracle::add_operand(const RowLayout& layout) {
  rows_.push_back({layout.count(), layout.items(), layout.columns()});
  if (layout.ragged()) {
    const Array& offsets = offsets_.emplace_back(device_.allocate_array(Type::i64, layout.count() + 1));
    device_.write(offsets.bytes().data(), std::as_bytes(std::span(layout.all().offsets, offsets.count())));
    rows_.back().offsets = offsets.data<std::int64_t>();
  }
  Operand operand{layout};
  for (const std::optional<Type>& type : variant_.inputs) {
    operand.arrays.push_back(device_.allocate_array(type.value_or(recipe_.type), layout.items()));
    inputs_.push_back(oracle::View::of(operand.arrays.back()));
  }
  return operand;
}

oracle::View Oracle::field_of(const std::vector<Array>& arrays, int output) const {
  std::size_t index = 0;
  while (output >= variant_.outputs[index].fields) output -= variant_.outputs[index++].fields;
  const Array& array = arrays[index];
  if (array.count() == 0) return {nullptr, array.type()};
  return {array.bytes().data() + output * size_of(array.type()), array.type(),
          variant_.outputs[index].fields};
}

}  // namespace rowbench::suite
