#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "sim/prefetch.hpp"

namespace weft {

/// For keys that are never negative, such as ranks.
struct NumberKeys {
  using Key = int;
  static constexpr Key vacant = -1;
  static std::uint32_t hash(Key key) { return static_cast<std::uint32_t>(key); }
};

/// A hash map in one array, so that a look-up is one cache miss and an empty map two words.
/// Entries leave only through `keep_if`.
template <class Value, class Keys = NumberKeys>
class FlatMap {
 public:
  using Key = typename Keys::Key;

  /// Null if there is none. Good until the next entry is added.
  [[nodiscard]] Value* find(const Key& key) const {
    if (count_ == 0) return nullptr;
    Slot& slot = slot_for(key);
    return slot.key == key ? &slot.value : nullptr;
  }

  /// Adds an entry if there is none.
  Value& operator[](const Key& key) {
    if (Value* known = find(key)) return *known;
    if (full()) resize();
    ++count_;
    return (slot_for(key) = {key, Value()}).value;
  }

  /// Starts to fetch the entries of a small map.
  void prefetch() const { prefetch_any<3>(slots_.get()); }

  /// Whether one more entry would make it grow, which is the time to drop what is not needed.
  [[nodiscard]] bool full() const { return 8 * (count_ + 1) > 7 * capacity_; }
  [[nodiscard]] std::uint32_t size() const { return count_; }

  /// Asks `keep(key, value)` of each entry, and fits itself to those that stay.
  template <class Keep>
  void keep_if(Keep keep) {
    for (std::uint32_t i = 0; i < capacity_; ++i) {
      Slot& slot = slots_[i];
      if (slot.key == Keys::vacant || keep(slot.key, slot.value)) continue;
      slot.key = Keys::vacant;
      --count_;
    }
    if (count_ > 0 || capacity_ > 2) resize();
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::uint32_t i = 0; i < capacity_; ++i) {
      if (slots_[i].key != Keys::vacant) visit(slots_[i].value);
    }
  }

 private:
  struct Slot {
    Key key = Keys::vacant;
    Value value{};
  };

  [[nodiscard]] Slot& slot_for(const Key& key) const {
    // Fibonacci hashing, since ranks often differ only in a high bit.
    auto at =
        static_cast<std::size_t>(std::uint64_t{Keys::hash(key) * 2654435769U} * capacity_ >> 32);
    while (slots_[at].key != key && slots_[at].key != Keys::vacant) {
      if (++at == capacity_) at = 0;
    }
    return slots_[at];
  }

  /// It grows in short steps, since a job may have millions of maps.
  void resize() {
    const std::uint32_t old_capacity = std::exchange(capacity_, count_ + count_ / 2 + 2);
    const auto old = std::exchange(slots_, std::make_unique<Slot[]>(capacity_));
    for (std::uint32_t i = 0; i < old_capacity; ++i) {
      if (old[i].key != Keys::vacant) slot_for(old[i].key) = std::move(old[i]);
    }
  }

  std::unique_ptr<Slot[]> slots_;
  std::uint32_t count_ = 0;
  std::uint32_t capacity_ = 0;
};

}  // namespace weft
