#include "classroom/moments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "input/text.hpp"
#include "report/render/chart_layout.hpp"

namespace weft {
namespace {

constexpr std::int64_t even_frames = 100;
constexpr std::size_t most_steps = 200;
constexpr std::size_t most_tokens = 150;
constexpr std::size_t most_told_at_once = 3;

using Happenings = std::map<Time, std::vector<std::string>>;

Happenings happenings_in(const Excerpt& excerpt) {
  const History& history = excerpt.history;
  Happenings all;
  const auto add = [&](Time time, std::string text) {
    if (time >= excerpt.begin && time <= excerpt.end) all[time].push_back(std::move(text));
  };
  const auto name = [&](std::size_t lane) {
    return lane_name(history.lanes[lane], excerpt.threads);
  };
  for (const History::Flight* flight : flights_of(excerpt)) {
    add(flight->left, fmt::format("“{}” leaves {}", flight->text(), name(flight->from_lane)));
    add(flight->arrived, fmt::format("“{}” reaches {}", flight->text(), name(flight->to_lane)));
  }
  for (const std::size_t lane : excerpt.lanes) {
    const std::vector<History::Call>& calls = history.lanes[lane].calls;
    for (const History::Call& call : calls) {
      if (std::string_view(call.name) == "compute") {
        add(call.begin, name(lane) + " computes");
        continue;
      }
      add(call.begin, fmt::format("{} calls {}{}", name(lane), call.name,
                                  call.detail.empty() ? "" : " (" + call.detail + ")"));
      // The next call says as much.
      const bool goes_on = &call != &calls.back() && (&call)[1].begin == call.end;
      if (call.end > excerpt.begin && !goes_on)
        add(call.end, fmt::format("{} returns from {}", name(lane), call.name));
    }
  }
  return all;
}

std::string caption_of(std::vector<std::string> texts) {
  const std::size_t count = texts.size();
  texts.resize(std::min(count, most_told_at_once));
  if (count > texts.size()) texts.push_back(fmt::format("and {} more", count - texts.size()));
  return join(views_of(texts), "; ");
}

}  // namespace

std::size_t Moments::frame_from(Time time) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(times, time) - times.begin());
}

std::vector<const History::Flight*> flights_of(const Excerpt& excerpt) {
  std::vector<const History::Flight*> flights;
  std::set<std::size_t> put;  // messages
  for (const History::Flight& flight : excerpt.history.flights) {
    const bool is_drawn = flight.message < excerpt.messages && flight.left <= excerpt.end &&
                          std::ranges::binary_search(excerpt.lanes, flight.from_lane) &&
                          std::ranges::binary_search(excerpt.lanes, flight.to_lane);
    if (flight.kind == History::Flight::Kind::put) put.insert(flight.message);
    // A finish that is queued behind its put would hide it.
    if (flight.kind == History::Flight::Kind::finish && put.contains(flight.message)) continue;
    if (is_drawn && flights.size() < most_tokens) flights.push_back(&flight);
  }
  return flights;
}

Moments moments_of(const Excerpt& excerpt) {
  const Happenings happenings = happenings_in(excerpt);
  const std::vector<std::size_t> kept = spread_over(happenings.size(), most_steps);
  std::map<Time, std::string> frames;
  std::size_t index = 0;
  for (const auto& [time, texts] : happenings) {
    if (std::ranges::binary_search(kept, index++)) frames[time] = caption_of(texts);
  }
  for (std::int64_t i = 0; i < even_frames; ++i)
    frames.try_emplace(excerpt.begin + (excerpt.end - excerpt.begin) / even_frames * i);
  std::string& last = frames[excerpt.end];
  if (excerpt.ends_in_hang)
    last += (last.empty() ? "" : ". Then ") + std::string("nothing more can happen");
  Moments moments;
  for (auto& [time, caption] : frames) {
    moments.times.push_back(time);
    moments.captions.push_back(std::move(caption));
  }
  return moments;
}

}  // namespace weft
