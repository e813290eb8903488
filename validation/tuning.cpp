#include "validation/tuning.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "platforms/schema.hpp"
#include "scenarios/result.hpp"
#include "sim/parallel.hpp"
#include "validation/thinning.hpp"

namespace weft {
namespace {

/// Stands for a trial that the platform refuses, such as one limit set above another.
constexpr double refused_residual = 5;
/// How far a threshold is looked for, in standard deviations of its prior.
constexpr double threshold_reach = 3;
/// A threshold is usually a library's documented default, so it moves only on clear evidence: odds
/// of e^6, about 400 to 1. A protocol is surer still.
constexpr double threshold_reluctance = 6;
constexpr double protocol_reluctance = 12;
/// The MTU depends on the card, the switch and the site as well: 20 to 1.
constexpr double mtu_reluctance = 3;
/// The share of its prior's width that is left to a cost which is held closely.
constexpr double close_hold = 0.2;

constexpr Bytes large_message = 256_KiB;
constexpr Bytes steady_stream = 4_MiB;
constexpr std::int64_t shortest_window = 4;
constexpr double largest_correction = 0.05;

/// In one run of every point, of which a search makes 60 to 200. Unlike a limit in seconds, it
/// gives the same fit on every machine.
constexpr std::uint64_t most_events = 600'000;
/// What starting a run costs, in the same terms.
constexpr std::uint64_t set_up_events = 500;
/// A quick problem is searched from several places.
constexpr std::uint64_t restart_events = 400'000;
constexpr std::uint64_t most_restarts = 4;

/// Round sizes, `per_octave` to each doubling, so that one lies between any two measured sizes.
fit::Vector threshold_choices(const Tunable& tunable, int per_octave) {
  const double reach = std::pow(tunable.spread, threshold_reach);
  const double low = std::max(tunable.min, tunable.value / reach);
  const double high = std::min(tunable.max, tunable.value * reach);
  std::set<double> values{tunable.value};
  for (std::int64_t octave = 1; static_cast<double>(octave) <= high; octave *= 2) {
    for (int step = 0; step < per_octave; ++step) {
      const std::int64_t size = octave + octave * step / per_octave;
      const auto value = static_cast<double>(size);
      if (value >= low && value <= high) values.insert(value);
    }
  }
  fit::Vector choices;
  for (const double value : values) choices.push_back(std::log(value / tunable.value));
  return choices;
}

fit::Unknown unknown_for(const Tunable& tunable, int choices_per_octave) {
  // A logarithm cannot reach a lower bound of zero; a thousandth is as good.
  const double least = std::max(tunable.min, tunable.value / 1000);
  fit::Unknown unknown{.spread = std::log(tunable.spread),
                       .low = std::log(least / tunable.value),
                       .high = std::log(tunable.max / tunable.value)};
  if (tunable.dimension == Dimension::time) unknown.slower = 1;
  if (tunable.dimension == Dimension::rate) unknown.slower = -1;
  if (tunable.threshold) {
    unknown.choices = threshold_choices(tunable, choices_per_octave);
    unknown.reluctance = threshold_reluctance;
  }
  return unknown;
}

/// A fit would lay the model's own error on any cost that its curves pass through, even one that
/// they hardly see and that governs other runs. Such are the memory's bandwidths; a whole card's
/// message rate, which one pair does not reach; a TCP send, which its stream corks; and, if nothing
/// was measured within a node, the costs that messages there have in common with the network's. A
/// merely typical processor is not known well enough to overrule the curves.
bool is_held_closely(const Tunable& tunable, const Platform& platform,
                     const std::vector<JobShape>& shapes) {
  if (platform.params().host.processor.cores == 0 || tunable.threshold || is_gpu_key(tunable.key))
    return false;
  const Parameter& parameter = Schema::get().at(tunable.key);
  if (parameter.group == ResourceGroup::memory_bandwidth) return true;
  if (tunable.key == "network.adapter.message_gap" || tunable.key == "network.tcp.send_time") {
    return std::ranges::none_of(
        shapes, [](const JobShape& shape) { return shape.nodes > 1 && shape.per_node > 1; });
  }
  return parameter.traffic == Traffic::any && std::ranges::count(shapes, 1, &JobShape::nodes) == 0;
}

constexpr const char* flow_rate_key = "network.tcp.card.flow_rate";

/// A cloud may hold each connection to a rate that its users do not know of. These are AWS's.
ProtocolChoice flow_limits(const Platform& platform) {
  const double none = platform.number(flow_rate_key);
  ProtocolChoice limits{flow_rate_key, {}, none, protocol_reluctance};
  for (const double gigabits : {5, 10, 25}) {
    const double rate = gigabits * 1e9 / 8;
    if (rate < platform.params().fabric.link_rate.in_bytes_per_second())
      limits.values.push_back(rate);
  }
  limits.values.push_back(none);
  return limits;
}

double place_of_usual(const ProtocolChoice& protocol) {
  return static_cast<double>(std::ranges::find(protocol.values, protocol.usual) -
                             protocol.values.begin());
}

/// The library's profile may be only the nearest to what was run: a build or a kernel may lack a
/// way of moving long messages, and a switch or a site's defaults may lower the MTU.
std::vector<ProtocolChoice> protocols_of(const Platform& platform) {
  std::vector<ProtocolChoice> protocols;
  const auto offer_choices = [&](const std::string& key) {
    std::vector<double> indices(Schema::get().at(key).choices.size());
    std::iota(indices.begin(), indices.end(), 0);
    protocols.push_back({key, std::move(indices), platform.number(key), protocol_reluctance});
  };
  offer_choices("mpi.shm.rendezvous");
  if (platform.params().transport->rma) offer_choices("mpi.rendezvous");
  if (platform.uses(flow_rate_key) && std::isinf(platform.number(flow_rate_key)))
    protocols.push_back(flow_limits(platform));
  if (!platform.uses("mpi.mtu")) return protocols;
  const double mtu = platform.number("mpi.mtu");
  std::vector<double> sizes{1024, 2048};
  std::erase_if(sizes, [&](double size) { return size >= mtu; });
  sizes.push_back(mtu);
  protocols.push_back({"mpi.mtu", std::move(sizes), mtu, mtu_reluctance});
  return protocols;
}

/// Its value is how many places it lies from the library's own choice.
fit::Unknown unknown_for(const ProtocolChoice& protocol) {
  // The reluctance is all of its prior.
  fit::Unknown unknown{.spread = 1e6, .reluctance = protocol.reluctance};
  unknown.choices.resize(protocol.values.size());
  std::iota(unknown.choices.begin(), unknown.choices.end(), -place_of_usual(protocol));
  return unknown;
}

/// NCCL's curves move only the keys of the GPUs, which no other curve sees.
bool is_seen_by(const Tunable& tunable, const Measurement& measurement) {
  return is_gpu_key(tunable.key) == measurement.benchmark.uses_gpus();
}

}  // namespace

Tuning::Tuning(const Platform& platform, std::vector<Measurement> measurements, int jobs)
    : tunables_(platform.tunables()), protocols_(protocols_of(platform)) {
  std::erase_if(tunables_, [&](const Tunable& tunable) {
    return std::ranges::none_of(measurements,
                                [&](const Measurement& one) { return is_seen_by(tunable, one); });
  });
  if (std::ranges::all_of(measurements, &Benchmark::uses_gpus, &Measurement::benchmark))
    protocols_.clear();
  std::vector<JobShape> shapes;
  for (Measurement& measurement : measurements) {
    shapes.push_back(measurement.shape);
    for (const MeasuredPoint& point : measurement.points)
      places_.push_back({curves_.size(), point, measurement.parameters});
    const Platform own = platform.with(measurement.settings);
    const std::vector<Tunable> left = own.tunables();
    std::vector<std::size_t> unknowns;
    for (std::size_t j = 0; j < tunables_.size(); ++j) {
      const auto same = std::ranges::find(left, tunables_[j].key, &Tunable::key);
      if (same != left.end() && same->value == tunables_[j].value && is_seen_by(*same, measurement))
        unknowns.push_back(j);
    }
    const int ranks = measurement.shape.ranks;
    curves_.push_back({std::move(measurement), own.for_job(ranks), std::move(unknowns)});
  }
  parallel_for(places_.size(), jobs, [&](std::size_t i) { prepare(places_[i]); });
  keep_within_budget();
  const bool only_powers_of_two = std::ranges::all_of(places_, [](const Place& place) {
    return (place.point.size.count() & (place.point.size.count() - 1)) == 0;
  });
  for (const Tunable& tunable : tunables_) {
    fit::Unknown& unknown =
        unknowns_.emplace_back(unknown_for(tunable, only_powers_of_two ? 2 : 4));
    unknown.firm = is_held_closely(tunable, platform, shapes);
    if (unknown.firm) unknown.spread *= close_hold;
  }
  for (const ProtocolChoice& protocol : protocols_) unknowns_.push_back(unknown_for(protocol));
}

double Tuning::rehearse(Place& place) const {
  const auto& [measurement, platform, unknowns] = curves_[place.curve];
  try {
    const Result result =
        measurement.benchmark.run(platform, measurement.shape, place.point.size, place.parameters);
    place.events = result.report.events;
    return measurement.slowdown(measurement.benchmark.figure(result), place.point.value);
  } catch (const InputError& error) {
    measurement.refuse(error);
  }
}

/// A stream of large messages is steady after a few, and the rest of its window would take most of
/// the time of a calibration.
void Tuning::prepare(Place& place) const {
  const double whole = rehearse(place);
  const Bytes size = place.point.size;
  if (size < large_message || !curves_[place.curve].measurement.benchmark.has_parameter("window"))
    return;
  const std::int64_t window = std::max(shortest_window, steady_stream.count() / size.count());
  Place shorter = place;
  std::erase_if(shorter.parameters, [](const Setting& one) { return one.key == "window"; });
  shorter.parameters.push_back({"window", Yaml::scalar(std::to_string(window))});
  shorter.correction = whole - rehearse(shorter);
  if (shorter.events < place.events && std::abs(shorter.correction) < largest_correction) {
    place = std::move(shorter);
  }
}

void Tuning::keep_within_budget() {
  std::vector<std::vector<std::uint64_t>> costs(curves_.size());
  for (const Place& place : places_) costs[place.curve].push_back(place.events + set_up_events);
  std::vector<Place> kept;
  std::size_t first = 0;
  std::size_t curve = 0;
  for (const auto& indices : within_budget(costs, most_events)) {
    for (const std::size_t i : indices) kept.push_back(std::move(places_[first + i]));
    first += costs[curve++].size();
  }
  points_left_out_ = places_.size() - kept.size();
  places_ = std::move(kept);
}

fit::Problem Tuning::problem(int jobs) const {
  fit::Problem problem{.unknowns = unknowns_, .jobs = jobs};
  std::uint64_t events = 1;
  for (const Place& place : places_) {
    const std::size_t curve = place.curve;
    const MeasuredPoint& point = place.point;
    events += place.events + set_up_events;
    // The error of a median falls with the root of the number of runs.
    const double noise = point.spread / std::sqrt(curves_[curve].measurement.runs);
    problem.observations.push_back({curve, noise});
  }
  problem.restarts = static_cast<int>(std::min(most_restarts, restart_events / events));
  problem.residual = [this](const fit::Vector& x, std::size_t i) { return residual(x, i); };
  return problem;
}

double Tuning::value(std::size_t unknown, double x) const {
  const Tunable& tunable = tunables_[unknown];
  const double value = std::clamp(tunable.value * std::exp(x), tunable.min, tunable.max);
  return tunable.threshold || tunable.dimension == Dimension::size ? std::round(value) : value;
}

std::vector<FittedValue> Tuning::protocols_changed(const fit::Vector& x) const {
  std::vector<FittedValue> values;
  for (std::size_t k = 0; k < protocols_.size(); ++k) {
    const double change = x[tunables_.size() + k];
    if (change == 0) continue;
    const auto place = static_cast<std::size_t>(place_of_usual(protocols_[k]) + change);
    values.push_back({protocols_[k].key, protocols_[k].values[place]});
  }
  return values;
}

Bytes Tuning::size_of(std::size_t observation) const {
  return places_[observation].point.size;
}

double Tuning::residual(const fit::Vector& x, std::size_t observation) const {
  const Place& place = places_[observation];
  const auto& [measurement, platform, unknowns] = curves_[place.curve];
  std::vector<FittedValue> values;
  for (const std::size_t j : unknowns) {
    if (x[j] != 0) values.push_back({tunables_[j].key, value(j, x[j])});
  }
  for (const FittedValue& protocol : protocols_changed(x)) values.push_back(protocol);
  try {
    const double predicted = measurement.benchmark.predict(
        platform.with_fitted(values), measurement.shape, place.point.size, place.parameters);
    const double slowdown = measurement.slowdown(predicted, place.point.value) + place.correction;
    return std::isfinite(slowdown) ? slowdown : refused_residual;
  } catch (const InputError&) {
    return refused_residual;
  }
}

}  // namespace weft
