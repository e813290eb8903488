// Chooses the few remedies that a large job can afford to try, by trying all on a small one.

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/explain/inquiry.hpp"
#include "analysis/explain/platform_values.hpp"
#include "scenarios/definition.hpp"

namespace weft {
namespace {

/// A smaller run of the same scenario.
struct Scout {
  Subject subject;
  Result result;
  double cost = 0;

  [[nodiscard]] double events() const { return static_cast<double>(result.report.events); }
  [[nodiscard]] double mean_message() const {
    return static_cast<double>(result.report.bytes.count() + 1) /
           static_cast<double>(result.report.messages + 1);
  }
};

std::optional<Scout> scout_with(const ExperimentRunner& runner, const Scout& from,
                                const std::vector<Setting>& changes) {
  const Subject subject = from.subject.with(changes);
  const std::optional<Repeat> repeat = runner.repeat({subject}).front();
  if (!repeat || repeat->figure.hung || repeat->figure.cost() <= 0) return std::nullopt;
  return Scout{subject, repeat->result, repeat->figure.cost()};
}

/// A power of two only if `count` is one, since many algorithms pay for any other number.
int quarter_of(int count) {
  const auto is_even_split = [](int number) {
    return std::has_single_bit(static_cast<unsigned>(number));
  };
  const int quarter = std::max(count / 4, is_even_split(count) ? 4 : 3);
  return std::min(count, is_even_split(quarter) && !is_even_split(count) ? quarter + 1 : quarter);
}

/// With about a quarter of the nodes, or of the ranks on each if those are more.
std::optional<Scout> with_fewer_ranks(const ExperimentRunner& runner, const Scout& from) {
  if (from.subject.scenario.definition().trace) return std::nullopt;
  JobShape shape = from.result.shape;
  int& larger = shape.nodes >= shape.per_node ? shape.nodes : shape.per_node;
  larger = quarter_of(larger);
  std::vector<Setting> changes{setting_of("nodes", std::to_string(shape.nodes)),
                               setting_of("per_node", std::to_string(shape.per_node))};
  if (from.subject.point.find("ranks"))
    changes.push_back(setting_of("ranks", std::to_string(shape.nodes * shape.per_node)));
  if (shape.nodes * shape.per_node >= shape.ranks) return std::nullopt;
  const auto scout = scout_with(runner, from, changes);
  return scout && scout->result.shape.ranks < shape.ranks ? scout : std::nullopt;
}

/// With fewer repeats, where a parameter proves to count those.
Scout with_fewer_repeats(const ExperimentRunner& runner, Scout scout) {
  for (const auto& [name, count] : counts_in(scout.subject, scout.result)) {
    const auto shorter = scout_with(runner, scout, {setting_of(name, std::to_string(count / 8))});
    if (shorter && 2 * shorter->events() < scout.events() &&
        std::abs(std::log(shorter->mean_message() / scout.mean_message())) < 0.2) {
      scout = *shorter;
    }
  }
  return scout;
}

/// Infinite for one that is refused or hangs.
std::vector<double> costs_under(const ExperimentRunner& runner, const Scout& scout,
                                const std::vector<Suspect>& suspects) {
  std::vector<Subject> subjects;
  subjects.reserve(suspects.size());
  for (const Suspect& suspect : suspects) subjects.push_back(scout.subject.with(suspect.settings));
  std::vector<double> costs;
  for (const std::optional<Repeat>& repeat : runner.repeat(subjects))
    costs.push_back(repeat && !repeat->figure.hung ? repeat->figure.cost() : INFINITY);
  return costs;
}

/// The best value of each key that promises a gain, the greatest first, and a second for that one.
std::vector<Suspect> by_promise(const ExperimentRunner& runner, const Scout& scout,
                                const std::optional<Scout>& smaller, int ranks,
                                const std::vector<Suspect>& suspects) {
  // A ring may match a tree on the small job, so each cost goes on growing as it has been.
  const auto foreseen = [&](double cost, double before) {
    if (!smaller || !std::isfinite(cost) || !std::isfinite(before)) return cost;
    const double own = scout.result.shape.ranks;
    const double power = std::log(cost / before) / std::log(own / smaller->result.shape.ranks);
    return cost * std::pow(ranks / own, power);
  };
  const std::vector<double> costs = costs_under(runner, scout, suspects);
  const std::vector<double> before = smaller ? costs_under(runner, *smaller, suspects) : costs;
  const double as_it_is = foreseen(scout.cost, smaller ? smaller->cost : scout.cost);
  std::vector<std::pair<double, const Suspect*>> promising;
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    const double saved = 1 - foreseen(costs[i], before[i]) / as_it_is;
    if (saved > 0) promising.emplace_back(saved * suspects[i].weight(), &suspects[i]);
  }
  std::ranges::stable_sort(promising, std::greater(), &std::pair<double, const Suspect*>::first);
  std::vector<Suspect> ordered;
  std::vector<Suspect> seconds;
  for (const auto& one : promising) {
    const Suspect* suspect = one.second;
    const auto has_key = [&](const std::vector<Suspect>& list) {
      return std::ranges::find(list, suspect->key, &Suspect::key) != list.end();
    };
    if (!has_key(seconds)) (has_key(ordered) ? seconds : ordered).push_back(*suspect);
  }
  // The estimates are too rough to tell the best two values of the best key apart.
  if (!ordered.empty()) {
    const auto second = std::ranges::find(seconds, ordered.front().key, &Suspect::key);
    if (second != seconds.end()) ordered.insert(ordered.begin() + 1, *second);
  }
  return ordered;
}

}  // namespace

std::optional<std::vector<Suspect>> scout_remedies(const ExperimentRunner& runner,
                                                   const ProfiledRun& profiled,
                                                   const std::vector<Suspect>& suspects,
                                                   double allowance) {
  const auto is_affordable = [&](const Scout& scout) {
    return scout.events() * static_cast<double>(suspects.size()) <= allowance;
  };
  // A small job must not get another algorithm than the one that is to be bettered.
  Scout scout{profiled.subject.with(algorithms_in_use(profiled)), profiled.result(),
              profiled.cost()};
  scout = with_fewer_repeats(runner, scout);
  std::optional<Scout> smaller = with_fewer_ranks(runner, scout);
  while (smaller && !is_affordable(scout)) {
    scout = *smaller;
    smaller = with_fewer_ranks(runner, scout);
  }
  if (!is_affordable(scout)) return std::nullopt;
  return by_promise(runner, scout, smaller, profiled.result().shape.ranks, suspects);
}

}  // namespace weft
