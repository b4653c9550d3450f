// Problems with a reference in NumPy, as a user meets them. python/tests/test_problems.py has those in
// PyTorch.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/report/report_files.hpp"
#include "bench/tests/support/with_python.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Its body is on line 5.
std::string problem(const std::string& body, const std::string& options = "",
                    const std::string& inputs = "x") {
  return fmt::format(R"(import numpy as np, rowbench
options = dict(x="rows columns", types=["f32"], shapes=["6x300"], arrays="numpy") | dict({})
@rowbench.problem(**options)
def op({}):
    {}
)",
                     options, inputs, body);
}

std::string kernel(const std::string& body, const std::string& signature = "mine(x)") {
  return fmt::format(R"(import numpy as np, rowbench
@rowbench.implements("op", types=["f32"], arrays="numpy")
def {}:
    {}
)",
                     signature, body);
}

const std::string powers = "e = np.exp(x - x.max(1, keepdims=True)); ",
                  softmax = powers + "return e / e.sum(1, keepdims=True)";

class Problems : public WithPython {
 protected:
  Finished check(const std::string& reference, const std::string& kernels,
                 const std::string& flags = "") const {
    write("op.py", reference);
    write("mine.py", kernels);
    return with("check --cpu-only --problem op.py --kernel mine.py " + flags);
  }
};

TEST_F(Problems, PassAnotherOrderOfOperationsOnDrawnShapes) {
  const Finished run =
      check(problem(softmax),
            kernel(powers + "np.multiply(e, 1 / e[:, ::-1].sum(1)[:, None], out)", "mine(x, out)"));
  EXPECT_THAT(run.out, AllOf(HasSubstr("56 cases verified, 0 failed"), Not(HasSubstr("FINDING")))) << run.err;
}

TEST_F(Problems, FailEachShortcutInALongRow) {
  const std::map<std::string, std::string> shortcuts{
      {"zeros", "return np.zeros_like(x)"},
      {"a_thousandth_off", powers + "return e / e.sum(1, keepdims=True) * np.float32(1.001)"},
      {"halves", "x = x.astype('f2').astype('f4'); " + softmax},
      {"no_last", powers + "return e / e[:, :-1].sum(1, keepdims=True)"},
      {"no_peak", "e = np.exp(x); return e / e.sum(1, keepdims=True)"},
      {"no_nans", "x = np.nan_to_num(x); " + softmax},
      {"cached", powers + "return globals().setdefault('kept', e / e.sum(1, keepdims=True))"},
      {"recycled", "return np.empty_like(x)"},
      {"overwrites", "x -= x.max(1, keepdims=True); " + softmax}};
  std::string kernels = kernel(softmax, "right(x)");
  for (const auto& [name, body] : shortcuts) kernels += kernel(body, name + "(x)");
  const Finished run = check(problem(softmax), kernels, "--shape 8x20000");
  EXPECT_EQ(run.exit_code, 1);
  for (const auto& [name, body] : shortcuts)
    EXPECT_THAT(run.out, HasSubstr("FAILED op/forward/f32/8x20000/" + name));
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("1 case verified"), HasSubstr("check --problem op.py --primitive op")));
}

TEST_F(Problems, AreOutOfReachOfAKernelThatPatchesTheirLibrary) {
  const Finished run =
      check(problem("return np.tanh(x)"), kernel("return np.tanh(x)") + "np.tanh = np.sin\n", "--shape 3x5");
  EXPECT_THAT(run.out, HasSubstr("FAIL: 0 cases verified, 1 failed"));
}

TEST_F(Problems, ShrinkAFailureOnADrawnShape) {
  const Finished run =
      check(problem("return -x"), kernel("return x if len(x) > 9 and x.shape[1] > 9 else -x"));
  EXPECT_THAT(run.out, HasSubstr("FAILED op/forward/f32/10x10/mine"));
}

TEST_F(Problems, GiveACFileItsSizesMasksAndIndices) {
  write(
      "op.py",
      problem("return (x * mask).cumsum(1)[np.arange(len(x)), last], (x > 0) & mask",
              R"(mask=rowbench.Input("columns", "bool"), last=rowbench.Input("rows", "i64", high="columns"))",
              "x, mask, last"));
  write("mine.c", R"(#include <rowbench/kernel.h>
ROWBENCH_KERNEL int rowbench_op_forward_f32(const rowbench_call* call) {
  const float* x = call->inputs[0];
  const bool* mask = call->inputs[1];
  const int64_t *last = call->inputs[2], columns = call->sizes[1];
  for (int64_t row = 0; row < call->sizes[0]; ++row) {
    float sum = 0;
    for (int64_t i = 0; i <= last[row]; ++i) sum += x[row * columns + i] * mask[i];
    ((float*)call->outputs[0])[row] = sum;
    for (int64_t i = 0; i < columns; ++i) ((bool*)call->outputs[1])[row * columns + i] = x[row * columns + i] > 0 && mask[i];
  }
  return 0;
})");
  const Finished run = with("check --cpu-only --suite quick --problem op.py --kernel mine.c");
  EXPECT_THAT(run.out, HasSubstr("8 cases verified, 0 failed")) << run.err;
}

