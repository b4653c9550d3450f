#include "conformance/verify/problem_trials.hpp"

#include <algorithm>
#include <cmath>

#include "conformance/model/names.hpp"
#include "conformance/verify/tensor_values.hpp"

namespace rowbench::suite {
namespace {

using Asks = Question::Asks;
using Effort = ProblemTrials::Effort;

/// Tensors in one block of shared memory.
struct Block {
  Block() = default;
  Block(Device& device, const std::vector<Tensor>& tensors) {
    std::vector<std::int64_t> starts{0};
    for (const Tensor& tensor : tensors)
      starts.push_back(starts.back() + (tensor.bytes() / Question::alignment + 1) * Question::alignment);
    shared = device.allocate_shared(starts.back());
    for (const Tensor& tensor : tensors) {
      const std::shared_ptr<std::byte> memory(shared.memory, shared.memory.get() + starts[arrays.size()]);
      const Array array(tensor.type(), tensor.count(), memory);
      arrays.push_back(device.is_gpu() ? array : array.in_host_memory());
    }
  }

  std::vector<Array> put_on(Device& device) const {
    std::vector<Array> copies(arrays.size());
    std::ranges::transform(arrays, copies.begin(), [&](const Array& array) { return device.put(array); });
    device.synchronize();  // Other streams may use them.
    return copies;
  }

  SharedMemory shared;
  std::vector<Array> arrays;
};

/// It has the answers, and then as many bounds.
Block block_for_answers(Device& device, const Signature& signature) {
  std::vector<Tensor> tensors = signature.outputs;
  tensors.insert(tensors.end(), signature.bounds.begin(), signature.bounds.end());
  return {device, tensors};
}

void take_answers(Trial& trial, const std::vector<Array>& arrays) {
  const auto first_bounds = arrays.begin() + std::ssize(arrays) / 2;
  trial.expected.assign(arrays.begin(), first_bounds);
  trial.error_bounds.assign(first_bounds, arrays.end());
}

}  // namespace

struct ProblemTrials::Made {
  Draw draw;
  Block inputs, answers;
  Effort effort = Effort::none;
  Trial trial;
};

ProblemTrials::ProblemTrials(Workload workload, std::uint64_t seed, Device& device)
    : workload_(std::move(workload)),
      seed_(seed),
      device_(device),
      signature_(std::make_shared<const Signature>(definition_.ask(question(Asks::signature)).signature)) {}

Question ProblemTrials::question(Asks asks) const {
  return {asks, workload_.variant->name, workload_.type, workload_.shape, home_.number()};
}

void ProblemTrials::free_unused() {
  const bool has_room = 64 * footprint(workload_) <= device_.capacity();
  std::erase_if(made_, [&](const std::shared_ptr<Made>& made) {
    const bool is_used_often = made->draw == Pattern::whole || made->draw == Pattern::random;
    return made.use_count() == 1 && !(has_room && is_used_often);
  });
}

std::shared_ptr<ProblemTrials::Made> ProblemTrials::made(Draw draw) {
  for (const std::shared_ptr<Made>& made : made_) {
    if (made->draw == draw) return made;
  }
  free_unused();
  const auto made = std::make_shared<Made>(Made{draw, {home_, signature_->inputs}});
  draw_inputs(*made);
  made->trial.problem = {{{draw_rows(workload_, seed_).front(), made->inputs.put_on(device_)}}};
  return made_.emplace_back(made);
}

/// Special values are planted in the first input alone, among ordinary ones. A file's own inputs stand for
/// those, and its integers always do, since nothing says what they may be.
void ProblemTrials::draw_inputs(Made& made) {
  const Recipe asked = recipe_of(workload_, made.draw, seed_);
  Recipe recipe = asked;
  if (asked.pattern == Pattern::special) recipe.pattern = Pattern::random;
  const auto is_own = [&](const Array& array) {
    return definition_.has_own_inputs && (recipe.pattern == Pattern::random || !is_float(array.type()));
  };
  const std::vector<Array>& arrays = made.inputs.arrays;
  if (std::ranges::any_of(arrays, is_own)) {
    Question own = question(Asks::own_inputs);
    own.inputs = made.inputs.shared.name;
    own.seed = recipe.random.bits(0);
    definition_.ask(own);
  }
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    Definition::Input range = i < definition_.inputs.size() ? definition_.inputs[i] : Definition::Input{};
    if (contains(signature_->never_negative, i)) range.low = 0;
    if (!range.high_axis.empty())
      range.high = static_cast<double>(definition_.size_of_axis(range.high_axis, workload_.shape));
    if (!is_own(arrays[i])) draw_tensor(home_, arrays[i], signature_->inputs[i], range, i, recipe);
    if (i == 0 && asked.pattern == Pattern::special)
      draw_tensor(home_, arrays[i], signature_->inputs[i], range, i, asked);
    // These two show whether the last item counts, so a mask must let it through in one.
    if (signature_->inputs[i].dtype == "bool" &&
        (asked.pattern == Pattern::ends || asked.pattern == Pattern::lone))
      home_.fill(arrays[i].bytes().last(1), std::byte{asked.pattern == Pattern::ends});
  }
  home_.synchronize();
}

