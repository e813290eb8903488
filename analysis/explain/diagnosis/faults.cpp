#include "analysis/explain/diagnosis/faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/explain/diagnosis/clues.hpp"
#include "analysis/explain/platform_values.hpp"
#include "analysis/explain/replacement_parts.hpp"
#include "analysis/explain/suspects.hpp"
#include "input/read_whole.hpp"
#include "models/cluster_params.hpp"
#include "models/collectives/algorithms.hpp"
#include "models/nccl/group.hpp"
#include "models/network/topology.hpp"
#include "platforms/link_name.hpp"
#include "validation/measurement.hpp"

namespace weft {
namespace {

using Seen = const Observation&;
using Changes = std::vector<Setting>;

/// Where a fault lies, which says what else would show it. The library's includes its launcher.
enum class Seat : std::uint8_t { hardware, launch, library };

/// The Ethernet that nodes have beside the network that was meant, and how often.
constexpr std::array<std::pair<const char*, double>, 5> other_networks = {
    {{"100Mb/s", 0.3}, {"1Gb/s", 3}, {"10Gb/s", 1}, {"25Gb/s", 1}, {"100Gb/s", 0.3}}};

const JobShape& shape_seen(Seen seen) {
  return seen.measurement.shape;
}
bool on_gpus(Seen seen) {
  return seen.is_on_gpus();
}
bool on_cores(Seen seen) {
  return !on_gpus(seen);
}
bool gpus_apart(Seen seen) {
  return on_gpus(seen) && shape_seen(seen).nodes > 1;
}
bool gpus_together(Seen seen) {
  return on_gpus(seen) && shape_seen(seen).per_node > 1;
}
bool over_links(Seen seen) {
  return shape_seen(seen).nodes > 1 && seen.run.breakdown.uses_network();
}
// The rest hold for no run of NCCL's.
bool between_nodes(Seen seen) {
  return shape_seen(seen).nodes > 1 && seen.run.uses(false);
}
bool within_nodes(Seen seen) {
  return on_cores(seen) && shape_seen(seen).per_node > 1;
}
bool by_shared_memory(Seen seen) {
  return within_nodes(seen) && seen.run.uses(true);
}
bool by_tcp(Seen seen) {
  return seen.is_over_tcp() && seen.run.uses(false);
}
bool by_tcp_between_nodes(Seen seen) {
  return between_nodes(seen) && by_tcp(seen);
}
bool by_rdma(Seen seen) {
  return between_nodes(seen) && !by_tcp(seen);
}

Changes changed(const std::string& key, const std::string& value) {
  return {setting_of(key, value)};
}

Changes operator+(Changes first, const Changes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// For costs that no sound run has, and so no calibration knows.
Changes scaled(const Platform& platform, const std::string& key, double factor) {
  return factor == 1 ? Changes() : Changes{setting_near(key, platform.number(key) * factor)};
}

/// A link that is quicker than described comes with a slot and a card to match.
Changes relinked(const Platform& platform, const std::string& link) {
  Changes changes = link_alone(platform, link);
  const double gain = read_link(Yaml::scalar(link)).in_bytes_per_second() /
                      platform.params().fabric.link_rate.in_bytes_per_second();
  for (const char* key : {"nodes.bus.rate", "network.adapter.stream_rate"}) {
    if (gain > 1 && platform.uses(key)) changes = changes + scaled(platform, key, gain);
  }
  return changes;
}

/// What a node's link and slot allow together.
Rate plateau_of(const ClusterParams& params) {
  return std::min(params.fabric.link_rate, params.host.bus.rate.scaled(0.85));
}

Changes on_one_node(const JobShape& shape) {
  return changed("nodes", "1") + changed("per_node", std::to_string(shape.ranks));
}

/// Parts come up at a half or a quarter of their rate far more often than at any other, and one
/// that is quicker than described is a slip in the description.
double weight_of_part(Rate rate, Rate own) {
  const double halvings = std::log2(own.in_bytes_per_second() / rate.in_bytes_per_second());
  if (std::abs(halvings) < 0.05 || halvings < -3.4 || halvings > 6.8) return 0;
  return halvings < 0 ? 0.03 : halvings < 2.1 ? 1 : 0.3;
}

class FaultList {
 public:
  explicit FaultList(const Observations& observations) : observations_(observations) {}

  std::vector<PossibleFault> all() && {
    if (const Observation* seen = widest(over_links)) {
      add_links(*seen);
      add_slots(*seen);
      add_routes(*seen);
    }
    if (const Observation* seen = widest(between_nodes)) {
      add_rails(*seen);
      add_far_card(*seen);
    }
    if (const Observation* seen = widest(gpus_apart)) add_nccl_network(*seen);
    if (widest(gpus_together) != nullptr)
      add_setting(Seat::library, no_p2p, gpus_together, "nccl.p2p", "false");
    if (widest(on_gpus) != nullptr) add_nccl_choices();
    if (const Observation* seen = widest(by_rdma)) add_rdma(*seen);
    if (const Observation* seen = widest(by_tcp)) add_tcp(*seen);
    if (const Observation* seen = widest(by_shared_memory)) add_shared_memory(*seen);
    add_placements();
    add_crowding();
    add_eager_limits(false);
    add_eager_limits(true);
    add_algorithms();

    std::map<Hypothesis, double> totals;
    for (const PossibleFault& fault : faults_) totals[fault.hypothesis] += fault.weight;
    const std::vector<Clue> clues = clues_in(observations_);
    for (PossibleFault& fault : faults_) {
      const auto clue = std::ranges::find(clues, prior_of(fault.hypothesis).kind, &Clue::kind);
      fault.weight *= clue == clues.end() ? 1 : clue->weight;
      fault.weight /= std::max(1.0, totals[fault.hypothesis]);
    }
    std::ranges::stable_sort(faults_, {}, &PossibleFault::hypothesis);
    return std::move(faults_);
  }

 private:
  using enum Hypothesis;
  using Reach = bool (*)(Seen);

  /// Of those that `reach` holds for, the one on the most nodes.
  [[nodiscard]] const Observation* widest(Reach reach) const {
    const Observation* found = nullptr;
    for (Seen seen : observations_) {
      if (reach(seen) && (found == nullptr || shape_seen(seen).nodes > shape_seen(*found).nodes))
        found = &seen;
    }
    return found;
  }

  void add(Seat seat, PossibleFault fault) {
    std::set<bool> touched;
    for (Seen seen : observations_) {
      if (!fault.settings_for(seen).empty()) touched.insert(seen.measurement.benchmark.uses_mpi());
    }
    if (seat != Seat::library && !touched.empty()) faults_.push_back(fault);
    for (const bool under_mpi : touched) {
      fault.under_mpi = under_mpi;
      // Each tool is launched on its own, so one may have the fault and another not.
      if (seat == Seat::library ? under_mpi : seat == Seat::launch && touched.size() == 2)
        faults_.push_back(fault);
    }
  }

  void add(Seat seat, Hypothesis hypothesis, Reach reach, const Changes& changes,
           std::vector<std::string> names = {}, double weight = 1, double cut = 0) {
    add(seat, {hypothesis, std::move(names),
               [=](Seen seen) { return reach(seen) ? changes : Changes(); }, weight, cut});
  }

  /// One key, unless the platform has it so already.
  void add_setting(Seat seat, Hypothesis hypothesis, Reach reach, const std::string& key,
                   const std::string& value, std::vector<std::string> names = {}) {
    const Platform& platform = widest(reach)->platform;
    if (platform.uses(key) && value_text(platform, key) != value)
      add(seat, hypothesis, reach, changed(key, value), std::move(names));
  }

  /// To TCP, by kernels of several speeds.
  void add_fall_back(Seen seen, Hypothesis hypothesis, Reach reach, const Changes& changes,
                     const std::vector<std::string>& names = {}, double weight = 1) {
    try {
      const Platform fallen = seen.run.platform.with(changes);
      for (const auto& [calls, frames] : {std::pair(1, 1), {4, 1}, {10, 1}, {2, 2}, {4, 4}}) {
        // On slow Ethernet the wire hides most of that.
        if (hypothesis == tcp_over_ethernet && calls != 1 && calls != 4) continue;
        add(Seat::library, hypothesis, reach,
            changes + scaled(fallen, "network.tcp.system_call", calls) +
                scaled(fallen, "network.tcp.send_time", frames) +
                scaled(fallen, "network.tcp.receive_time", frames),
            names, calls == 1 ? 2 * weight : weight);
      }
    } catch (const InputError&) {
      return;  // the platform's other values do not go with TCP
    }
  }

  void add_links(Seen seen) {
    const Platform& platform = seen.run.platform;
    const Rate own = platform.params().fabric.link_rate;
    const std::string tool(platform.params().transport->link_tool);
    const std::string name = value_text(platform, "network.link");
    const std::string generation = name.substr(0, name.find('-'));
    for (const auto& [link, rate] : replacement_links(platform)) {
      double weight = weight_of_part(rate, own);
      // A link that trains badly loses lanes or speed, and seldom both.
      if (link.find('-') != std::string::npos && !link.starts_with(generation + "-"))
        weight *= link.ends_with("-4x") ? 0.5 : 0;
      if (link == "2.5Gb/s" || link == "5Gb/s") weight /= 10;
      if (weight == 0) continue;
      const double cut = own.in_bytes_per_second() / rate.in_bytes_per_second();
      add(Seat::hardware, link_rate, over_links, relinked(platform, link), {link, tool}, weight,
          cut);
      // With more than two nodes, one slow cable looks different from all being slow.
      if (shape_seen(seen).nodes > 2 && rate < own) {
        add(Seat::hardware, one_link_rate, over_links,
            changed("network.degraded", fmt::format("[{{node: 1, link: {}}}]", link)), {link},
            weight, cut);
      }
    }
  }

  void add_slots(Seen seen) {
    const Platform& platform = seen.run.platform;
    const std::string own = value_text(platform, "nodes.bus");
    const std::size_t dash = std::min(own.find('-'), own.size());
    for (const auto& [bus, rate] : replacement_buses(platform)) {
      const double weight = weight_of_part(rate, platform.params().host.bus.rate);
      const bool akin = own.starts_with("pcie") ? bus.starts_with(own.substr(0, dash)) ||
                                                      bus.ends_with(own.substr(dash))
                                                : !bus.starts_with("pcie");
      if (!akin || weight == 0) continue;
      add(Seat::hardware, slot, over_links, changed("nodes.bus", bus), {bus}, weight,
          plateau_of(platform.params()).in_bytes_per_second() /
              (0.85 * rate.in_bytes_per_second()));
    }
  }

  void add_rails(Seen seen) {
    const Platform& platform = seen.run.platform;
    const bool bonded = by_tcp(seen) && platform.params().tcp.bonding.enabled();
    const auto rails = static_cast<int>(platform.params().fabric.rails());
    for (const char* key : {"network.adapters", "network.ports"}) {
      const auto own = static_cast<int>(platform.number(key));
      for (const int left : std::set{1, own / 2, own - 1}) {
        if (left < 1 || left >= own) continue;
        add(Seat::launch, bonded ? one_bond_link : fewer_rails, between_nodes,
            changed(key, std::to_string(left)),
            {std::to_string(rails / own * left), std::to_string(rails)});
      }
    }
  }

  /// Which nodes a job had is seldom known, so its two halves are put on two switches.
  void add_routes(Seen seen) {
    const FabricParams& fabric = seen.run.platform.params().fabric;
    if (fabric.topology->wiring().switches() <= fabric.topology->copies()) return;
    const int half = (shape_seen(seen).nodes + 1) / 2;
    for (int left = 1; left < half * fabric.rails(); left = std::max(left + 1, left * 4 / 3)) {
      const std::string tree =
          fmt::format("{{kind: fat-tree, nodes_per_leaf: {}, uplinks: {}}}", half, left);
      add(Seat::launch, shared_uplinks, over_links,
          changed("network.topology", tree) + changed("nodes.count", std::to_string(2 * half)),
          {std::to_string(left)});
    }
  }

  void add_far_card(Seen seen) {
    const ClusterParams& params = seen.run.platform.params();
    if (params.host.sockets * params.host.cache_domains() == 1) return;
    const auto far = [&](const char* latency) {
      return changed("nodes.bus.far", "all") + changed("nodes.bus.far_latency", latency);
    };
    for (const char* latency : {"100ns", "200ns", "400ns"})
      add(Seat::launch, far_card, between_nodes, far(latency));
    // Reports of far cards lose from a little to two thirds of the rate, and keep over 1 GB/s.
    const Rate most = plateau_of(params);
    for (int step = 1; step <= 10; ++step) {
      const double rate = most.in_bytes_per_second() * std::pow(0.895, step);
      if (rate < 1.2e9) break;
      add(Seat::launch, far_card, between_nodes,
          changed("nodes.bus.far_rate", fmt::format("{:.0f}MB/s", rate / 1e6)) + far("100ns"), {},
          1, most.in_bytes_per_second() / rate);
    }
  }

  void add_rdma(Seen seen) {
    const Platform& platform = seen.run.platform;
    const Changes tcp = changed("network.transport", "tcp");
    add_fall_back(seen, tcp_over_fabric, by_rdma, tcp);
    for (const auto& [link, weight] : other_networks) {
      add_fall_back(seen, tcp_over_ethernet, by_rdma, tcp + changed("network.link", link), {link},
                    weight);
    }
    for (const double call : {1.0, 0.25, 3.0}) {
      for (const double page : {1, 4, 10, 20}) {
        add(Seat::library, no_registration_cache, by_rdma,
            changed("mpi.registration_cache", "0") +
                scaled(platform, "network.adapter.register_call", call) +
                scaled(platform, "network.adapter.register_page", page),
            {}, (call == 1 ? 2 : 1) / std::sqrt(page));
      }
    }
    add_setting(Seat::library, copied_rendezvous, by_rdma, "mpi.rendezvous", "copy");
    if (!platform.uses("mpi.mtu")) return;
    for (const char* mtu : {"256", "512", "1024"}) {
      add_setting(Seat::launch, small_mtu, by_rdma, "network.adapter.mtu", mtu,
                  {mtu, "ibv_devinfo"});
    }
  }

  void add_tcp(Seen seen) {
    for (int step = 0; step < 17; ++step) {
      const Bytes size = (step % 2 == 0 ? 8_KiB : 12_KiB) * (1 << step / 2);
      const auto bytes = static_cast<double>(size.count());
      if (bytes >= seen.platform.number("network.tcp.receive_buffer")) break;
      add(Seat::launch, socket_buffers, by_tcp,
          {setting_near("network.tcp.receive_buffer", bytes),
           setting_near("network.tcp.send_buffer", bytes)},
          {to_text(size)});
    }
    if (!between_nodes(seen)) return;
    const Reach reach = by_tcp_between_nodes;
    for (const auto& [link, weight] : other_networks) {
      add(Seat::launch, other_interface, reach, relinked(seen.run.platform, link), {link}, weight);
    }
    for (const char* link : {"qdr-4x", "fdr-4x", "edr-4x", "hdr-4x"}) {
      add(Seat::library, rdma_for_tcp, reach,
          changed("network.transport", "infiniband") + changed("network.link", link), {link});
    }
    add_setting(Seat::hardware, small_mtu, reach, "network.tcp.mtu", "1500", {"1500", "ip link"});
    for (const auto& [key, name] : {std::pair("network.tcp.card.receive_offload", "gro"),
                                    {"network.tcp.card.segmentation_offload", "tso"}}) {
      add_setting(Seat::hardware, no_offload, reach, key, "false", {name});
    }
    for (const char* gap : {"50us", "125us", "250us"}) {
      add_setting(Seat::hardware, slow_interrupts, reach, "network.tcp.card.interrupt_gap", gap,
                  {gap});
    }
  }

  void add_shared_memory(Seen seen) {
    const Reach reach = by_shared_memory;
    const Changes lost = changed("mpi.on_node", "network");
    add_fall_back(seen, through_loopback, reach, lost + changed("network.transport", "tcp"));
    if (!seen.is_over_tcp()) {
      add(Seat::library, through_adapter, reach, lost);
    } else if (shape_seen(seen).ranks == 2) {
      // A card that turns a message round takes about as long as one that sends it on.
      add(
          Seat::library, through_adapter, [](Seen one) { return shape_seen(one).ranks == 2; },
          changed("nodes", "2") + changed("per_node", "1"));
    }
    add(Seat::library, long_through_adapter, reach, changed("mpi.on_node", "network-for-long"));
    add_setting(Seat::library, no_single_copy, reach, "mpi.shm.rendezvous", "copy");
  }

  void add_nccl_network(Seen seen) {
    const Platform& platform = seen.run.platform;
    const GpuPaths paths(platform.params());
    if (paths.gpudirect)
      add(Seat::library, no_gpudirect, gpus_apart, changed("nccl.net.gdr_level", "loc"));
    const auto only = [](int left) { return changed("nccl.net.adapters", std::to_string(left)); };
    for (int left = 1; left < paths.ports; ++left) {
      add(Seat::library, fewer_adapters, gpus_apart, only(left),
          {std::to_string(left), std::to_string(paths.ports)}, 1, 1.0 * paths.ports / left);
    }
    const Changes sockets = changed("nccl.net.sockets", "true");
    const Rate own = platform.params().fabric.link_rate;
    const Rate socket_rate = platform.params().nccl.net.socket_rate;
    for (const int left : std::set{1, paths.ports}) {
      const auto cut = [&](Rate rate) {
        return paths.ports * own.in_bytes_per_second() / (left * rate.in_bytes_per_second());
      };
      for (const double speed : {1.0, 0.4, 2.5}) {
        if (paths.sockets) break;
        add(Seat::library, sockets_on_fabric, gpus_apart,
            sockets + only(left) + scaled(platform, "nccl.net.socket_rate", speed), {},
            speed == 1 ? 2 : 1, cut(socket_rate.scaled(speed)));
      }
      for (const auto& [link, weight] : other_networks) {
        add(Seat::library, sockets_on_ethernet, gpus_apart,
            sockets + only(left) + changed("network.transport", "tcp") +
                changed("network.link", link),
            {link}, weight, cut(std::min(socket_rate, read_link(Yaml::scalar(link)))));
      }
    }
  }

  void add_nccl_choices() {
    // Either half of a choice may be forced, or both.
    std::set<std::array<std::string, 2>> choices;
    for (Seen seen : observations_) {
      if (!on_gpus(seen)) continue;
      for (const auto& both : nccl_choices(*seen.run.breakdown.gpu_call(), seen.run))
        choices.insert({both, {both[0], ""}, {"", both[1]}});
    }
    for (const auto& choice : choices) {
      const Changes changes = forcing(choice, {}).settings;
      const bool is_both = changes.size() > 1;
      if (choice[0].starts_with("NVLS") && is_both) continue;
      add(Seat::library, nccl_choice, on_gpus, changes,
          {choice[0] + (is_both ? " " : "") + choice[1], ""}, is_both ? 0.5 : 1);
    }
    for (const char* most : {"1", "2", "4", "8"})
      add_setting(Seat::library, few_channels, on_gpus, "nccl.max_channels", most, {most});
  }

  void add_placements() {
    const auto add_shape = [&](Hypothesis hypothesis, PossibleFault::Settings settings) {
      add(Seat::library, {hypothesis, {}, std::move(settings)});
    };
    const auto fits_a_node = [](Seen seen) {
      return between_nodes(seen) && shape_seen(seen).ranks <= seen.run.platform.cores_per_node();
    };
    add_shape(one_node, [=](Seen seen) {
      return fits_a_node(seen) ? on_one_node(shape_seen(seen)) : Changes();
    });
    add_shape(two_nodes, [](Seen seen) {
      const bool pair = within_nodes(seen) && shape_seen(seen).ranks == 2;
      return pair ? changed("nodes", "2") + changed("per_node", "1") : Changes();
    });
    add_shape(across_sockets, [](Seen seen) {
      const bool packed = within_nodes(seen) && shape_seen(seen).map_by == MapBy::core;
      return packed ? changed("map_by", "socket") : Changes();
    });
    add_shape(dealt_round_nodes, [](Seen seen) {
      const bool blocks = within_nodes(seen) && shape_seen(seen).map_by != MapBy::node;
      return blocks && shape_seen(seen).nodes > 1 ? changed("map_by", "node") : Changes();
    });
  }

  void add_crowding() {
    std::vector<Changes> waits{changed("mpi.wait", "yield")};
    for (const char* slice : {"4ms", "1ms", "2ms", "6ms", "12ms", "20ms"})
      waits.push_back(changed("mpi.wait", "spin") + changed("nodes.kernel.time_slice", slice));
    for (const Changes& waiting : waits) {
      const auto with_cores = [=](int cores) {
        return changed("nodes.cores_per_socket", std::to_string(cores)) +
               changed("nodes.sockets", "1") + waiting;
      };
      add(Seat::library, shared_core, within_nodes, with_cores(1));
      add(Seat::library, {shared_core, {}, [=](Seen seen) {
                            const int per_node = shape_seen(seen).per_node;
                            return per_node < 4 || on_gpus(seen) ? Changes()
                                                                 : with_cores(per_node / 2);
                          }});
      // Two ranks that were meant for two nodes may both be on the first core of one.
      if (&waiting == &waits.front()) continue;
      add(
          Seat::library, shared_core,
          [](Seen seen) {
            return on_cores(seen) && shape_seen(seen).ranks == 2 && !within_nodes(seen);
          },
          with_cores(1) + on_one_node({}), {}, 0.005);
    }
    if (widest(on_cores) != nullptr)
      add_setting(Seat::library, sleeping_waits, on_cores, "mpi.wait", "block");
  }

  /// One limit for each gap between the measured sizes.
  void add_eager_limits(bool on_node) {
    std::set<Bytes> sizes;
    Bytes header;
    for (Seen seen : observations_) {
      const auto size = seen.run.breakdown.largest_message(on_node);
      if (!size || *size > 4_MiB || !seen.measurement.benchmark.uses_mpi()) continue;
      sizes.insert({16_B, std::max(16_B, *size)});
      const MpiParams& mpi = seen.run.platform.params().mpi;
      header = (on_node ? mpi.shm : mpi.network).counted_header;
    }
    const std::string key = on_node ? "mpi.shm.eager_limit" : "mpi.eager_limit";
    for (auto size = sizes.begin(); size != sizes.end() && std::next(size) != sizes.end(); ++size) {
      const Bytes longer = *std::next(size);
      const Bytes limit = header > Bytes() ? std::max(longer, *size + header) : *size;
      const Changes changes{setting_near(key, static_cast<double>(limit.count()))};
      add(Seat::library, {eager_limit, {to_text(*size), to_text(longer)}, [=](Seen seen) {
                            return seen.run.uses(on_node) ? changes : Changes();
                          }});
    }
  }

  void add_algorithms() {
    // A benchmark's barriers are not what it times, unless it has nothing else.
    const auto timed = [](Seen seen) {
      const std::vector<AlgorithmUse>& uses = seen.run.breakdown.algorithms;
      if (!seen.measurement.is_collective() || uses.empty()) return std::string();
      return std::ranges::max_element(uses, {},
                                      [](const AlgorithmUse& use) {
                                        return std::pair(use.largest, use.collective != "barrier");
                                      })
          ->collective;
    };
    std::set<std::string> collectives;
    for (Seen seen : observations_) collectives.insert(timed(seen));
    for (const std::string& collective : collectives) {
      const auto kind = collective_named(collective);
      if (!kind) continue;
      for (const std::string& name : algorithm_names(*kind)) {
        if (name == "two-process" || name.starts_with("shared-")) continue;
        const Changes changes = changed("mpi.collectives." + collective, name);
        add(Seat::library, {algorithm, {collective, name, ""}, [=](Seen seen) {
                              return timed(seen) == collective ? changes : Changes();
                            }});
      }
    }
  }

  const Observations& observations_;
  std::vector<PossibleFault> faults_;
};

}  // namespace

double Observation::launch_floor() const {
  // A process that drives several GPUs launches on each in turn.
  constexpr double slowest_launch = 7;
  int driven = measurement.shape.per_node;
  if (const auto said = measurement.facts.find("gpus_a_process"); said != measurement.facts.end())
    read_whole(said->second, driven);
  if (driven == 1 || !is_on_gpus() || run.figure.unit != "us") return 0;
  return std::min(slowest_launch * driven,
                  std::ranges::min(measurement.points, {}, &MeasuredPoint::value).value);
}

bool Observation::is_over_tcp() const {
  return platform.params().transport->in_kernel;
}

std::vector<Setting> PossibleFault::settings_for(const Observation& seen) const {
  if (under_mpi && under_mpi != seen.measurement.benchmark.uses_mpi()) return {};
  std::vector<Setting> changes = settings(seen);
  // What a case says that it set for one run is no fault.
  const bool stated = std::ranges::any_of(changes, [&](const Setting& change) {
    return std::ranges::any_of(seen.measurement.settings, [&](const Setting& own) {
      return own.key == change.key ||
             (seen.is_on_gpus() && own.key == seen.platform.native_name(change.key));
    });
  });
  return stated ? std::vector<Setting>() : changes;
}

std::vector<PossibleFault> possible_faults(const Observations& observations) {
  return FaultList(observations).all();
}

}  // namespace weft
