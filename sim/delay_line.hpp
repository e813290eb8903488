#pragma once

#include "sim/event_queue.hpp"
#include "sim/pool.hpp"

namespace weft {

/// Hands items to `Owner::*Deliver` at set times, for items that are not events themselves.
template <class Owner, class Item, void (Owner::*Deliver)(Item&)>
class DelayLine {
 public:
  DelayLine(EventQueue& events, Owner& owner) : events_(events), owner_(owner) {}

  void deliver_at(Time when, Item& item) {
    Errand& errand = errands_.take();
    errand.line = this;
    errand.item = &item;
    events_.schedule(when, errand);
  }

 private:
  struct Errand final : Event {
    void fire() override {
      line->errands_.give_back(*this);
      (line->owner_.*Deliver)(*item);
    }

    void look_ahead(int depth) const override {
      if (depth == 1) prefetch(*item);
    }

    DelayLine* line = nullptr;
    Item* item = nullptr;
  };

  EventQueue& events_;
  Owner& owner_;
  Pool<Errand> errands_;
};

}  // namespace weft
