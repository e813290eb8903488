#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "models/collectives/rules.hpp"
#include "models/collectives/schedule.hpp"

namespace weft {

class EmptyBlocks;

/// The ranks that run a collective together, numbered so that the root is 0.
struct Team {
  const int* members = nullptr;  // world ranks; null for the world
  int size = 1;
  int self = 0;
  int origin = 0;  // where the root is in `members`

  Team() = default;
  Team(const int* world_ranks, int count, int caller, int root)
      : members(world_ranks), size(count), self(wrap(caller - root)), origin(root) {}

  /// For a rank less than one turn out of range.
  [[nodiscard]] int wrap(int rank) const {
    if (rank < 0) return rank + size;
    return rank < size ? rank : rank - size;
  }
  [[nodiscard]] int world_rank(int rank) const {
    const int index = wrap(wrap(rank) + origin);
    return members == nullptr ? index : members[index];
  }
};

/// One rank's view of a flat collective, or of one level of a two-level one.
struct Task {
  Team team;
  Collective kind = Collective::barrier;
  Method method;
  Bytes size;  // for an alltoallv with `sizes`, their sum
  std::int32_t input = Buffer::send;
  std::int32_t output = Buffer::receive;  // a bcast uses only this one
  Bytes element = usual_element;
  // Of an alltoallv. It has `empty_blocks` if it has `sizes` but not `received`.
  const std::vector<Bytes>* sizes = nullptr;
  const std::vector<Bytes>* received = nullptr;
  EmptyBlocks* empty_blocks = nullptr;
  /// If `method` is one collective and then another, how each of them runs.
  std::array<Method, 2> parts;

  /// Fills in `parts`, by the rules for those collectives.
  void choose_parts(const CollectiveRules& rules, Level level = Level::whole);
};

/// Bytes of a buffer, which wrap round at its extent.
struct Span {
  Buffer buffer;
  Bytes offset;
  Bytes size;

  static Span whole(std::int32_t id, Bytes size) { return {{id, size}, Bytes(), size}; }

  [[nodiscard]] bool empty() const { return size == Bytes(); }
  /// The same bytes of another buffer.
  [[nodiscard]] Span in(std::int32_t id) const { return {{id, buffer.extent}, offset, size}; }
  /// At most `length` bytes from `start`.
  [[nodiscard]] Span part(Bytes start, Bytes length) const {
    const Bytes skipped = std::min(start, size);
    return {buffer, offset + skipped, std::min(length, size - skipped)};
  }
  /// How many segments it is sent in; a `length` of 0 leaves it whole.
  [[nodiscard]] std::int64_t segments(Bytes length) const {
    return length == Bytes() || empty() ? 1 : ceil_div(size, length);
  }
  [[nodiscard]] Span segment(std::int64_t index, Bytes length) const {
    return length == Bytes() ? *this : part(length * index, length);
  }
};

/// A buffer cut into blocks of whole units, as evenly as possible, with the longer ones first.
class Blocks {
 public:
  Blocks(Span all, Bytes unit, int count)
      : all_(all),
        unit_(unit),
        count_(count),
        each_(ceil_div(all.size, unit) / count),
        longer_(ceil_div(all.size, unit) % count) {}

  /// `count` blocks of `size` bytes.
  static Blocks equal(std::int32_t id, Bytes size, int count) {
    return {Span::whole(id, size * count), size, count};
  }

  /// A run of blocks, which may start up to one turn early or late, and go on past the last.
  [[nodiscard]] Span run(int first, int length) const {
    first = (first + count_) % count_;
    const int end = first + length;
    const Bytes stop = end <= count_ ? start(end) : all_.size + start(end - count_);
    return {all_.buffer, all_.offset + start(first), stop - start(first)};
  }
  [[nodiscard]] Span operator[](int block) const { return run(block, 1); }

 private:
  [[nodiscard]] Bytes start(std::int64_t block) const {
    return std::min(all_.size, unit_ * (block * each_ + std::min(block, longer_)));
  }

  Span all_;
  Bytes unit_;
  int count_;
  std::int64_t each_;
  std::int64_t longer_;
};

/// How many doublings it takes to get from 1 to at least `ranks`.
inline int doublings(int ranks) {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(ranks - 1)));
}

/// How far a rank has come in its script.
struct Progression {
  std::int64_t step = 0;
  int waits = 0;  // passed within the step
};

/// Lets an algorithm be written as plain code although a rank keeps no stack. The code runs afresh
/// for every round; `steps` jumps to the one step that is due, and of that step only the actions
/// between two `wait`s are kept. Each step ends in a wait.
class Script {
 public:
  Script(const Task& task, Progression at, std::vector<Action>& round)
      : task(task),
        self(task.team.self),
        ranks(task.team.size),
        at_(at),
        ahead_(at.step),
        round_(round) {}

