#include "analysis/hang_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/suggest.hpp"
#include "models/cluster_params.hpp"
#include "models/mpi/eager_limit.hpp"
#include "scenarios/definition.hpp"
#include "scenarios/traces/trace.hpp"

namespace weft {
namespace {

/// At each value of a variation, where a hundred searches must fit in the time of a few.
constexpr OrderLimits brief_search = {.steps = 100'000, .samples = 20, .sample_steps = 50'000};

/// And not merely held by a rank that is stuck for another reason.
bool hangs_on_lock(const Hang& hang) {
  return std::ranges::any_of(hang.stuck, [&](const StuckThread& stuck) {
    return stuck.call == name_of(Call::lock) && !stuck.waits_for.empty() &&
           (std::ranges::count(hang.cycle, stuck.rank) > 0 ||
            threads_of(hang, stuck.waits_for.front()).empty());
  });
}

Hazard hazard_of(const JobReport& hung) {
  const Blame blame = blame_for(hung.hang);
  if (blame == Blame::transport) return Hazard::transport;
  if (std::ranges::any_of(hung.unmatched, &UnmatchedMessages::discarded)) return Hazard::ready_send;
  if (blame == Blame::buffering) return Hazard::buffering;
  if (hangs_on_lock(hung.hang)) return Hazard::lock;
  const bool polls = std::ranges::count(hung.hang.stuck, test_loop_name, &StuckThread::call) > 0;
  return polls ? Hazard::polling : Hazard::mismatch;
}

Point with_limits(Point point, const std::vector<Workaround>& changes) {
  for (const Workaround& change : changes)
    point.overrides.push_back({change.key, Yaml::scalar(std::to_string(change.needed.count()))});
  return point;
}

/// Raises the eager limits that hold back the messages that are stuck. Returns whether any moved.
bool raise_limits(const Platform& platform, const Result& hung, std::vector<Workaround>& raised) {
  const ClusterParams& cluster = platform.params();
  const Placement placement(hung.shape, cluster.host);
  bool moved = false;
  for (const UnmatchedMessages& messages : hung.report.unmatched) {
    const Reach reach = reach_between(placement, cluster.loopback(), messages.from, messages.to);
    // The report does not say whether the send was a blocking one. Trials drop what is not needed.
    for (const bool blocking : {true, false}) {
      const EagerLimit limit = eager_limit_of(cluster.mpi, reach, blocking);
      if (limit.key.empty() || messages.size <= limit.largest_eager()) continue;
      const std::string key(limit.key);
      auto entry = std::ranges::find(raised, key, &Workaround::key);
      if (entry == raised.end())
        entry = raised.insert(entry, {key, platform.native_name(key), limit.value});
      const Bytes needed = messages.size + limit.counted_header;
      moved = moved || needed > entry->needed;
      entry->needed = std::max(entry->needed, needed);
    }
  }
  return moved;
}

class Checker {
 public:
  Checker(const Platform& platform, const Scenario& scenario, const Point& point,
          const std::optional<Variation>& variation, const JobOptions& options)
      : platform_(platform),
        scenario_(scenario),
        point_(point),
        variation_(variation),
        options_(options) {}

  HangCheck check() {
    check_.is_trace = scenario_.definition().trace != nullptr;
    check_.given = run(point_);
    const std::int64_t given = variation_ ? given_value() : 0;
    if (check_.given.report.hung) {
      check_.hung = check_.given;
    } else {
      check_.flaw = search(point_, check_.given, {}).flaw;
    }
    if (variation_) vary(given);
    if (check_.flaw) show_on_platform();
    if (check_.hung && !check_.only_unbuffered) find_workarounds();
    if (check_.hung && check_.hazard == Hazard::buffering &&
        !check_.hung->report.unmatched.empty() &&
        std::ranges::all_of(check_.hung->report.unmatched, is_of_collective))
      check_.hazard = Hazard::collective;
    if (check_.hung && check_.hazard == Hazard::mismatch) {
      const OrderSearch found = search_orders(platform_, scenario_, point_at(check_.found_at),
                                              options_.seed, brief_search);
      check_.may_be_race = found.has_wildcards && (!found.flaw || found.flaw->choices > 0);
    }
    note_doubt();
    return std::move(check_);
  }

 private:
  [[nodiscard]] bool is_recorded_with_windows() const {
    return check_.is_trace &&
           std::ranges::any_of(scenario_.definition().trace->summary.spent, [](const auto& entry) {
             return entry.first.first.starts_with("MPI_Win_");
           });
  }

