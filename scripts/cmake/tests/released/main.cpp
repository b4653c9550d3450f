#include "bench/cli/main.hpp"

#include <iostream>
#include <numeric>

#include "conformance/errors.hpp"
#include "released.hpp"

using namespace rowbench::suite;

namespace {

void partial_sums(const Arguments& a, float* out) {
  const RowLayout& rows = a.operands[0].layout;
  for (std::int64_t row = 0; row < rows.count(); ++row)
    std::partial_sum(a.input<float>() + rows.begin(row), a.input<float>() + rows.end(row),
                     out + rows.begin(row));
}

void add_cpu_implementations(Primitive& scan) {
  scan.implement({.name = "direct", .processor = Processor::cpu, .promises = every_promise})
      .provide_direct("inclusive_sum", Types<float>{},
                      [](Tag<float>, const Arguments& a, Stream) { partial_sums(a, a.output<float>()); });

  Implementation& prepared =
      scan.implement({.name = "prepared",
                      .role = Role::user,
                      .processor = Processor::cpu,
                      .promises = {.reproducible = true,
                                   .capturable = false,
                                   .no_padding = false,
                                   .reentrant = true,
                                   .in_place = true,
                                   .any_alignment = true,
                                   .wide_offsets = true},
                      .size_limit = 100000,
                      .takes = [](const Shape& shape) { return shape.kind != Shape::Kind::power_law; }});
  prepared.provide("inclusive_sum", Types<float>{}, [](auto, const Arguments& a) {
    auto* sums = a.scratch<float>(a.rows().items());
    return Call{.launch = [=, &a](Stream) { partial_sums(a, sums); },
                .finish = [=, &a](Stream) { std::copy_n(sums, a.rows().items(), a.output<float>()); }};
  });

  const RowFunction solve = scan.variant("inclusive_sum").reference.at(Type::i32);
  const Prepare off_by_one = [=](const Arguments& a) {
    return Call{[=, &a](Stream) {
      solve(a, a.rows().all());
      *static_cast<std::int32_t*>(a.outputs[0]) ^= 1;
    }};
  };
  scan.implement({.name = "wrong", .processor = Processor::cpu}).calls[{"inclusive_sum", Type::i32}] =
      off_by_one;
}

/// A primitive made of a built-in one's parts.
Primitive borrow_from(const Primitive& scan) {
  const Variant& sum = scan.variant("inclusive_sum");
  Primitive primitive{.name = "borrowed", .headline_variant = sum.name, .headline_shapes = {"10x10"}};
  primitive.variants.push_back({.name = sum.name,
                                .outputs = sum.outputs,
                                .fill = sum.fill,
                                .reference = sum.reference,
                                .error_bound = sum.error_bound});
  primitive.oracles[sum.name] = scan.oracles.at(sum.name);
  add_cpu_implementations(primitive);
  return primitive;
}

int try_functions(const Catalog& catalog) {
  int failures = 0;
  const auto expect = [&](bool holds, const char* what) {
    if (!holds) std::cerr << "failed: " << what << '\n';
    failures += holds ? 0 : 1;
  };
  const auto workload_of = [&](const char* name, const char* variant, Type type, const char* shape) {
    const Primitive& primitive = catalog.primitive(name);
    return Workload{&primitive, &primitive.variant(variant), type, Shape::parse(shape), nullptr};
  };
  const Workload workload = workload_of("scan", "inclusive_sum", Type::f32, "1+0+3x5");
  const Case subject{workload, &workload.primitive->implementations.front()};
  expect(subject.name() == "scan/inclusive_sum/f32/1+0+3x5/host", "a case's name");
  expect(offers(*subject.implementation, workload), "offers");
  expect(workload.shape.items == 16 && workload.shape.expected_rows() == 5, "a shape's size");
  expect(Shape::parse("4x5:gpu").modifier == "gpu", "a shape's modifier");
  expect(RowLayout::draw(workload.shape, Random(1)).row_of(1) == 2, "a row's number");
  expect(workload.variant->outputs[0].count(5, 16) == 16, "an output's count");
  expect(catalog.primitives().front().name == "scan" && looped_rows == 256, "the catalog");
  expect(name_of(type_of(Tag<double>{})) == "f64" && size_of(Type::bf16) == 2, "types");
  const GivenProblem given{InputPaths{{"x.npy"}, ""},
                           Problem{{Operand{RowLayout(2, 3), {Array(Type::f32, 6)}}}}};
  expect(given.problem.head(1).items() == 3, "a problem's head");
  for (const Type type : {Type::i32, Type::f32}) {
    expect(oracle_agrees(workload_of("differences", "adjacent", type, "mostly_empty@5000")), "an own oracle");
    expect(oracle_agrees(workload_of("borrowed", "inclusive_sum", type, "3x700")), "a borrowed oracle");
  }
  try {
    catalog.primitive("none");
    expect(false, "an unknown name throws");
  } catch (const InputError&) {
  }
  return failures;
}

}  // namespace

int main(int argc, char** argv) {
  Catalog catalog = Catalog::built_in();
  catalog.add(borrow_from(catalog.primitive("scan")));
  catalog.add(declare_differences());
  add_cpu_implementations(catalog.primitive("scan"));
#ifdef WITH_GPU
  add_gpu_implementations(catalog);
#endif
  if (argc == 2 && std::string(argv[1]) == "--functions") return try_functions(catalog);
  return run_program(argc, argv, catalog);
}
