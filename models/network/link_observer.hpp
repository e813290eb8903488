#pragma once

#include "models/network/fabric.hpp"

namespace weft {

/// A train's turn on a link. Links are numbered as in Wiring.
struct Crossing {
  int link = 0;
  Time ready;  // when it could have started, had nothing been in its way
  Time start;
  Time end;
};

/// Hears of every hop in the fabric.
class LinkObserver {
 public:
  /// Unless `train` is at its source, `train.link` is the link whose buffer it leaves.
  virtual void crossed(const Train& train, const Crossing& crossing) = 0;

 protected:
  ~LinkObserver() = default;
};

}  // namespace weft
