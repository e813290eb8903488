#include "models/collectives/uneven.hpp"

#include <algorithm>
#include <functional>

namespace weft {
namespace {

class UnevenSchedule final : public Schedule {
 public:
  UnevenSchedule(const CollectiveCall& call, bool by_ring)
      : call_(call),
        members_(static_cast<int>(call.sizes->size())),
        by_ring_(by_ring),
        total_(blocks(0, members_)) {}

  bool next_round(std::vector<Action>& round) override {
    if (call_.kind == Collective::allgatherv) return pass_blocks_on(round);
    if (done_++ > 0) return false;
    const bool root_sends = call_.kind == Collective::scatter;
    if (call_.rank != call_.root)
      round.push_back(action(!root_sends, call_.root, blocks(call_.rank, 1)));
    for (int member = 0; member < members_ && call_.rank == call_.root; ++member) {
      if (member != call_.root) round.push_back(action(root_sends, member, blocks(member, 1)));
    }
    return true;
  }

 private:
  [[nodiscard]] int wrapped(int member) const { return (member % members_ + members_) % members_; }

  [[nodiscard]] Bytes blocks(int first, int count) const {
    Bytes sum;
    for (int i = 0; i < count; ++i)
      sum += (*call_.sizes)[static_cast<std::size_t>(wrapped(first + i))];
    return sum;
  }

  [[nodiscard]] Action action(bool sends, int member, Bytes size) const {
    const Communicator* group = call_.communicator;
    const int peer = wrapped(member);
    const Buffer buffer{
        sends && call_.kind != Collective::allgatherv ? Buffer::send : Buffer::receive,
        call_.kind == Collective::allgatherv ? total_ : size};
    return {.kind = sends ? Action::Kind::send : Action::Kind::receive,
            .peer = group == nullptr || group->members.empty()
                        ? peer
                        : group->members[static_cast<std::size_t>(peer)],
            .size = size,
            .source = buffer,
            .target = buffer};
  }

  /// A rank has its own block and those of the `done_` members after it.
  bool pass_blocks_on(std::vector<Action>& round) {
    const int held = done_ + 1;
    if (held == members_) return false;
    const int count = by_ring_ ? 1 : std::min(held, members_ - held);
    const int distance = by_ring_ ? 1 : held;
    round.push_back(action(false, call_.rank + distance, blocks(call_.rank + held, count)));
    round.push_back(
        action(true, call_.rank - distance, blocks(call_.rank + held - distance, count)));
    done_ += count;
    return true;
  }

  CollectiveCall call_;
  int members_;
  bool by_ring_;
  Bytes total_;
  int done_ = 0;
};

}  // namespace

bool has_uneven_blocks(const CollectiveCall& call) {
  if (call.sizes == nullptr || call.kind == Collective::alltoallv) return false;
  return call.kind != Collective::allgatherv ||
         std::ranges::adjacent_find(*call.sizes, std::not_equal_to()) != call.sizes->end();
}

std::unique_ptr<Schedule> plan_uneven(const CollectiveCall& call, bool by_ring) {
  return std::make_unique<UnevenSchedule>(call, by_ring);
}

}  // namespace weft
