import subprocess
import sys
from importlib.metadata import version
from pathlib import Path


def rowbench(*arguments):
    return subprocess.run(
        [Path(sys.executable).parent / "rowbench", *arguments], capture_output=True, text=True
    )


def test_has_the_packages_version_and_the_programs_exit_codes():
    assert version("rowbench") in rowbench("--version").stdout
    assert rowbench("check", "--type", "f31").returncode == 2


def test_judges_a_kernel_file_in_this_environment(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(f"""import rowbench, sys
assert sys.prefix == {sys.prefix!r}

@rowbench.implements("transform_reduce/max", types=["i32"], arrays="numpy")
def mine(x):
    return x.max(1)
""")
    run = rowbench("check", "--shape", "3x5", "--kernel", file)
    assert "1 case verified, 0 failed" in run.stdout, run.stderr
