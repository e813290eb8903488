#include "analysis/accept/grading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "analysis/accept/gpu_jobs.hpp"
#include "models/cluster_params.hpp"
#include "models/nccl/group.hpp"
#include "models/network/topology.hpp"
#include "scenarios/benchmark.hpp"
#include "scenarios/result.hpp"
#include "validation/statistics.hpp"

namespace weft {
namespace {

// How much slower than the others a sound pair may be.
constexpr double long_margin = 0.1;
constexpr double short_margin = 0.25;
constexpr double widest_margin = 0.5;
/// A latency under this share of the expected one is that of shared memory.
constexpr double on_node_share = 0.4;
/// Quantiles are taken from about so many pairs.
constexpr std::size_t pairs_sampled = 200'000;

/// What the platform gives two nodes on one switch.
struct PairExpectation {
  double value = 0;
  double limit = 0;  // as on the acceptance sheet
  bool is_rate = false;
  bool is_two_way = false;
  /// No figure is better than this that comes from the network.
  double best_possible = 0;

  /// Rises with the time taken, and is its own inverse.
  [[nodiscard]] double cost(double figure) const { return is_rate ? 1 / figure : figure; }
};

PairExpectation expectation_of(const Gauge& gauge, Platform platform) {
  const Benchmark benchmark = Benchmark::load(gauge.benchmark, {});
  std::vector<Setting> parameters;
  for (const auto& [key, value] : gauge.parameters) {
    if (benchmark.has_parameter(key)) parameters.push_back({key, Yaml::scalar(value)});
  }
  if (gauge.rail != Gauge::all_rails && platform.params().fabric.rails() > 1 &&
      platform.uses("mpi.max_rails")) {
    platform = platform.with({{"mpi.max_rails", Yaml::scalar("1")}});
  }
  const int per_node = std::max(1, gauge.gpus);
  const Result result =
      benchmark.run(platform, {2, per_node, 2 * per_node}, gauge.size, parameters, nullptr, true);
  const double value = benchmark.figure(result);
  const Range range = result.metrics.front().range.value_or(Range{value, value});
  const bool is_rate = benchmark.unit() != "us";
  const FabricParams& fabric = platform.params().fabric;
  const int rails = gauge.rail == Gauge::all_rails ? fabric.rails() : 1;
  const double links = fabric.link_rate.in_bytes_per_second() / 1e6 * rails;
  // Acknowledgements aside, a one-way stream leaves the link back idle.
  const std::vector<LinkLoad>& busiest = result.report.busiest_links;
  const auto used = std::ranges::count_if(
      busiest, [&](const LinkLoad& link) { return link.bytes * 2 > busiest.front().bytes; });
  const bool is_two_way = !is_rate || gauge.size < wire_bound_size ||
                          used > std::int64_t{rails} * fabric.topology->distance({0, 0}, {1, 0});
  return {value, is_rate ? std::min(range.low, value * 0.9) : std::max(range.high, value * 1.1),
          is_rate, is_two_way,
          is_rate              ? 1.05 * links * (is_two_way ? 2 : 1)
          : gauge.gpus > 0     ? quickest_nccl_share * value
          : gauge.size <= 64_B ? on_node_share * value
                               : 0};
}

/// What the way to a far node adds to a latency, in us. The real fabric may have two switches more
/// than one that is described as a single switch.
double detour_of(const Platform& platform) {
  const Topology& topology = *platform.params().fabric.topology;
  int links = 4;
  for (int part = 1; part <= 8; ++part)
    links = std::max(
        links, topology.distance({0, 0}, {std::max(1, (platform.nodes() - 1) * part / 8), 0}));
  return 1.5e6 * (links - 2) *
         (platform.number("network.switch.latency") + platform.number("network.cable_delay"));
}

/// The cost of the best pairs, and that past which one is slow.
std::pair<double, double> best_and_limit(const std::deque<PairFigure>& figures, Bytes size,
                                         const PairExpectation& expected, double detour) {
  std::vector<double> costs;
  // An odd stride does not keep to a few columns of a matrix.
  for (std::size_t i = 0; i < figures.size(); i += figures.size() / pairs_sampled * 2 + 1)
    costs.push_back(expected.cost(figures[i].value));
  std::ranges::sort(costs);
  const auto at = [&](double share) {
    return costs[static_cast<std::size_t>(share * static_cast<double>(costs.size() - 1))];
  };
  // A gap between quick and slow pairs is no scatter, and the tightest third lies to one side of
  // it.
  double scatter = std::min(widest_margin, 6 * (at(0.2) / at(0.03) - 1));
  const std::size_t third = (costs.size() + 2) / 3;
  for (std::size_t i = 0; i + third < costs.size(); ++i)
    scatter = std::min(scatter, 8 * (costs[i + third] / costs[i] - 1));
  const double margin = 1 + std::max(long_margin, scatter);
  double best = at(0.1);
  if (expected.is_rate && size >= wire_bound_size) {
    // However few they are, pairs that reach the platform's rate show what the rest should.
    std::vector<double> better;
    for (const PairFigure& figure : figures) {
      if (expected.cost(figure.value) * margin < best &&
          relative_error(figure.value, expected.value) < long_margin)
        better.push_back(expected.cost(figure.value));
    }
    std::ranges::sort(better);
    if (better.size() > 1) best = better[better.size() / 2];
  }
  const double near = best * margin + (expected.is_rate ? 0 : detour);
  if (size >= wire_bound_size) return {best, near};
  return {best, std::max(near, std::min(at(0.5), 1.5 * best) * (1 + short_margin))};
}

/// Finds the pairs that were slow in one run and quick in another.
void compare_runs(GradedPairs& graded) {
  const FigureIndex slow(graded.figures, [&](std::size_t i, const PairFigure&) {
    return graded.grades[i] == Grade::slow;
  });
  for (std::size_t i = 0; i < graded.grades.size() && !slow.empty(); ++i) {
    if (graded.grades[i] == Grade::slow) continue;
    const auto runs = slow.of(graded.figures[i]);
    if (runs.empty()) continue;
    graded.grades[i] = Grade::repeat;
    graded.excuses[runs.front().first] =
        runs.size() == 1 && runs.front().second < i ? Excuse::quick_since : Excuse::quick_at_times;
  }
}

class Grader {
 public:
  Grader(Delivery& delivery, const Platform& platform, Acceptance& acceptance)
      : delivery_(delivery), platform_(platform), acceptance_(acceptance) {}

