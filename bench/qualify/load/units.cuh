// The GPU's side of units.hpp.
#pragma once

#include "bench/qualify/load/confinement.cuh"
#include "bench/qualify/load/units.hpp"

namespace rowbench::suite::load {
namespace {

constexpr int unit_threads = 1024;

template <class Pair>
__device__ std::uint64_t short_float_step(const Exercise& exercise, int step, std::uint64_t sum) {
  const auto operand = [&](int index) { return from_bits<Pair>(exercise.operand(step, index, 0x70007000)); };
  const Pair a = operand(0), b = operand(1), c = operand(2);
  Pair results[]{__hadd2(a, b), __hmul2(b, c), __hmul2(a, c)};
  if constexpr (std::same_as<Pair, __half2>) results[2] = __hfma2(a, c, b);
  for (const Pair& result : results) sum = Exercise::hash(sum, bits_of(__low2float(result)));
  for (const Pair& result : results) sum = Exercise::hash(sum, bits_of(__high2float(result)));
  return sum;
}

__device__ std::uint64_t special_step(const Exercise& exercise, int step) {
  const auto any = from_bits<float>(exercise.operand(step, 0)),
             modest = from_bits<float>((exercise.operand(step, 1) & 0x87ffffff) + 0x3b000000);
  float tangent;
  asm("tanh.approx.f32 %0, %1;" : "=f"(tangent) : "f"(modest));
  std::uint64_t sum = step;
  for (const float result : {__expf(modest), __log2f(fabsf(any)), __sinf(modest), __cosf(any),
                             rsqrtf(fabsf(any)), __fdividef(1, any), tangent})
    sum = Exercise::hash(sum, bits_of(result));
  return sum;
}

/// Eight products into each of two accumulators, with `a` and `b` as the format's fragments.
#define ROWBENCH_MULTIPLY(instruction, a_words, b_words)                                                   \
  {                                                                                                        \
    float d[2][4]{};                                                                                       \
    _Pragma("unroll") for (int i = 0; i < 16; ++i) asm(                                                    \
        "mma.sync.aligned." instruction " {%0, %1, %2, %3}, " a_words ", " b_words ", {%0, %1, %2, %3};" : \
        "+f"(d[i % 2][0]), "+f"(d[i % 2][1]), "+f"(d[i % 2][2]), "+f"(d[i % 2][3]) : "r"(w[i % 8]),        \
        "r"(w[(i + 1) % 8]), "r"(w[(i + 2) % 8]), "r"(w[(i + 3) % 8]), "r"(w[(i / 2 + 4) % 8]),            \
        "r"(w[(i / 2 + 5) % 8]));                                                                          \
    for (int i = 0; i < 4; ++i) sum = Exercise::hash(sum, bits_of(d[0][i]) << 32 | bits_of(d[1][i]));      \
  }

/// A warp's operands share the leading bits of their exponents, so that every product counts in the sum. The
/// format reads each word as one, two or four values.
__device__ std::uint64_t tensor_step(const Exercise& exercise, int step) {
  const auto leading = static_cast<unsigned>(exercise.random.bits(~(step / 32)) & 0x7c) * 0x01000100;
  std::uint64_t sum = step, wide[4];
  unsigned w[8];
  for (int i = 0; i < 4; ++i) wide[i] = exercise.operand(step, i);
  for (int i = 0; i < 8; ++i)
    w[i] = (static_cast<unsigned>(wide[i / 2] >> i % 2 * 32) & ~0x78007800U) | (leading & 0x78007800U);

  int whole[2]{};
  for (int i = 0; i < 8; ++i) {
    asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+r"(whole[0]), "+r"(whole[1])
        : "r"(w[i]), "r"(w[7 - i]));
  }
  sum = Exercise::hash(Exercise::hash(sum, whole[0]), whole[1]);
#if __CUDA_ARCH__ < 800
  ROWBENCH_MULTIPLY("m16n8k8.row.col.f32.f16.f16.f32", "{%4, %5}", "{%8}")
#else
  ROWBENCH_MULTIPLY("m16n8k16.row.col.f32.f16.f16.f32", "{%4, %5, %6, %7}", "{%8, %9}")
  ROWBENCH_MULTIPLY("m16n8k16.row.col.f32.bf16.bf16.f32", "{%4, %5, %6, %7}", "{%8, %9}")
  ROWBENCH_MULTIPLY("m16n8k8.row.col.f32.tf32.tf32.f32", "{%4, %5, %6, %7}", "{%8, %9}")
  const auto as_double = [&](int i) {
    return __hiloint2double((w[i] & 0x807fffff) | (leading << 16 & 0x7c000000), w[i + 1]);
  };
  double real[2]{};
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
      : "+d"(real[0]), "+d"(real[1])
      : "d"(as_double(0)), "d"(as_double(2)));
  sum = Exercise::hash(Exercise::hash(sum, bits_of(real[0])), bits_of(real[1]));
#endif
#if __CUDA_ARCH__ >= 890
  for (unsigned& word : w) word &= 0xfbfbfbfb;  // Neither format then has a NaN.
  ROWBENCH_MULTIPLY("m16n8k32.row.col.f32.e4m3.e4m3.f32", "{%4, %5, %6, %7}", "{%8, %9}")
  ROWBENCH_MULTIPLY("m16n8k32.row.col.f32.e5m2.e5m2.f32", "{%4, %5, %6, %7}", "{%8, %9}")
#endif
  return sum;
}

