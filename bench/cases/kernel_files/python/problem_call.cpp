#include <fmt/format.h>

#include "bench/cases/kernel_files/python/problem.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite::python {
namespace {

using nlohmann::json;

template <class Pointer>
json placed(const std::vector<Tensor>& tensors, const std::vector<Pointer>& addresses) {
  json all = tensors;
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i]["address"] = reinterpret_cast<std::uintptr_t>(addresses[i]);
  return all;
}

/// A peer that cannot be made, for want of a compiler say, is no fault of the user's kernel.
Object prepared(const json& request, bool is_peer) try {
  return Object::harness().call("ProblemCall", request.dump());
} catch (const Error& error) {
  if (is_peer) throw Skip(error.what());
  throw;
}

}  // namespace

Prepare call_for_problem(const std::string& file, const Function& function, const Definition& problem,
                         Type type) {
  const json common{{"path", file.empty() ? "" : std::filesystem::absolute(file)},
                    {"name", function.name},
                    {"variant", function.variant},
                    {"type", name_of(type)},
                    {"on_gpu", function.on_gpu},
                    {"problem_path", std::filesystem::absolute(problem.file)},
                    {"problem", problem.name},
                    {"is_backward", function.variant.ends_with("/backward")}};
  return [=, of_forward = problem.inputs.size()](const Arguments& arguments) {
    const std::size_t inputs = arguments.inputs.size(), all = inputs + arguments.outputs.size();
    const std::size_t taken = function.parameters;
    if (taken != of_forward && taken != inputs && (taken != all || !function.can_write)) {
      throw UnfitProblem(fmt::format("{}, {}: {} takes {} arrays, or {} without its outputs, and not {}",
                                     file, function.name, function.variant, all, inputs, taken));
    }
    json request = common;
    request["stream"] = reinterpret_cast<std::uintptr_t>(arguments.stream);
    request["inputs"] = placed(arguments.signature->inputs, arguments.inputs);
    request["outputs"] = placed(arguments.signature->outputs, arguments.outputs);
    request["parameters"] = taken;
    const auto launch = [call = prepared(request, file.empty()), hand_in = arguments.hand_in,
                         on_gpu = function.on_gpu](Stream stream) {
      std::vector<const void*> addresses;
      for (const std::uintptr_t address : json::parse(call_in_kernel(call, "launch", stream, on_gpu).text()))
        addresses.push_back(std::bit_cast<const void*>(address));
      if (!addresses.empty()) hand_in(addresses);
    };
    return Call{.launch = launch, .is_direct = true};
  };
}

}  // namespace rowbench::suite::python
