// The search of orders against a walk over every state that MPI's rules allow a small program.

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "models/mpi/orders/search.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

constexpr int to_last_source = -2;

struct Line {
  Call call = Call::end;
  int peer = 0;  // or a collective's root
  int tag = 0;
  int name = 0;
  SendMode mode = SendMode::standard;
  Collective collective = Collective::barrier;
  /// The next line is left out if this call sets `done`, or else if it receives from this rank.
  bool skips_if_done = false;
  int skips_if_from = -1;

  [[nodiscard]] bool sends() const { return call == Call::send || call == Call::isend; }
  [[nodiscard]] bool receives() const { return call == Call::recv || call == Call::irecv; }
  [[nodiscard]] bool blocks() const { return call != Call::isend && call != Call::irecv; }
  [[nodiscard]] int advance(bool done, int source) const {
    return (skips_if_done && done) || skips_if_from == source ? 2 : 1;
  }
};

struct Listing final : Workload {
  class Reader final : public StepSource {
   public:
    Reader(const std::vector<Line>& lines, int rank) : lines_(lines), rank_(rank) {}

    void next(const CallStatus& status, Operation& operation) override {
      at_ = at_ < 0
                ? 0
                : at_ + lines_[static_cast<std::size_t>(at_)].advance(status.done, status.source);
      const Line line = at_ < std::ssize(lines_) ? lines_[static_cast<std::size_t>(at_)] : Line();
      operation = {.call = line.call, .line = at_ + 1, .request = line.name};
      operation.send = {line.peer == to_last_source ? status.source : line.peer, line.tag, 8_B,
                        line.mode};
      operation.receive = {line.peer, line.tag};
      operation.collective = {
          .kind = line.collective, .size = 8_B, .root = line.peer, .rank = rank_};
    }

   private:
    const std::vector<Line>& lines_;
    int rank_;
    int at_ = -1;
  };

  [[nodiscard]] int threads() const override { return per_rank; }
  std::unique_ptr<StepSource> start(int rank, int thread) override {
    const int index = rank * per_rank + thread;
    return std::make_unique<Reader>(lines[static_cast<std::size_t>(index)], rank);
  }
  [[nodiscard]] Location locate(int /*rank*/, int line) const override { return {"listing", line}; }
  [[nodiscard]] std::unique_ptr<Workload> untimed() const override {
    return std::make_unique<Listing>(*this);
  }

  int ranks = 0;
  int per_rank = 1;
  std::vector<std::vector<Line>> lines;  // by thread
};

/// Takes every step in every order, with no reduction but that it visits a state once.
class Oracle {
 public:
  explicit Oracle(const Listing& listing) : per_rank_(listing.per_rank) {
    for (std::size_t thread = 0; thread < listing.lines.size(); ++thread) {
      State::Thread first{.at = static_cast<int>(lines_.size())};
      for (const Line& line : listing.lines[thread]) add(line, thread);
      ends_.push_back(static_cast<int>(lines_.size()));
      start_.threads.push_back(first);
    }
    start_.requests.resize(lines_.size());
  }

  /// Nothing if there are more states than that.
  std::optional<bool> can_go_wrong(std::size_t most_states) {
    most_states_ = most_states;
    const bool wrong = goes_wrong(start_);
    return seen_.size() > most_states ? std::nullopt : std::optional(wrong);
  }

 private:
  struct State {
    struct Thread {
      int at = 0;
      bool in_call = false;
      int source = 0;
    };
    struct Request {
      bool posted = false;
      bool matched = false;
      bool complete = false;
      bool retired = false;
      int peer = 0;                    // a send's rank; a receive's sending thread, once matched
      std::uint64_t ready_before = 0;  // the ready sends that were posted before this receive
    };

    std::vector<Thread> threads;
    std::vector<Request> requests;  // by line

    [[nodiscard]] std::string key() const {
      std::string text;
      for (const auto& [at, in_call, source] : threads)
        text += {static_cast<char>(at), static_cast<char>(2 * source + (in_call ? 1 : 0))};
      for (const Request& one : requests) {
        const int stage = (one.posted ? 1 : 0) + (one.matched ? 2 : 0) + (one.complete ? 4 : 0) +
                          (one.retired ? 8 : 0);
        text += {static_cast<char>(stage), static_cast<char>(one.peer)};
        if (one.ready_before != 0) text += std::to_string(one.ready_before);
      }
      return text;
    }
  };

