#include "conformance/check/closed_form.hpp"

#include <fmt/format.h>

#include "conformance/check/staged_call.hpp"
#include "conformance/errors.hpp"

namespace rowbench::suite {
namespace {

void require_applicable(const Workload& workload) {
  const Primitive& primitive = *workload.primitive;
  if (workload.variant->name != primitive.headline_variant || workload.type != Type::f32 ||
      workload.shape.kind != Shape::Kind::regular) {
    throw Skip(fmt::format("only {} on regular rows of f32 has a closed form", primitive.headline_variant));
  }
  if (primitive.closed_form->entries_per_row && workload.shape.items * primitive.operand_count > INT32_MAX) {
    throw Skip("the result's 32-bit offsets cannot describe so many entries");
  }
}

}  // namespace

void check_closed_form(const Case& subject, Device& gpu) {
  const Workload& workload = subject.workload;
  require_applicable(workload);
  gpu.require_room(footprint(workload));
  const ClosedForm& form = *workload.primitive->closed_form;
  const std::int64_t columns = workload.shape.blocks[0].columns;

  Problem problem;
  for (const RowLayout& rows : draw_rows(workload, 0)) problem.operands.push_back({rows});
  const StagedCall call(subject, problem, gpu, {},
                        [&](void* array, Type type, std::int64_t count, int index) {
                          form.fill(array, type, count, index, columns, gpu.stream());
                        });
  call.launch();
  call.finish();

  call.verify_surroundings();
  for (int i = 0; i < std::ssize(workload.variant->outputs); ++i) {
    const Output& output = workload.variant->outputs[i];
    const std::int64_t used = output.extent == Output::Extent::entries
                                  ? problem.rows() * form.entries_per_row(columns)
                                  : output.count(problem.rows(), problem.items());
    try {
      form.verify(call.arguments().outputs[i], output.type.value_or(workload.type), used, i, columns,
                  gpu.stream());
    } catch (const WrongResult& wrong) {
      throw WrongResult(fmt::format("closed form: output '{}', {}", output.name, wrong.what()));
    }
  }
}

}  // namespace rowbench::suite