  std::vector<GradedPairs> all() && {
    for (auto& [gauge, figures] : delivery_.figures) {
      if (!figures.empty() && gauge.size > 0_B) grade(gauge, figures);
    }
    // The sizes of a benchmark stand together.
    for (std::size_t first = 0, end = 0; first < graded_.size(); first = end) {
      const auto run_of = [&](std::size_t i) {
        const Gauge& gauge = acceptance_.gauges[i].gauge;
        return std::tie(gauge.benchmark, gauge.parameters, gauge.rail);
      };
      while (end < graded_.size() && run_of(end) == run_of(first)) ++end;
      compare_sizes(first, end);
      hold_against_platform(first, end);
    }
    for (GradedPairs& graded : graded_) sum_up(graded);
    return std::move(graded_);
  }

 private:
  void grade(const Gauge& gauge, std::deque<PairFigure>& figures) {
    const PairExpectation expected = expectation_of(gauge, platform_);
    const auto is_impossible = [&](const PairFigure& figure) {
      return expected.is_rate ? figure.value > expected.best_possible
                              : figure.value < expected.best_possible;
    };
    const std::string unit = expected.is_rate ? "MB/s" : "us";
    for (const PairFigure& figure : figures) {
      if (!is_impossible(figure) || delivery_.missing.size() >= Acceptance::most_listed) continue;
      delivery_.missing.push_back(
          {figure.from, figure.to,
           fmt::format("{:g} {} is better than the platform's network allows: both ranks "
                       "were on one node, {}or the platform is wrong",
                       figure.value, unit,
                       gauge.rail == Gauge::all_rails ? "" : "they did not keep to one rail, ")});
    }
    std::erase_if(figures, is_impossible);
    if (figures.empty()) return;

    const double detour = expected.is_rate ? 0 : detour_of(platform_);
    const auto [best, limit] = best_and_limit(figures, gauge.size, expected, detour);
    GradedPairs graded{.gauge = graded_.size(),
                       .figures = figures,
                       .rail = std::max(0, gauge.rail),
                       .rails = gauge.gpus > 0 && gauge.rail == Gauge::all_rails
                                    ? GpuPaths(platform_.params()).end_port_of(gauge.gpus - 1)
                                    : 1,
                       .is_two_way = expected.is_two_way,
                       .is_matrix = delivery_.is_matrix(gauge)};
    graded.grades.reserve(figures.size());
    double worst = 0;
    for (const PairFigure& figure : figures) {
      const double cost = expected.cost(figure.value);
      worst = std::max(worst, cost);
      graded.grades.push_back(cost > limit                ? Grade::slow
                              : cost > (best + limit) / 2 ? Grade::doubtful
                                                          : Grade::clear);
    }
    compare_runs(graded);
    graded_.push_back(std::move(graded));
    // The rate of short messages is the hosts', of which the catalogue knows too little.
    const bool is_on_sheet = !expected.is_rate || gauge.size >= wire_bound_size;
    acceptance_.gauges.push_back(
        {.gauge = gauge,
         .unit = unit,
         .pairs = std::ssize(figures),
         .best = expected.cost(best),
         .limit = expected.cost(limit),
         .worst = expected.cost(worst),
         .expected = expected.value,
         .platform_limit = is_on_sheet ? std::optional(expected.limit) : std::nullopt});
  }

