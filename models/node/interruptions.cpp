#include "models/node/interruptions.hpp"

#include <algorithm>
#include <functional>

namespace weft {
namespace {

/// An interruption that began while the thread was idle costs only what is left of it.
Time after(Interruptions::Pause pause, Time start, Time end) {
  return end + std::max(Time(), pause.duration - std::max(Time(), start - pause.start));
}

}  // namespace

Interruptions::Interruptions(const KernelParams& params, Random random, std::vector<Pause> pauses)
    : params_(params), random_(random), pauses_(std::move(pauses)) {
  std::ranges::sort(pauses_, std::greater(), &Pause::start);
  if (params.noise_duration > Time()) draw_noise(params.noise_start);
}

void Interruptions::draw_noise(Time after) {
  noise_ = after + params_.noise_interval.scaled(random_.exponential());
}

Time Interruptions::stretch(Time start, Time end) {
  // Gaps have no memory, so noise that passed during a long wait need not be drawn.
  if (noise_ < start - params_.noise_duration) draw_noise(start - params_.noise_duration);
  while (noise_ <= end) {
    end = after({noise_, params_.noise_duration}, start, end);
    if (end > Time::limit()) refuse_time_past_limit();
    draw_noise(noise_ + params_.noise_duration);
  }
  for (; !pauses_.empty() && pauses_.back().start <= end; pauses_.pop_back()) {
    if (pauses_.back().duration == Time::never()) return Time::never();
    end = after(pauses_.back(), start, end);
  }
  return end;
}

}  // namespace weft
