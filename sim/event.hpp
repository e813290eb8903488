#pragma once

namespace weft {

/// Something that can happen. Models are their own events, so scheduling allocates nothing.
class Event {
 public:
  virtual void fire() = 0;
  /// A large job waits mostly for memory, so an event that is nearly due may prefetch: what it
  /// points to at `depth` 1, and a little later, at 2, what that points to. Either call may not
  /// come.
  virtual void look_ahead(int /*depth*/) const {}

 protected:
  ~Event() = default;
};

}  // namespace weft
