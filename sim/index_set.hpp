#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace weft {

/// A set of numbers below 4096, in which the next one is found without a search.
class IndexSet {
 public:
  static constexpr std::size_t size = 4096;

  [[nodiscard]] bool empty() const { return words_in_use_ == 0; }

  void insert(std::size_t index) {
    words_[index / 64] |= std::uint64_t{1} << (index % 64);
    words_in_use_ |= std::uint64_t{1} << (index / 64);
  }

  void erase(std::size_t index) {
    std::uint64_t& word = words_[index / 64];
    word &= ~(std::uint64_t{1} << (index % 64));
    words_in_use_ &= ~(static_cast<std::uint64_t>(word == 0) << (index / 64));
  }

  /// The first member from `start` on, going round to 0 if need be. There must be one.
  [[nodiscard]] std::size_t first_from(std::size_t start) const {
    if (const std::uint64_t rest = words_[start / 64] >> (start % 64)) return start + lowest(rest);
    const std::size_t after = start / 64 + 1;
    const std::size_t word =
        (after + lowest(std::rotr(words_in_use_, static_cast<int>(after)))) % 64;
    return word * 64 + lowest(words_[word]);
  }

  [[nodiscard]] std::size_t first() const {
    const std::size_t word = lowest(words_in_use_);
    return word * 64 + lowest(words_[word]);
  }

 private:
  static std::size_t lowest(std::uint64_t bits) {
    return static_cast<std::size_t>(std::countr_zero(bits));
  }

  std::uint64_t words_in_use_ = 0;
  std::array<std::uint64_t, size / 64> words_{};
};

}  // namespace weft