/// The errors of a left-to-right loop over n terms add up as √n on random values, and as n on equal ones. The
/// first cap keeps a narrower type from hiding in them. The unit is the usual bound, of 32 roundings.
double ProblemTrials::growth_for(Pattern pattern) const {
  std::int64_t terms = 1, results = 1;
  for (const Tensor& output : signature_->outputs) results = std::max(results, output.count());
  for (const Tensor& input : signature_->inputs) {
    terms = std::max(terms, input.count() / results);
    for (const std::int64_t size : input.shape) terms = std::max(terms, size);
  }
  const double root = std::sqrt(terms) / 8;
  if (pattern == Pattern::random || pattern == Pattern::ends) return std::min(root, 64.0);
  return std::min(std::max(root, root * root), 16384.0);
}

Effort ProblemTrials::after(Effort effort) const {
  return effort == Effort::more_probes && !has_drifted_ ? Effort::many_probes
                                                        : static_cast<Effort>(static_cast<int>(effort) + 1);
}

void ProblemTrials::take_step(Made& made, Effort step, bool repeats) {
  const bool drifts = step == Effort::early_drift || step == Effort::drift;
  Question asked = question(step == Effort::own_error ? Asks::answers : drifts ? Asks::drift : Asks::probes);
  asked.inputs = made.inputs.shared.name;
  asked.answers = made.answers.shared.name;
  asked.seed = Random(seed_).bits(static_cast<std::uint64_t>(step));
  asked.holds_special_values = made.draw.pattern == Pattern::special;
  asked.repeats = repeats;
  asked.probes = step == Effort::few_probes ? 1 : step == Effort::more_probes ? 5 : 26;
  asked.growth = growth_for(made.draw.pattern);
  left_out_[{made.draw.pattern, made.draw.round}] = definition_.ask(asked).left_out;
  made.effort = step;
}

void ProblemTrials::solve(Made& made, Effort effort, bool repeats) {
  if (made.effort >= effort) return;
  if (made.effort == Effort::none) {
    free_unused();
    made.answers = block_for_answers(home_, *signature_);
  }
  device_.synchronize_all();
  if (made.effort == Effort::early_drift) made.effort = Effort::none;
  for (const Effort step :
       {Effort::own_error, Effort::few_probes, Effort::more_probes, Effort::many_probes}) {
    if (made.effort < step && step < effort) take_step(made, step, repeats);
  }
  take_step(made, effort, repeats);
  take_answers(made.trial, made.answers.put_on(device_));
}

Trial ProblemTrials::truncated(Draw draw) {
  const std::shared_ptr<Made> own = made(draw);
  const Block answers = block_for_answers(home_, *signature_);
  Question asked = question(Asks::truncated);
  asked.inputs = own->inputs.shared.name;
  asked.answers = answers.shared.name;
  device_.synchronize_all();
  definition_.ask(asked);
  std::vector<Array> arrays = answers.arrays;
  for (Array& array : arrays) array = home_.fetch(array.type(), array.bytes());
  Trial trial;
  take_answers(trial, arrays);
  return trial;
}

TestData ProblemTrials::data(const std::shared_ptr<Made>& made, Effort effort,
                             const std::function<void()>& on_drift) {
  TestData served{.rows = made->trial.problem.layouts(), .signature = signature_};
  served.for_each_chunk = [=, this](TestData::Needs needs, const TestData::Visit& visit) {
    if (needs == TestData::Needs::answers) solve(*made, effort);
    visit(made->trial);
  };
  if (effort < Effort::drift) served.looser = [=, this] { return data(made, after(effort), on_drift); };
  served.on_drift = [=, this] {
    has_drifted_ |= made->effort == Effort::drift;
    if (has_drifted_ && on_drift) on_drift();
  };
  return served;
}

TestData ProblemTrials::data(Draw draw, const std::function<void()>& on_drift) {
  return data(made(draw), Effort::own_error, on_drift);
}

void ProblemTrials::visit(Draw draw, Effort effort, bool repeats, const TestData::Visit& visit) {
  const std::shared_ptr<Made> own = made(draw);
  solve(*own, effort, repeats);
  visit(own->trial);
}

std::int64_t ProblemTrials::left_out() const {
  std::int64_t all = 0;
  for (const auto& [draw, count] : left_out_) all += count;
  return all;
}

}  // namespace rowbench::suite
