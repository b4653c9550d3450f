// `--kernel` with a Python file, as a user meets it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/cases/data_files/npy.hpp"
#include "bench/report/json.hpp"
#include "bench/tests/support/memory_file.hpp"
#include "bench/tests/support/with_python.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Cases = std::vector<std::pair<std::string, std::string>>;

/// Its first statement is on line 5.
std::string kernel(const std::string& signature, const std::string& body, const std::string& options = "",
                   const std::string& variant = "scan/inclusive_sum") {
  return fmt::format(R"(import numpy as np, os, rowbench

@rowbench.implements("{}", **{{"types": ["i32"], "arrays": "numpy", **dict({})}})
def {}:
    {}
)",
                     variant, options, signature, body);
}

const std::string cumsum = "np.cumsum(x, 1, np.int32, out)";

class PythonFile : public WithPython {
 protected:
  Finished check(const std::string& arguments, const std::string& shapes = "3x5,4x70") const {
    return with(fmt::format("check --cpu-only --shape {} --kernel {}", shapes, arguments));
  }
  void expect_verified(const std::string& text, const std::string& shapes, int count) const {
    write("mine.py", text);
    const Finished run = check("mine.py", shapes);
    EXPECT_THAT(run.out,
                testing::ContainsRegex(fmt::format(" {} cases? verified, 0 failed, 0 skipped", count)))
        << text << run.err;
  }
};

TEST_F(PythonFile, GetsRowsInTheLayoutsThatItsParametersName) {
  const std::string shapes = "3x5,0x4,4x0,2+0+7,2x3x5,3x5:pitch9,3x5:flags,3x5:keys";
  const std::string by_heads =
      "total = x.cumsum(); out[:] = total - (total - x)[np.maximum.accumulate(heads * np.arange(len(x)))]";
  expect_verified(kernel("mine(x, out)", cumsum), shapes, 3);
  expect_verified(kernel("mine(x, out, axis)", "np.cumsum(x, axis, np.int32, out)", "pitched=True"), shapes,
                  5);
  expect_verified(
      kernel("mine(x, out, offsets)", "for a, b in zip(offsets, offsets[1:]): out[a:b] = x[a:b].cumsum()",
             "promises=['wide_offsets', 'any_alignment', 'in_place', 'reentrant']"),
      shapes, 1);
  expect_verified(kernel("mine(x, out, flags)", "heads = flags; " + by_heads), shapes, 1);
  expect_verified(kernel("mine(x, out, keys)", "heads = keys != np.roll(keys, 1); " + by_heads), shapes, 1);
  expect_verified(
      kernel("mine(x, out)", cumsum, "shortest_row=4, longest_row=8, row_multiple=2, size_limit=20"),
      "1x2,1x4,1x5,1x8,1x10,9x8", 2);
}

TEST_F(PythonFile, MayReturnItsOutputs) {
  expect_verified(kernel("mine(x, axis)", "return x.max(axis)", "pitched=True", "transform_reduce/max"),
                  "3x5,2x3x5,3x5:pitch9", 3);
  expect_verified(kernel("mine(x, y)", "return x.cumsum(1, x.dtype), y.cumsum(1, y.dtype)", "",
                         "tuple_scan/inclusive_sum_soa"),
                  "3x5", 1);
  expect_verified(
      kernel("mine(x, y)", "return np.stack([x, y], -1).cumsum(1, x.dtype) - np.stack([x, y], -1)", "",
             "tuple_scan/exclusive_sum_aos"),
      "3x5", 1);
  expect_verified(kernel("mine(a_columns, a, b_columns, b, offsets)", R"(count = len(offsets[0]) - 1
    rows = np.concatenate([np.repeat(np.arange(count), np.diff(side)) for side in offsets])
    places, where = np.unique(rows << 32 | np.concatenate([a_columns, b_columns]), return_inverse=True)
    values = np.zeros(len(places), a.dtype)
    np.add.at(values, where, np.concatenate([a, b]))
    return np.searchsorted(places >> 32, np.arange(count + 1)).astype("i4"), places.astype("i4"), values)",
                         "", "sparse_sum/add"),
                  "3x5,2+0+7,example", 3);
}

TEST_F(PythonFile, MayMultiplyOutTheGradientOfASoftmax) {
  expect_verified(kernel("mine(y, g)", "return y * g - y * (y * g).sum(1, keepdims=True)", "types=['f32']",
                         "normalize/softmax_backward"),
                  "64x1000,900x3", 2);
}