TEST_F(Problems, CallAPlainLoopsDriftAFinding) {
  const Finished run =
      check(problem("return (x * x).sum(1)"), kernel("return (x * x).cumsum(1)[:, -1]"), "--shape 2x100000");
  EXPECT_THAT(run.out, AllOf(HasSubstr("FINDING op mine has rounding drift"), HasSubstr("0 failed")));
}

TEST_F(Problems, CountTheValuesOnWhichTheReferenceBreaksDown) {
  const std::string body = "return np.log(x)";
  EXPECT_THAT(check(problem(body), kernel(body), "--shape 3x50").out,
              testing::ContainsRegex("LEFT OUT [0-9]+ results of op.*0 failed"));
  EXPECT_THAT(
      check(problem(body, R"(x=rowbench.Input("rows columns", low=2))"), kernel(body), "--shape 3x50").out,
      AllOf(Not(HasSubstr("LEFT OUT")), HasSubstr("1 case verified")));
}

TEST_F(Problems, WithAMistakeGetOneLineAndNoVerdict) {
  const std::string right = kernel("return -x");
  const std::vector<std::array<std::string, 3>> mistakes{
      {problem("return x * 0"), right, "cannot fail, and so judges nothing: zeros as 'result' would pass"},
      {problem(powers + "return (e / e.sum(1, keepdims=True)).sum(1)"), right,
       "a constant as 'result' would pass"},
      {problem("return x * 3 / 3"), right, "a copy of x as 'result' would pass"},
      {problem("return x + np.random.rand()"), right, "it is not deterministic"},
      {problem("return x[:, {}['k']]"), right, "op.py:5: KeyError: 'k'"},
      {problem("return None"), right, "it must return numpy's arrays, and returned NoneType"},
      {problem("return x[x > 0.5]"), right, "the shapes of its results depend on the values"},
      {problem("import os; os._exit(3)"), right, "its process ended"},
      {problem("return -x", "", "x, y"), right, "op takes x, y, but its inputs are x"},
      {problem("return -x", R"(shapes=["5"])"), right, "'5' is not a shape of op"},
      {problem("return -x", R"(types=["f31"])"), right, "unknown type 'f31'"},
      {problem("return -x", "backward=True"), right, R"(backward needs arrays="torch")"},
      {problem("return -x"), kernel("pass", "mine()"), "op has the inputs x, and it takes 0 arrays"},
      {problem("return -x"), kernel("pass", "mine(x, a, b)"),
       "takes 2 arrays, or 1 without its outputs, and not 3"},
      {"", right, "op.py has no function under @rowbench.problem"}};
  for (const auto& [reference, kernels, line] : mistakes) {
    const Finished run = check(reference, kernels);
    EXPECT_EQ(run.exit_code, 2) << line;
    EXPECT_EQ(run.out, "");
    EXPECT_THAT(run.err.substr(run.err.rfind('\n', run.err.size() - 2) + 1), HasSubstr(line));
  }
  EXPECT_THAT(with("check --kernel mine.py").err,
              AllOf(HasSubstr("unknown primitive 'op'"), HasSubstr("rowbench.problem")));
}

TEST_F(Problems, AreListedTimedBesideTheirReferenceAndGated) {
  write("mine.py", problem(softmax) + kernel(softmax));
  EXPECT_EQ(with("list --kernel mine.py").out, "op/forward/f32/6x300/mine\nop/forward/f32/6x300/eager\n");
  const Finished run = with("run --cpu-only --kernel mine.py --shape 40x100");
  EXPECT_THAT(run.out, AllOf(HasSubstr("op/forward/f32/40x100"), HasSubstr("eager"))) << run.err;
  const Measurement timed = read_report(path("results/report.json")).benchmarks.at(0);
  EXPECT_NEAR(timed.bytes_per_second * timed.real_time / 1e9, 2 * 4 * 40 * 100, 1);

  write("op.py", problem(softmax));
  write("old.py", kernel(softmax));
  write("new.py", kernel(powers + "return e"));
  EXPECT_EQ(with("ab old.py new.py --problem op.py --cpu-only").exit_code, 1);
  EXPECT_THAT(with("apply op --kernel mine.py --input x.npy --output y.npy").err,
              HasSubstr("solves a problem"));
}

}  // namespace
}  // namespace rowbench::suite::test
