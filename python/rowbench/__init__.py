"""What a Python file of kernels imports. docs/python-kernels.md describes its use."""

from rowbench.declarations import implements

__all__ = ["implements"]
