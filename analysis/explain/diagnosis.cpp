#include "analysis/explain/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "analysis/explain/platform_values.hpp"
#include "analysis/explain/replacement_parts.hpp"
#include "models/cluster_params.hpp"
#include "validation/statistics.hpp"

namespace weft {
namespace {

/// An error in log time up to this is noise.
constexpr double noise_floor = 0.03;
/// With no point further off than this, there is no gap.
constexpr double least_error = 0.1;
/// The share of the misfit that a fault must remove.
constexpr double least_fit = 0.5;
/// Faults cannot be told apart if their misfits are within this factor, give or take the noise.
constexpr double as_close = 1.3;
constexpr std::size_t worst_sampled = 8;
constexpr std::size_t finalists = 8;

using Indices = std::vector<std::size_t>;

/// A fault, and the error of each point under it.
struct FaultTrial {
  Suspect fault;
  std::vector<double> errors;
  double squares = 0;
};

/// log(measured time / simulated time)
double log_error_of(const ProfiledRun& profiled, const Figure& simulated) {
  constexpr double hopeless = 5;
  if (simulated.hung) return -hopeless;
  Figure measured = simulated;
  measured.value = profiled.measured.value_or(simulated.value);
  return std::log(measured.cost() / simulated.cost());
}

double squares_of(const std::vector<double>& errors) {
  double sum = 0;
  for (const double error : errors)
    sum += std::pow(std::max(0.0, std::abs(error) - noise_floor), 2);
  return sum;
}

Misfit misfit_of(std::vector<double> errors) {
  for (double& error : errors) error = std::expm1(std::abs(error));
  return {quantile(errors, 0.5), quantile(errors, 1)};
}

void add_hardware_faults(const ProfiledRun& user, std::vector<Suspect>& faults) {
  const Platform& platform = user.platform;
  const FabricParams& fabric = platform.params().fabric;
  const std::string look(platform.params().transport->link_tool);
  const auto plausible = [](Rate rate, Rate own) {
    return rate != own && rate <= own.scaled(4.1) && rate >= own.scaled(0.009);
  };
  for (const ReplacementPart& link : replacement_links(platform)) {
    if (!plausible(link.rate, fabric.link_rate)) continue;
    faults.push_back({"network.link",
                      link_alone(platform, link.name),
                      {Mechanism::Kind::link_rate, {link.name, look}}});
  }
  for (const ReplacementPart& bus : replacement_buses(platform)) {
    const bool same_family =
        bus.name.starts_with("pcie") == value_text(platform, "nodes.bus").starts_with("pcie");
    if (!same_family || !plausible(bus.rate, platform.params().host.bus.rate)) continue;
    faults.push_back(
        {"nodes.bus", {setting_of("nodes.bus", bus.name)}, {Mechanism::Kind::slot, {bus.name}}});
  }
}

/// With more than two nodes, one slow cable looks different from all being slow.
void add_cable_faults(const ProfiledRun& user, std::vector<Suspect>& faults) {
  if (user.result().shape.nodes <= 2) return;
  const Rate own = user.platform.params().fabric.link_rate;
  for (const ReplacementPart& link : replacement_links(user.platform)) {
    if (link.rate >= own || link.rate < own.scaled(0.09)) continue;
    faults.push_back(
        {"network.degraded",
         {setting_of("network.degraded", fmt::format("[{{node: 1, link: {}}}]", link.name))},
         {Mechanism::Kind::one_link_rate, {link.name}}});
  }
}

/// One limit for each gap between the measured sizes.
void add_eager_faults(const ProfiledRuns& runs, bool on_node, std::vector<Suspect>& faults) {
  std::set<std::int64_t> sizes;
  const ProfiledRun* user = nullptr;
  for (const ProfiledRun& profiled : runs) {
    const auto size = profiled.breakdown.largest_message(on_node);
    if (!size) continue;
    if (*size >= 32_B && *size <= 2_MiB) sizes.insert(size->count());
    user = &profiled;
  }
  if (user == nullptr || sizes.empty()) return;
  const MpiParams& mpi = user->platform.params().mpi;
  const Bytes header = (on_node ? mpi.shm : mpi.network).counted_header;
  const std::string key = on_node ? "mpi.shm.eager_limit" : "mpi.eager_limit";
  for (auto size = sizes.begin(); std::next(size) != sizes.end(); ++size) {
    const Bytes eager(*size);
    const Bytes longer(*std::next(size));
    const Bytes limit = header > Bytes() ? std::max(longer, eager + header) : eager;
    faults.push_back({key,
                      {setting_near(key, static_cast<double>(limit.count()))},
                      {Mechanism::Kind::eager_limit, {to_text(eager), to_text(longer)}}});
  }
}

void add_setting_faults(const ProfiledRun& user, std::vector<Suspect>& faults) {
  using enum Mechanism::Kind;
  constexpr std::array<std::tuple<const char*, const char*, Mechanism::Kind>, 9> known = {{
      {"network.adapters", "1", one_adapter},
      {"network.ports", "1", one_port},
      {"mpi.registration_cache", "0", no_registration_cache},
      {"mpi.wait", "block", blocking_waits},
      {"mpi.mtu", "256", least_mtu},
      {"mpi.shm.rendezvous", "copy", no_single_copy},
      {"network.tcp.mtu", "1500", no_jumbo_frames},
      {"network.tcp.card.receive_offload", "false", no_receive_offload},
      {"network.tcp.card.segmentation_offload", "false", no_segmentation_offload},
  }};
  for (const auto& [key, value, mechanism] : known) {
    const std::string own = value_text(user.platform, key);
    const bool listed = std::ranges::find(faults, key, &Suspect::key) != faults.end();
    if (!own.empty() && own != value && concerns(key, user) && !listed)
      faults.push_back({key, {setting_of(key, value)}, {mechanism}});
  }
}

std::vector<Suspect> possible_faults(const ProfiledRuns& runs) {
  std::vector<Suspect> faults;
  const auto nodes = [](const ProfiledRun& one) { return one.result().shape.nodes; };
  const ProfiledRun& widest = *std::ranges::max_element(runs, {}, nodes);
  if (widest.uses(false)) {
    add_hardware_faults(widest, faults);
    add_cable_faults(widest, faults);
  }
  for (const bool on_node : {false, true}) {
    add_eager_faults(runs, on_node, faults);
    const auto user =
        std::ranges::find_if(runs, [&](const ProfiledRun& one) { return one.uses(on_node); });
    if (user != runs.end()) add_setting_faults(*user, faults);
  }
  return faults;
}

/// The closest fit first. A fault that some point refuses is dropped.
std::vector<FaultTrial> try_faults(const ExperimentRunner& runner,
                                   const std::vector<Suspect>& faults, const ProfiledRuns& runs,
                                   const Indices& points) {
  std::vector<Subject> subjects;
  for (const Suspect& fault : faults) {
    for (const std::size_t i : points) subjects.push_back(runs[i].subject.with(fault.settings));
  }
  const auto repeats = runner.repeat(subjects);
  std::vector<FaultTrial> trials;
  auto repeat = repeats.begin();
  for (const Suspect& fault : faults) {
    FaultTrial trial{fault};
    for (const std::size_t i : points) {
      if (const std::optional<Repeat>& one = *repeat++)
        trial.errors.push_back(log_error_of(runs[i], one->figure));
    }
    trial.squares = squares_of(trial.errors);
    if (trial.errors.size() == points.size()) trials.push_back(std::move(trial));
  }
  std::ranges::stable_sort(trials, {}, &FaultTrial::squares);
  return trials;
}

/// As many points as can be run for every finalist, the quickest first.
Indices affordable_points(const ProfiledRuns& runs, double allowance) {
  Indices points(runs.size());
  std::iota(points.begin(), points.end(), 0);
  std::ranges::stable_sort(points, {}, [&](std::size_t i) { return runs[i].effort(); });
  std::size_t count = 0;
  for (double left = allowance / finalists; count < points.size(); ++count) {
    left -= runs[points[count]].effort();
    if (left < 0 && count >= 2 * worst_sampled) break;
  }
  points.resize(count);
  return points;
}

/// The points that are furthest off, and a few from among the rest.
Indices telling_points(Indices points, const std::vector<double>& errors) {
  std::ranges::stable_sort(points, std::greater(),
                           [&](std::size_t i) { return std::abs(errors[i]); });
  Indices sample;
  const std::size_t stride = std::max<std::size_t>(1, points.size() / 4);
  for (std::size_t i = 0; i < points.size(); i += i < worst_sampled ? 1 : stride)
    sample.push_back(points[i]);
  return sample;
}

/// Those that fit about as well as the closest. A slot comes last, since a wrong guess at it has
/// someone open the machine, and one or another of so many slots fits any plateau.
std::vector<FaultTrial> indistinguishable(std::vector<FaultTrial> trials) {
  const double worst = trials.front().squares * as_close + noise_floor * noise_floor;
  std::erase_if(trials, [&](const FaultTrial& trial) { return trial.squares > worst; });
  std::stable_partition(trials.begin(), trials.end(),
                        [](const FaultTrial& trial) { return trial.fault.key != "nodes.bus"; });
  return trials;
}

}  // namespace

Diagnosis diagnose(const ExperimentRunner& runner, const ProfiledRuns& runs) {
  std::vector<double> errors;
  errors.reserve(runs.size());
  for (const ProfiledRun& one : runs) errors.push_back(log_error_of(one, one.figure));
  const auto worst = std::ranges::max_element(errors, {}, [](double e) { return std::abs(e); });
  Diagnosis diagnosis{.misfit = misfit_of(errors),
                      .worst_run = static_cast<std::size_t>(worst - errors.begin())};
  if (diagnosis.misfit.worst < least_error) return diagnosis;

  const Indices points = affordable_points(runs, runner.allowance());
  const std::vector<Suspect> faults = possible_faults(runs);
  diagnosis.faults_tried = faults.size();
  std::vector<Suspect> likeliest;
  for (FaultTrial& trial : try_faults(runner, faults, runs, telling_points(points, errors))) {
    if (likeliest.size() < finalists) likeliest.push_back(std::move(trial.fault));
  }
  const std::vector<FaultTrial> trials = try_faults(runner, likeliest, runs, points);
  std::vector<double> before;
  before.reserve(points.size());
  for (const std::size_t i : points) before.push_back(errors[i]);
  const double squares = squares_of(before);
  // A wrong fault can trim the worst errors of a platform that is wrong throughout.
  const double median_allowed = std::max(least_error, misfit_of(before).median) / 2;
  if (trials.empty() || squares == 0 || trials.front().squares > squares * (1 - least_fit) ||
      misfit_of(trials.front().errors).median > median_allowed) {
    diagnosis.kind = Diagnosis::Kind::unexplained;
    return diagnosis;
  }
  diagnosis.kind = Diagnosis::Kind::single_fault;
  for (const FaultTrial& trial : indistinguishable(trials)) {
    diagnosis.faults.push_back({trial.fault.experiment(runs.front()), misfit_of(trial.errors)});
    diagnosis.faults.back().experiment.removed = 1 - trial.squares / squares;
  }
  return diagnosis;
}

}  // namespace weft
