#pragma once

#include "models/collectives/collective.hpp"
#include "models/mpi/mpi_params.hpp"
#include "models/mpi/packet.hpp"
#include "models/node/cpu.hpp"

namespace weft {

class EventQueue;
class Fabric;
struct Operation;
struct Request;

/// An observer that is also told what the MPI library does. It overrides what it wants to hear.
class JobObserver : public Observer {
 public:
  /// `packet` has been handed to its endpoint. Puts and gets are not packets in this sense.
  virtual void posted(const Packet& /*packet*/, bool /*on_node*/, const Cpu& /*cpu*/) {}
  /// `packet` is there for its receiver's next poll. Returns the trail that it carries from here.
  virtual Trail arrived(const Packet& packet) { return packet.trail; }
  /// `send` goes by rendezvous.
  virtual void rendezvous(const Request& /*send*/, Rendezvous /*variant*/) {}
  /// A rank has entered `call`, which `planner` can describe.
  virtual void collective(const CollectiveCall& /*call*/, CollectivePlanner& /*planner*/) {}
  /// The first thread of `rank` starts or stops one of its program's timers.
  virtual void timer(int /*rank*/, bool /*starts*/, Time /*when*/) {}

  /// The run is about to start. `events` is its clock.
  virtual void starting(const EventQueue& /*events*/) {}
  /// Who hears all that is told with this thread's Cpu, and its delays; null for nobody.
  virtual JobObserver* for_thread(int /*rank*/, int /*thread*/) { return this; }
  /// Likewise for an adapter that matches for `rank`. It is asked each time.
  virtual JobObserver* for_adapter(int /*rank*/) { return this; }
  /// The thread leaves its last call and begins `operation`.
  virtual void entered(const char* /*name*/, const Operation& /*operation*/, const Cpu& /*cpu*/) {}
  /// The thread was idle until `cpu.now`.
  virtual void woken(const Cpu& /*cpu*/) {}
  /// The library wants `packet` sent, whether or not there is room for it.
  virtual void submitted(const Packet& /*packet*/, const Cpu& /*cpu*/) {}
  /// `connection` has packets that its endpoint has no room for.
  virtual void blocked(const Connection& /*connection*/, const Cpu& /*cpu*/) {}
  /// The put or get of `packet` starts.
  virtual void transferring(const Packet& /*packet*/, bool /*on_node*/, const Cpu& /*cpu*/) {}
  /// A get's request has reached the sender's adapter, or the data of a put or get has landed.
  virtual void reached(const Packet& /*packet*/, Time /*when*/) {}
  /// `packet` is the first of the message that `receive` takes.
  virtual void matched(const Request& /*receive*/, const Packet& /*packet*/, const Cpu& /*cpu*/) {}
  virtual void received(const Request& /*receive*/, const Cpu& /*cpu*/) {}
  /// The run is over.
  virtual void ended(const Fabric& /*fabric*/) {}
};

/// Null if nobody is watching. A thread's observer is what `for_thread` gave it.
inline JobObserver* watcher_of(const Cpu& cpu) {
  return static_cast<JobObserver*>(cpu.observer);
}

}  // namespace weft
