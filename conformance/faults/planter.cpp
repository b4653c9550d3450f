#include "conformance/faults/planter.hpp"

namespace rowbench::suite {

PlantedFault& Planter::plant(const std::string& name, const Target& target, const std::string& sign,
                             void (*run)(const Launch&)) {
  const RowFunction& reference =
      catalog_.primitive(target.primitive).variant(target.variant).reference.at(target.type);
  return plant_prepared(name, target, sign, [&reference, run](const Arguments& arguments) {
    Launch next{arguments, reference, nullptr, 0, arguments.scratch<float>(2 * arguments.rows().count())};
    return Call{.launch =
                    [next, run](Stream stream) mutable {
                      next.stream = stream;
                      run(next);
                      ++next.number;
                    },
                .is_direct = true};
  });
}

PlantedFault& Planter::plant_prepared(const std::string& name, const Target& target, const std::string& sign,
                                      Prepare prepare) {
  const std::string full_name = target.processor == Processor::gpu ? "gpu_" + name : name;
  Implementation& fault =
      catalog_.primitive(target.primitive)
          .implement({.name = full_name, .processor = target.processor, .promises = target.promises});
  fault.calls[{target.variant, target.type}] = std::move(prepare);
  if (target.layout) {
    fault.layouts = {*target.layout};
    fault.takes = [](const Shape& shape) { return shape.layout.kind != Layout::Kind::adjacent; };
  }
  return faults_.emplace_back(PlantedFault{full_name, target.primitive, sign});
}

std::vector<PlantedFault> plant_faults(Catalog& catalog) {
  Planter planter(catalog);
  plant_scan_faults(planter);
  plant_reduce_faults(planter);
  plant_transform_and_sparse_faults(planter);
  plant_layout_faults(planter);
  plant_variant_faults(planter);
  plant_order_faults(planter);
  for (const Processor processor : {Processor::cpu, Processor::gpu}) {
    if (processor == Processor::gpu && !ROWBENCH_HAS_CUDA) continue;
    plant_value_faults(planter, processor);
    plant_state_faults(planter, processor);
  }
  if constexpr (ROWBENCH_HAS_CUDA) plant_gpu_faults(planter);
  return {planter.faults().begin(), planter.faults().end()};
}

}  // namespace rowbench::suite
