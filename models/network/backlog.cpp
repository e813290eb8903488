#include "models/network/backlog.hpp"

#include <utility>

namespace weft {
namespace {

void retire(InputQueue& queue, Pool<InputQueue>& pool) {
  if (queue.input != nullptr) {
    InputQueue** place = &queue.input->queues;
    while (*place != &queue) place = &(*place)->next_of_input;
    *place = queue.next_of_input;
  }
  pool.give_back(queue);
}

}  // namespace

InputQueue* Backlog::find(const InputBuffer* input, int lane) const {
  if (empty(lane)) return nullptr;
  if (input == nullptr) return &round(lane).queues.front();
  // An input holds a bounded number of trains, whereas an output may have any number of inputs.
  InputQueue* queue = input->queues;
  while (queue != nullptr && (queue->output != this || queue->lane != lane)) {
    queue = queue->next_of_input;
  }
  return queue;
}

bool Backlog::has_trains_from(const InputBuffer* input) const {
  for (int lane = 0; lane < max_lanes; ++lane) {
    const InputQueue* queue = find(input, lane);
    if (queue != nullptr && !queue->trains.empty()) return true;
  }
  return false;
}

int Backlog::inputs() const {
  int count = 0;
  for (const Round& each : rounds_) count += each.inputs;
  return count;
}

void Backlog::add(Train& train, InputBuffer* input, int lane, Pool<InputQueue>& pool) {
  InputQueue* queue = find(input, lane);
  if (queue == nullptr) {
    queue = &pool.take();
    *queue = {.input = input, .output = this, .lane = lane};
    if (input != nullptr) queue->next_of_input = std::exchange(input->queues, queue);
    round(lane).queues.push(*queue);
  }
  if (queue->trains.empty()) ++round(lane).inputs;
  queue->trains.push(train);
  size_ += train.size;
}

void Backlog::pop(int lane, Pool<InputQueue>& pool) {
  auto& [queues, inputs] = round(lane);
  InputQueue& served = queues.front();
  const Train& train = served.trains.pop();
  size_ -= train.size;
  served.turns_owed = ceil_div(train.size, train.packet);
  if (served.trains.empty()) --inputs;
  while (!queues.empty()) {
    InputQueue& queue = queues.front();
    if (inputs > 0 && queue.turns_owed > 0) {
      --queue.turns_owed;
      queues.push(queues.pop());
    } else if (queue.trains.empty()) {
      retire(queues.pop(), pool);
    } else {
      return;
    }
  }
}

}  // namespace weft