TEST_F(PythonFile, FailsOnlyTheCaseThatGoesWrong) {
  for (const auto& [fault, cause] :
       Cases{{"out[1, 2] += 1", "row 1, column 2"},
             {"x[0, 0] ^= 1", "changed element 0 of input 0"},
             {"np.lib.stride_tricks.as_strided(out, (4, 5))[3, 0] = 0", "output"},
             {"{}['absent']", "mine.py:6: KeyError: 'absent'"},
             {"raise SystemExit(0)", "mine.py:6: SystemExit: 0"},
             {"os._exit(0)", "the worker process"}}) {
    write("mine.py", kernel("own(x, out)", fmt::format("{}\n    if len(x) == 3: {}", cumsum, fault)));
    const Finished run = check("mine.py");
    EXPECT_EQ(run.exit_code, 1) << run.out << run.err;
    EXPECT_THAT(run.out, AllOf(HasSubstr(cause), HasSubstr("1 case verified, 1 failed"),
                               HasSubstr("--shape 3x5 --kernel mine.py --kernel-name own --seed 1\n")));
  }
}

TEST_F(PythonFile, MustReturnTheVeryTypeAndShape) {
  for (const auto& [body, cause] :
       Cases{{"return x.cumsum(1)", "output 0 must be int32[3, 5], not int64[3, 5]"},
             {"return x[0]", "output 0 must be int32[3, 5], not int32[5]"},
             {"pass", "must return 1 of numpy's arrays, and no subclass; it returned NoneType"},
             {"return x.cumsum(1, np.int32).view(np.recarray)", "no subclass; it returned recarray"},
             {"return x, x", "it returned ndarray, ndarray"}}) {
    write("mine.py", kernel("mine(x)", body));
    EXPECT_THAT(check("mine.py", "3x5").out, AllOf(HasSubstr(cause), HasSubstr("1 failed")));
  }
}

TEST_F(PythonFile, GetsNoTimeForRememberedResultsOrLateWork) {
  for (const char* body :
       {"out[:] = vars(mine).setdefault(x.ctypes.data, x.cumsum(1))",
        "import threading; threading.Timer(0.01, np.cumsum, (x, 1, np.int32, out)).start()"}) {
    write("mine.py", kernel("mine(x, out)", body));
    const Finished run = with("run --cpu-only --kernel mine.py --impl mine --shape 30x50");
    EXPECT_EQ(run.exit_code, 1) << run.out << run.err;
    EXPECT_THAT(run.out, HasSubstr("0 cases verified, 1 failed"));
  }
}

TEST_F(PythonFile, IsTimedBesideItsRivalsWithoutItsFirstCall) {
  write(
      "mine.py",
      kernel("own(x, out)",
             "if not vars(own): own.warm = print('compiling'); __import__('time').sleep(2)\n    " + cumsum));
  const Finished run = with("run --cpu-only --kernel mine.py --shape 100x100");
  ASSERT_EQ(run.exit_code, 0) << run.out << run.err;
  EXPECT_THAT(run.out + run.err, AllOf(HasSubstr("vs host"), HasSubstr("compiling")));
  const auto report = parse_report(read("results/report.json"));
  EXPECT_THAT(report.roles, testing::Contains(testing::Pair("own", "user")));
  EXPECT_EQ(report.selection, "--kernel own --shape 100x100");
}

