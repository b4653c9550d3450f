import os

import pytest
from hypothesis import HealthCheck, settings
from libraries import LIBRARIES, Torch

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
os.environ.setdefault("JAX_ENABLE_X64", "true")
# Inductor would start a Python for each core, and another for each instruction set that it tries.
os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")
os.environ.setdefault("TORCHINDUCTOR_VEC_ISA_OK", "0")

# The examples are the same in every run. `--hypothesis-profile thorough` draws many more, and new ones.
common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=150, derandomize=True, **common)
settings.register_profile("thorough", max_examples=3000, **common)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """SHARD=2/7 takes the second of every seven tests."""
    shard, shards = map(int, os.environ.get("SHARD", "1/1").split("/"))
    items[:] = items[shard - 1 :: shards]


@pytest.fixture(scope="session", params=LIBRARIES)
def library(request):
    return LIBRARIES[request.param]()


@pytest.fixture(scope="session", params=["cpu", "cuda"])
def device(request):
    return Torch(request.param).device
