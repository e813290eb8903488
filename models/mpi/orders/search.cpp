// Each order is run first with every call returning as early as it may, which offers the most to
// choose from. It is then run again with calls returning as late as that order lets them.

#include "models/mpi/orders/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "models/mpi/orders/execution.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

using orders::Chooser;
using orders::Execution;
using orders::Order;
using orders::Plan;
using orders::Question;
using End = Execution::End;

/// A longer run keeps no flood of buffered messages, and no record of its order.
constexpr std::int64_t longest_kept = 10'000'000;
/// However long the program, a search may take this many times its steps.
constexpr std::int64_t least_runs = 6;
constexpr std::int64_t failed_test_limit = 50'000'000;

/// Picks one order at random.
class Sampler final : public Chooser {
 public:
  /// The first favours the lowest ranks; the second the highest, and fails every test. Of the
  /// others, half favour some rank throughout and so starve the one below it, and half choose
  /// afresh each time.
  Sampler(std::uint64_t seed, std::int64_t index)
      : random_(seed, static_cast<std::uint64_t>(index)) {
    constexpr std::array failure_shares = {0.0, 1.0, 0.5, 0.2, 0.9};
    failure_share_ = failure_shares[static_cast<std::size_t>(index) % failure_shares.size()];
    if (index < 2) {
      favourite_ = static_cast<double>(index);
    } else if (index % 2 == 1) {
      favourite_ = random_.uniform();
    }
  }

  std::size_t start(std::size_t count) override {
    const double place = favourite_ ? *favourite_ : random_.uniform();
    return std::min(count - 1, static_cast<std::size_t>(place * static_cast<double>(count)));
  }
  [[nodiscard]] bool is_thorough() const override { return false; }
  std::size_t answer(const Question& question) override {
    const bool fails =
        question.offers.empty() || (question.may_fail && random_.uniform() < failure_share_);
    return fails ? question.offers.size() : start(question.offers.size());
  }

 private:
  Random random_;
  std::optional<double> favourite_;
  double failure_share_ = 0;
};

/// Goes through all orders, depth first. Each run repeats the last up to its last open question.
class Enumerator final : public Chooser {
 public:
  std::size_t start(std::size_t /*count*/) override { return 0; }
  [[nodiscard]] bool is_thorough() const override { return true; }

  std::size_t answer(const Question& question) override {
    if (depth_ == path_.size()) {
      Fork& fork = path_.emplace_back();
      fork.answers = question.offers.size() + (question.may_fail ? 1 : 0);
      fork.worth_waiting = question.may_wait && question.receive == nullptr;
      if (const orders::Transfer* receive = question.receive) {
        fork.contest = {
            receive->receiver, receive->id.thread, receive->envelope, {}, question.step};
        for (const auto* offer : question.offers) fork.contest->senders.push_back(offer->id.thread);
      }
    }
    return path_[depth_++].answer;
  }

  /// How many questions of the last run had several answers.
  [[nodiscard]] std::int64_t choices() const {
    return std::ranges::count_if(path_, [](const Fork& fork) { return fork.answers > 1; });
  }

  /// Moves on from the order that `last` has run. False if it was the last.
  bool advance(Execution& last) {
    for (Fork& fork : path_) {
      if (fork.contest && !fork.worth_waiting) fork.worth_waiting = last.had_rival(*fork.contest);
    }
    while (!path_.empty() &&
           ++path_.back().answer == path_.back().answers + (path_.back().worth_waiting ? 1 : 0)) {
      path_.pop_back();
    }
    depth_ = 0;
    return !path_.empty();
  }

 private:
  struct Fork {
    std::size_t answer = 0;
    std::size_t answers = 0;  // other than to wait
    bool worth_waiting = false;
    std::optional<orders::Contest> contest;
  };

  std::vector<Fork> path_;
  std::size_t depth_ = 0;
};

class Search {
 public:
  Search(const Workload& workload, int ranks, std::uint64_t seed, const OrderLimits& limits)
      : workload_(workload), ranks_(ranks), seed_(seed), limits_(limits) {}

  OrderSearch run() {
    if (!first_run_settles_it() && (length_ > longest_kept || !enumerate())) sample();
    if (found_.most_failures && !found_.flaw && length_ <= longest_kept) let_loops_run_out();
    return std::move(found_);
  }

 private:
  /// Runs it within what is left of the steps, and keeps its flaw.
  End carry_out(Execution& execution) {
    const End end = execution.run(last_step_ - found_.steps);
    found_.steps += execution.steps();
    if (end == End::stopped) found_.flaw = execution.flaw();
    if (execution.cut_failures_short()) found_.most_failures = orders::usual_failures;
    found_.endless_loops = found_.endless_loops || execution.met_endless_loops();
    if (found_.lock_doubt.empty()) found_.lock_doubt = execution.lock_doubt();
    return end;
  }
  End carry_out(const Plan& plan) {
    Execution execution(workload_, ranks_, plan);
    return carry_out(execution);
  }
  void allow(std::int64_t steps) {
    last_step_ = found_.steps + std::max(steps, least_runs * length_);
  }

  /// Most programs leave nothing open, and need no other.
  bool first_run_settles_it() {
    Sampler sampler(seed_, 0);
    Execution late(workload_, ranks_, {.chooser = &sampler});
    while (late.run(late.steps() + longest_kept) == End::out_of_steps) {
      if (late.failed_tests() <= failed_test_limit) continue;
      throw InputError(
          {workload_.locate(0, 0).file},
          fmt::format("the program cannot be checked: with no send buffered, its tests "
                      "pass the limit of {} failures; poll with 'wait' and 'every'",
                      failed_test_limit));
    }
    found_ = {.flaw = late.flaw(),
              .orders = 1,
              .endless_loops = late.met_endless_loops(),
              .has_wildcards = late.met_wildcards(),
              .lock_doubt = late.lock_doubt(),
              .steps = late.steps()};
    length_ = late.steps();
    if (found_.flaw) {
      look_past_early_returns();
      return true;
    }
    return found_.in_full = !late.met_questions() && !late.met_ready_sends();
  }