  /// Among four sizes or more, a lone slow one is little evidence. A log without
  /// sizes that most others have was cut short.
  void compare_sizes(std::size_t first, std::size_t end) {
    std::unordered_map<std::int64_t, std::pair<std::set<std::size_t>, int>> pairs;
    std::size_t usual_sizes = 0;
    const auto in_logs = [&](const auto& visit) {
      for (std::size_t gauge = first; gauge < end; ++gauge) {
        GradedPairs& graded = graded_[gauge];
        for (std::size_t i = 0; !graded.is_matrix && i < graded.grades.size(); ++i)
          visit(gauge, graded.figures[i], graded.grades[i]);
      }
    };
    in_logs([&](std::size_t gauge, const PairFigure& figure, Grade grade) {
      auto& [sizes, slow] = pairs[pair_key(figure.from, figure.to)];
      sizes.insert(gauge);
      slow += static_cast<int>(grade == Grade::slow);
    });
    for (std::size_t gauge = first; gauge < end; ++gauge)
      usual_sizes += static_cast<std::size_t>(!graded_[gauge].is_matrix &&
                                              2 * graded_[gauge].grades.size() >= pairs.size());
    in_logs([&](std::size_t gauge, const PairFigure& figure, Grade grade) {
      const GaugeSummary& summary = acceptance_.gauges[gauge];
      const std::int64_t key = pair_key(figure.from, figure.to);
      const auto& [sizes, slow] = pairs.at(key);
      if (grade == Grade::slow && slow == 1 && sizes.size() >= 4 &&
          graded_[gauge].excuse_of(figure) != Excuse::quick_since)
        graded_[gauge].excuses[key] = Excuse::other_sizes;
      if (sizes.size() < usual_sizes && gauge == *sizes.begin()) {
        delivery_.missing.push_back(
            {figure.from, figure.to,
             fmt::format("its {} has {} of the others' {} sizes", summary.gauge.benchmark,
                         sizes.size(), usual_sizes)});
      }
    });
  }

  /// Short and long messages are judged apart, each by most of their sizes.
  void hold_against_platform(std::size_t first, std::size_t end) {
    if (acceptance_.gauges[first].gauge.gpus > 0 && end > first + nccl_sizes_judged)
      first = end - nccl_sizes_judged;
    for (const bool is_long : {false, true}) {
      std::vector<GaugeSummary*> past;
      std::size_t judged = 0;
      for (std::size_t i = first; i < end; ++i) {
        GaugeSummary& one = acceptance_.gauges[i];
        if (!one.platform_limit || (one.gauge.size >= wire_bound_size) != is_long) continue;
        ++judged;
        if (one.unit == "us" ? one.best > *one.platform_limit : one.best < *one.platform_limit)
          past.push_back(&one);
      }
      for (GaugeSummary* one : past) one->is_short = 2 * past.size() > judged;
    }
  }

  void sum_up(GradedPairs& graded) {
    GaugeSummary& summary = acceptance_.gauges[graded.gauge];
    auto grade = graded.grades.begin();
    for (const PairFigure& figure : graded.figures) {
      const bool is_slow = *grade++ == Grade::slow;
      const double times = is_slow ? 1 + relative_error(figure.value, summary.best) : HeatMap::fine;
      acceptance_.heat.mark(figure.from, figure.to, static_cast<float>(times));
      if (!is_slow) continue;
      ++summary.slow;
      graded.strength += std::log(times);
    }
  }

  Delivery& delivery_;
  const Platform& platform_;
  Acceptance& acceptance_;
  std::vector<GradedPairs> graded_;
};

}  // namespace

Excuse GradedPairs::excuse_of(const PairFigure& figure) const {
  const auto found = excuses.find(pair_key(figure.from, figure.to));
  return found == excuses.end() ? Excuse::none : found->second;
}

std::vector<GradedPairs> grade_pairs(Delivery& delivery, const Platform& platform,
                                     Acceptance& acceptance) {
  return Grader(delivery, platform, acceptance).all();
}

}  // namespace weft
