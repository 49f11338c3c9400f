// Sanitized code is several times slower, so its property tests take fewer samples, and the tests
// of full-size searches are skipped.
#pragma once

namespace arcsolve::testing {

#ifdef __SANITIZE_ADDRESS__
inline constexpr bool kIsSanitized = true;
#else
inline constexpr bool kIsSanitized = false;
#endif

inline constexpr int kSampleDivisor = kIsSanitized ? 12 : 1;

constexpr auto scale_sample_count(auto count) {
  return (count + kSampleDivisor - 1) / kSampleDivisor;
}

}  // namespace arcsolve::testing

// Checks that the samples included enough cases of some kind, which only the full count ensures.
#define CHECK_COVERAGE(...) \
  if (!arcsolve::testing::kIsSanitized) CHECK(__VA_ARGS__)
