#include "conformance/check/closed_form.hpp"

#include <fmt/format.h>

#include "conformance/check/staged_call.hpp"
#include "conformance/errors.hpp"

namespace rowbench::suite {

void check_closed_form(const Case& subject, Device& gpu) {
  const Workload& workload = subject.workload;
  const Variant& variant = *workload.variant;
  if (variant.name != workload.primitive->headline_variant || workload.type != Type::f32 ||
      workload.shape.kind != Shape::Kind::regular)
    throw Skip(fmt::format("only {} on regular rows of f32 has a closed form",
                           workload.primitive->headline_variant));
  const ClosedForm& form = *workload.primitive->closed_form;
  const auto [rows, columns] = workload.shape.blocks[0];

  Problem problem;
  int index = 0;
  for (const RowLayout& layout : draw_rows(workload, 0)) {
    Operand& operand = problem.operands.emplace_back(Operand{layout});
    for (const std::optional<Type>& type : variant.inputs) {
      const Array& array =
          operand.arrays.emplace_back(gpu.allocate_array(type.value_or(workload.type), layout.items()));
      form.fill(array.data<void>(), array.type(), array.count(), index++, columns, gpu.stream());
    }
  }
  StagedCall call(subject, Exam::of({problem}), gpu);
  call.launch();
  call.finish();
  call.verify();
  for (index = 0; const Output& output : variant.outputs) {
    const bool is_entries = output.extent == Output::Extent::entries;
    form.verify(call.arguments().outputs[index], output.type.value_or(workload.type),
                is_entries ? rows * form.entries_per_row(columns) : output.count(rows, problem.items()),
                index, columns, gpu.stream());
    ++index;
  }
}

}  // namespace rowbench::suite
