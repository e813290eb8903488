#include <fmt/core.h>

#include <algorithm>

#include "analysis/explain/inquiry.hpp"
#include "analysis/explain/platform_values.hpp"
#include "models/cluster_params.hpp"
#include "platforms/link_name.hpp"
#include "platforms/schema.hpp"

namespace weft {
namespace {

constexpr double improvement = 1.1;
/// What a resource gains if it holds just over half of the time.
constexpr double decisive_gain = 0.55 * (1 - 1 / improvement);

/// Times and rates that are improved together.
struct Improvement {
  std::string name;
  /// What it shows to be the limit, if it gains enough.
  std::optional<ResourceKind> resource;
  std::vector<std::string> keys;
};

std::vector<Improvement> improvements(const Platform& platform) {
  const bool tcp = platform.params().fabric.transport == Transport::tcp;
  return {
      {"latency",
       std::nullopt,
       {"network.adapter.latency", "network.adapter.fetch_time", "network.adapter.read_time",
        "network.tcp.card.latency", "network.switch.latency", "network.cable_delay",
        "nodes.bus.latency", "nodes.memory.same_socket.latency",
        "nodes.memory.cross_socket.latency"}},
      {"link_rate", ResourceKind::link, {"network.link"}},
      {"bus_rate", ResourceKind::bus, {"nodes.bus.rate"}},
      {"message_rate",
       tcp ? ResourceKind::cpu : ResourceKind::adapter,
       {"network.adapter.message_gap", "network.adapter.request_time", "network.tcp.send_time",
        "network.tcp.receive_time", "network.tcp.frame_time", "network.tcp.interrupt_time"}},
      {"adapter_rate",
       ResourceKind::adapter,
       {"network.adapter.stream_rate", "network.tcp.card.rate", "nodes.memory.snoop_rate"}},
      {"library_speed",
       ResourceKind::cpu,
       {"mpi.call_overhead", "mpi.send_overhead", "mpi.receive_overhead", "mpi.channel_overhead",
        "mpi.rendezvous_overhead", "mpi.shm.send_overhead", "mpi.shm.receive_overhead",
        "mpi.shm.rendezvous_overhead", "network.tcp.system_call"}},
      {"copy_rate",
       ResourceKind::cpu,
       {"nodes.memory.copy_rate", "nodes.memory.uncached_copy_rate",
        "nodes.memory.arrival_copy_rate", "nodes.memory.same_socket.rate",
        "nodes.memory.cross_socket.rate", "nodes.kernel.cross_copy_rate",
        "network.adapter.inline_rate", "network.tcp.copy_rate"}},
      {"memory_bandwidth", ResourceKind::memory, {"nodes.memory.bandwidth"}},
  };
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

std::vector<Setting> improved(const Improvement& group, const ProfiledRun& profiled) {
  const Platform& platform = profiled.platform;
  std::vector<Setting> settings;
  for (const std::string& key : group.keys) {
    const Parameter& parameter = Schema::get().at(key);
    if (!parameter.applies(platform.params().fabric.transport) || !concerns(key, profiled))
      continue;
    if (key == keys::link) {
      settings = link_scaled(platform, improvement);
      if (const Yaml degraded = value_in(platform, "network.degraded"); degraded.is_list())
        settings.push_back({"network.degraded", faster_cables(degraded)});
    } else {
      const bool is_time = parameter.type == Parameter::Type::time;
      settings.push_back(
          setting_near(key, platform.number(key) * (is_time ? 1 / improvement : improvement)));
    }
  }
  return settings;
}

}  // namespace

void measure_gains(const ExperimentRunner& runner, ProfiledRun& profiled) {
  constexpr std::size_t always_measured = 4;
  if (profiled.run.figure.hung || profiled.cost() == 0) return;
  std::vector<Improvement> groups = improvements(profiled.platform);
  if (profiled.effort() * static_cast<double>(groups.size()) > runner.allowance())
    groups.resize(always_measured);

  std::vector<Subject> subjects;
  std::vector<std::size_t> tried;
  for (const Improvement& group : groups) {
    if (const auto settings = improved(group, profiled); !settings.empty()) {
      subjects.push_back(profiled.run.subject.with(settings));
      tried.push_back(profiled.run.gains.size());
    }
    profiled.run.gains.push_back({group.name});
  }
  const auto repeats = runner.repeat(subjects);
  double greatest = decisive_gain;
  for (std::size_t i = 0; i < tried.size(); ++i) {
    const std::optional<Repeat>& repeat = repeats[i];
    if (!repeat || repeat->figure.hung) continue;
    const double saved = 1 - repeat->figure.cost() / profiled.cost();
    profiled.run.gains[tried[i]].saved = saved;
    const std::optional<ResourceKind> resource = groups[tried[i]].resource;
    if (!resource || saved <= greatest) continue;
    greatest = saved;
    Breakdown& breakdown = profiled.run.breakdown;
    breakdown.bottleneck = bottleneck_of(*resource, breakdown.path(), profiled.platform);
  }
}

}  // namespace weft
