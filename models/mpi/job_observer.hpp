#pragma once

#include "models/host/cpu.hpp"
#include "models/mpi/collectives/collective.hpp"
#include "models/mpi/mpi_params.hpp"
#include "models/mpi/packet.hpp"

namespace weft {

struct Request;

/// An observer that is also told what the MPI library does. It overrides what it wants to hear.
class JobObserver : public Observer {
 public:
  /// `packet` has been handed to its channel. Puts and gets are not packets in this sense.
  virtual void posted(const Packet& /*packet*/, bool /*on_node*/, const Cpu& /*cpu*/) {}
  /// `packet` is there for its receiver's next poll. Returns the trail that it carries from here.
  virtual Trail arrived(const Packet& packet) { return packet.trail; }
  /// `send` goes by rendezvous.
  virtual void rendezvous(const Request& /*send*/, Rendezvous /*variant*/) {}
  /// A rank has entered `call`, which `planner` can describe.
  virtual void collective(const CollectiveCall& /*call*/, CollectivePlanner& /*planner*/) {}
  /// The first thread of `rank` starts or stops one of its program's timers.
  virtual void timer(int /*rank*/, bool /*starts*/, Time /*when*/) {}
};

/// Null if nobody is watching, or only the delays.
inline JobObserver* job_observer(Observer* observer) {
  return observer == nullptr ? nullptr : dynamic_cast<JobObserver*>(observer);
}

}  // namespace weft
