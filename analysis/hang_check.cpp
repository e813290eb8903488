#include "analysis/hang_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "input/suggest.hpp"
#include "models/cluster_params.hpp"

namespace weft {
namespace {

/// Where a search with no upper end stops: far above any library's eager limit.
constexpr std::int64_t default_most = std::int64_t{1} << 30;

class Checker {
 public:
  Checker(const Platform& platform, const Scenario& scenario, const Point& point,
          const JobOptions& options)
      : platform_(platform), scenario_(scenario), point_(point), options_(options) {}

  HangCheck check(const std::optional<Variation>& variation) {
    check_.given = run(point_);
    if (check_.given.report.hung) {
      check_.hung = check_.given;
    } else {
      try_unbuffered(point_, std::nullopt);
    }
    if (variation) search(*variation);
    if (check_.hung) check_.blame = blame_for(check_.hung->report.hang);
    if (check_.hung && !check_.only_unbuffered) {
      find_workarounds(variation && check_.hung_at ? varied(*variation, *check_.hung_at) : point_,
                       *check_.hung);
    }
    return std::move(check_);
  }

 private:
  [[nodiscard]] Result run(const Point& point, bool unbuffered = false) const {
    JobOptions options = options_;
    options.unbuffered = unbuffered;
    return simulate(platform_, scenario_, point, options);
  }

