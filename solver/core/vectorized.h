// Run-time dispatch on the instruction set. `run_vectorized(kernel)` inlines the kernel and its
// callees into one copy per instruction set, and runs the widest that the processor supports.
#pragma once

#include <cstdint>

namespace arcsolve {

// The OR of the four words of a 256-bit vector.
template <class Vector>
std::uint64_t reduce_or(const Vector& vector) {
  using Words = std::uint64_t __attribute__((vector_size(32)));
  const auto lanes = reinterpret_cast<Words>(vector);
  const auto reduced_lanes =
      __builtin_shufflevector(lanes, lanes, 0, 1) | __builtin_shufflevector(lanes, lanes, 2, 3);
  return reduced_lanes[0] | reduced_lanes[1];
}

namespace vectorized_detail {

#if defined(__x86_64__)
// Only processors without AVX2 run this copy. Flattening it would double the kernels' compile time.
template <class Kernel>
[[gnu::noinline]] auto run_baseline(const Kernel& kernel) {
  return kernel();
}

template <class Kernel>
[[gnu::flatten, gnu::target("avx2,bmi,bmi2,popcnt,fma")]] auto run_avx2(const Kernel& kernel) {
  return kernel();
}

template <class Kernel>
[[gnu::flatten, gnu::target("avx512f,avx512vl,avx512bw,avx512dq,bmi,bmi2,popcnt,fma")]] auto
run_avx512(const Kernel& kernel) {
  return kernel();
}

inline bool has_avx512() {
  return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512dq");
}

inline bool has_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
}
#else
template <class Kernel>
[[gnu::flatten, gnu::noinline]] auto run_baseline(const Kernel& kernel) {
  return kernel();
}
#endif

}  // namespace vectorized_detail

// The widest instructions that a kernel is compiled for. Each copy adds to the compile time, so
// kAvx512 is only for kernels that work on boards or on 512-bit vectors.
enum class MaxIsa : std::uint8_t { kAvx2, kAvx512 };

template <MaxIsa kMaxIsa = MaxIsa::kAvx512, class Kernel>
auto run_vectorized(const Kernel& kernel) {
#if defined(__x86_64__)
  using namespace vectorized_detail;
  if constexpr (kMaxIsa == MaxIsa::kAvx512) {
    if (has_avx2() && has_avx512()) return run_avx512(kernel);
  }
  if (has_avx2()) return run_avx2(kernel);
#endif
  return vectorized_detail::run_baseline(kernel);
}

}  // namespace arcsolve