  const Task& task;
  const int self;
  const int ranks;

  template <class Count, class Body>
  void steps(Count count, Body body) {
    if (ahead_ >= 0 && ahead_ < count) body(static_cast<Count>(ahead_));
    ahead_ -= count;
  }
  template <class Body>
  void step(Body body) {
    steps(1, [&](int) { body(); });
  }
  /// Runs `body(i)` for each i below `count`. It must take the same number of steps each time.
  template <class Body>
  void repeat(std::int64_t count, Body body) {
    const std::int64_t ahead = std::exchange(ahead_, -1);
    body(0);
    const std::int64_t length = -1 - ahead_;
    if (ahead >= 0 && ahead < count * length) {
      ahead_ = ahead % length;
      body(ahead / length);
    }
    ahead_ = ahead - count * length;
  }
  void wait() { ++waits_; }
  /// Takes the steps that `code` writes for another task.
  template <class Code>
  void include(const Task& other, Code code) {
    Script inner(other, at_, round_);
    inner.ahead_ = ahead_;
    code(inner);
    ahead_ = inner.ahead_;
    waits_ += inner.waits_;
    communicates_ = communicates_ || inner.communicates_;
  }

  void send(int to, Span data, Action::Send how = Action::Send::plain) {
    if (!due()) return;
    communicates_ = true;
    round_.push_back({.kind = Action::Kind::send,
                      .send = how,
                      .peer = task.team.world_rank(to),
                      .size = data.size,
                      .source = data.buffer,
                      .source_offset = data.offset});
  }
  void receive(int from, Span data) {
    if (!due()) return;
    communicates_ = true;
    round_.push_back({.kind = Action::Kind::receive,
                      .peer = task.team.world_rank(from),
                      .size = data.size,
                      .target = data.buffer,
                      .target_offset = data.offset});
  }
  void withdraw(int to) { with_peer(Action::Kind::withdraw, to); }
  void signal(int to) { with_peer(Action::Kind::signal, to); }
  void await(int from) {
    communicates_ = communicates_ || due();
    with_peer(Action::Kind::await, from);
  }
  void claim(int reader, int cells) {
    if (!due()) return;
    communicates_ = true;
    with_peer(Action::Kind::claim, reader);
    round_.back().pieces = cells;
  }
  void release(int writer) { with_peer(Action::Kind::release, writer); }
  /// A step of its own. An allocator keeps short blocks at hand, so those take none.
  void allocate(int count, Bytes each) {
    if (each < 256_KiB) return;
    step(
        [&] { round_.push_back({.kind = Action::Kind::allocate, .size = each, .pieces = count}); });
  }
  void send_unless_empty(int to, Span data) {
    if (!data.empty()) send(to, data);
  }
  void receive_unless_empty(int from, Span data) {
    if (!data.empty()) receive(from, data);
  }
  /// Does nothing if the data is in that buffer already.
  void copy(Span from, Span to, Action::Order order = Action::Order::forward, int pieces = 1) {
    if (from.buffer.id != to.buffer.id) local(Action::Kind::copy, from, to, order, pieces);
  }
  void reduce(Span from, Span into) {
    local(Action::Kind::reduce, from, into, Action::Order::forward, 1);
  }
  /// Copies or reduces straight from a buffer of `owner`'s.
  void read(Action::Kind kind, int owner, Span from, Span to) {
    if (!due() || from.empty()) return;
    local(kind, from, to, Action::Order::forward, 1);
    round_.back().from_peer = true;
    round_.back().peer = task.team.world_rank(owner);
  }

  /// Once the code has run: whether it had no step left, and if it had, where the next round
  /// starts.
  [[nodiscard]] bool ended() const { return ahead_ >= 0; }
  [[nodiscard]] Progression next() const {
    return waits_ > at_.waits ? Progression{at_.step, at_.waits + 1} : Progression{at_.step + 1, 0};
  }
  [[nodiscard]] bool communicates() const { return communicates_; }

 private:
  [[nodiscard]] bool due() const { return waits_ == at_.waits; }

  void with_peer(Action::Kind kind, int peer) {
    if (due()) round_.push_back({.kind = kind, .peer = task.team.world_rank(peer)});
  }
  void local(Action::Kind kind, Span from, Span to, Action::Order order, int pieces) {
    if (!due() || from.empty()) return;
    round_.push_back({.kind = kind,
                      .order = order,
                      .size = from.size,
                      .source = from.buffer,
                      .target = to.buffer,
                      .source_offset = from.offset,
                      .target_offset = to.offset,
                      .pieces = pieces});
  }

  Progression at_;
  std::int64_t ahead_;  // steps still to be jumped over; negative once the due one has run
  int waits_ = 0;
  bool communicates_ = false;
  std::vector<Action>& round_;
};

/// Runs the code of `script.task`'s algorithm.
void write_collective(Script& script);

}  // namespace weft
