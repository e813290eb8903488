#pragma once

#include <array>

#include "models/network/fabric.hpp"
#include "models/network/link.hpp"
#include "sim/fifo.hpp"
#include "sim/pool.hpp"

namespace weft {

/// The trains in one input buffer that wait for one lane of one output.
struct InputQueue {
  Fifo<Train> trains;
  InputBuffer* input = nullptr;  // none at a source port
  const Backlog* output = nullptr;
  int lane = 0;
  std::int64_t turns_owed = 0;  // for packets that it sent ahead of their turn
  InputQueue* next = nullptr;   // in the output's round
  InputQueue* next_of_input = nullptr;
};

/// The trains that wait for one link. Inputs take turns a packet at a time, so one that sends a
/// train sits out a turn for each further packet in it, even if it has nothing more to send yet.
class Backlog {
 public:
  /// The most virtual lanes that a routing uses.
  static constexpr int max_lanes = 3;

  void add(Train& train, InputBuffer* input, int lane, Pool<InputQueue>& pool);
  /// The train whose turn it is on `lane`, which must not be empty.
  [[nodiscard]] Train& next(int lane) const { return round(lane).queues.front().trains.front(); }
  /// Removes that train.
  void pop(int lane, Pool<InputQueue>& pool);

  [[nodiscard]] bool empty(int lane) const { return round(lane).inputs == 0; }
  [[nodiscard]] bool has_trains_from(const InputBuffer* input) const;
  /// How many inputs have a train waiting.
  [[nodiscard]] int inputs() const;
  [[nodiscard]] Bytes size() const { return size_; }

 private:
  struct Round {
    Fifo<InputQueue> queues;  // the first is the one whose turn it is
    int inputs = 0;
  };

  [[nodiscard]] Round& round(int lane) { return rounds_[static_cast<std::size_t>(lane)]; }
  [[nodiscard]] const Round& round(int lane) const {
    return rounds_[static_cast<std::size_t>(lane)];
  }
  [[nodiscard]] InputQueue* find(const InputBuffer* input, int lane) const;

  std::array<Round, max_lanes> rounds_;
  Bytes size_;
};

}  // namespace weft
