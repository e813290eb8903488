#include "analysis/excerpt.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "models/mpi/job_observer.hpp"
#include "models/mpi/request.hpp"
#include "models/network/fabric.hpp"

namespace weft {
namespace {

constexpr std::size_t most_lanes = 8;
/// A job this small is shown whole.
constexpr std::size_t small_job = 12;
constexpr int most_threads = 4;
constexpr std::size_t most_entries = 50'000;
constexpr std::size_t most_arrows = 128;
constexpr std::ptrdiff_t most_late = 24;
constexpr std::size_t messages_before_hang = 8;

void add_once(std::vector<int>& ranks, int rank, std::size_t most) {
  if (ranks.size() < most && std::ranges::find(ranks, rank) == ranks.end()) ranks.push_back(rank);
}

/// Watches a whole run for who talks to whom and when, in memory that does not grow with its
/// length.
class ExcerptScout final : public JobObserver {
 public:
  struct RankNotes {
    std::vector<int> partners;
    /// Those of collectives are replaced by the program's own, which say more about it.
    bool point_to_point = false;
    int open_timers = 0;
    /// The last stretch that it timed.
    Time timer_start = Time::never();
    Time timer_stop;
  };

  ExcerptScout(int ranks, int stuck_rank)
      : notes(static_cast<std::size_t>(ranks)), stuck_rank_(stuck_rank) {}

  Trail extend(Trail trail, Delay delay, Time /*until*/) override {
    return delay == Delay::back_off ? after_back_off : trail;
  }
  Trail arrived(const Packet& packet) override {
    if (packet.trail == after_back_off && timed_out.empty())
      timed_out = {packet.connection->to, packet.connection->from};
    return Trail{};
  }
  void finish(int /*rank*/, Trail /*trail*/) override {}
  void ended(const Fabric& fabric) override { links = fabric.busiest_links(SIZE_MAX); }

  void submitted(const Packet& packet, const Cpu& cpu) override {
    if (packet.kind != PacketKind::eager && packet.kind != PacketKind::request_to_send) return;
    const Connection& connection = *packet.connection;
    const bool point_to_point = !is_collective({.context = packet.context});
    meet(of(connection.from), connection.to, point_to_point);
    meet(of(connection.to), connection.from, point_to_point);
    if (connection.from != stuck_rank_ && connection.to != stuck_rank_) return;
    last_sends.push_back(cpu.now);
    if (last_sends.size() > messages_before_hang) last_sends.pop_front();
  }

  void timer(int rank, bool starts, Time when) override {
    RankNotes& own = of(rank);
    if (starts && own.open_timers++ == 0) own.timer_start = when;
    if (!starts && --own.open_timers == 0) own.timer_stop = when;
  }

  RankNotes& of(int rank) { return notes[static_cast<std::size_t>(rank)]; }

  std::vector<RankNotes> notes;
  std::deque<Time> last_sends;  // to or from the stuck rank
  std::vector<int> timed_out;   // the two ends of the first packet that waited for a timer
  std::vector<LinkLoad> links;

 private:
  static void meet(RankNotes& own, int partner, bool point_to_point) {
    if (point_to_point && !std::exchange(own.point_to_point, true)) own.partners.clear();
    if (point_to_point == own.point_to_point) add_once(own.partners, partner, most_lanes);
  }

