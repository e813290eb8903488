#pragma once

#include <algorithm>
#include <memory>
#include <new>
#include <vector>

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
    item->~T();
    return *new (item) T;
  }

  void give_back(T& item) { free_.push_back(&item); }

 private:
  T& take_new() {
    if (used_ == block_size_) {
      block_size_ = std::clamp<std::size_t>(2 * block_size_, 16, 4096);
      blocks_.push_back(std::make_unique<T[]>(block_size_));
      used_ = 0;
    }
    return blocks_.back()[used_++];
  }

  std::vector<std::unique_ptr<T[]>> blocks_;
  std::vector<T*> free_;
  std::size_t block_size_ = 0;
  std::size_t used_ = 0;
};

}  // namespace weft
