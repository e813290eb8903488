#pragma once

#include <cmath>
#include <cstdint>

namespace weft {

/// Scrambles a number (the SplitMix64 finaliser of Steele, Lea and Flood, 2014).
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// Seeded randomness that is the same on every machine, which <random>'s distributions are not.
/// Each user takes a `stream` of its own, so that its draws do not depend on anyone else's.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(scramble(scramble(seed) + stream)) {}

  std::uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15); }
  std::uint64_t below(std::uint64_t bound) { return bits() % bound; }
  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  /// With a mean of 1.
  double exponential() { return -std::log(1 - uniform()); }

 private:
  std::uint64_t state_;
};

}  // namespace weft
