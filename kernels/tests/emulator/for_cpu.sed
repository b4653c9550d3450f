# Gives each block shared variables of its own, and shows a C++ compiler what is meant for nvcc.
s/__shared__ (.* )([a-z_]+)(\[.*\])?;/struct Holder_\2 { \1\2\3; }; auto\& \2 = ::rowbench::emulator::shared<Holder_\2>().\2;/
s/__CUDACC__/ROWBENCH_EMULATED/
