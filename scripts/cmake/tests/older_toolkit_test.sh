#!/usr/bin/env bash
# With an older nvcc first on the PATH, CMake names it, and the remedy that it gives then works in the same folder.
# The arguments are cmake and a toolkit's nvcc.
set -euo pipefail
cmake=$1 toolkit=$(dirname "$(dirname "$2")")
modules=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

mkdir -p old/{bin,include,lib64}
touch old/include/cuda_runtime.h old/lib64/libcudart.so
printf '#!/bin/sh\necho "Cuda compilation tools, release 11.8, V11.8.89"\n' >old/bin/nvcc
chmod +x old/bin/nvcc
printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(user CXX)' "include($modules/Toolkit.cmake)" \
  "message(STATUS \"runtime \${CUDA_CUDART}\")" >CMakeLists.txt
export PATH=$work/old/bin:$PATH
unset CUDAToolkit_ROOT

"$cmake" -B build >first.log
grep -F "$work/old/bin/nvcc is CUDA 11.8" first.log
"$cmake" -B build -DCUDAToolkit_ROOT="$toolkit" >second.log
grep -F -- "-- runtime /" second.log | grep -vF "$work"