  int stuck_rank_;
};

/// The cycle of a hang. Failing that a stuck rank, the ranks of a timeout, or the first that
/// communicates; then their partners, and theirs.
std::vector<int> choose_ranks(const Result& result, ExcerptScout& scout) {
  const auto threads = static_cast<std::size_t>(std::min(result.threads, most_threads));
  std::vector<int> ranks;
  if (scout.notes.size() * threads <= small_job) {
    for (int rank = 0; rank < result.shape.ranks; ++rank) ranks.push_back(rank);
    return ranks;
  }
  const std::size_t most = most_lanes / threads;
  const Hang& hang = result.report.hang;
  for (const int rank : hang.cycle) add_once(ranks, rank, most);
  if (ranks.empty() && !hang.stuck.empty()) ranks.push_back(hang.stuck.front().rank);
  if (ranks.empty()) {
    for (const int rank : scout.timed_out) add_once(ranks, rank, most);
  }
  if (ranks.empty()) {
    const auto first = std::ranges::max_element(scout.notes, {}, [](const auto& own) {
      return std::pair(own.point_to_point, !own.partners.empty());
    });
    ranks.push_back(static_cast<int>(first - scout.notes.begin()));
  }
  for (std::size_t i = 0; i < ranks.size() && hang.cycle.size() < 2; ++i) {
    for (const int partner : scout.of(ranks[i]).partners) add_once(ranks, partner, most);
  }
  std::ranges::sort(ranks);
  return ranks;
}

/// Ends a busy excerpt once its first few messages are done. Returns whether it had to.
bool shorten(Excerpt& excerpt) {
  const History& history = excerpt.history;
  const auto sent_in_time = [&] {
    const auto late = std::ranges::find_if(
        history.messages, [&](const auto& message) { return message.sent >= excerpt.end; });
    return static_cast<std::size_t>(late - history.messages.begin());
  };
  const std::size_t lanes = history.lanes.size();
  const Time whole = excerpt.end;
  if (history.cut_short) excerpt.end = std::min(excerpt.end, history.end);
  if (!excerpt.ends_in_hang && sent_in_time() > (lanes <= 2 ? 12 : 16 * lanes)) {
    Time done = excerpt.begin;
    for (std::size_t i = 0; i < (lanes <= 2 ? 4 : 4 * lanes); ++i)
      done = std::max(done, history.messages[i].received);
    excerpt.end = std::min(excerpt.end, done);
  }
  excerpt.messages = std::min(sent_in_time(), most_arrows);
  const auto late = std::ranges::count_if(history.flights, [&](const History::Flight& flight) {
    return flight.message < excerpt.messages && flight.left < excerpt.end &&
           flight.arrived > excerpt.end;
  });
  excerpt.omits_late = late > most_late && !excerpt.ends_in_hang;
  excerpt.omits_messages = sent_in_time() > most_arrows;
  return excerpt.end < whole;
}

/// Leaves out the ranks that have no part in the messages drawn. Returns the others.
std::vector<int> choose_lanes(Excerpt& excerpt) {
  const History& history = excerpt.history;
  std::set<int> ranks;
  for (std::size_t i = 0; i < excerpt.messages; ++i) {
    const History::Message& message = history.messages[i];
    ranks.insert({history.lanes[message.from_lane].rank, history.lanes[message.to_lane].rank});
  }
  const bool all = ranks.empty() || excerpt.ends_in_hang;
  for (std::size_t lane = 0; lane < history.lanes.size(); ++lane) {
    const History::Lane& own = history.lanes[lane];
    if (all) ranks.insert(own.rank);
    const bool idle_thread = own.thread > 0 && own.calls.empty() && own.work.empty();
    if (ranks.contains(own.rank) && !idle_thread) excerpt.lanes.push_back(lane);
  }
  return {ranks.begin(), ranks.end()};
}

/// The stretch that `ranks` timed last; else the end of a hang; else the whole run.
HistoryLimits choose_stretch(const std::vector<int>& ranks, const JobReport& report,
                             ExcerptScout& scout, Time& end) {
  HistoryLimits limits{ranks, most_threads, Time::never(), most_entries};
  for (const int rank : ranks) {
    const ExcerptScout::RankNotes& own = scout.of(rank);
    if (report.hung || own.timer_start >= own.timer_stop) continue;
    limits.sends_from[rank] = own.timer_start;
    limits.from = std::min(limits.from, own.timer_start);
    end = std::max(end, own.timer_stop);
  }
  if (!limits.sends_from.empty()) return limits;
  const bool long_run = scout.last_sends.size() == messages_before_hang;
  limits.from = long_run ? std::ranges::min(scout.last_sends) : Time();
  end = report.time;
  return limits;
}

}  // namespace

Excerpt take_excerpt(const Rerun& rerun, const Result& result) {
  const JobReport& report = result.report;
  const Hang& hang = report.hang;
  ExcerptScout scout(result.shape.ranks, !hang.cycle.empty()   ? hang.cycle.front()
                                         : !hang.stuck.empty() ? hang.stuck.front().rank
                                                               : -1);
  std::ignore = rerun.run(scout);

  Excerpt excerpt{.threads = result.threads, .ends_in_hang = report.hung};
  excerpt.links = std::move(scout.links);
  const HistoryLimits limits =
      choose_stretch(choose_ranks(result, scout), report, scout, excerpt.end);
  const bool timed = !limits.sends_from.empty();
  excerpt.history = record_history(rerun, limits);
  excerpt.begin = limits.from;
  if (const History& history = excerpt.history; !history.messages.empty()) {
    // In a ping-pong the other rank's timer starts a message earlier.
    const int sender = history.lanes[history.messages.front().from_lane].rank;
    if (limits.sends_from.contains(sender)) excerpt.begin = limits.sends_from.at(sender);
  }
  // Other ranks may go on for much longer, or a packet may arrive after the last call.
  if (report.hung) excerpt.end = std::max(excerpt.begin, excerpt.history.end);
  excerpt.shortened = shorten(excerpt);
  excerpt.ends_in_hang = report.hung && !excerpt.history.cut_short;

  const std::vector<int> ranks = choose_lanes(excerpt);
  excerpt.timed = static_cast<bool>(timed);
  if (ranks.size() != scout.notes.size()) excerpt.only_ranks = ranks.size();
  if (result.threads > most_threads) excerpt.only_threads = most_threads;
  return excerpt;
}

}  // namespace weft
