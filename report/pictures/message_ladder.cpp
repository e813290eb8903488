#include <fmt/core.h>

#include <algorithm>

#include "report/pictures/sequence_chart.hpp"

namespace weft {
namespace {

constexpr std::size_t ladder_width = 26;

struct Rung {
  Time when;
  std::string sender;
  std::string between = "│" + std::string(ladder_width, ' ') + "│";
  std::string receiver;
};

std::string arrow_text(const History::Flight& flight, bool forward, const std::string& words) {
  std::string shaft;
  const std::size_t spare = ladder_width - std::min(ladder_width, words.size() + 3);
  for (std::size_t i = 0; i <= spare; ++i) {
    if (i == spare / 2) shaft += " " + words + " ";
    if (i < spare) shaft += flight.carries_data() ? "═" : "─";
  }
  return forward ? "│" + shaft + ">│" : "│<" + shaft + "│";
}

/// The calls that a lane is in from `begin` to `end`, and its core's longer stretches of work.
void add_lane(const History::Lane& lane, Time begin, Time end, std::string Rung::*side,
              std::vector<Rung>& rungs) {
  constexpr std::size_t most_of_each = 3;
  const auto add = [&](Time when, std::string text) {
    rungs.push_back({std::max(when, begin)});
    rungs.back().*side = std::move(text);
  };
  std::size_t calls = 0;
  for (const History::Call& call : lane.calls) {
    const bool all_but_over = call.begin < begin && call.end < begin + (end - begin) / 50;
    if (!all_but_over && call.begin < end && ++calls <= most_of_each) add(call.begin, call.name);
  }
  std::size_t stretches = 0;
  for (const History::Work& work : lane.work) {
    const bool telling = work.delay != Delay::overhead && work.delay != Delay::compute &&
                         (work.end - work.begin) * 50 > end - begin;
    if (telling && work.begin >= begin && work.end <= end && ++stretches <= most_of_each)
      add(work.begin, fmt::format("{} {}", work_name(work.delay), to_text(work.end - work.begin)));
  }
}

void add_flights(const History& history, std::size_t message, Time begin,
                 std::vector<Rung>& rungs) {
  constexpr std::size_t most_flights = 8;
  std::vector<const History::Flight*> flights;
  for (const History::Flight& flight : history.flights) {
    if (flight.message == message) flights.push_back(&flight);
  }
  const int sender = history.lanes[history.messages[message].from_lane].rank;
  for (std::size_t i = 0; i < flights.size(); ++i) {
    const History::Flight& flight = *flights[i];
    const bool forward = history.lanes[flight.from_lane].rank == sender;
    if (i == most_flights - 3 && flights.size() > most_flights) {
      const std::string more = fmt::format("({} more)", flights.size() - 2 - i);
      rungs.push_back({flight.left, "", fmt::format("│{:^{}}│", more, ladder_width)});
      i = flights.size() - 3;
      continue;
    }
    rungs.push_back({flight.left, "", arrow_text(flight, forward, flight.text())});
    (forward ? rungs.back().receiver : rungs.back().sender) =
        flight.arrived == Time::never() ? "not arrived"
                                        : "arrives at " + to_text(flight.arrived - begin);
  }
}

}  // namespace

std::string message_ladder(const Excerpt& excerpt) {
  const History& history = excerpt.history;
  if (excerpt.messages == 0) return "";
  const auto first = history.messages.begin();
  const auto largest = std::ranges::max_element(
      first, first + static_cast<std::ptrdiff_t>(excerpt.messages), {}, [&](const auto& message) {
        return std::pair(excerpt.ends_in_hang && message.received == Time::never(), message.size);
      });
  const History::Message& message = *largest;
  const History::Lane& sender = history.lanes[message.from_lane];
  const History::Lane& receiver = history.lanes[message.to_lane];
  Time begin = message.sent;
  for (const History::Call& call : sender.calls) {
    if (call.begin <= message.sent) begin = call.begin;
  }

  std::vector<Rung> rungs;
  const Time end = std::min(message.received, history.end);
  add_lane(sender, begin, end, &Rung::sender, rungs);
  add_lane(receiver, begin, end, &Rung::receiver, rungs);
  add_flights(history, static_cast<std::size_t>(largest - first), begin, rungs);
  const bool received = message.received != Time::never();
  if (received) rungs.push_back({.when = message.received, .receiver = "received"});
  std::ranges::stable_sort(rungs, {}, &Rung::when);

  const auto row = [](const std::string& time, const Rung& rung) {
    std::string line =
        fmt::format("{:>9} {:>21} {} {}", time, rung.sender, rung.between, rung.receiver);
    return line.erase(line.find_last_not_of(' ') + 1) + "\n";
  };
  std::string text = fmt::format("One message of {}, {}\n\n", to_text(message.size),
                                 message.rendezvous ? "by rendezvous" : "sent eagerly");
  text += row("time", {.sender = lane_name(sender, excerpt.threads),
                       .receiver = lane_name(receiver, excerpt.threads)});
  for (std::size_t i = 0; i < rungs.size(); ++i) {
    Rung rung = rungs[i];
    // What the two do at the same moment goes on one line.
    const bool pairs = i + 1 < rungs.size() && rungs[i + 1].when == rung.when &&
                       rung.receiver.empty() && rungs[i + 1].sender.empty() &&
                       rungs[i + 1].between == rung.between;
    if (pairs) rung.receiver = rungs[++i].receiver;
    text += row(to_text(rung.when - begin), rung);
  }
  if (!received && !history.cut_short) text += row("", {.receiver = "never received"});
  return text;
}

}  // namespace weft
