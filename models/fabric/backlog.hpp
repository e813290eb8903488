#pragma once

#include <array>

#include "models/fabric/fabric.hpp"
#include "models/fabric/link.hpp"
#include "sim/fifo.hpp"
#include "sim/pool.hpp"

namespace weft {

/// The most virtual lanes that a routing uses.
constexpr int max_lanes = 3;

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
/// train sits out a turn for each further packet in it.
class Backlog {
 public:
  void add(Train& train, InputBuffer* input, int lane, Pool<InputQueue>& pool);
  /// The train whose turn it is on `lane`, which must not be empty.
  [[nodiscard]] Train& next(int lane);
  /// Removes the train that `next` gave.
  void pop(int lane, Pool<InputQueue>& pool);

  [[nodiscard]] bool empty(int lane) const { return round(lane).empty(); }
  [[nodiscard]] bool has_trains_from(const InputBuffer* input) const;
  [[nodiscard]] int inputs() const { return inputs_; }
  [[nodiscard]] Bytes size() const { return size_; }

 private:
  [[nodiscard]] Fifo<InputQueue>& round(int lane) {
    return rounds_[static_cast<std::size_t>(lane)];
  }
  [[nodiscard]] const Fifo<InputQueue>& round(int lane) const {
    return rounds_[static_cast<std::size_t>(lane)];
  }
  [[nodiscard]] InputQueue* find(const InputBuffer* input, int lane) const;

  std::array<Fifo<InputQueue>, max_lanes> rounds_;
  int inputs_ = 0;
  Bytes size_;
};

}  // namespace weft
