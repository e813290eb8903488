#pragma once

#include <memory>

#include "models/mpi/request.hpp"

namespace weft {

/// A rank's posted receives, or its unexpected messages, oldest first. Matches are nearly always at
/// the front, so it is a list; a search that goes deep builds an index, kept until the list
/// empties.
class MatchQueue {
 public:
  MatchQueue();
  MatchQueue(MatchQueue&& other) noexcept;
  ~MatchQueue();

  [[nodiscard]] bool empty() const { return first_ == nullptr; }
  [[nodiscard]] const Request* first() const { return first_; }
  [[nodiscard]] Request* last() const { return last_; }

  void push(Request& request);
  /// Removes the oldest receive that takes a message with this envelope.
  Request* take_receive_for(const Envelope& message);
  /// Removes the oldest message that a receive with this envelope, wildcards and all, takes.
  /// An entry that stands for several messages stays in the queue.
  Request* take_message_for(const Envelope& pattern);
  /// The same message, left where it is.
  Request* find_message_for(const Envelope& pattern);

 private:
  struct Index;

  Index& index();
  Request* look_up_receive(const Envelope& message);
  Request* look_up_message(const Envelope& pattern);
  Request* remove(Request* request);

  Request* first_ = nullptr;
  Request* last_ = nullptr;
  std::unique_ptr<Index> index_;
};

}  // namespace weft
