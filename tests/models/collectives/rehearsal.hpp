#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "models/collectives/schedule.hpp"
#include "sim/error.hpp"

namespace weft {

/// Stands for a byte of data: where it lay in the input, and whose inputs are summed in it.
struct Cell {
  std::int64_t position = -1;  // -1 for rubbish
  std::uint64_t ranks = 0;

  friend bool operator==(Cell, Cell) = default;
};

inline Cell sum_of(Cell a, Cell b) {
  if (a.position != b.position || (a.ranks & b.ranks) != 0) return {};
  return {a.position, a.ranks | b.ranks};
}

/// Carries out schedules on real buffers, without time. Every send is synchronous.
class Rehearsal {
 public:
  struct Message {
    int from;
    int to;
    Bytes size;
    bool synchronous;
  };

  std::vector<Message> messages;
  Bytes copied;
  Bytes reduced;

  /// The rank's send buffer starts with `input` bytes of its own.
  void add(int rank, std::unique_ptr<Schedule> schedule, Bytes input) {
    Rank& added = ranks_[rank];
    added.schedule = std::move(schedule);
    for (std::int64_t i = 0; i < input.count(); ++i) {
      added.buffers[Buffer::send].push_back({i, std::uint64_t{1} << rank});
    }
    ready_.push_back(rank);
  }

  /// Returns whether every rank came to its end.
  bool run() {
    std::size_t finished = 0;
    for (; !ready_.empty(); ready_.pop_front()) {
      if (!start_round(ready_.front())) ++finished;
    }
    const auto left_set = [](const auto& entry) {
      return !entry.second.flags.empty() || entry.second.claimed != 0;
    };
    invariant(std::ranges::none_of(connections_, left_set), "no flag is left for the next call");
    return finished == ranks_.size();
  }

  const std::vector<Cell>& buffer(int rank, std::int32_t id) { return ranks_.at(rank).buffers[id]; }
  /// The ranks whose call had begun, as far as `rank` can know from what it received.
  std::uint64_t heard_by(int rank) { return ranks_.at(rank).heard; }

 private:
  struct Rank {
    std::unique_ptr<Schedule> schedule;
    std::map<std::int32_t, std::vector<Cell>> buffers;
    std::uint64_t heard = 0;
    int open = 0;
  };
  struct Posted {
    Action action;
    std::uint64_t heard;
  };
  struct Connection {
    std::deque<Posted> sends;
    std::deque<Posted> receives;
    std::deque<std::uint64_t> flags;  // what their setter had heard
    int awaited = 0;
    int claimed = 0;    // cells
    bool full = false;  // the last claim waits
  };

  bool start_round(int self) {
    Rank& rank = ranks_.at(self);
    const std::uint64_t heard = rank.heard |= std::uint64_t{1} << self;
    std::vector<Action> round;
    if (!rank.schedule->next_round(round)) return false;
    rank.open = 1;
    for (const Action& action : round) {
      if (action.kind == Action::Kind::send) {
        connections_[{self, action.peer}].sends.push_back({action, heard});
        ++rank.open;
        match(self, action.peer);
      } else if (action.kind == Action::Kind::receive) {
        connections_[{action.peer, self}].receives.push_back({action, heard});
        ++rank.open;
        match(action.peer, self);
      } else if (action.kind == Action::Kind::withdraw) {
        std::deque<Posted>& receives = connections_[{self, action.peer}].receives;
        invariant(receives.size() == 1, "the receive to be withdrawn is posted");
        receives.clear();
        complete(action.peer);
      } else if (action.kind == Action::Kind::signal) {
        connections_[{self, action.peer}].flags.push_back(heard);
        match_flag(self, action.peer);
      } else if (action.kind == Action::Kind::await) {
        ++connections_[{action.peer, self}].awaited;
        ++rank.open;
        match_flag(action.peer, self);
      } else if (action.kind == Action::Kind::claim) {
        Connection& connection = connections_[{self, action.peer}];
        connection.full = ++connection.claimed > action.pieces;
        if (connection.full) ++rank.open;
      } else if (action.kind == Action::Kind::release) {
        Connection& connection = connections_[{action.peer, self}];
        invariant(--connection.claimed >= 0, "the cell was claimed");
        if (std::exchange(connection.full, false)) complete(action.peer);
      } else if (action.kind != Action::Kind::allocate) {
        (action.kind == Action::Kind::copy ? copied : reduced) += action.size;
        move(action.from_peer ? ranks_.at(action.peer) : rank, action, rank, action);
      }
    }
    complete(self);
    return true;
  }

  void complete(int self) {
    if (--ranks_.at(self).open == 0) ready_.push_back(self);
  }

  void match_flag(int from, int to) {
    Connection& connection = connections_[{from, to}];
    if (connection.flags.empty() || connection.awaited == 0) return;
    ranks_.at(to).heard |= connection.flags.front();
    connection.flags.pop_front();
    --connection.awaited;
    complete(to);
  }

  void match(int from, int to) {
    Connection& connection = connections_[{from, to}];
    if (connection.sends.empty() || connection.receives.empty()) return;
    const Action& send = connection.sends.front().action;
    const Action& receive = connection.receives.front().action;
    invariant(from != to, "no rank sends to itself");
    if (receive.size != Bytes::limit()) {
      invariant(send.size == receive.size, "both ends agree on a message's size");
      move(ranks_.at(from), send, ranks_.at(to), receive);
    }
    messages.push_back({from, to, send.size, send.send == Action::Send::synchronous});
    ranks_.at(to).heard |= connection.sends.front().heard;
    connection.sends.pop_front();
    connection.receives.pop_front();
    complete(from);
    complete(to);
  }

  static std::vector<Cell>& cells(Rank& rank, Buffer buffer, Bytes used) {
    invariant(used <= buffer.extent, "an action stays within its buffer");
    std::vector<Cell>& all = rank.buffers[buffer.id];
    all.resize(std::max(all.size(), static_cast<std::size_t>(buffer.extent.count())));
    return all;
  }

  static std::int64_t moved_piece(const Action& copy, std::int64_t piece) {
    if (copy.order == Action::Order::reversed) return copy.pieces - 1 - piece;
    if (copy.order != Action::Order::mirrored) return piece;
    std::int64_t image = 0;
    for (int bit = 1; bit < copy.pieces; bit *= 2) image = 2 * image + ((piece & bit) != 0 ? 1 : 0);
    return image;
  }

  static void move(Rank& from, const Action& out, Rank& to, const Action& in) {
    const std::int64_t size = out.size.count();
    const Cell* source = cells(from, out.source, out.size).data();
    Cell* target = cells(to, in.target, out.size).data();
    const auto place = [](std::int64_t i, Bytes offset, bool strided, Buffer buffer) {
      const std::int64_t start = offset.count();
      return (start + i + (strided ? i / start * start : 0)) % buffer.extent.count();
    };
    const std::int64_t piece = size / out.pieces;
    for (std::int64_t i = 0; i < size; ++i) {
      const std::int64_t j = moved_piece(out, i / piece) * piece + i % piece;
      const Cell cell =
          source[place(i, out.source_offset, out.order == Action::Order::pack, out.source)];
      Cell& into =
          target[place(j, in.target_offset, out.order == Action::Order::unpack, in.target)];
      into = out.kind == Action::Kind::reduce ? sum_of(cell, into) : cell;
    }
  }

  std::map<int, Rank> ranks_;
  std::map<std::pair<int, int>, Connection> connections_;
  std::deque<int> ready_;
};

}  // namespace weft
