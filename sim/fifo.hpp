#pragma once

namespace weft {

/// A queue of objects that carry their own `next` pointer, so each is in one queue at a time.
/// It is a ring known by its last item: one word, since there is a queue for every pair of ranks.
template <class T>
class Fifo {
 public:
  [[nodiscard]] bool empty() const { return last_ == nullptr; }
  [[nodiscard]] T& front() const { return static_cast<T&>(*last_->next); }
  [[nodiscard]] T& back() const { return *last_; }

  void push_front(T& item) {
    if (empty()) last_ = &item;
    item.next = last_ == &item ? &item : last_->next;
    last_->next = &item;
  }

  void push(T& item) {
    push_front(item);
    last_ = &item;
  }

  T& pop() {
    T& item = front();
    if (&item == last_) {
      last_ = nullptr;
    } else {
      last_->next = item.next;
    }
    return item;
  }

 private:
  T* last_ = nullptr;
};

}  // namespace weft
