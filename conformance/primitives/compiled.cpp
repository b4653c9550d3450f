#include "conformance/primitives/compiled.hpp"

#include "conformance/model/any_layout.hpp"
#include "conformance/model/errors.hpp"
#include "reference/normalize.hpp"

namespace rowbench::suite {
namespace {

void run_on_cpu(const compiled::Kernel& kernel, compiled::Call call) {
  SparseStatus status{};
  call.status = &status;
  kernel.run(call, nullptr);
  if (status.unsorted) throw WrongResult("the status reports unsorted columns");
}

/// Flags and keys are first turned into offsets.
Prepare on_cpu(const compiled::Kernel& kernel, const Variant& variant, Type type) {
  const auto on_segments = [&kernel](const Arguments& arguments, reference::Rows rows) {
    compiled::Call call = compiled_call(arguments);
    call.shape.rows = {rows.offsets, rows.last, arguments.rows().items()};
    run_on_cpu(kernel, call);
  };
  return [&kernel,
          marked = on_any_layout(on_segments, variant, type, Threads::all)](const Arguments& arguments) {
    if (arguments.layout.is_marked()) return marked(arguments);
    return Call{.launch = [&](Stream) { run_on_cpu(kernel, compiled_call(arguments)); }, .is_direct = true};
  };
}

const compiled::Kernel* find_kernel(const compiled::Key& key) try {
  return compiled::find(key);
} catch (const std::invalid_argument& error) {
  throw InputError(error.what());
}

void add_kernels(Primitive& primitive, Implementation implementation) {
  const bool on_gpu = implementation.processor == Processor::gpu,
             is_canonical = implementation.promises.batch_invariant;
  implementation.layouts = primitive.layouts;
  implementation.has_free_finish = on_gpu;
  implementation.is_timed_only_if_named = is_canonical;
  for (const Variant& variant : primitive.variants) {
    const std::string name = primitive.name + "/" + variant.name;
    for (const auto& [type, reference] : variant.reference) {
      const compiled::Kernel* kernel = find_kernel(
          {name, name_of(type), on_gpu, is_canonical, name_of(variant.inputs.front().value_or(type))});
      if (kernel == nullptr || (is_canonical && !on_gpu && !variant.canonical_terms)) continue;
      // Otherwise it has exp or log, which differ between processors.
      implementation.promises.canonical = is_canonical && variant.canonical_terms;
      if (!on_gpu) {
        implementation.calls[{variant.name, type}] = on_cpu(*kernel, variant, type);
      } else if constexpr (ROWBENCH_HAS_CUDA) {
        implementation.calls[{variant.name, type}] = std::bind_front(prepare_on_gpu, std::cref(*kernel));
        implementation.own_layouts[{variant.name, type}] = layouts_of(kernel->reach);
      }
    }
  }
  if (!implementation.calls.empty()) primitive.implement(std::move(implementation));
}

}  // namespace

compiled::Call compiled_call(const Arguments& arguments) {
  const Layout& layout = arguments.layout;
  const RowLayout& rows = arguments.rows();
  compiled::Call call{.layout = layout.kind,
                      .shape = {layout.is_marked() ? Rows(1, rows.items())
                                : rows.ragged()    ? device_rows(arguments)
                                                   : Rows(rows.count() / layout.inner, rows.columns()),
                                layout.inner, gap_after_rows(arguments)},
                      .marks = arguments.marks,
                      .epsilon = reference::rms_epsilon};
  std::ranges::copy(arguments.inputs, call.inputs.begin());
  std::ranges::copy(arguments.outputs, call.outputs.begin());
  if (arguments.operands.size() > 1) {
    call.other_rows = device_rows(arguments, 1);
    if (arguments.modifier == "repeats") call.columns = Columns::repeating;
  }
  return call;
}

Layouts layouts_of(compiled::Reach reach) {
  Layouts kinds = every_layout();
  std::erase_if(kinds, [&](Layout::Kind kind) { return !reach.has(kind); });
  return kinds;
}

void add_compiled(Primitive& primitive) {
  const auto in_canonical_order = [](Promises promises) {
    promises.in_place = promises.batch_invariant = promises.monotone = true;
    return promises;
  };
  add_kernels(primitive, {"host", Role::host, Processor::cpu, host_promises});
  add_kernels(primitive, {"host_canonical", Role::host, Processor::cpu, in_canonical_order(host_promises)});
  add_kernels(primitive, {"tuned", Role::tuned, Processor::gpu, usual_promises});
  add_kernels(primitive, {"canonical", Role::tuned, Processor::gpu, in_canonical_order(usual_promises)});
}

}  // namespace rowbench::suite
