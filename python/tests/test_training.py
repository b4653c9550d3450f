import re
import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "training"


@pytest.mark.parametrize("name", ["graph_attention", "packed_pooling", "min_gru"])
def test_an_example_trains(name, monkeypatch, capsys):
    pytest.importorskip("torch")
    monkeypatch.syspath_prepend(EXAMPLES)
    runpy.run_path(EXAMPLES / f"{name}.py", run_name="__main__")
    first, last = map(float, re.findall(r"\d+\.\d+", capsys.readouterr().out))
    assert last < first / 4
