#include "models/fabric/backlog.hpp"

#include <utility>

namespace weft {

InputQueue* Backlog::find(const InputBuffer* input, int lane) const {
  if (input == nullptr) return empty(lane) ? nullptr : &round(lane).front();
  // An input holds a bounded number of trains, whereas an output may have any number of inputs.
  InputQueue* queue = input->queues;
  while (queue != nullptr && (queue->output != this || queue->lane != lane)) {
    queue = queue->next_of_input;
  }
  return queue;
}

bool Backlog::has_trains_from(const InputBuffer* input) const {
  for (int lane = 0; lane < max_lanes; ++lane) {
    if (!empty(lane) && find(input, lane) != nullptr) return true;
  }
  return false;
}

void Backlog::add(Train& train, InputBuffer* input, int lane, Pool<InputQueue>& pool) {
  InputQueue* queue = find(input, lane);
  if (queue == nullptr) {
    queue = &pool.take();
    *queue = {.input = input, .output = this, .lane = lane};
    if (input != nullptr) queue->next_of_input = std::exchange(input->queues, queue);
    round(lane).push(*queue);
    ++inputs_;
  }
  queue->trains.push(train);
  size_ += train.size;
}

Train& Backlog::next(int lane) {
  Fifo<InputQueue>& queues = round(lane);
  if (&queues.front() == &queues.back()) queues.front().turns_owed = 0;
  while (queues.front().turns_owed > 0) {
    --queues.front().turns_owed;
    queues.push(queues.pop());
  }
  return queues.front().trains.front();
}

void Backlog::pop(int lane, Pool<InputQueue>& pool) {
  InputQueue& queue = round(lane).pop();
  const Train& train = queue.trains.pop();
  size_ -= train.size;
  if (!queue.trains.empty()) {
    queue.turns_owed = ceil_div(train.size, train.packet) - 1;
    round(lane).push(queue);
    return;
  }
  if (queue.input != nullptr) {
    InputQueue** place = &queue.input->queues;
    while (*place != &queue) place = &(*place)->next_of_input;
    *place = queue.next_of_input;
  }
  --inputs_;
  pool.give_back(queue);
}

}  // namespace weft