TEST_F(PythonFile, HasAnImplementationForEachFunction) {
  const std::string right = kernel("right(x, out)", cumsum);
  write("two.py", right + kernel("doubled(x, out)", cumsum + "; out *= 2"));
  EXPECT_THAT(check("two.py").out, HasSubstr("2 cases verified, 2 failed"));
  EXPECT_THAT(check("two.py --kernel-name right").out, HasSubstr("2 cases verified, 0 failed"));
  EXPECT_THAT(check("two.py --kernel-name other").err, HasSubstr("the choices are right, doubled"));

  write("x.npy", npy_bytes({{1, 3}, Array(Type::i32, {1, 5, 3})}));
  const std::string apply = "apply scan --kernel two.py --input x.npy --output y.npy";
  EXPECT_THAT(with(apply).err, HasSubstr("several kernels for scan; choose one with --kernel-name"));
  ASSERT_EQ(with(apply + " --kernel-name doubled").exit_code, 0);
  EXPECT_THAT(values_of(DataFile::read(path("y.npy")).tensor.values), ElementsAre(2, 12, 18));

  write("old.py", right + kernel("doubled(x, out)", cumsum));
  const Finished gate = with("ab old.py two.py --cpu-only --shape 10x10");
  EXPECT_EQ(gate.exit_code, 1) << gate.out << gate.err;
  EXPECT_THAT(gate.out, HasSubstr("10x10/doubled"));
  EXPECT_THAT(read("ab-results/old/01/run.log"), HasSubstr("2 cases verified, 0 failed"));
  write("old.py", right);
  EXPECT_THAT(with("ab old.py two.py").err, HasSubstr("old.py has no function doubled"));
  EXPECT_THAT(with("ab two.py two.py --kernel-name right --cpu-only --shape 10x10 --rounds 3").out,
              HasSubstr("of 1 gated case"));
}

TEST_F(PythonFile, IsAModuleThatCannotChangeTheArithmeticByBeingLoaded) {
  write("beside.py", "import ctypes\nlibm = ctypes.CDLL('libm.so.6')\nlibm.fesetround(0x800)\n");
  expect_verified(kernel("mine(x, out)", cumsum + "; assert libm.fegetround() == 0") +
                      "from beside import libm\nassert __name__ != '__main__'\n",
                  "3x5", 1);
}

TEST_F(PythonFile, IsRefusedWithTheCause) {
  const std::string right = kernel("mine(x, out)", cumsum);
  const auto with_option = [](const std::string& option) { return kernel("mine(x, out)", cumsum, option); };
  for (const auto& [text, cause] :
       Cases{{"", "mine.py has no function under @rowbench.implements"},
             {"def (", "cannot load mine.py: SyntaxError"},
             {"\nimport absent", "mine.py:2: ModuleNotFoundError: No module named 'absent'"},
             {"import ctypes; ctypes.CDLL('absent.so')", "this Python may need LD_LIBRARY_PATH=/"},
             {"import os; os.abort()", "cannot load mine.py: the worker process"},
             {kernel("host(x, out)", cumsum), "named 'host' already"},
             {kernel("mine(x, y, z)", "pass"),
              "mine.py, mine: scan/inclusive_sum takes 2 arrays, or 1 without its outputs"},
             {kernel("mine(x)", "pass", "", "scan/a/b"), R"(takes a "PRIMITIVE/VARIANT")"},
             {kernel("mine(x)", "pass", "", "scan/sum"), "unknown variant 'sum'"},
             {kernel("mine(x)", "pass", "", "transform_reduce/logsumexp"), "has no type i32"},
             {kernel("mine(a, b, c, d)", "pass", "", "sparse_sum/add"), "needs the parameter `offsets`"},
             {with_option("types='f32'"), "types must be a list"},
             {with_option("types=['float']"), "unknown type 'float'"},
             {with_option("types=['bf16']"), R"(bf16 needs arrays="torch")"},
             {with_option("arrays='pandas'"), "the choices are numpy, torch, cupy, jax"},
             {with_option("device='gpu'"), "the device of numpy arrays is cpu"},
             {with_option("promises=['fast']"), "unknown promise 'fast'"},
             {with_option("size_limit=-1"), "size_limit must be a count"},
             {right + right, "offers scan/inclusive_sum/i32 twice"},
             {right + kernel("mine(x, out, axis)", "pass", "", "scan/exclusive_sum"),
              "its variants of scan differ"}}) {
    write("mine.py", text);
    const Finished run = check("mine.py");
    EXPECT_EQ(run.exit_code, 2) << text;
    EXPECT_THAT(run.err, AllOf(HasSubstr(cause), Not(HasSubstr("Traceback"))));
  }
  python_ = "./absent";
  EXPECT_THAT(check("mine.py").err, AllOf(HasSubstr("set ROWBENCH_PYTHON"), HasSubstr("./absent")));
}

TEST_F(PythonFile, OfTheExamplesPasses) {
  const Finished run = with("check --cpu-only --suite quick --kernel '" ROWBENCH_SOURCE_DIR
                            "/examples/kernel_files/with_numpy.py'");
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
}

}  // namespace
}  // namespace rowbench::suite::test
