#include "analysis/explain/breakdown.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "analysis/explain/census.hpp"
#include "analysis/explain/platform_values.hpp"
#include "models/cluster_params.hpp"
#include "models/nccl/group.hpp"
#include "models/network/link_observer.hpp"

namespace weft {
namespace {

struct PartFacts {
  std::string_view name;
  ResourceKind resource;
};

// A packet's round trip is mostly the adapters' latency, so the last two count as theirs.
constexpr std::array<PartFacts, path_part_count> part_facts = {{
    {"compute", ResourceKind::cpu},
    {"overhead", ResourceKind::cpu},
    {"copy", ResourceKind::cpu},
    {"reduction", ResourceKind::cpu},
    {"registration", ResourceKind::cpu},
    {"buffer_growth", ResourceKind::memory},
    {"memory", ResourceKind::memory},
    {"descheduled", ResourceKind::cpu},
    {"adapter", ResourceKind::adapter},
    {"bus", ResourceKind::bus},
    {"wire", ResourceKind::link},
    {"queueing", ResourceKind::link},
    {"back_off", ResourceKind::adapter},
    {"handshake", ResourceKind::adapter},
    {"flow_control", ResourceKind::adapter},
}};

const PartFacts& facts_of(PathPart part) {
  return part_facts.at(static_cast<std::size_t>(part));
}

/// What holds one of NCCL's parts, which under MPI is `resource`.
ResourceKind on_a_gpu(PathPart part, ResourceKind resource, bool by_sockets) {
  if (part == PathPart::memory) return ResourceKind::gpu_link;
  const bool is_proxy = part == PathPart::overhead && by_sockets;
  return resource == ResourceKind::cpu && !is_proxy ? ResourceKind::gpu : resource;
}

double resource_share(ResourceKind kind, const CriticalPath& path, const Platform& platform,
                      bool on_gpus) {
  const bool drops = !platform.params().fabric.flow_control;
  // With no time in an adapter the ranks share a node, and their handshakes cross its memory.
  const bool on_node = path[PathPart::adapter] + path[PathPart::wire] == Time();
  double share = 0;
  for (const PathPart part : path.ranked()) {
    ResourceKind resource = facts_of(part).resource;
    if (part == PathPart::back_off && drops) resource = ResourceKind::link;  // a switch dropped it
    if (part == PathPart::handshake && on_node) resource = ResourceKind::memory;
    if (on_gpus)
      resource = on_a_gpu(part, resource, !on_node && GpuPaths(platform.params()).sockets);
    if (resource == kind) share += path.share(part);
  }
  return share;
}

/// Trails end a few nanoseconds off their thread's clock where a model names a delay in advance.
CriticalPath adding_up_to(Time total, CriticalPath path) {
  const std::vector<PathPart> ranked = path.ranked();
  if (total >= path.total()) path[PathPart::overhead] += total - path.total();
  for (const PathPart part : ranked) path[part] -= std::min(path[part], path.total() - total);
  return path;
}

}  // namespace

std::string_view name_of(PathPart part) {
  return facts_of(part).name;
}

std::string_view name_of(ResourceKind kind) {
  return std::array{"cpu", "memory", "bus", "adapter", "link", "gpu", "gpu_link"}.at(
      static_cast<std::size_t>(kind));
}

Time CriticalPath::total() const {
  return std::accumulate(parts.begin(), parts.end(), Time());
}

double CriticalPath::share(PathPart part) const {
  return (*this)[part] == Time() ? 0 : ratio((*this)[part], total());
}

std::vector<PathPart> CriticalPath::ranked() const {
  std::vector<PathPart> ranked;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts.at(i) > Time()) ranked.push_back(static_cast<PathPart>(i));
  }
  std::ranges::stable_sort(ranked, [&](PathPart a, PathPart b) { return (*this)[a] > (*this)[b]; });
  return ranked;
}

double CriticalPath::communication_share() const {
  return total() == Time() ? 0 : 1 - share(PathPart::compute);
}

PathPart PartShares::largest() const {
  return static_cast<PathPart>(std::ranges::max_element(shares) - shares.begin());
}

std::optional<Bytes> Breakdown::largest_message(bool on_node) const {
  std::optional<Bytes> largest;
  for (const ProtocolUse& use : protocols) {
    if (use.on_node == on_node) largest = std::max(largest.value_or(Bytes()), use.largest);
  }
  return largest;
}

