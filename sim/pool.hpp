#pragma once

#include <algorithm>
#include <new>
#include <vector>

#include "sim/prefetch.hpp"

namespace weft {

/// Recycles objects at fixed addresses. Whatever is still out is destroyed with the pool, so a
/// run that hangs leaks nothing.
template <class T>
class Pool {
 public:
  /// A default-constructed object.
  T& take() {
    if (free_.empty()) return take_new();
    T* item = free_.back();
    free_.pop_back();
    if (!free_.empty()) prefetch(*free_.back());
    item->~T();
    return *new (item) T;
  }

  void give_back(T& item) { free_.push_back(&item); }

  /// Whether all that it has handed out is back.
  [[nodiscard]] bool unused() const { return free_.size() == made_; }

  /// Visits every slot, those not in use too, in the order they were first handed out.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const auto& block : blocks_) std::for_each(block.begin(), block.end(), visit);
  }

 private:
  [[gnu::noinline]] T& take_new() {
    if (blocks_.empty() || used_ == blocks_.back().size()) {
      blocks_.emplace_back(std::clamp<std::size_t>(2 * used_, 8, 4096));
      used_ = 0;
    }
    ++made_;
    return blocks_.back()[used_++];
  }

  std::vector<std::vector<T>> blocks_;
  std::vector<T*> free_;
  std::size_t used_ = 0;  // of the last block
  std::size_t made_ = 0;
};

}  // namespace weft
