#include "analysis/history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <unordered_map>
#include <utility>

#include "models/collectives/schedule.hpp"
#include "models/mpi/job_observer.hpp"
#include "models/mpi/request.hpp"
#include "sim/event_queue.hpp"

namespace weft {
namespace {

using Flight = History::Flight;

/// Thrown through the simulation to abandon it.
struct HistoryFull {};

std::string detail_of(const Operation& operation) {
  const auto sending = [&] {
    return fmt::format("{} to rank {}", to_text(operation.send.size), operation.send.to);
  };
  const auto receiving = [&] {
    const int from = operation.receive.from;
    return from == any_source ? "from any rank" : fmt::format("from rank {}", from);
  };
  if (operation.call == Call::send || operation.call == Call::isend) return sending();
  if (operation.call == Call::recv || operation.call == Call::irecv) return receiving();
  if (operation.call == Call::put) return sending();
  if (operation.call == Call::get)
    return fmt::format("{} from rank {}", to_text(operation.send.size), operation.send.to);
  if (operation.call == Call::sendrecv) return sending() + ", " + receiving();
  const bool sized = operation.call == Call::collective && operation.collective.size > Bytes();
  return sized ? to_text(operation.collective.size) : "";
}

Flight::Kind flight_kind(const Packet& packet) {
  switch (packet.kind) {
    case PacketKind::eager:
      return Flight::Kind::eager;
    case PacketKind::request_to_send:
      return Flight::Kind::request_to_send;
    case PacketKind::clear_to_send:
      return Flight::Kind::clear_to_send;
    case PacketKind::fragment:
      return Flight::Kind::fragment;
    case PacketKind::finish:
      return Flight::Kind::finish;
    case PacketKind::sync_ack:
      return Flight::Kind::sync_ack;
    case PacketKind::credit:
      return Flight::Kind::credit;
    case PacketKind::direct:
      break;
  }
  return packet.opcode == WorkRequest::Opcode::write ? Flight::Kind::put
                                                     : Flight::Kind::read_request;
}

bool opens_message(const Packet& packet) {
  return packet.kind == PacketKind::eager || packet.kind == PacketKind::request_to_send;
}

/// Hears the network; each followed thread has a LaneRecorder to hear it.
class RunRecorder final : public JobObserver {
 public:
  explicit RunRecorder(const HistoryLimits& limits) : limits_(limits) {}

  Trail extend(Trail trail, Delay delay, Time /*until*/) override {
    return delay == Delay::back_off ? after_back_off : trail;
  }
  void finish(int /*rank*/, Trail /*trail*/) override {}
  void starting(const EventQueue& events) override { events_ = &events; }
  JobObserver* for_thread(int rank, int thread) override;
  JobObserver* for_adapter(int rank) override;
  Trail arrived(const Packet& packet) override;
  void reached(const Packet& packet, Time when) override;

  /// Adds the stalls that are not over, and gives up the history.
  History close(bool cut_short);

 private:
  class LaneRecorder final : public JobObserver {
   public:
    /// No work before `clock` is recorded.
    LaneRecorder(RunRecorder& run, std::size_t index, Time clock = Time())
        : run_(run), index_(index), clock_(clock) {}

    Trail extend(Trail trail, Delay delay, Time until) override;
    void finish(int /*rank*/, Trail /*trail*/) override {}
    void entered(const char* name, const Operation& operation, const Cpu& cpu) override;
    void collective(const CollectiveCall& call, CollectivePlanner& planner) override;
    void woken(const Cpu& cpu) override { clock_ = cpu.now; }
    void submitted(const Packet& packet, const Cpu& cpu) override;
    void posted(const Packet& packet, bool on_node, const Cpu& cpu) override;
    void transferring(const Packet& packet, bool on_node, const Cpu& cpu) override;
    void blocked(const Connection& connection, const Cpu& cpu) override;
    void matched(const Request& receive, const Packet& packet, const Cpu& cpu) override;
    void received(const Request& receive, const Cpu& cpu) override;

   private:
    History::Lane& lane() { return run_.history_.lanes[index_]; }
    Flight* take_off(const Packet& packet, Time when);

    RunRecorder& run_;
    std::size_t index_;
    Time clock_;
  };

  using IndexOf = std::unordered_map<const void*, std::size_t>;

  /// Notes that one more entry is about to be kept.
  void count(Time when) {
    if (++entries_ > limits_.entries) throw HistoryFull();
    see(when);
  }
  void see(Time when) { history_.end = std::max(history_.end, when); }
  [[nodiscard]] std::size_t message_of(const void* holder) const {
    const auto found = messages_.find(holder);
    return found == messages_.end() ? Flight::no_message : found->second;
  }
  Flight* land(const Packet& packet, Time when);

