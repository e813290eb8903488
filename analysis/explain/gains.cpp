#include <algorithm>
#include <iterator>

#include "analysis/explain/inquiry.hpp"
#include "analysis/explain/platform_values.hpp"
#include "models/cluster_params.hpp"
#include "models/nccl/group.hpp"
#include "platforms/link_name.hpp"
#include "platforms/schema.hpp"

namespace weft {
namespace {

constexpr double improvement = 1.1;
/// What a resource gains if it holds just over half of the time.
constexpr double decisive_gain = 0.55 * (1 - 1 / improvement);

struct Improvement {
  ResourceGroup group;
  std::string name;
  /// What it shows to be the limit, if it gains enough.
  std::optional<ResourceKind> resource;
  std::string key;  // in place of a group
};

std::vector<Improvement> improvements(const ProfiledRun& profiled) {
  using enum ResourceGroup;
  if (profiled.breakdown.on_gpus()) {
    const GpuPaths paths(profiled.platform.params());
    std::vector<Improvement> all{
        {link_rate, "link_rate", ResourceKind::link},
        {copy_rate, "channel_rate", ResourceKind::gpu},
        {library_speed, "library_speed", ResourceKind::gpu},
        {none, "gpu_pcie_rate", paths.nvlink ? ResourceKind::bus : ResourceKind::gpu_link,
         "nodes.gpus.pcie.rate"},
        {latency, "latency", std::nullopt},
        {bus_rate, "bus_rate", ResourceKind::bus},
        {adapter_rate, "adapter_rate", ResourceKind::adapter}};
    if (paths.nvlink)
      all.insert(all.begin(),
                 {none, "nvlink_rate", ResourceKind::gpu_link, "nodes.gpus.nvlink.rate"});
    if (paths.sockets)
      all.insert(all.begin(), {none, "socket_rate", ResourceKind::cpu, "nccl.net.socket_rate"});
    return all;
  }
  const bool in_kernel = profiled.platform.params().transport->in_kernel;
  return {{latency, "latency", std::nullopt},
          {link_rate, "link_rate", ResourceKind::link},
          {bus_rate, "bus_rate", ResourceKind::bus},
          {message_rate, "message_rate", in_kernel ? ResourceKind::cpu : ResourceKind::adapter},
          {adapter_rate, "adapter_rate", ResourceKind::adapter},
          {library_speed, "library_speed", ResourceKind::cpu},
          {copy_rate, "copy_rate", ResourceKind::cpu},
          {memory_bandwidth, "memory_bandwidth", ResourceKind::memory}};
}

/// The list of degraded cables, each 10% faster too.
Yaml faster_cables(const Yaml& degraded) {
  std::vector<Yaml> cables;
  for (const Yaml& cable : degraded.items()) {
    std::vector<Yaml::Entry> entries = cable.entries();
    for (Yaml::Entry& entry : entries) {
      if (entry.key != "link") continue;
      const double rate = read_link(entry.value).in_bytes_per_second() * improvement;
      entry.value = Yaml::scalar(quantity_text(rate, Dimension::rate));
    }
    cables.push_back(Yaml::map(std::move(entries)));
  }
  return Yaml::list(std::move(cables));
}

std::vector<Setting> improved(const Improvement& what, const ProfiledRun& profiled) {
  const Platform& platform = profiled.platform;
  if (!what.key.empty()) return {setting_improved(what.key, platform, improvement)};
  std::vector<Setting> settings;
  for (const Parameter& parameter : Schema::get().parameters()) {
    if (parameter.group != what.group || !parameter.applies(platform.params().transport) ||
        !concerns(parameter.key, profiled)) {
      continue;
    }
    if (parameter.key == keys::link) {
      std::ranges::move(link_scaled(platform, improvement), std::back_inserter(settings));
      if (const Yaml degraded = value_in(platform, "network.degraded"); degraded.is_list())
        settings.push_back({"network.degraded", faster_cables(degraded)});
    } else {
      settings.push_back(setting_improved(parameter.key, platform, improvement));
    }
  }
  return settings;
}

}  // namespace

void measure_gains(const ExperimentRunner& runner, ProfiledRun& profiled) {
  constexpr std::size_t always_measured = 4;
  if (profiled.figure.hung || profiled.cost() == 0) return;
  std::vector<Improvement> groups = improvements(profiled);
  if (profiled.effort() * static_cast<double>(groups.size()) > runner.allowance())
    groups.resize(always_measured);

  std::vector<Subject> subjects;
  std::vector<std::size_t> tried;
  for (const Improvement& group : groups) {
    if (const auto settings = improved(group, profiled); !settings.empty()) {
      subjects.push_back(profiled.subject.with(settings));
      tried.push_back(profiled.gains.size());
    }
    profiled.gains.push_back({group.name});
  }
  const auto repeats = runner.repeat(subjects);
  double greatest = decisive_gain;
  for (std::size_t i = 0; i < tried.size(); ++i) {
    const std::optional<Repeat>& repeat = repeats[i];
    if (!repeat || repeat->figure.hung) continue;
    const double saved = 1 - repeat->figure.cost() / profiled.cost();
    profiled.gains[tried[i]].saved = saved;
    const std::optional<ResourceKind> resource = groups[tried[i]].resource;
    if (!resource || saved <= greatest) continue;
    greatest = saved;
    Breakdown& breakdown = profiled.breakdown;
    breakdown.bottleneck =
        bottleneck_of(*resource, breakdown.path(), profiled.platform, breakdown.on_gpus());
  }
}

}  // namespace weft
