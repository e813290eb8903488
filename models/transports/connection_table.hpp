#pragma once

#include <memory>

#include "models/transports/message.hpp"

namespace weft {

/// A rank's outgoing connections by peer. Open addressing keeps it to a word or two for each.
class ConnectionTable {
 public:
  [[nodiscard]] Connection* find(int peer) const { return count_ == 0 ? nullptr : slot(peer); }

  void insert(Connection& connection) {
    if (4 * ++count_ > 3 * capacity()) grow();
    slot(connection.to) = &connection;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::uint32_t i = 0; i < capacity(); ++i) {
      if (slots_[i] != nullptr) visit(*slots_[i]);
    }
  }

 private:
  [[nodiscard]] std::uint32_t capacity() const { return slots_ ? std::uint32_t{1} << bits_ : 0; }

  [[nodiscard]] Connection*& slot(int peer) const {
    // Fibonacci hashing, since peers often differ only in a high bit.
    std::uint32_t at = static_cast<std::uint32_t>(peer) * 2654435769U >> (32 - bits_);
    while (slots_[at] != nullptr && slots_[at]->to != peer) at = (at + 1) & (capacity() - 1);
    return slots_[at];
  }

  void grow() {
    ConnectionTable larger;
    larger.bits_ = bits_ + 1;
    larger.count_ = count_;
    larger.slots_ = std::make_unique<Connection*[]>(std::size_t{1} << larger.bits_);
    for_each([&](Connection& connection) { larger.slot(connection.to) = &connection; });
    *this = std::move(larger);
  }

  std::unique_ptr<Connection*[]> slots_;
  std::uint32_t count_ = 0;
  std::uint32_t bits_ = 1;
};

}  // namespace weft