  const HistoryLimits& limits_;
  History history_;
  const EventQueue* events_ = nullptr;
  std::deque<LaneRecorder> lanes_;
  std::unordered_map<int, std::size_t> first_lanes_;  // by rank
  std::unordered_map<int, LaneRecorder> adapters_;    // likewise
  // The library reuses its objects, so an entry is overwritten when its key takes up new work.
  IndexOf messages_;  // by send, receive and first packet
  IndexOf flights_;   // by packet
  std::unordered_map<const Connection*, History::Stall> stalls_;  // those not yet over
  std::size_t entries_ = 0;
};

JobObserver* RunRecorder::for_thread(int rank, int thread) {
  const bool followed = limits_.ranks.empty() || std::ranges::binary_search(limits_.ranks, rank);
  if (!followed || thread >= limits_.threads) return nullptr;
  first_lanes_.try_emplace(rank, lanes_.size());
  history_.lanes.push_back({.rank = rank, .thread = thread});
  return &lanes_.emplace_back(*this, lanes_.size());
}

/// Its messages are drawn on the rank's lane, but its work is not the rank's.
JobObserver* RunRecorder::for_adapter(int rank) {
  const auto lane = first_lanes_.find(rank);
  if (lane == first_lanes_.end()) return nullptr;
  return &adapters_.try_emplace(rank, *this, lane->second, Time::never()).first->second;
}

History RunRecorder::close(bool cut_short) {
  history_.cut_short = cut_short;
  for (const auto& [connection, stall] : stalls_) history_.stalls.push_back(stall);
  std::ranges::sort(history_.stalls, {}, [](const History::Stall& stall) {
    return std::tuple(stall.begin, stall.lane, stall.peer, stall.end);
  });
  return std::move(history_);
}

Flight* RunRecorder::land(const Packet& packet, Time when) {
  const auto entry = flights_.extract(&packet);
  if (entry.empty()) return nullptr;
  Flight& flight = history_.flights[entry.mapped()];
  flight.arrived = std::max(when, flight.left);
  flight.backed_off = packet.trail == after_back_off;
  see(when);
  return &flight;
}

Trail RunRecorder::arrived(const Packet& packet) {
  const Flight* flight = land(packet, events_->now());
  if (flight != nullptr && opens_message(packet))
    history_.messages[flight->message].announced = flight->arrived;
  return Trail{};
}

void RunRecorder::reached(const Packet& packet, Time when) {
  const Flight* request = land(packet, when);
  if (request == nullptr || request->kind != Flight::Kind::read_request) return;
  const Flight data{.kind = Flight::Kind::get,
                    .message = request->message,
                    .from_lane = history_.messages[request->message].from_lane,
                    .to_lane = request->from_lane,
                    .payload = packet.payload,
                    .left = when};
  flights_[&packet] = history_.flights.size();
  history_.flights.push_back(data);
}

Trail RunRecorder::LaneRecorder::extend(Trail /*trail*/, Delay delay, Time until) {
  if (until <= clock_) return Trail{};
  const Time begin = std::exchange(clock_, until);
  if (until <= run_.limits_.from) return Trail{};
  std::vector<History::Work>& work = lane().work;
  const bool new_call = !lane().calls.empty() && lane().calls.back().begin == begin;
  if (!work.empty() && work.back().delay == delay && work.back().end == begin && !new_call) {
    work.back().end = until;
    run_.see(until);
  } else {
    run_.count(until);
    work.push_back({delay, begin, until});
  }
  return Trail{};
}

void RunRecorder::LaneRecorder::entered(const char* name, const Operation& operation,
                                        const Cpu& cpu) {
  std::vector<History::Call>& calls = lane().calls;
  if (!calls.empty()) calls.back().end = cpu.now;
  if (cpu.now < run_.limits_.from) calls.clear();
  clock_ = cpu.now;
  run_.see(cpu.now);
  if (operation.call == Call::end) return;
  if (cpu.now >= run_.limits_.from) run_.count(cpu.now);
  calls.push_back({name, detail_of(operation), operation.line, cpu.now});
}

void RunRecorder::LaneRecorder::collective(const CollectiveCall& call, CollectivePlanner& planner) {
  std::string& detail = lane().calls.back().detail;
  detail += (detail.empty() ? "by " : " by ") + planner.describe(call);
}

void RunRecorder::LaneRecorder::submitted(const Packet& packet, const Cpu& cpu) {
  if (!opens_message(packet)) return;
  const auto receiver = run_.first_lanes_.find(packet.connection->to);
  std::vector<History::Message>& messages = run_.history_.messages;
  const HistoryLimits& limits = run_.limits_;
  const auto own = limits.sends_from.find(cpu.rank);
  const bool kept = receiver != run_.first_lanes_.end() &&
                    cpu.now >= (own == limits.sends_from.end() ? limits.from : own->second);
  run_.messages_[packet.send] = run_.messages_[&packet] =
      kept ? messages.size() : Flight::no_message;
  if (!kept) return;
  messages.push_back({.from_lane = index_,
                      .to_lane = receiver->second,
                      .tag = packet.tag,
                      .size = packet.total,
                      .rendezvous = packet.kind == PacketKind::request_to_send,
                      .sent = cpu.now});
}

Flight* RunRecorder::LaneRecorder::take_off(const Packet& packet, Time when) {
  const auto receiver = run_.first_lanes_.find(packet.connection->to);
  if (receiver == run_.first_lanes_.end() || when < run_.limits_.from) return nullptr;
  const void* holder = opens_message(packet)    ? static_cast<const void*>(&packet)
                       : packet.send != nullptr ? packet.send
                                                : packet.receive;
  const std::size_t message = run_.message_of(holder);
  if (message == Flight::no_message && packet.kind != PacketKind::credit) return nullptr;
  run_.count(when);
  std::vector<Flight>& flights = run_.history_.flights;
  run_.flights_[&packet] = flights.size();
  flights.push_back({flight_kind(packet), message, index_, receiver->second, packet.payload, when});
  return &flights.back();
}

void RunRecorder::LaneRecorder::posted(const Packet& packet, bool /*on_node*/, const Cpu& cpu) {
  take_off(packet, cpu.now);
  if (packet.kind == PacketKind::credit) return;
  auto stall = run_.stalls_.extract(packet.connection);
  if (stall.empty() || cpu.now < run_.limits_.from) return;
  stall.mapped().end = cpu.now;
  run_.history_.stalls.push_back(stall.mapped());
}

void RunRecorder::LaneRecorder::transferring(const Packet& packet, bool on_node, const Cpu& cpu) {
  Flight* flight = take_off(packet, cpu.now);
  if (flight == nullptr || !on_node) return;
  // No request travels within a node, and the data goes from the sender whoever copies it.
  if (flight->kind == Flight::Kind::read_request) std::swap(flight->from_lane, flight->to_lane);
  flight->kind = Flight::Kind::kernel_copy;
}

void RunRecorder::LaneRecorder::blocked(const Connection& connection, const Cpu& cpu) {
  run_.stalls_.try_emplace(&connection, History::Stall{index_, connection.to, cpu.now});
}

void RunRecorder::LaneRecorder::matched(const Request& receive, const Packet& packet,
                                        const Cpu& cpu) {
  std::size_t index = run_.message_of(&packet);
  if (index != Flight::no_message) {
    History::Message& message = run_.history_.messages[index];
    // Otherwise the packet last held a message to a rank that is not followed, or from one.
    if (message.matched == Time::never() && run_.history_.lanes[message.to_lane].rank == cpu.rank &&
        run_.history_.lanes[message.from_lane].rank == packet.connection->from) {
      message.matched = cpu.now;
      message.to_lane = index_;
    } else {
      index = Flight::no_message;
    }
  }
  run_.messages_[&receive] = index;
}

void RunRecorder::LaneRecorder::received(const Request& receive, const Cpu& cpu) {
  const std::size_t index = run_.message_of(&receive);
  if (index == Flight::no_message) return;
  Time& received = run_.history_.messages[index].received;
  received = std::min(received, cpu.now);
}

}  // namespace

Result Rerun::run(JobObserver& observer) const {
  JobOptions watched = options;
  watched.observer = &observer;
  return simulate(platform, scenario, point, watched);
}

Platform Rerun::platform_in_force(int ranks) const {
  return scenario.view_of(platform.with(scenario.platform_settings(point))).for_job(ranks);
}

std::string History::Flight::text() const {
  constexpr std::array names = {
      "eager",         "fragment",     "put",    "get", "kernel copy", "request to send",
      "clear to send", "read request", "finish", "ack", "credits"};
  const char* name = names[static_cast<std::size_t>(kind)];
  return carries_data() ? fmt::format("{} {}", name, to_text(payload)) : name;
}

History record_history(const Rerun& rerun, const HistoryLimits& limits) {
  RunRecorder recorder(limits);
  try {
    std::ignore = rerun.run(recorder);
  } catch (const HistoryFull&) {
    return recorder.close(true);
  }
  return recorder.close(false);
}

const char* work_name(Delay delay) {
  constexpr std::array names = {
      "compute",     "overhead", "copy", "reduction", "registration", "buffer growth", "memory",
      "descheduled", "adapter",  "bus",  "wire",      "queueing",     "back-off"};
  static_assert(names.size() == static_cast<std::size_t>(Delay::back_off) + 1);
  return names[static_cast<std::size_t>(delay)];
}

std::string lane_name(const History::Lane& lane, int threads) {
  if (lane.thread == threads) return fmt::format("rank {} progress", lane.rank);
  return threads > 1 ? fmt::format("rank {}.{}", lane.rank, lane.thread)
                     : fmt::format("rank {}", lane.rank);
}

}  // namespace weft
