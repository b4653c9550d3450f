"""Problems with a reference in PyTorch, through the installed command, on a GPU if there is one."""

import json
import re
from pathlib import Path

import pytest
import torch
from test_command import rowbench

EXAMPLES = Path(__file__).parents[2] / "examples" / "problems"
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

RMS_NORM = """import rowbench, torch

@rowbench.problem(x="rows columns", weight="columns", types=["f32", "bf16"], shapes=["64x256"], backward=True)
def rms_norm(x, weight, eps=1e-6):
    return x * (x.square().mean(-1, keepdim=True) + eps).rsqrt() * weight

def wide(x, weight, eps=1e-6):
    f = x.float()
    return (f * weight.float() / ((f * f).sum(-1, keepdim=True) / x.shape[1] + eps).sqrt()).to(x.dtype)

def shifted(f):
    return (f.view(torch.int32) >> 16).short().view(torch.bfloat16)

def by_hand(x, weight, g, through_mean=True):
    f, w, g = x.float(), weight.float(), g.float()
    r = (f.square().mean(-1, keepdim=True) + 1e-6).rsqrt()
    y = f * r
    of_x = r * (g * w - through_mean * y * (g * w * y).mean(-1, keepdim=True))
    return of_x.to(x.dtype), (g * y).sum(0).to(x.dtype)
"""


def offered(name, body, variant="rms_norm", parameters="x, weight", types=("f32", "bf16")):
    return f"""
@rowbench.implements("{variant}", types={[*types]}, arrays="torch")
def {name}({parameters}):
    return {body}
"""


def failures_of(run):
    """As type and implementation."""
    assert run.returncode in (0, 1), run.stderr
    return {"/".join(name.split("/")[2::2]) for name in re.findall(r"^FAILED (\S+)$", run.stdout, re.M)}


def test_holds_each_type_forward_and_backward_to_its_own_precision(tmp_path):
    backward = {"variant": "rms_norm/backward", "parameters": "x, weight, g"}
    (tmp_path / "mine.py").write_text(
        RMS_NORM
        + offered("reordered", "wide(x, weight)")
        + offered("by_autograd", "wide(x, weight)", "rms_norm/backward")
        + offered("derived", "by_hand(x, weight, g)", **backward)
        + offered("half_derived", "by_hand(x, weight, g, False)", **backward)
        + offered("narrow", "wide(x.bfloat16().to(x.dtype), weight)")
        + offered("narrower", "wide(x.to(torch.float8_e5m2).to(x.dtype), weight)", types=["bf16"])
        + offered("other_eps", "wide(x, weight, 1e-5)")
        + offered("shifted", "shifted(wide(x.float(), weight))", types=["bf16"])
    )
    run = rowbench("check", "--kernel", tmp_path / "mine.py", "--shape", "300x1,33x257")
    assert failures_of(run) == {
        *("f32/narrow", "bf16/narrower", "bf16/shifted", "f32/other_eps", "bf16/other_eps"),
        *("f32/half_derived", "bf16/half_derived"),
    }, run.stdout


def test_takes_no_shared_rounding_for_truncation(tmp_path):
    """Each factor is a little too small, as one that was rounded may be."""
    (tmp_path / "mine.py").write_text(
        """import rowbench, torch
@rowbench.problem(x="rows columns", types=["bf16"], shapes=["8x1000"])
def scaled(x):
    return x * 0.73
"""
        + "".join(
            offered(
                f"less_{step}",
                f"(x.float() * {0.73 * (1 - step / 2048)}).bfloat16()",
                "scaled",
                "x",
                ["bf16"],
            )
            for step in range(9)
        )
    )
    assert failures_of(rowbench("check", "--kernel", tmp_path / "mine.py", "--shape", "8x1000")) == set()


def test_times_a_kernel_beside_the_reference_eager_and_compiled(tmp_path):
    (tmp_path / "mine.py").write_text(
        RMS_NORM + offered("mine", "wide(x, weight)", "rms_norm/backward", types=["f32"])
    )
    run = rowbench("run", "--kernel", tmp_path / "mine.py", "--out", tmp_path)
    cases = json.loads((tmp_path / "report.json").read_text())["benchmarks"]
    assert run.returncode == 0, run.stdout + run.stderr
    assert [case["name"] for case in cases if case["percent_of_ceiling"] > 0] == [
        f"rms_norm/backward/f32/64x256/{name}" for name in ("mine", "eager", "torch_compile")
    ]


MODEL = """import torch

class Model(torch.nn.Module):
    def __init__(self, features):
        super().__init__()
        self.scale = torch.nn.Parameter(torch.randn(features))
        self.shift = torch.nn.Parameter(torch.randn(features))

    def forward(self, x, keep, gain):
        return ((x * self.scale + self.shift) * keep).amax(1) * gain

def get_inputs():
    return [torch.rand(8, 50, 16), torch.rand(8, 50, 16) < 0.5, 1.5]

def get_init_inputs():
    return [16]
"""

MODEL_NEW = """import torch

class ModelNew(torch.nn.Module):
    def __init__(self, features):
        super().__init__()
        self.shift = torch.nn.Parameter(torch.zeros(features))
        self.scale = torch.nn.Parameter(torch.zeros(features))

    def forward(self, x, keep, gain):
        {}
"""

RIGHT = "return (torch.addcmul(self.shift, x, self.scale) * keep * gain).max(1).values"


