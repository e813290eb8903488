#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "scenarios/simulate.hpp"
#include "sim/observer.hpp"

namespace weft {

/// All that it takes to run one point again, with the same result.
struct Rerun {
  Platform platform;  // before the point's platform keys
  Scenario scenario;
  Point point;
  JobOptions options;

  [[nodiscard]] Result run(JobObserver& observer) const;
  /// With the point's platform keys, as a job of `ranks` ranks sees it.
  [[nodiscard]] Platform platform_in_force(int ranks) const;
};

/// What some ranks did in a stretch of a run. What had not happened by its end is at Time::never().
struct History {
  struct Call {
    const char* name = "";
    std::string detail;  // "4 KiB to rank 1"
    int line = 0;
    Time begin;
    Time end = Time::never();
  };
  /// A stretch for which a thread's core was busy. It lies within one call, or outside all.
  struct Work {
    Delay delay = Delay::compute;
    Time begin;
    Time end;
  };
  /// One thread.
  struct Lane {
    int rank = 0;
    int thread = 0;
    std::vector<Call> calls;
    std::vector<Work> work;
  };
  struct Message {
    /// The threads that sent and matched it; until it is matched, the receiver's first.
    std::size_t from_lane = 0;
    std::size_t to_lane = 0;
    int tag = 0;
    Bytes size;
    bool rendezvous = false;
    Time sent;
    Time announced = Time::never();  // when its first packet arrived
    Time matched = Time::never();
    Time received = Time::never();
  };
  /// A packet, a put or half of a get, from when the library let it go until its last byte arrived.
  struct Flight {
    enum class Kind : std::uint8_t {
      eager,
      fragment,
      put,
      get,
      kernel_copy,
      request_to_send,
      clear_to_send,
      read_request,
      finish,
      sync_ack,
      credit,
    };
    static constexpr std::size_t no_message = SIZE_MAX;

    Kind kind = Kind::eager;
    std::size_t message = no_message;
    std::size_t from_lane = 0;
    std::size_t to_lane = 0;  // the receiver's first
    Bytes payload;
    Time left;
    Time arrived = Time::never();
    /// It waited for an RNR or retransmission timer.
    bool backed_off = false;

    [[nodiscard]] bool carries_data() const { return kind < Kind::request_to_send; }
    /// "request to send", "put 64 KiB"
    [[nodiscard]] std::string text() const;
  };
  /// A sender had packets for which there was no buffer, credit or window.
  struct Stall {
    std::size_t lane = 0;
    int peer = 0;
    Time begin;
    Time end = Time::never();
  };

  std::vector<Lane> lanes;  // by rank and thread
  std::vector<Message> messages;
  std::vector<Flight> flights;
  std::vector<Stall> stalls;
  /// The latest time that was seen.
  Time end;
  /// Whether the run went on beyond it.
  bool cut_short = false;
};

/// A picture needs no chain of delays, so its observers' trails say only whether a timer held a
/// packet up.
inline constexpr Trail after_back_off{1};

struct HistoryLimits {
  /// In order; empty for all.
  std::vector<int> ranks;
  int threads = 1 << 16;  // of each rank
  /// Messages sent earlier, and calls that ended earlier, are left out.
  Time from;
  /// The run is abandoned once this many calls, stretches of work and flights have been kept.
  std::size_t entries = 0;
  /// For a rank, a later time before which the messages that it sends are left out.
  std::map<int, Time> sends_from;
};

History record_history(const Rerun& rerun, const HistoryLimits& limits);

/// "copy", "registration"
const char* work_name(Delay delay);
/// "rank 3", "rank 3.1" or "rank 3 progress", for a job whose program has `threads` threads.
std::string lane_name(const History::Lane& lane, int threads);

}  // namespace weft