  void note_doubt() {
    const char* of_replay = replay_doubt(check_.hung ? *check_.hung : check_.given);
    // Locks can only add hangs, but may rule out a race.
    const bool locks_may_help =
        check_.flaw && (check_.flaw->choices > 0 || check_.hazard == Hazard::ready_send);
    if (!check_.safe() && of_replay != nullptr) {
      check_.doubt = fmt::format("the replay goes wrong, but {}", of_replay);
    } else if (!check_.safe() && check_.hazard == Hazard::ready_send &&
               is_recorded_with_windows()) {
      check_.doubt =
          "a ready send can come too early, unless the program learns through a window that its "
          "receive is posted";
    } else if (!lock_doubt_.empty() && (check_.safe() || locks_may_help)) {
      check_.doubt = lock_doubt_ + ", and the orders in which locks can be granted are not tried";
    }
  }

  [[nodiscard]] Result run(const Point& point, bool unbuffered = false) const {
    JobOptions options = options_;
    options.unbuffered = unbuffered;
    return simulate(platform_, scenario_, point, options);
  }

  /// At the value where the fault was found. Nothing if that run is refused.
  [[nodiscard]] std::optional<Result> run_with(const std::vector<Workaround>& changes,
                                               bool unbuffered = false) const {
    try {
      return run(with_limits(point_at(check_.found_at), changes), unbuffered);
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  [[nodiscard]] Point point_at(std::optional<std::int64_t> value) const {
    Point point = point_;
    if (value && variation_) {
      point.overrides.push_back(
          {variation_->key, Yaml::scalar(std::to_string(*value), variation_->where)});
    }
    return point;
  }

  /// `finished` is the point's run on the platform, which is one more order.
  OrderSearch search(const Point& point, const Result& finished, const OrderLimits& limits) {
    OrderSearch found = search_orders(platform_, scenario_, point, options_.seed, limits);
    if (!found.flaw && !finished.report.unmatched.empty())
      found.flaw = {.hazard = Hazard::unmatched, .unmatched = finished.report.unmatched};
    if (lock_doubt_.empty()) lock_doubt_ = found.lock_doubt;
    TriedOrders& tried = check_.orders;
    tried.count += found.orders;
    ++tried.searches;
    if (!found.in_full) ++tried.sampled;
    if (found.most_failures) tried.most_failures = found.most_failures;
    tried.endless_loops = tried.endless_loops || found.endless_loops;
    return found;
  }

  [[nodiscard]] std::int64_t given_value() const {
    const Result& given = check_.given;
    const std::string& key = variation_->key;
    if (key == "nodes") return given.shape.nodes;
    if (key == "per_node") return given.shape.per_node;
    if (key == "ranks") return given.shape.ranks;
    if (key == "threads") return given.threads;
    std::vector<std::string_view> known = {"nodes", "per_node", "ranks", "threads"};
    for (const ParameterValue& parameter : given.params) {
      const auto* integer = std::get_if<std::int64_t>(&parameter.value);
      if (integer == nullptr || Platform::is_key(parameter.name)) continue;
      if (parameter.name == key) return *integer;
      known.emplace_back(parameter.name);
    }
    throw InputError(variation_->where, fmt::format("'{}' is not an integer parameter of {}; {}",
                                                    key, scenario_.name(), suggest(key, known)));
  }

  void vary(std::int64_t given) {
    const bool given_is_safe = check_.safe();
    check_.values = search_values(*variation_, given, scenario_, [&](std::int64_t value) {
      if (value != given) return attempt(value);
      if (!given_is_safe) note_unsafe(value);
      return Attempt{check_.given.report.hung ? Fate::hangs : Fate::finishes};
    });
    if (check_.values.greatest()) return;
    throw InputError(
        variation_->where,
        fmt::format("no value in the range can be run; with {}={}: {}", variation_->key,
                    check_.refusals.rbegin()->first, check_.refusals.rbegin()->second));
  }

  void note_unsafe(std::int64_t value) {
    check_.unsafe_from = std::min(value, check_.unsafe_from.value_or(value));
  }

  Attempt attempt(std::int64_t value) {
    const Point point = point_at(value);
    Result result;
    try {
      result = run(point);
    } catch (const InputError& error) {
      check_.refusals[value] = error.what();
      if (!check_.unsafe_from && !check_.is_trace) look_behind_refusal(value);
      return {Fate::refused};
    }
    const JobReport& report = result.report;
    if (report.hang.out_of_memory) {
      check_.refusals[value] = "the job runs out of memory";
      return {Fate::refused, report.events, true};
    }
    // A program known to rely on buffering is worth a longer search for where it hangs.
    const std::uint64_t budget = check_.safe() || check_.hung ? 200'000 : 5'000'000;
    Attempt outcome{report.hung ? Fate::hangs : Fate::finishes, report.events,
                    report.events > std::max(budget, 8 * check_.given.report.events)};
    if (report.hung) {
      note_unsafe(value);
      if (check_.hung && (!check_.found_at || *check_.found_at < value)) return outcome;
      check_.hung = std::move(result);
      check_.flaw.reset();
      check_.found_at = value;
    } else if (!check_.unsafe_from) {
      OrderSearch found = search(point, result, brief_search);
      outcome.work += static_cast<std::uint64_t>(found.steps);
      if (found.flaw) keep(std::move(*found.flaw), value);
    }
    return outcome;
  }

  void keep(Flaw flaw, std::int64_t value) {
    note_unsafe(value);
    if (!check_.safe()) return;
    check_.flaw = std::move(flaw);
    check_.found_at = value;
  }

  /// A run whose ranks disagree on their collectives is refused, where a real one may hang.
  void look_behind_refusal(std::int64_t value) {
    try {
      auto flaw =
          search_orders(platform_, scenario_, point_at(value), options_.seed, brief_search).flaw;
      if (flaw && (!flaw->hang.stuck.empty() || flaw->hazard == Hazard::unmatched))
        keep(std::move(*flaw), value);
    } catch (const InputError&) {
      return;  // the scenario does not take the value at all
    }
  }

  /// A run on the platform has times and pictures, so it is the better witness if there is one.
  void show_on_platform() {
    check_.hazard = check_.flaw->hazard;
    if (check_.hazard != Hazard::buffering && check_.hazard != Hazard::collective) return;
    std::optional<Result> unbuffered = run_with({}, true);
    if (!unbuffered || !unbuffered->report.hung ||
        hazard_of(unbuffered->report) != Hazard::buffering)
      return;
    check_.hung = std::move(unbuffered);
    check_.only_unbuffered = true;
    check_.hazard = Hazard::buffering;
    check_.flaw.reset();
  }

  /// One send that gets through may only lead to a larger one, so this takes a few rounds.
  void find_workarounds() {
    constexpr int most_rounds = 16;
    std::optional<Result> latest = check_.hung;
    const Platform platform = platform_.with(scenario_.platform_settings(point_at(check_.found_at)))
                                  .for_job(latest->shape.ranks);
    std::vector<Workaround> raised;
    check_.hazard = hazard_of(latest->report);
    for (int round = 0; round < most_rounds && latest && latest->report.hung; ++round) {
      const Hazard hazard = hazard_of(latest->report);
      if (hazard != Hazard::transport) check_.hazard = hazard;
      if (hazard != Hazard::buffering || !raise_limits(platform, *latest, raised)) return;
      latest = run_with(raised);
    }
    // A limit that lets it end with messages lost only hides the fault.
    if (!latest || latest->report.hung || !latest->report.unmatched.empty()) return;
    for (std::size_t i = raised.size(); i-- > 0 && raised.size() > 1;) {
      std::vector<Workaround> fewer = raised;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
      if (const auto trial = run_with(fewer); trial && !trial->report.hung) raised = fewer;
    }
    check_.workarounds = std::move(raised);
  }

  const Platform& platform_;
  const Scenario& scenario_;
  const Point& point_;
  const std::optional<Variation>& variation_;
  const JobOptions& options_;
  HangCheck check_;
  std::string lock_doubt_;
};

}  // namespace

Blame HangCheck::blame() const {
  if (hazard == Hazard::buffering || (hazard == Hazard::collective && hung))
    return Blame::buffering;
  return hazard == Hazard::transport ? Blame::transport : Blame::program;
}

HangCheck check_for_hangs(const Platform& platform, const Scenario& scenario, const Point& point,
                          const std::optional<Variation>& variation, const JobOptions& options) {
  return Checker(platform, scenario, point, variation, options).check();
}

std::size_t worst_check(const std::vector<HangCheck>& checks) {
  const auto worst = std::ranges::min_element(checks, {}, [](const HangCheck& check) {
    return std::tuple(check.safe(), !check.hung || check.only_unbuffered, !check.hangs_from(),
                      check.hangs_from(), check.safe() == check.doubt.empty(),
                      check.safe() && check.orders.sampled == 0);
  });
  return static_cast<std::size_t>(worst - checks.begin());
}

}  // namespace weft
