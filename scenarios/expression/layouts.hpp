#pragma once

#include <cstdint>
#include <vector>

namespace weft {

/// A random permutation of 0 to count - 1 that is computed, not stored: a Feistel network, applied
/// again while the result is out of range (Black and Rogaway, "Ciphers with arbitrary finite
/// domains", 2002).
class Permutation {
 public:
  Permutation(std::int64_t count, std::uint64_t key);

  [[nodiscard]] std::int64_t forward(std::int64_t index) const { return walk(index, false); }
  [[nodiscard]] std::int64_t backward(std::int64_t index) const { return walk(index, true); }

 private:
  [[nodiscard]] std::int64_t walk(std::int64_t index, bool reversed) const;

  std::uint64_t count_;
  std::uint64_t key_;
  int half_bits_;
};

/// The sides, longest first, of the grid of `cells` whose longest sides are shortest.
std::vector<std::int64_t> even_grid(std::int64_t cells, int dimensions);

}  // namespace weft