  void add(const Line& line, std::size_t thread) {
    lines_.push_back(line);
    owner_.push_back(thread);
  }
  [[nodiscard]] int rank_of(std::size_t line) const {
    return static_cast<int>(owner_[line]) / per_rank_;
  }

  [[nodiscard]] bool fits(const State& state, std::size_t receive, std::size_t send) const {
    const auto open = [&](std::size_t i) {
      return state.requests[i].posted && !state.requests[i].matched;
    };
    const Line& wanted = lines_[receive];
    return open(receive) && open(send) && (wanted.receives() || wanted.call == Call::probe) &&
           lines_[send].sends() && state.requests[send].peer == rank_of(receive) &&
           (wanted.peer == any_source || wanted.peer == rank_of(send)) &&
           (wanted.tag == any_tag || wanted.tag == lines_[send].tag);
  }

  [[nodiscard]] bool overtakes(const State& state, std::size_t receive, std::size_t send) const {
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      if (i < send && owner_[i] == owner_[send] && fits(state, receive, i)) return true;
      if (i < receive && owner_[i] == owner_[receive] && fits(state, i, send)) return true;
    }
    return false;
  }

  /// Adds the state in which the thread's call returns, having completed the request `taken`.
  void add_return(State state, std::size_t thread, std::optional<std::size_t> taken,
                  std::vector<State>& next) const {
    State::Thread& own = state.threads[thread];
    if (taken) state.requests[*taken].retired = true;
    if (taken && !lines_[*taken].sends()) own.source = state.requests[*taken].peer / per_rank_;
    own.at += lines_[static_cast<std::size_t>(own.at)].advance(taken.has_value(), own.source);
    own.in_call = false;
    next.push_back(std::move(state));
  }

  void add_wait(const State& state, std::size_t thread, std::vector<State>& next) const {
    const auto at = static_cast<std::size_t>(state.threads[thread].at);
    const Line& line = lines_[at];
    const bool own_request = line.sends() || line.receives() || line.call == Call::probe;
    std::vector<std::size_t> complete;
    bool all_complete = true;
    for (std::size_t i = 0; i <= at; ++i) {
      const State::Request& request = state.requests[i];
      if (owner_[i] != thread || !request.posted || request.retired ||
          lines_[i].call == Call::collective)
        continue;
      if (own_request ? i != at : line.call != Call::waitall && lines_[i].name != line.name)
        continue;
      if (request.complete) complete.push_back(i);
      all_complete = all_complete && request.complete;
    }
    if (line.call == Call::test || line.call == Call::waitany) {
      for (const std::size_t i : complete) add_return(state, thread, i, next);
      if (line.call == Call::test || (complete.empty() && all_complete))
        add_return(state, thread, {}, next);
      return;
    }
    if (!all_complete) return;
    State after = state;
    for (const std::size_t i : complete) after.requests[i].retired = true;
    std::erase_if(complete, [&](std::size_t i) { return lines_[i].sends(); });
    for (const std::size_t last : complete) add_return(after, thread, last, next);
    if (complete.empty()) add_return(after, thread, {}, next);
  }

  /// Each rank has the same collectives, which are told apart by their tags.
  void add_collective(const State& state, std::size_t thread, std::vector<State>& due,
                      std::vector<State>& allowed) const {
    const Line& line = lines_[static_cast<std::size_t>(state.threads[thread].at)];
    bool all_in = true;
    bool root_in = false;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      if (lines_[i].call != Call::collective || lines_[i].tag != line.tag) continue;
      all_in = all_in && state.requests[i].posted;
      root_in = root_in || (state.requests[i].posted && rank_of(i) == line.peer);
    }
    const bool is_root = static_cast<int>(thread) / per_rank_ == line.peer;
    if (all_in) {
      add_return(state, thread, {}, due);
    } else if ((line.collective == Collective::bcast && root_in) ||
               (line.collective == Collective::reduce && !is_root)) {
      add_return(state, thread, {}, allowed);
    }
  }

  void add_call(State state, std::size_t thread, std::vector<State>& next) const {
    State::Thread& own = state.threads[thread];
    const auto at = static_cast<std::size_t>(own.at);
    const Line& line = lines_[at];
    State::Request& request = state.requests[at];
    request.posted = line.sends() || line.receives() || line.call == Call::probe ||
                     line.call == Call::collective;
    request.peer = line.peer == to_last_source ? own.source : line.peer;
    for (std::size_t i = 0; i < lines_.size() && line.receives(); ++i) {
      if (lines_[i].mode == SendMode::ready && state.requests[i].posted)
        request.ready_before |= std::uint64_t{1} << i;
    }
    own.in_call = line.blocks();
    if (!own.in_call) ++own.at;
    next.push_back(std::move(state));
  }

  /// False if a ready send came too early.
  bool add_matches(const State& state, std::vector<State>& next) const {
    for (std::size_t receive = 0; receive < lines_.size(); ++receive) {
      if (!state.requests[receive].posted || state.requests[receive].matched) continue;
      for (std::size_t send = 0; send < lines_.size(); ++send) {
        if (!fits(state, receive, send) || overtakes(state, receive, send)) continue;
        if ((state.requests[receive].ready_before >> send & 1U) != 0) return false;
        State& after = next.emplace_back(state);
        after.requests[receive] = {true, true, true, false, static_cast<int>(owner_[send])};
        if (lines_[receive].receives())
          after.requests[send].matched = after.requests[send].complete = true;
      }
    }
    return true;
  }

  bool goes_wrong(const State& state) {
    if (seen_.size() > most_states_ || !seen_.insert(state.key()).second) return false;
    std::vector<State> due;      // steps that a library must take sooner or later
    std::vector<State> allowed;  // and those that it need not
    if (!add_matches(state, due)) return true;
    bool clean = true;
    for (std::size_t thread = 0; thread < state.threads.size(); ++thread) {
      const State::Thread& own = state.threads[thread];
      if (own.at >= ends_[thread]) continue;
      clean = false;
      if (!own.in_call) {
        add_call(state, thread, due);
      } else if (lines_[static_cast<std::size_t>(own.at)].call == Call::collective) {
        add_collective(state, thread, due, allowed);
      } else {
        add_wait(state, thread, due);
      }
    }
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      const State::Request& request = state.requests[i];
      if (!request.posted || request.matched || lines_[i].call == Call::collective) continue;
      clean = false;
      if (lines_[i].sends() && lines_[i].mode != SendMode::sync && !request.complete)
        allowed.emplace_back(state).requests[i].complete = true;
    }
    if (due.empty() && !clean) return true;
    const auto wrong = [&](const State& next) { return goes_wrong(next); };
    return std::ranges::any_of(due, wrong) || std::ranges::any_of(allowed, wrong);
  }

  int per_rank_;
  std::vector<Line> lines_;
  std::vector<std::size_t> owner_;
  std::vector<int> ends_;
  State start_;
  std::unordered_set<std::string> seen_;
  std::size_t most_states_ = 0;
};

