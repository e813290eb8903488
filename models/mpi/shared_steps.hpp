#pragma once

#include <tuple>
#include <unordered_map>

#include "models/collectives/rules.hpp"
#include "models/collectives/schedule.hpp"
#include "models/mpi/request.hpp"
#include "models/node/memory.hpp"
#include "sim/event_queue.hpp"
#include "sim/fifo.hpp"
#include "sim/pool.hpp"

namespace weft {

/// The steps of collectives that use a node's memory and send no message.
class SharedSteps {
 public:
  SharedSteps(EventQueue& events, Memory& memory, const Placement& placement,
              const KernelParams& kernel, const CollectiveRules& rules)
      : events_(events), memory_(memory), placement_(placement), kernel_(kernel), rules_(rules) {}

  /// A flag from another node stands for the switches of a reduction, and costs nothing.
  [[nodiscard]] bool share_node(int a, int b) const;
  /// Sets a flag that `to` polls. The writer does not wait for its store.
  void signal(int to, const Envelope& envelope, const Cpu& cpu);
  /// Completes `request` with the next flag from the source of its envelope, maybe at once.
  void await(Request& request, const Cpu& cpu);
  /// Completes `request` once the source of its envelope has fewer than `cells` of this rank's
  /// cells still to read, and counts one more.
  void claim(Request& request, int cells, const Cpu& cpu);
  /// Tells `writer` that one of its cells has been read.
  void release(int writer, const Envelope& envelope, const Cpu& cpu);
  /// A copy or a reduction.
  void move(const Action& action, Cpu& cpu);
  void allocate(int count, Bytes each, Cpu& cpu);

 private:
  using Key = std::tuple<int, int, int, int>;  // to, from, context, tag
  struct Flag {
    std::int64_t unseen = 0;  // below 0, the cells that are claimed and not yet released
    Fifo<Request> waiters;    // one for each of the rank's threads at most
  };
  struct Arrival final : Event {
    void fire() override { steps->arrive(*this); }

    SharedSteps* steps = nullptr;
    Key key;
    Trail trail{};
  };

  static Key key_of(int to, const Envelope& envelope) {
    return {to, envelope.source, envelope.context, envelope.tag};
  }
  /// Releases are flags too, apart from the call's others.
  static Envelope for_cells(Envelope envelope) {
    envelope.tag = -1 - envelope.tag;
    return envelope;
  }
  void arrive(Arrival& arrival);
  /// Waits for a flag, unless the rank may take it on `credit`.
  void take(const Key& key, Request& request, int credit, const Cpu& cpu);

  EventQueue& events_;
  Memory& memory_;
  const Placement& placement_;
  const KernelParams& kernel_;
  const CollectiveRules& rules_;
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return static_cast<std::size_t>(std::get<0>(key)) * 1021 +
             static_cast<std::size_t>(std::get<1>(key));
    }
  };
  using Flags = std::unordered_map<Key, Flag, Hash>;
  /// Completes the waiters whose turn has come.
  void serve(Flags::iterator flag, const Cpu& cpu);

  Flags flags_;  // only those that are set, owed or awaited
  Pool<Arrival> arrivals_;
};

}  // namespace weft
