#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "models/mpi/operation.hpp"
#include "models/mpi/packet.hpp"

namespace weft::orders {

/// A send or receive, by its place among its thread's. Threads are numbered through the job.
struct Id {
  int thread = -1;
  std::uint32_t serial = 0;

  friend auto operator<=>(const Id&, const Id&) = default;
};

/// One side of a message, in a run that keeps no time.
struct Transfer {
  enum class Kind : std::uint8_t { send, receive, probe, collective };

  Kind kind = Kind::send;
  SendMode mode = SendMode::standard;
  int receiver = 0;   // the rank
  Envelope envelope;  // a receive's holds wildcards until it is matched
  Bytes size;         // a receive's is its capacity until it is matched
  Id id;
  int name = 0;
  int line = 0;
  std::uint32_t sends_before = 0;
  std::int64_t posted = 0;  // by the run's count of steps
  int sender = -1;          // the thread, once a receive is matched
  bool matched = false;
  bool retired = false;
  /// The messages that this receive has let go by, to wait for a later one.
  std::vector<Id> passed_over;
  /// The thread's call that has let this request go by, to wait for another.
  std::int64_t passed_over_in = -1;

  [[nodiscard]] bool sends() const { return kind == Kind::send; }
  [[nodiscard]] bool receives() const { return kind == Kind::receive || kind == Kind::probe; }
  [[nodiscard]] bool may_be_buffered() const { return sends() && mode != SendMode::sync; }
};

/// Whether some message could fit both. Either may hold wildcards.
bool overlap(const Envelope& a, const Envelope& b);

/// The unmatched sends to one rank, and its unmatched receives, under MPI's rule against
/// overtaking: the sends of one thread match in order, and so do the receives of one thread.
class Mailbox {
 public:
  void add(Transfer& transfer);
  void remove(const Transfer& transfer);

  /// The oldest message that fits `receive`, of the first thread in [`first`, `end`) that has one.
  [[nodiscard]] Transfer* oldest_message(const Transfer& receive, int first, int end) const;
  /// The thread's oldest receive with exactly this envelope.
  [[nodiscard]] Transfer* oldest_receive(const Envelope& pattern, int thread) const;
  /// The same for each envelope that fits `message`; some are null.
  [[nodiscard]] std::array<Transfer*, 4> oldest_receives(const Transfer& message, int thread) const;
  /// An older send or receive that must be matched before these two can be; null if there is none.
  [[nodiscard]] Transfer* obstacle(const Transfer& receive, const Transfer& message) const;

 private:
  /// By context, tag and id. Each is also listed under any_tag.
  std::map<std::tuple<int, int, Id>, Transfer*> messages_;
  std::map<std::pair<Envelope, Id>, Transfer*> receives_;
};

}  // namespace weft::orders
