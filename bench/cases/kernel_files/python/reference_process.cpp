// A kernel can patch nothing in that process, and none of the memory that it uses is recycled in the
// kernel's.
#include <fmt/format.h>

#include "bench/cases/kernel_files/python/problem.hpp"
#include "bench/util/child.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Definition::Input, name, dtype, axes, low, high, high_axis, finite)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Definition, name, inputs, axes, shapes, types, backward, has_own_inputs,
                                   is_for_numpy)

namespace python {
namespace {

using nlohmann::json;

constexpr const char* start_up = R"(
import json, sys, types
for name, source in json.loads(sys.stdin.readline()):
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(source, name, "exec"), vars(module))
sys.modules["rowbench.judge.reference"].serve()
)";

/// One for each file. Its idle threads sleep, since a kernel is timed right after it has answered.
Conversation& process_for(const std::string& path) {
  static std::map<std::string, Conversation> processes;
  const auto [entry, is_new] = processes.try_emplace(
      path, std::vector<std::string>{"env", "OMP_WAIT_POLICY=passive", "KMP_BLOCKTIME=0", executable(), "-c",
                                     start_up, path});
  if (is_new) entry->second.say(json(carried_modules()).dump());
  return entry->second;
}

json request_for(const Definition& problem, const std::string& path, const Question& question) {
  constexpr std::array asks{"signature", "own_inputs", "answers", "probes", "drift", "truncated"};
  return {{"asks", asks.at(static_cast<std::size_t>(question.asks))},
          {"path", path},
          {"problem", problem.name},
          {"is_backward", question.variant == "backward"},
          {"tensors", problem.inputs_of(question.shape, question.type)},
          {"gpu", question.gpu},
          {"inputs", question.inputs},
          {"answers", question.answers},
          {"alignment", Question::alignment},
          {"seed", question.seed >> 1},
          {"holds_special_values", question.holds_special_values},
          {"repeats", question.repeats},
          {"probes", question.probes},
          {"growth", question.growth}};
}

Reply ask(const Definition& problem, const std::string& path, const Question& question) {
  Conversation& process = process_for(path);
  process.say(request_for(problem, path, question).dump());
  const std::optional<std::string> line = process.hear();
  const json reply = line ? json::parse(*line) : json{{"error", "its process ended"}, {"is_mistake", true}};
  if (!reply.contains("error"))
    return {reply.value("signature", Signature{}), reply.value("left_out", std::int64_t{0})};

  const std::string cause = reply["error"], sizes = name_of_sizes(question.shape.sizes);
  if (reply.value("is_out_of_memory", false)) throw Skip("the reference has no room: " + cause);
  if (!reply.value("is_mistake", false) && std::ranges::count(problem.shapes, sizes) == 0)
    throw Skip("the reference does not take the shape: " + cause);
  throw UnfitProblem(fmt::format("the reference of {}, on {} in {}: {}", problem.name, sizes,
                                 name_of(question.type), cause));
}

}  // namespace

Definition definition_from(const json& described, const std::string& file) {
  Definition problem = described;
  problem.file = file;
  const std::string path = std::filesystem::absolute(file);
  problem.ask = std::bind_front(ask, problem, path);
  problem.start = [path] { process_for(path); };
  return problem;
}

}  // namespace python
}  // namespace rowbench::suite