def check_models(folder, bodies):
    (folder / "7_masked max.py").write_text(MODEL)
    for name, body in bodies.items():
        (folder / f"{name}.py").write_text(MODEL_NEW.format(body))
    return rowbench(
        "check",
        "--problem",
        folder / "7_masked max.py",
        "--kernel",
        *(folder / f"{name}.py" for name in bodies),
    )


def test_takes_kernelbench_files_with_equal_parameters_and_other_values(tmp_path):
    run = check_models(tmp_path, {"right": RIGHT, "only_positive": "x = x.abs(); " + RIGHT})
    assert failures_of(run) == {"f32/only_positive"}, run.stdout
    assert "7_masked_max/forward/f32/8x50x16/only_positive" in run.stdout
    assert "1 case verified" in run.stdout


def test_keeps_to_the_domain_of_a_kernelbench_loss(tmp_path):
    model = """import torch
class {}(torch.nn.Module):
    def forward(self, p, q):
        return (q * (q.log() - p{}.log())).sum()
def get_inputs():
    return [torch.rand(64, 4096), torch.rand(64, 4096)]
def get_init_inputs():
    return []
"""
    (tmp_path / "loss.py").write_text(model.format("Model", ""))
    (tmp_path / "right.py").write_text(model.format("ModelNew", ".clone()"))
    (tmp_path / "narrow.py").write_text(model.format("ModelNew", ".bfloat16().float()"))
    kernels = tmp_path / "right.py", tmp_path / "narrow.py"
    run = rowbench("check", "--problem", tmp_path / "loss.py", "--kernel", *kernels)
    assert failures_of(run) == {"f32/narrow"}, run.stdout


@pytest.mark.parametrize("values", ["low=0, high=1", "low=2, high=3"])
def test_takes_a_reference_whose_results_leave_the_types_range(tmp_path, values):
    (tmp_path / "mine.py").write_text(
        f"""import rowbench
@rowbench.problem(x=rowbench.Input("rows columns", {values}), types=["f32"], shapes=["4x400"])
def products(x):
    return x.cumprod(1)
"""
        + offered("mine", "x.double().cumprod(1).float()", "products", "x", ["f32"])
    )
    run = rowbench("check", "--kernel", tmp_path / "mine.py", "--shape", "4x400")
    assert "1 case verified" in run.stdout, run.stdout + run.stderr


def test_sees_the_end_of_a_long_product(tmp_path):
    (tmp_path / "mine.py").write_text(
        """import rowbench, torch
@rowbench.problem(x="rows columns", types=["f32"], shapes=["4x9000"])
def products(x):
    return x.cumprod(1)
"""
        + offered("right", "x.double().cumprod(1).float()", "products", "x", ["f32"])
        + offered("short", "torch.cat([x[:, :-1], 0 * x[:, -1:]], 1).cumprod(1)", "products", "x", ["f32"])
    )
    run = rowbench("check", "--kernel", tmp_path / "mine.py", "--shape", "4x9000")
    assert failures_of(run) == {"f32/short"}, run.stdout


@pytest.mark.parametrize("kept", ["mask", "~mask"])
def test_sees_a_last_item_behind_a_mask(tmp_path, kept):
    (tmp_path / "mine.py").write_text(
        f"""import rowbench, torch
@rowbench.problem(x="n", mask=rowbench.Input("n", "bool"), types=["f32"], shapes=["300000"])
def sums(x, mask):
    return (x * {kept}).cumsum(0)
"""
        + offered(
            "short", f"(torch.cat([x[:-1], 0 * x[-1:]]) * {kept}).cumsum(0)", "sums", "x, mask", ["f32"]
        )
    )
    for seed in "123":
        run = rowbench("check", "--kernel", tmp_path / "mine.py", "--shape", "300000", "--seed", seed)
        assert failures_of(run) == {"f32/short"}, run.stdout


@needs_gpu
def test_fails_an_argmax_that_does_not_wait_for_its_inputs(tmp_path):
    (tmp_path / "mine.py").write_text(
        """import rowbench, torch
@rowbench.problem(x="rows columns", types=["f32"], shapes=["64x500"])
def largest(x):
    return x.argmax(1)

other = torch.cuda.Stream()
def astray(x):
    with torch.cuda.stream(other):
        return x.argmax(1)
"""
        + offered("mine", "astray(x)", "largest", "x", ["f32"])
    )
    run = rowbench("check", "--kernel", tmp_path / "mine.py", "--shape", "64x500")
    assert failures_of(run) == {"f32/mine"}, run.stdout


@needs_gpu
@pytest.mark.parametrize("waits", ["", "other.wait_stream(torch.cuda.current_stream()); "])
def test_fails_results_that_another_stream_makes(tmp_path, waits):
    body = f"other = torch.cuda.Stream(); {waits}torch.cuda.set_stream(other); "
    body += "torch.cuda._sleep(300000); " + RIGHT
    assert failures_of(check_models(tmp_path, {"astray": body})) == {"f32/astray"}


@needs_gpu
@pytest.mark.parametrize(
    "files",
    [
        ["--kernel", "rms_norm.py"],
        ["--problem", "cross_entropy.py", "--kernel", "cross_entropy_by_blocks.cu"],
    ],
)
def test_passes_the_examples(files):
    run = rowbench("check", *(each if each.startswith("--") else EXAMPLES / each for each in files))
    assert "PASS" in run.stdout, run.stdout + run.stderr