/// Starts from messages in one sequence, which is safe, and loosens it at random.
class Author {
 public:
  Author(std::uint64_t seed, int per_rank) : random_(seed) {
    listing_.per_rank = per_rank;
    listing_.ranks = per_rank > 1 ? 2 : 3 + below(4) / 3;
    const int threads = listing_.ranks * per_rank;
    listing_.lines.resize(static_cast<std::size_t>(threads));
  }

  Listing write() {
    for (int step = 0, steps = 3 + below(3); step < steps; ++step) {
      if (one_in(7)) {
        add_collective(step);
      } else {
        add_message();
      }
    }
    for (std::vector<Line>& lines : listing_.lines) {
      if (lines.size() > 1 && one_in(6)) {
        const auto at = static_cast<std::size_t>(below(static_cast<int>(lines.size()) - 1));
        if (lines[at].call != lines[at + 1].call || lines[at].call != Call::collective)
          std::swap(lines[at], lines[at + 1]);
      }
      for (std::size_t at = 0; at + 1 < lines.size(); ++at) {
        if (lines[at + 1].call != Call::collective) continue;
        lines[at].skips_if_done = false;
        lines[at].skips_if_from = -1;
      }
      if (!std::ranges::all_of(lines, &Line::blocks)) lines.push_back({Call::waitall});
    }
    return listing_;
  }