  /// A program that is wrong however early its calls return does not merely rely on that.
  void look_past_early_returns() {
    const Hazard hazard = found_.flaw->hazard;
    if (hazard != Hazard::buffering && hazard != Hazard::collective) return;
    std::optional<Flaw> first = std::exchange(found_.flaw, std::nullopt);
    Sampler sampler(seed_, 0);
    allow(longest_kept);
    carry_out({.early = true, .chooser = &sampler});
    if (!found_.flaw) found_.flaw = std::move(first);
  }

  /// Of the order that was run last. False if it could not try all that there is to try.
  bool try_other_timings(std::size_t first_laggard) {
    if (carry_out({.order = &order_}) != End::stopped) return false;
    const std::size_t threads = order_.threads.size();
    std::vector<orders::Laggards> trials;
    for (std::size_t i = 0; i < threads; ++i) {
      const std::size_t thread = (first_laggard + i) % threads;
      if (std::ranges::any_of(order_.threads[thread].partners, &Order::Partner::is_ready_send))
        trials.push_back({static_cast<int>(thread), static_cast<int>(thread) + 1});
    }
    // Only one laggard at a time finds every early send. But all at once find most, and the steps
    // may not last for each.
    if (const auto all = static_cast<int>(threads); trials.size() > 2)
      trials.insert(trials.begin(), {{0, all, false}, {0, all, true}});
    return std::ranges::all_of(trials, [&](const orders::Laggards& laggards) {
      return found_.flaw ||
             carry_out({.early = true, .order = &order_, .laggards = laggards}) == End::stopped;
    });
  }

  /// One more order, in which each polling loop that is too short to count as endless gives up.
  void let_loops_run_out() {
    allow(limits_.sample_steps);
    Sampler sampler(seed_, 1);
    const Plan plan{
        .early = true, .chooser = &sampler, .order = &order_, .most_failures = endless_polls - 1};
    if (carry_out(plan) == End::stopped && !found_.flaw) try_other_timings(0);
  }

  /// False if there are too many.
  bool enumerate() {
    allow(limits_.steps);
    Enumerator enumerator;
    std::int64_t orders = 0;
    for (bool more = true; more;) {
      Execution early(workload_, ranks_, {true, &enumerator, &order_});
      const End end = carry_out(early);
      if (end == End::out_of_steps) return false;
      if (end == End::stopped) {
        found_.orders = ++orders;
        if (orders > limits_.orders || (!found_.flaw && !try_other_timings(0)))
          return found_.flaw.has_value();
        if (found_.flaw) return true;
      }
      if (orders == 1 && enumerator.choices() > limits_.choices) return false;
      const std::int64_t before = early.steps();
      more = enumerator.advance(early);
      found_.steps += early.steps() - before;
    }
    return found_.in_full = true;
  }

  void sample() {
    allow(limits_.sample_steps);
    for (std::int64_t index = 1; index <= limits_.samples && !found_.flaw; ++index) {
      Sampler sampler(seed_, index);
      const bool kept = length_ <= longest_kept;
      if (carry_out({kept, &sampler, kept ? &order_ : nullptr}) != End::stopped) return;
      if (!kept || found_.flaw || try_other_timings(sampler.start(order_.threads.size())))
        ++found_.orders;
    }
  }

  const Workload& workload_;
  int ranks_;
  std::uint64_t seed_;
  const OrderLimits& limits_;
  OrderSearch found_;
  std::int64_t length_ = 0;  // of the first run
  std::int64_t last_step_ = 0;
  Order order_;
};

}  // namespace

OrderSearch search_orders(const Workload& workload, int ranks, std::uint64_t seed,
                          const OrderLimits& limits) {
  return Search(workload, ranks, seed, limits).run();
}

std::vector<std::size_t> never_received(const Workload& workload, int ranks,
                                        std::span<const HeldSend> held) {
  if (held.empty() || workload.untimed() == nullptr) return {};
  Sampler sampler(0, 0);
  Execution early(workload, ranks, {.early = true, .chooser = &sampler});
  const std::int64_t most_steps = longest_kept + std::int64_t{16} * ranks;
  for (std::int64_t steps = 4096;; steps *= 2) {
    const End end = early.run(steps);
    std::set<std::tuple<int, std::uint32_t, int, int>> left;
    // Where the order is open, another may leave any of the messages that go to one rank and tag.
    const bool ends_anyway = end == End::out_of_steps || early.all_ended();
    const auto key = [&](const HeldSend& send) {
      return early.met_questions() && ends_anyway
                 ? std::tuple(0, 0U, send.to, send.tag)
                 : std::tuple(send.thread, send.sends_before, send.to, send.tag);
    };
    for (const orders::Transfer* send : early.unmatched()) {
      if (send->sends())
        left.insert(key({send->id.thread, send->sends_before, send->receiver, send->envelope.tag}));
    }
    std::vector<std::size_t> lost;
    bool all_made = true;
    for (std::size_t i = 0; i < held.size(); ++i) {
      const HeldSend& send = held[i];
      all_made = all_made && early.sends_made(send.thread) > send.sends_before;
      if (left.contains(key(send))) lost.push_back(i);
    }
    if (end != End::out_of_steps) return early.has_fault() ? std::vector<std::size_t>() : lost;
    if ((all_made && lost.empty()) || steps > most_steps) return {};
  }
}

}  // namespace weft