  /// Nothing if the scenario or the platform refuses the point, as it may a size of 0.
  [[nodiscard]] std::optional<Result> run_if_valid(const Point& point) const {
    try {
      return run(point);
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  void try_unbuffered(const Point& point, std::optional<std::int64_t> value) {
    Result result = run(point, true);
    if (!result.report.hung) return;
    check_.hung = std::move(result);
    check_.only_unbuffered = true;
    check_.hung_at = value;
  }

  [[nodiscard]] Point varied(const Variation& variation, std::int64_t value) const {
    Point point = point_;
    point.overrides.push_back(
        {variation.key, Yaml::scalar(std::to_string(value), variation.where)});
    return point;
  }

  [[nodiscard]] std::int64_t given_value(const Variation& variation) const {
    const Result& given = check_.given;
    if (variation.key == "nodes") return given.shape.nodes;
    if (variation.key == "per_node") return given.shape.per_node;
    if (variation.key == "ranks") return given.shape.ranks;
    std::vector<std::string_view> known = {"nodes", "per_node", "ranks"};
    for (const ParameterValue& parameter : given.params) {
      const auto* integer = std::get_if<std::int64_t>(&parameter.value);
      if (integer == nullptr || Platform::is_key(parameter.name)) continue;
      if (parameter.name == variation.key) return *integer;
      known.emplace_back(parameter.name);
    }
    throw InputError(variation.where,
                     fmt::format("'{}' is not an integer parameter of {}; {}", variation.key,
                                 scenario_.name(), suggest(variation.key, known)));
  }

  /// The powers of two in the range, its ends, and the given value.
  static std::vector<std::int64_t> probes(const Variation& variation, std::int64_t given) {
    const std::int64_t most = variation.most.value_or(std::max(default_most, given));
    std::vector<std::int64_t> values = {variation.least, most, given};
    for (int bit = 0; bit < 63; ++bit) values.push_back(std::int64_t{1} << bit);
    std::erase_if(values,
                  [&](std::int64_t value) { return value < variation.least || value > most; });
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
  }

  /// A program known to rely on buffering is worth a longer search than one that seems safe.
  [[nodiscard]] bool is_too_long(const Result& result) const {
    const std::uint64_t budget = check_.safe() ? 200'000 : 5'000'000;
    return result.report.events > std::max(budget, 8 * check_.given.report.events);
  }

  void search(const Variation& variation) {
    const std::int64_t given = given_value(variation);
    std::int64_t finishes = variation.least - 1;
    for (const std::int64_t value : probes(variation, given)) {
      const Point point = varied(variation, value);
      std::optional<Result> result = value == given ? check_.given : run_if_valid(point);
      if (result) check_.searched_to = value;
      if (result && result->report.hung)
        return bisect(variation, finishes, value, std::move(*result));
      finishes = value;
      if (!result) continue;
      if (check_.safe() && value != given) try_unbuffered(point, value);
      if (!variation.most && value > given && is_too_long(*result)) return;
    }
  }

  void bisect(const Variation& variation, std::int64_t finishes, std::int64_t hangs, Result hung) {
    while (hangs - finishes > 1) {
      const std::int64_t middle = finishes + (hangs - finishes) / 2;
      if (auto result = run_if_valid(varied(variation, middle)); result && result->report.hung) {
        hangs = middle;
        hung = std::move(*result);
      } else {
        finishes = middle;
      }
    }
    check_.hangs_from = hangs;
    if (check_.given.report.hung) return;
    check_.hung = std::move(hung);
    check_.only_unbuffered = false;
    check_.hung_at = hangs;
  }

  /// Raises each eager limit to cover the messages that are stuck. Returns whether any moved.
  bool raise_limits(const Platform& platform, const Result& hung,
                    std::vector<Workaround>& raised) const {
    const ClusterParams& cluster = platform.params();
    const Placement placement(hung.shape, cluster.host.sockets, cluster.host.cores_per_socket);
    bool moved = false;
    for (const UnmatchedMessages& messages : hung.report.unmatched) {
      const bool shared = cluster.mpi.on_node == OnNode::shared_memory &&
                          placement.node_of(messages.from) == placement.node_of(messages.to);
      const ProtocolParams& protocol = shared ? cluster.mpi.shm.protocol : cluster.mpi.network;
      const std::string key = shared ? "mpi.shm.eager_limit" : "mpi.eager_limit";
      const Bytes needed = messages.size + protocol.counted_header;
      if (needed <= protocol.eager_limit) continue;
      auto entry = std::ranges::find(raised, key, &Workaround::key);
      if (entry == raised.end()) {
        entry = raised.insert(entry, {key, platform.native_name(key), protocol.eager_limit});
      }
      moved = moved || needed > entry->needed;
      entry->needed = std::max(entry->needed, needed);
    }
    return moved;
  }

  /// One send that gets through may only lead to a larger one, so this takes a few rounds.
  void find_workarounds(const Point& point, const Result& first) {
    constexpr int most_rounds = 16;
    const Platform platform =
        platform_.with(scenario_.platform_settings(point)).for_job(first.shape.ranks);
    std::vector<Workaround> raised;
    std::optional<Result> latest = first;
    for (int round = 0; round < most_rounds && latest && latest->report.hung; ++round) {
      check_.blame = blame_for(latest->report.hang);
      if (check_.blame != Blame::buffering || !raise_limits(platform, *latest, raised)) return;
      Point trial = point;
      for (const Workaround& change : raised) {
        trial.overrides.push_back(
            {change.key, Yaml::scalar(std::to_string(change.needed.count()))});
      }
      latest = run_if_valid(trial);
    }
    if (!latest || latest->report.hung) return;
    if (never_received(first, *latest)) {
      check_.blame = Blame::program;
    } else {
      check_.workarounds = std::move(raised);
    }
  }

  /// Whether buffering only hides the fault: no receive ever comes for any of the stuck messages.
  static bool never_received(const Result& hung, const Result& buffered) {
    std::set<std::tuple<int, int, int>> left;
    for (const UnmatchedMessages& messages : buffered.report.unmatched) {
      left.emplace(messages.from, messages.to, messages.tag);
    }
    return std::ranges::all_of(hung.report.unmatched, [&](const UnmatchedMessages& stuck) {
      return left.contains({stuck.from, stuck.to, stuck.tag});
    });
  }

  const Platform& platform_;
  const Scenario& scenario_;
  const Point& point_;
  const JobOptions& options_;
  HangCheck check_;
};

std::string describe_verdict(const HangCheck& check, const std::string& varied) {
  const Blame blame = check.blame;
  std::string text = blame == Blame::transport ? "The transport fails."
                     : blame == Blame::buffering || check.only_unbuffered
                         ? "Not safe: the program relies on buffering."
                         : "Not safe: the program's calls do not match.";
  text += check.given.report.hung ? " As given it hangs" : " As given it finishes";
  if (check.hangs_from) {
    text += fmt::format("; on this platform it hangs from {}={}", varied, *check.hangs_from);
  } else if (check.searched_to) {
    text +=
        fmt::format("; on this platform no hang was found up to {}={}", varied, *check.searched_to);
  }
  text += ".\n\n";
  if (check.hung_at)
    text +=
        fmt::format("With {}={}{}", varied, *check.hung_at, check.only_unbuffered ? " and" : ":\n");
  if (check.only_unbuffered)
    text += check.hung_at ? " no send buffered:\n" : "With no send buffered:\n";
  return text;
}

std::string describe_fix(const HangCheck& check, const JobReport& report) {
  const Hang& hang = report.hang;
  if (check.blame == Blame::transport) return "";
  if (check.blame == Blame::program) {
    return hang.cycle.empty() || blame_for(hang) == Blame::buffering
               ? "\nFix: give every send a receive with the same ranks and tag, and every receive "
                 "a send.\n"
               : "\nFix: reorder the calls so that one rank of the cycle goes first, or make them "
                 "non-blocking.\n";
  }
  std::string text =
      "\nFix: post the receive before the send with irecv, use sendrecv, or let one side receive "
      "first.\n";
  if (std::ranges::any_of(report.unmatched, is_of_collective)) {
    text += "MPI lets any collective block until every rank has entered it.\n";
  }
  if (check.workarounds.empty()) return text;
  text += check.hung_at
              ? "The threshold follows this setting; raising it only puts the hang off:\n"
              : "Until then it finishes with this, though a larger message would hang it again:\n";
  for (const Workaround& change : check.workarounds) {
    const std::string name = change.native_name.empty()
                                 ? change.key
                                 : fmt::format("{} ({})", change.native_name, change.key);
    text += check.hung_at ? fmt::format("  {} is {} bytes\n", name, change.present.count())
                          : fmt::format("  raise {} from {} to {} bytes\n", name,
                                        change.present.count(), change.needed.count());
  }
  return text;
}

}  // namespace

std::string describe_check(const HangCheck& check, const std::string& varied) {
  if (check.hung) {
    return describe_verdict(check, varied) + describe_hang(*check.hung) +
           describe_fix(check, check.hung->report);
  }
  const std::string range =
      check.searched_to ? fmt::format(", for each {} tried up to {}", varied, *check.searched_to)
                        : "";
  return fmt::format("Safe: the program finishes even if no send is buffered{}.\n", range);
}

HangCheck check_for_hangs(const Platform& platform, const Scenario& scenario, const Point& point,
                          const std::optional<Variation>& variation, const JobOptions& options) {
  return Checker(platform, scenario, point, options).check(variation);
}

}  // namespace weft
