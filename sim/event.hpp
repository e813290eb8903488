#pragma once

namespace weft {

/// Something that can happen. Models are their own events, so scheduling allocates nothing.
class Event {
 public:
  virtual void fire() = 0;

 protected:
  ~Event() = default;
};

}  // namespace weft
