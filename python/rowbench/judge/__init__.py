"""The Python side of `rowbench check`, which the program carries. See bench/cases/kernel_files/python."""