const AlgorithmUse* Breakdown::gpu_call() const {
  const AlgorithmUse* largest = nullptr;
  for (const AlgorithmUse& use : algorithms) {
    if (use.on_gpus && (largest == nullptr || use.largest > largest->largest)) largest = &use;
  }
  return largest;
}

bool Breakdown::on_gpus() const {
  const AlgorithmUse* call = gpu_call();
  return call != nullptr && std::ranges::none_of(protocols, [&](const ProtocolUse& use) {
           return use.largest > call->largest;
         });
}

bool Breakdown::uses_network() const {
  return largest_message(false) || (gpu_call() != nullptr && result.shape.nodes > 1);
}

Bottleneck bottleneck_of(ResourceKind kind, const CriticalPath& path, const Platform& platform,
                         bool on_gpus) {
  constexpr std::array part_keys = {
      "", "", "nodes.bus", "network.adapter", "network.link", "nodes.gpus.model", ""};
  std::string part = value_text(platform, part_keys.at(static_cast<std::size_t>(kind)));
  const GpuPaths paths(platform.params());
  if (kind == ResourceKind::gpu_link) part = paths.nvlink ? "NVLink" : "PCIe";
  if (kind == ResourceKind::bus && on_gpus && !paths.gpudirect)
    part += ", or the GPU's own, since data is staged in the host";
  if (const BusParams& bus = platform.params().host.bus;
      kind == ResourceKind::bus && bus.far_rate < bus.rate)
    part += ", or for far ranks the slower link between sockets";
  return {.kind = kind,
          .share = resource_share(kind, path, platform, on_gpus),
          .part = std::move(part),
          .computing = path.share(PathPart::compute) > 0.5,
          .queueing = path[PathPart::queueing] > path[PathPart::wire]};
}

Bottleneck bottleneck_of(const CriticalPath& path, const Platform& platform, bool on_gpus) {
  using enum ResourceKind;
  const auto share = [&](ResourceKind kind) {
    return resource_share(kind, path, platform, on_gpus);
  };
  constexpr std::array kinds = {cpu, memory, bus, adapter, link, gpu, gpu_link};
  return bottleneck_of(*std::ranges::max_element(kinds, {}, share), path, platform, on_gpus);
}

Breakdown break_down(const Platform& platform, const Scenario& scenario, const Point& point,
                     JobOptions options) {
  const auto run_under = [&](PathObserver& observer) {
    options.observer = &observer;
    return simulate(platform, scenario, point, options);
  };
  CensusObserver census;
  Breakdown breakdown{.result = run_under(census)};
  options.links = nullptr;  // they have heard the run once
  const Platform applied = scenario.view_of(platform.with(scenario.platform_settings(point)))
                               .for_job(breakdown.result.shape.ranks);
  census.report(applied.params(), breakdown);
  if (breakdown.result.report.hung) return breakdown;

  const auto again = [&](const std::vector<Stretch>& stretches) {
    PathObserver observer = census.again(stretches);
    run_under(observer);
    invariant(observer.path().has_value(), "a run repeats itself exactly");
    return observer;
  };
  const JobReport& report = breakdown.result.report;
  const std::optional<PathObserver> second =
      census.path() ? std::nullopt : std::optional(again({}));
  const PathObserver& observer = second ? *second : static_cast<const PathObserver&>(census);
  // Observers hear the iterations that the result skips, and may end a little off its time.
  CriticalPath whole = observer.path().value_or(CriticalPath());
  const Time time = report.skipped.iterations > 0 ? whole.total() : report.time;
  if (time != report.time) {
    for (Time& part : whole.parts) part = part.scaled(ratio(report.time, time));
  }
  breakdown.whole = adding_up_to(report.time, whole);

  const std::vector<Stretch> stretches = census.timed_stretches();
  Time timed;
  for (const Stretch& stretch : stretches) timed += stretch.end - stretch.start;
  if (timed > Time() && timed < time.scaled(0.999)) {
    // A timer that runs on to the end, as most do, needs no further run.
    std::optional<CriticalPath> path = observer.path_since_mark();
    const Time slack = timed / 200;
    const bool is_tail = path && stretches.front().start + timed + slack >= time &&
                         path->total() + slack >= timed && path->total() <= timed + slack;
    if (!is_tail) path = again(stretches).path();
    breakdown.timed = adding_up_to(timed, path.value_or(CriticalPath()));
  }
  breakdown.bottleneck = bottleneck_of(breakdown.path(), applied, breakdown.on_gpus());
  return breakdown;
}

}  // namespace weft