#undef ROWBENCH_MULTIPLY

/// Each word is written by one thread and read by another, with both values in each bit.
__device__ std::uint64_t sum_of_shared_memory(const Exercise& exercise, std::uint64_t* words) {
  std::uint64_t sum = 0;
  for (const std::uint64_t inversion : {0ULL, ~0ULL}) {
    for (int i = threadIdx.x; i < exercise.shared_words; i += unit_threads)
      words[i] = exercise.random.bits(i) ^ inversion;
    __syncthreads();
    for (int i = unit_threads - 1 - threadIdx.x; i < exercise.shared_words; i += unit_threads)
      sum += Exercise::hash(i, words[i]);
    __syncthreads();
  }
  return sum;
}

__device__ std::uint64_t sum_of_atomics(const Exercise& exercise, unsigned* cells, Digest& digest) {
  unsigned *sums = cells, *parities = sums + Exercise::cells, *maxima = parities + Exercise::cells;
  if (threadIdx.x < 3 * Exercise::cells) cells[threadIdx.x] = 0;
  __syncthreads();
  std::uint64_t own = 0;
  for (int step = threadIdx.x; step < Exercise::steps; step += unit_threads) {
    const std::uint64_t bits = exercise.operand(step, 0), cell = (bits >> 32) % Exercise::cells;
    atomicAdd(sums + cell, static_cast<unsigned>(bits));
    atomicXor(parities + cell, static_cast<unsigned>(bits));
    atomicMax(maxima + cell, static_cast<unsigned>(bits));
    own += bits;
  }
  for (int distance = 16; distance > 0; distance /= 2) own += __shfl_xor_sync(~0U, own, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(reinterpret_cast<unsigned long long*>(&digest.sum), own);
  __syncthreads();
  const unsigned cell = threadIdx.x;
  const std::uint64_t sum =
      cell >= Exercise::cells
          ? 0
          : Exercise::hash(Exercise::hash(sums[cell], std::uint64_t{parities[cell]} << 32), maxima[cell]);
  __syncthreads();
  return sum;
}

__device__ std::uint64_t step_of(const Exercise& exercise, int step) {
  switch (exercise.unit) {
    case Unit::fp32:
      return float_step<float>(exercise, step);
    case Unit::fp64:
      return float_step<double>(exercise, step);
    case Unit::fp16:
      return short_float_step<__nv_bfloat162>(exercise, step,
                                              short_float_step<__half2>(exercise, step, step));
    case Unit::integer:
      return integer_step(exercise, step);
    case Unit::special_functions:
      return special_step(exercise, step);
    default:
      return tensor_step(exercise, step);
  }
}

/// A block takes all of an SM's shared memory, so each has an SM to itself. Each repeat gives the steps to
/// other threads.
__global__ void __launch_bounds__(unit_threads)
    exercise_unit(const __grid_constant__ Exercise exercise, Digest* digests) {
  extern __shared__ std::uint64_t unit_words[];
  Digest& digest = digests[blockIdx.x];
  std::uint64_t sum = threadIdx.x == 0 && static_cast<int>(sm_number()) == exercise.spoilt_sm ? 1 : 0;
  for (int repeat = 0; repeat < Exercise::repeats; ++repeat) {
    if (exercise.unit == Unit::shared_memory) {
      sum += sum_of_shared_memory(exercise, unit_words);
    } else if (exercise.unit == Unit::atomics) {
      sum += sum_of_atomics(exercise, reinterpret_cast<unsigned*>(unit_words), digest);
    } else {
      const int shift = exercise.unit == Unit::tensor_cores ? 32 : 33;  // A warp's fragments stay together.
      for (int step = (threadIdx.x + shift * repeat) % unit_threads; step < Exercise::steps;
           step += unit_threads)
        sum += step_of(exercise, step);
    }
  }
  atomicAdd(reinterpret_cast<unsigned long long*>(&digest.sum), sum);
  if (threadIdx.x == 0) digest.sm = static_cast<int>(sm_number());
}

}  // namespace
}  // namespace rowbench::suite::load
