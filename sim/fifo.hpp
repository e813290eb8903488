#pragma once

#include "sim/prefetch.hpp"

namespace weft {

/// A queue of objects that carry their own `next` pointer, so each is in one queue at a time.
template <class T>
class Fifo {
 public:
  [[nodiscard]] bool empty() const { return first_ == nullptr; }
  [[nodiscard]] T& front() const { return *first_; }
  [[nodiscard]] T& back() const { return *last_; }

  void push_front(T& item) {
    if (empty()) last_ = &item;
    item.next = first_;
    first_ = &item;
  }

  void push(T& item) {
    item.next = nullptr;
    if (empty()) {
      first_ = &item;
    } else {
      last_->next = &item;
    }
    last_ = &item;
  }

  /// `before` is any but the last.
  void insert_after(T& before, T& item) {
    item.next = before.next;
    before.next = &item;
  }

  T& pop() {
    T& item = *first_;
    first_ = static_cast<T*>(item.next);
    if (!empty()) prefetch(*first_);
    return item;
  }

 private:
  T* first_ = nullptr;
  T* last_ = nullptr;
};

}  // namespace weft
