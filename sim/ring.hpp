#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

namespace weft {

/// A queue that can be read ahead, and that unlike a deque takes no memory until it is used.
template <class T>
class Ring {
 public:
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::uint32_t size() const { return size_; }
  /// Counting from the front.
  [[nodiscard]] T& operator[](std::uint32_t index) const {
    return items_[(first_ + index) & (capacity_ - 1)];
  }

  void push(T item) {
    if (size_ == capacity_) grow();
    (*this)[size_++] = item;
  }

  T pop() {
    const T item = (*this)[0];
    ++first_;
    --size_;
    return item;
  }

 private:
  [[gnu::noinline]] void grow() {
    const std::uint32_t capacity = std::max(2 * capacity_, 2U);
    auto items = std::make_unique<T[]>(capacity);
    for (std::uint32_t index = 0; index < size_; ++index) items[index] = (*this)[index];
    items_ = std::move(items);
    capacity_ = capacity;
    first_ = 0;
  }

  std::unique_ptr<T[]> items_;
  std::uint32_t capacity_ = 0;  // a power of two
  std::uint32_t first_ = 0;
  std::uint32_t size_ = 0;
};

}  // namespace weft
