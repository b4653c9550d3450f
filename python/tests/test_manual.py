"""The manual's links, commands and snippets, with the installed command and package."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy
import pytest
import scipy.io
import scipy.sparse

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.M | re.S)


def blocks(language):
    return [
        pytest.param(text, id=page.name)
        for page in PAGES
        for own, text in BLOCK.findall(page.read_text())
        if own == language
    ]


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.fixture
def shell(tmp_path):
    """Runs a script in a folder that has the files which the manual speaks of."""
    for folder in "docs", "examples":
        (tmp_path / folder).symlink_to(ROOT / folder)
    for copy, name in {
        "results/report": "h100",
        "nightly/1": "h100",
        "nightly/2": "h100",
        "cluster/1": "h100",
        "cluster/2": "h200",
    }.items():
        (tmp_path / copy).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / f"docs/results/{name}.json", tmp_path / f"{copy}.json")
    for name, array in {"x": numpy.ones((3, 4)), "values": numpy.arange(5.0), "rows": [0, 2, 5]}.items():
        numpy.save(tmp_path / name, array)
    for name in "a", "b", "graph":
        scipy.io.mmwrite(tmp_path / name, scipy.sparse.eye(4))
    subprocess.run(["gzip", tmp_path / "graph.mtx"], check=True)

    def run(script):
        path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script],
            cwd=tmp_path,
            env=os.environ | path,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_in(target), path


@pytest.mark.parametrize("text", blocks("sh"))
def test_commands_succeed(shell, text):
    shell(text)


@pytest.mark.parametrize("text", blocks("console"))
def test_commands_end_with_what_is_shown(shell, text):
    command, *shown = text.splitlines()
    printed = shell(command.removeprefix("$ ")).splitlines()
    assert printed[-len(shown) :] == shown


@pytest.mark.parametrize("text", blocks("pycon"))
def test_python_prints_what_is_shown(text):
    example = doctest.DocTestParser().get_doctest(text, {}, "manual", None, 0)
    assert doctest.DocTestRunner().run(example).failed == 0


@pytest.mark.parametrize(("language", "suffix"), [("c", "c"), ("python", "py")])
def test_kernels_pass(shell, tmp_path, language, suffix):
    for block in blocks(language):
        (tmp_path / f"mine.{suffix}").write_text(block.values[0])
        assert " 0 failed, 0 skipped" in shell(f"rowbench check --kernel mine.{suffix} --shape 3x100")


@pytest.mark.parametrize("text", blocks("json"))
def test_a_policy_is_accepted(shell, tmp_path, text):
    (tmp_path / "policy.json").write_text(text)
    printed = shell("rowbench compare nightly/1.json nightly/2.json --policy policy.json")
    assert "Rule 1 of the policy accepts a slowdown that no case here has" in printed


@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
def test_cpp_compiles_or_is_from_an_example(shell, tmp_path):
    examples = "".join("".join(each.read_text().split()) for each in ROOT.glob("examples/**/*.cu"))
    snippets = [
        text for block in blocks("cpp") for text in block.values if "".join(text.split()) not in examples
    ]
    include = re.compile(r"^#include.*\n", re.M)
    (tmp_path / "manual.cu").write_text(
        "".join(include.findall("".join(snippets)))
        + """cudaError_t status;
        void manual(const float* in, float* out, int n, int m, rowbench::Rows rows, rowbench::Plus op,
                    cudaStream_t stream, void* memory) {"""
        + "".join(f"{{{include.sub('', text)}}}" for text in snippets)
        + "}"
    )
    shell(f"nvcc -std=c++20 -ptx -I'{ROOT}/kernels/include' manual.cu")
