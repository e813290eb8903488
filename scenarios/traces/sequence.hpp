#pragma once

#include <vector>

#include "scenarios/traces/lines.hpp"
#include "scenarios/traces/trace.hpp"

namespace weft {

/// A communicator as one of its members sees it.
struct Membership {
  const Communicator* communicator = nullptr;  // null for the world
  int size = 0;
  int rank = 0;

  [[nodiscard]] int context() const { return communicator != nullptr ? communicator->context : 0; }
  [[nodiscard]] int world_rank(int member) const {
    return communicator == nullptr || communicator->members.empty()
               ? member
               : communicator->members[static_cast<std::size_t>(member)];
  }
};

/// A communicator's context is followed by one for the collectives that are replayed as messages.
inline constexpr int contexts_per_communicator = 2;

/// The base of the formats in which a rank's lines are its calls, in order.
class SequenceReader : public RankReader {
 public:
  void next(const CallStatus& status, Operation& operation) final;

 protected:
  /// Names from here up are the format's own to give to requests.
  static constexpr int first_request = 2;

  SequenceReader(Lines source, CoreSpeed speed) : lines(std::move(source)), speed_(speed) {}

  /// Adds the calls of the next line, which may be none. `status` is that of the last one added.
  virtual void read_line(const CallStatus& status) = 0;

  Operation& add(Call call);
  Operation& last_added() { return queued_.back(); }
  void add_compute(double nanoseconds);
  CollectiveCall& add_collective(Collective kind, const Membership& group, Bytes size,
                                 int root = 0);

  /// With a size for each member in `sizes`, and perhaps in `received`.
  CollectiveCall& add_alltoallv(const Membership& group);

  CollectiveCall& add_gatherv(const Membership& group, int root, Bytes own);
  /// The root has a size for each member in `sizes`.
  CollectiveCall& add_scatterv(const Membership& group, int root);

  void read_sizes(std::vector<Bytes>& list, const Membership& group);
  /// Reads the words that may end a collective's line in a recording.
  void read_details(CollectiveCall& call, const Membership& group);

  [[nodiscard]] const CoreSpeed& speed() const { return speed_; }

  Lines lines;
  std::vector<Bytes> sizes;
  std::vector<Bytes> received;

 private:
  CoreSpeed speed_;
  std::vector<Operation> queued_;
  std::size_t taken_ = 0;
};

}  // namespace weft
