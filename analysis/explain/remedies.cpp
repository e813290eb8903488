// The suspects that one run suggests by itself.

#include <algorithm>
#include <bit>
#include <map>

#include "analysis/explain/platform_values.hpp"
#include "analysis/explain/replacement_parts.hpp"
#include "analysis/explain/suspects.hpp"
#include "models/cluster_params.hpp"
#include "models/collectives/algorithms.hpp"
#include "models/nccl/group.hpp"
#include "models/network/topology.hpp"
#include "platforms/schema.hpp"
#include "validation/measurement.hpp"

namespace weft {
namespace {

/// For a remedy that leaves no sign on the critical path.
constexpr double unsigned_evidence = 0.15;
constexpr double least_evidence = 0.02;
constexpr std::array nccl_keys{"nccl.algorithms", "nccl.protocols"};

/// The slowest that reaches `rate`; of the same width as `own`, if there is one.
const ReplacementPart* first_as_fast(const std::vector<ReplacementPart>& parts, Rate rate,
                                     const std::string& own) {
  const std::size_t dash = own.rfind('-');
  for (const std::string& width : {own.substr(std::min(dash, own.size())), std::string()}) {
    const auto found = std::ranges::find_if(parts, [&](const ReplacementPart& part) {
      return part.rate >= rate.scaled(0.98) && part.name.ends_with(width);
    });
    if (found != parts.end() && found->rate < rate.scaled(2.6)) return &*found;
  }
  return nullptr;
}

std::vector<Setting> better_hardware(const std::string& key, const Platform& platform,
                                     double factor) {
  if (key == keys::link) {
    const std::vector<ReplacementPart> links = replacement_links(platform);
    const ReplacementPart* link = first_as_fast(
        links, platform.params().fabric.link_rate.scaled(factor), value_text(platform, key));
    return link != nullptr ? link_alone(platform, link->name) : link_scaled(platform, factor);
  }
  if (key == keys::bus) {
    const Rate rate = platform.params().host.bus.rate;
    const std::vector<ReplacementPart> buses = replacement_buses(platform);
    const auto own = std::ranges::find(buses, value_text(platform, key), &ReplacementPart::name);
    const ReplacementPart* bus =
        first_as_fast(buses, rate.scaled(factor), value_text(platform, key));
    if (bus != nullptr && own != buses.end() && own->rate == rate)
      return {setting_of(key, bus->name)};
    return {setting_near("nodes.bus.rate", rate.in_bytes_per_second() * factor)};
  }
  return {setting_improved(key, platform, factor)};
}

std::vector<Setting> eased(const std::string& key, const Remedy& remedy, const Platform& platform,
                           double factor) {
  if (remedy.is_hardware()) return better_hardware(key, platform, factor);
  if (remedy.times == 0) return {setting_of(key, std::string(remedy.to))};
  return {setting_near(key, platform.number(key) * remedy.times)};
}

bool changes(const Setting& setting, const Platform& platform) {
  const Parameter& parameter = Schema::get().at(setting.key);
  if (!parameter.is_scalar()) return setting.value.dump_line() != value_text(platform, setting.key);
  return parameter.parse(setting.value) != parameter.get(platform.params());
}

Mechanism mechanism_of_remedy(const std::string& key, const Remedy& remedy) {
  if (remedy.mechanism.empty()) return mechanism_of(key);
  return {Mechanism::Kind::declared_remedy, {std::string(remedy.mechanism)}};
}

/// The remedies that the platform's parameters declare, by rank.
void add_declared(const ProfiledRun& slow, const PartShares& shares, double factor,
                  std::vector<Suspect>& suspects) {
  std::multimap<int, Suspect> ranked;
  for (const auto& [key, value, origin] : slow.platform.values()) {
    // Another topology helps only some fabrics, which add_fabric tells.
    if (key == "network.topology" || !concerns(key, slow)) continue;
    const Suspect::Standing standing =
        origin.kind == Origin::Kind::user ? Suspect::Standing::altered : Suspect::Standing::setting;
    for (const Remedy& remedy : Schema::get().at(key).remedies) {
      const double evidence = evidence_for(remedy.signs, shares);
      if (evidence < least_evidence) continue;
      std::vector<Setting> settings = eased(key, remedy, slow.platform, factor);
      if (!changes(settings.front(), slow.platform)) continue;
      ranked.emplace(
          remedy.rank,
          Suspect{key, std::move(settings), mechanism_of_remedy(key, remedy),
                  remedy.is_hardware() ? Suspect::Standing::hardware : standing, evidence});
    }
  }
  for (auto& [rank, suspect] : ranked) suspects.push_back(std::move(suspect));
}

/// Each channel's longest messages, sent the other way.
void add_eager_limits(const ProfiledRun& slow, const PartShares& shares,
                      std::vector<Suspect>& suspects) {
  using enum PathPart;
  for (const ProtocolUse& use : slow.breakdown.protocols) {
    if (use.largest != slow.breakdown.largest_message(use.on_node) || use.limit_key.empty() ||
        use.limit_key.ends_with("overflow_limit") || (!use.rendezvous && use.largest < 1_KiB)) {
      continue;
    }
    const Bytes limit =
        use.rendezvous ? eager_limit_for(use.largest, slow.platform, use.on_node) : use.largest / 2;
    const auto signs = use.rendezvous ? std::vector{handshake, registration, compute}
                                      : std::vector{copy, buffer_growth};
    suspects.push_back({use.limit_key, eager_settings(use.limit_key, limit, slow.platform),
                        mechanism_of(use.limit_key), Suspect::Standing::setting,
                        std::max(unsigned_evidence, evidence_for(signs, shares))});
  }
}

void add_algorithms(const ProfiledRun& slow, std::vector<Suspect>& suspects) {
  const std::vector<AlgorithmUse>& uses = slow.breakdown.algorithms;
  const bool moves_data =
      std::ranges::any_of(uses, [](const AlgorithmUse& use) { return use.largest > Bytes(); });
  for (const AlgorithmUse& use : uses) {
    // A barrier between other calls shifts when they start, which says nothing about them.
    if (moves_data && use.largest == Bytes()) continue;
    const std::string key = "mpi.collectives." + use.collective;
    const auto kind = collective_named(use.collective);
    if (!kind || std::ranges::find(suspects, key, &Suspect::key) != suspects.end()) continue;
    // A long trace affords few trials, and the first two of these are always worth theirs.
    int offered = 0;
    for (const std::string& name : algorithm_names(*kind)) {
      // No setting gives a library a shared buffer that it lacks.
      if (name == use.algorithm || name == "two-process" || name.starts_with("shared-")) continue;
      suspects.push_back(
          {key,
           {setting_of(key, name)},
           {Mechanism::Kind::algorithm_in_use, {use.algorithm, use.collective}},
           Suspect::Standing::setting,
           (++offered <= 2 ? 1 : unsigned_evidence) * slow.breakdown.path().communication_share()});
    }
  }
}

void add_nccl_choices(const ProfiledRun& slow, std::vector<Suspect>& suspects) {
  const AlgorithmUse* call = slow.breakdown.gpu_call();
  if (call == nullptr) return;
  for (const auto& choice : nccl_choices(*call, slow)) {
    if (choice == call->nccl_choice) continue;
    suspects.push_back(forcing(choice, *call));
    suspects.back().evidence = slow.breakdown.path().communication_share();
  }
}

void add_fabric(const ProfiledRun& slow, const PartShares& shares, std::vector<Suspect>& suspects) {
  if (!slow.breakdown.uses_network()) return;
  const Remedy& one_switch = Schema::get().at("network.topology").remedies.front();
  const double evidence = evidence_for(one_switch.signs, shares);
  const auto add = [&](const std::string& key, const std::string& value, const char* like) {
    if (value == value_text(slow.platform, key)) return;
    suspects.push_back(
        {key, {setting_of(key, value)}, mechanism_of(like), Suspect::Standing::setting, evidence});
  };
  const Yaml topology = value_in(slow.platform, "network.topology");
  const Yaml down = topology.find("nodes_per_leaf");
  const Yaml up = topology.find("uplinks");
  const ClusterParams& params = slow.platform.params();
  const int split = params.fabric.topology->wiring().split();
  const auto full = down ? (parse_integer(down.text(), {}) + split - 1) / split : 0;
  const bool thin = up && parse_integer(up.text(), {}) < full;
  if (thin) add("network.topology.uplinks", std::to_string(full), "network.topology");
  // Flows that are routed by a hash may collide however many uplinks there are.
  if ((!thin || params.fabric.topology->multipath() == Multipath::by_flow) &&
      topology.find("kind").text() != "switch" && topology.find("kind").text() != "direct") {
    add("network.topology", std::string(one_switch.to), "network.topology");
    suspects.back().standing = Suspect::Standing::hardware;
    suspects.back().mechanism = mechanism_of_remedy("network.topology", one_switch);
  }
  if (!params.tcp.bonding.enabled()) return;
  add("network.bonding.hash", "layer3+4", "network.bonding.hash");
  add("network.bonding.mode", "balance-rr", "network.bonding.mode");
  add("network.bonding.mode", "active-backup", "network.bonding.mode");
}

void add_placement(const ProfiledRun& slow, std::vector<Suspect>& suspects) {
  const JobShape& shape = slow.result().shape;
  if (!shape.cores.empty() || shape.per_node == 1 || slow.breakdown.on_gpus()) return;
  // Any other change would also change which ranks share a node, and so what the scenario means.
  using enum Mechanism::Kind;
  const bool packed = shape.map_by == MapBy::core;
  const bool dealt = shape.map_by == MapBy::node && shape.nodes > 1;
  suspects.push_back({"map_by",
                      {setting_of("map_by", packed ? "socket" : "core")},
                      {packed  ? ranks_on_one_socket
                       : dealt ? ranks_dealt_round_nodes
                               : ranks_across_sockets},
                      Suspect::Standing::setting,
                      unsigned_evidence});
}

/// For a job that was killed: what holds senders back, or else more memory.
void add_memory(const ProfiledRun& slow, std::vector<Suspect>& suspects) {
  PartShares growth;
  growth[PathPart::buffer_growth] = 1;
  add_declared(slow, growth, 2, suspects);
  const std::string key = "nodes.memory.capacity";
  suspects.push_back({key,
                      {setting_near(key, 8 * slow.platform.number(key))},
                      {Mechanism::Kind::pinned_buffers},
                      Suspect::Standing::hardware,
                      1});
}

}  // namespace

double Suspect::weight() const {
  return std::array{3.0, 1.3, 1.15, 0.9, 0.7, 0.5}.at(static_cast<std::size_t>(standing));
}

Experiment Suspect::experiment(const ProfiledRun& before) const {
  const Platform& platform = before.platform;
  const Setting& moved = settings.front();
  Experiment experiment{.key = key,
                        .from = value_text(platform, moved.key),
                        .to = moved.value.dump_line(),
                        .settings = settings,
                        .mechanism = mechanism};
  const std::string_view collective = "mpi.collectives.";
  const std::string_view topology = "network.topology.";
  if (key == "map_by") {
    experiment.from = name_of(before.result().shape.map_by);
  } else if (key.starts_with(collective) && collective_named(key.substr(collective.size()))) {
    for (const AlgorithmUse& use : before.breakdown.algorithms) {
      if (use.collective == key.substr(collective.size())) experiment.from = use.algorithm;
    }
    if (moved.value.is_list() && moved.value.items().size() == 1)
      experiment.to = moved.value.items().front().require("use").text();
  } else if (key.starts_with(topology)) {
    const Yaml field = value_in(platform, "network.topology").find(key.substr(topology.size()));
    if (field) experiment.from = field.dump_line();
  } else if (const Yaml own = before.subject.point.find(key); own && experiment.from.empty()) {
    experiment.from = own.dump_line();
  }
  if (Schema::get().find(key) != nullptr) {
    experiment.native_name = platform.native_name(key);
    experiment.native_setting = native_setting(platform, moved);
  }
  if (const AlgorithmUse* call = before.breakdown.gpu_call();
      call != nullptr && mechanism.kind != Mechanism::Kind::hypothesis &&
      (key == nccl_keys[0] || key == nccl_keys[1]) && standing != Standing::given) {
    experiment.from = call->nccl_choice.at(key == nccl_keys[0] ? 0 : 1);
    if (settings.size() > 1) {
      experiment.from += " " + call->nccl_choice[1];
      experiment.to += " " + settings[1].value.text();
      experiment.native_name += " with " + platform.native_name(settings[1].key);
      experiment.native_setting += " " + native_setting(platform, settings[1]);
    }
  }
  return experiment;
}

std::vector<std::array<std::string, 2>> nccl_choices(const AlgorithmUse& call,
                                                     const ProfiledRun& profiled) {
  if (call.nccl_choice[0].empty()) return {};
  const ClusterParams& params = profiled.platform.params();
  const GpuPaths paths(params);
  const JobShape& shape = profiled.result().shape;
  const bool reduces = call.collective.ends_with("allreduce");
  // Where the library does not allow LL128, forcing it can corrupt the data.
  const bool has_ll128 =
      paths.nvlink &&
      (shape.nodes == 1 || (paths.gpudirect && params.gpus.adapter_distance <= PciDistance::pxb));
  std::vector<std::array<std::string, 2>> choices;
  for (const std::string protocol : nccl_protocol_names) {
    if (protocol == "LL128" && !has_ll128) continue;
    choices.push_back({"Ring", protocol});
    if (reduces) choices.push_back({"Tree", protocol});
  }
  if (reduces && paths.nvls && shape.per_node > 1 && call.ranks == shape.ranks)
    choices.push_back({shape.nodes == 1 ? "NVLS" : "NVLSTree", "Simple"});
  return choices;
}

Suspect forcing(const std::array<std::string, 2>& choice, const AlgorithmUse& call) {
  std::vector<Setting> settings;
  for (std::size_t i = 0; i < choice.size(); ++i) {
    if (choice.at(i) != call.nccl_choice.at(i))
      settings.push_back(setting_of(nccl_keys.at(i), choice.at(i)));
  }
  return {settings.at(0).key,
          settings,
          {Mechanism::Kind::algorithm_in_use, {call.algorithm, call.collective}}};
}

bool concerns(const std::string& key, const ProfiledRun& profiled) {
  const Traffic traffic = Schema::get().at(key).traffic;
  const Breakdown& breakdown = profiled.breakdown;
  const bool is_of_mpi = key.starts_with("mpi.") || key.starts_with("nodes.memory.");
  if (breakdown.gpu_call() == nullptr ? is_gpu_key(key) : is_of_mpi && breakdown.protocols.empty())
    return false;
  if (traffic == Traffic::network) return breakdown.uses_network();
  return traffic == Traffic::any || profiled.uses(true);
}

double evidence_for(const std::vector<PathPart>& signs, const PartShares& shares) {
  if (signs.empty()) return unsigned_evidence;
  double sum = 0;
  for (const PathPart part : signs) sum += shares[part];
  return sum;
}

Bytes eager_limit_for(Bytes size, const Platform& platform, bool on_node) {
  const MpiParams& mpi = platform.params().mpi;
  const Bytes counted = size + (on_node ? mpi.shm : mpi.network).counted_header;
  return Bytes(
      static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(counted.count()))));
}

std::vector<Setting> eager_settings(const std::string& key, Bytes limit, const Platform& platform) {
  std::vector<Setting> settings{setting_near(key, static_cast<double>(limit.count()))};
  if (key.ends_with("blocking_eager_limit") || key.starts_with("mpi.self.")) return settings;
  const std::string blocking = key.substr(0, key.rfind('.')) + ".blocking_eager_limit";
  if (platform.number(blocking) > platform.number(key))
    settings.push_back(setting_near(blocking, platform.number(blocking)));
  return settings;
}

std::vector<Suspect> remedies_for(const ProfiledRun& slow, const PartShares& shares,
                                  double factor) {
  std::vector<Suspect> suspects;
  add_eager_limits(slow, shares, suspects);
  if (slow.figure.killed) add_memory(slow, suspects);
  if (slow.figure.hung) return suspects;
  add_fabric(slow, shares, suspects);
  add_declared(slow, shares, factor, suspects);
  add_algorithms(slow, suspects);
  add_nccl_choices(slow, suspects);
  add_placement(slow, suspects);
  return suspects;
}

}  // namespace weft