 private:
  int below(int bound) {
    return static_cast<int>(random_.below(static_cast<std::uint64_t>(bound)));
  }
  bool one_in(int count) { return below(count) == 0; }
  std::vector<Line>& lines_of(int rank) {
    const int thread = rank * listing_.per_rank + below(listing_.per_rank);
    return listing_.lines[static_cast<std::size_t>(thread)];
  }

  void add_collective(int step) {
    constexpr std::array kinds = {Collective::barrier, Collective::bcast, Collective::reduce};
    const Line line{Call::collective,
                    below(listing_.ranks),
                    step,
                    0,
                    SendMode::standard,
                    kinds[static_cast<std::size_t>(below(3))]};
    for (std::size_t thread = 0; thread < listing_.lines.size();
         thread += static_cast<std::size_t>(listing_.per_rank))
      listing_.lines[thread].push_back(line);
  }

  void add_message() {
    const int to = one_in(2) ? 0 : below(listing_.ranks);
    const int from = (to + 1 + below(listing_.ranks - 1)) % listing_.ranks;
    const int tag = one_in(4) ? 1 : 0;
    Line send{one_in(3) ? Call::isend : Call::send, one_in(25) ? to_last_source : to, tag,
              1 + below(2)};
    if (one_in(5)) send.mode = one_in(3) ? SendMode::ready : SendMode::sync;
    Line receive{one_in(3) ? Call::irecv : Call::recv, one_in(2) ? any_source : from,
                 one_in(5) ? any_tag : tag, 1 + below(2)};
    if (receive.blocks() && one_in(25)) receive.skips_if_from = below(listing_.ranks);
    std::vector<Line>& sender = lines_of(from);
    std::vector<Line>& receiver = lines_of(to);
    if (listing_.per_rank == 1 && one_in(12))
      receiver.push_back({Call::probe, receive.peer, receive.tag});
    if (send.mode == SendMode::ready) {
      receive.call = Call::irecv;
      receive.skips_if_from = -1;
      receiver.insert(receiver.begin() + below(static_cast<int>(receiver.size()) + 1), receive);
    } else {
      receiver.push_back(receive);
    }
    sender.push_back(send);
    for (std::vector<Line>* lines : {&sender, &receiver}) {
      if (std::ranges::all_of(*lines, &Line::blocks) || !one_in(2)) continue;
      constexpr std::array waits = {Call::wait, Call::waitany, Call::test};
      Line& wait = lines->emplace_back(
          Line{.call = waits[static_cast<std::size_t>(below(3))], .name = 1 + below(2)});
      wait.skips_if_done = wait.call == Call::test && one_in(4);
    }
  }

  Random random_;
  Listing listing_;
};

void hold_against_the_oracle(int per_rank, std::uint64_t programs) {
  std::set<Hazard> hazards;
  int safe_in_several_orders = 0;
  for (std::uint64_t seed = 0; seed < programs; ++seed) {
    CAPTURE(seed);
    const Listing listing = Author(seed, per_rank).write();
    const std::optional<bool> wrong = Oracle(listing).can_go_wrong(1000);
    if (!wrong) continue;
    const OrderSearch all = search_orders(listing, listing.ranks, 1, {});
    REQUIRE(all.flaw.has_value() == *wrong);
    if (*wrong) {
      hazards.insert(all.flaw->hazard);
      continue;
    }
    CHECK(all.in_full);
    safe_in_several_orders += all.orders > 1 ? 1 : 0;
    CHECK_FALSE(search_orders(listing, listing.ranks, seed, {.orders = 0, .samples = 8}).flaw);
  }
  CHECK(hazards.size() >= 5);
  CHECK(safe_in_several_orders > programs / 20);
}

TEST_CASE("the search of orders agrees with a walk over all states") {
  hold_against_the_oracle(1, 400);
}

TEST_CASE("the search of orders agrees with it for ranks of two threads") {
  hold_against_the_oracle(2, 200);
}

}  // namespace
}  // namespace weft
