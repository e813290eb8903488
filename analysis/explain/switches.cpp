// The suspects that a second run points to.

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "analysis/explain/platform_values.hpp"
#include "analysis/explain/suspects.hpp"
#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/collectives/algorithms.hpp"
#include "platforms/parameters/collective_rules.hpp"
#include "platforms/schema.hpp"

namespace weft {
namespace {

/// A limit may count this much header against a message.
constexpr double most_header = 128;

const ProtocolUse* longest_use(const ProfiledRun& profiled, bool on_node) {
  const ProtocolUse* longest = nullptr;
  for (const ProtocolUse& use : profiled.breakdown.protocols) {
    if (use.on_node != on_node) continue;
    // Of two ways for one size, the rarer is a rendezvous forced by a backlog, which is the news.
    if (longest == nullptr || std::pair(use.largest.count(), use.rendezvous) >
                                  std::pair(longest->largest.count(), longest->rendezvous)) {
      longest = &use;
    }
  }
  return longest;
}

void add_eager_switch(const ProfiledRun& slow, const ProfiledRun& reference, bool on_node,
                      std::vector<Suspect>& suspects) {
  const ProtocolUse* own = longest_use(slow, on_node);
  const ProtocolUse* other = longest_use(reference, on_node);
  if (own == nullptr || other == nullptr || own->rendezvous == other->rendezvous) return;
  const std::string& key = (own->rendezvous ? own : other)->limit_key;
  if (key.empty() || key.ends_with("overflow_limit")) return;
  const Bytes limit = own->rendezvous ? eager_limit_for(own->largest, slow.platform, on_node)
                                      : std::min(own->largest, other->largest) / 2;
  std::vector<Setting> settings = eager_settings(key, limit, slow.platform);
  suspects.push_back({key, std::move(settings), mechanism_of(key), Suspect::Standing::switched, 1});
}

/// Every declared size that lies between the longest messages of the two runs, moved past both.
void add_thresholds(const ProfiledRun& slow, const ProfiledRun& reference,
                    std::vector<Suspect>& suspects) {
  for (const ResolvedValue& resolved : slow.platform.values()) {
    const std::string& key = resolved.key;
    const Parameter& parameter = Schema::get().at(key);
    const bool on_node = key.starts_with("mpi.shm.");
    const auto own = slow.breakdown.largest_message(on_node);
    const auto other = reference.breakdown.largest_message(on_node);
    if (parameter.type != Parameter::Type::size || key.starts_with("nodes.") || !own || !other ||
        *own == *other || key.ends_with("header") || key.ends_with("eager_limit")) {
      continue;
    }
    const auto shorter = static_cast<double>(std::min(*own, *other).count());
    const auto longer = static_cast<double>(std::max(*own, *other).count());
    const double value = slow.platform.number(key);
    if (value < shorter || value > longer + most_header) continue;
    const auto above = std::bit_ceil(static_cast<std::uint64_t>(longer + most_header));
    const double target = *own > *other ? static_cast<double>(above) : shorter / 2;
    Setting setting = setting_near(key, target);
    if (parameter.parse(setting.value) == value) continue;
    suspects.push_back(
        {key, {std::move(setting)}, mechanism_of(key), Suspect::Standing::switched, 0.5});
  }
}

bool is_in_switches(const AlgorithmUse& use) {
  return use.algorithm.find("sharp") != std::string::npos;
}

/// One rule that always picks what the reference run picked.
Setting rule_like(const AlgorithmUse& use, Collective kind, const ProfiledRun& reference) {
  const std::string key = "mpi.collectives." + use.collective;
  if (is_in_switches(use)) return setting_of(key, "sharp");
  const CollectiveRules& rules = reference.platform.params().collectives;
  const JobShape& shape = reference.result().shape;
  const bool staged = rules[kind].two_level && shape.per_node > 1 && shape.nodes > 1;
  Method method =
      rules[kind].choose({.kind = kind, .size = use.largest}, staged ? shape.nodes : use.ranks,
                         staged ? Level::among_nodes : Level::whole);
  // A call that such a rule did not send to the switches stayed on one node.
  if (row_of(method.algorithm).in_switches)
    method = rules[kind].choose({.kind = kind, .size = use.largest}, {use.ranks, 1});
  const Method plain = default_method(method.algorithm);
  std::string rule = fmt::format("use: {}", name_of(method.algorithm));
  if (method.segment != plain.segment) rule += fmt::format(", segment: {}", method.segment.count());
  if (method.width != plain.width) rule += fmt::format(", width: {}", method.width);
  const bool bare = !staged && method.segment == plain.segment && method.width == plain.width;
  return setting_of(key, bare ? name_of(method.algorithm) : fmt::format("[{{{}}}]", rule));
}

void add_algorithm_switches(const ProfiledRun& slow, const ProfiledRun& reference,
                            std::vector<Suspect>& suspects) {
  const std::vector<AlgorithmUse>& own = slow.breakdown.algorithms;
  for (const AlgorithmUse& other : reference.breakdown.algorithms) {
    const auto kind = collective_named(other.collective);
    const auto same_call = std::ranges::find(own, other.collective, &AlgorithmUse::collective);
    const bool same_choice = std::ranges::any_of(own, [&](const AlgorithmUse& use) {
      return use.collective == other.collective && use.algorithm == other.algorithm;
    });
    if (!kind || same_call == own.end() || same_choice) continue;
    if (is_in_switches(other) && !why_no_sharp(slow.platform.params()).empty()) continue;
    Setting rule = rule_like(other, *kind, reference);
    const std::string key = rule.key;
    suspects.push_back(
        {key,
         {std::move(rule)},
         {Mechanism::Kind::algorithm_changes,
          {other.collective, other.algorithm, reference.label, same_call->algorithm, slow.label}},
         Suspect::Standing::switched,
         1});
  }
}

void add_nccl_switch(const ProfiledRun& slow, const ProfiledRun& reference,
                     std::vector<Suspect>& suspects) {
  const AlgorithmUse* own = slow.breakdown.gpu_call();
  const AlgorithmUse* other = reference.breakdown.gpu_call();
  if (own == nullptr || other == nullptr || own->collective != other->collective ||
      own->nccl_choice == other->nccl_choice ||
      std::ranges::count(nccl_choices(*own, slow), other->nccl_choice) == 0) {
    return;
  }
  Suspect suspect = forcing(other->nccl_choice, *own);
  suspect.mechanism = {
      Mechanism::Kind::algorithm_changes,
      {own->collective, other->algorithm, reference.label, own->algorithm, slow.label}};
  suspect.standing = Suspect::Standing::switched;
  suspect.evidence = 1;
  suspects.push_back(std::move(suspect));
}

/// A library or a processor is only a name for many values, one of which is the better answer.
bool is_bundle(const std::string& key) {
  const Parameter* parameter = Schema::get().find(key);
  return key == "platform" || (parameter != nullptr && parameter->type == Parameter::Type::part &&
                               (key == "mpi.collectives" || !Schema::get().is_section(key)));
}

double evidence_for_key(const std::string& key, const PartShares& shares) {
  const std::vector<Remedy>& remedies = Schema::get().at(key).remedies;
  if (!remedies.empty()) return evidence_for(remedies.front().signs, shares);
  return has_mechanism(key) ? evidence_for({}, shares) : 0.05;
}

void add_transplants(const ProfiledRun& slow, const ProfiledRun& reference,
                     const std::string& varied, const PartShares& shares,
                     std::vector<Suspect>& suspects) {
  const std::vector<ResolvedValue> own = slow.platform.values();
  const bool by_job_size = varied == "ranks" || varied == "nodes" || varied == "per_node";
  for (const auto& [key, value, origin] : reference.platform.values()) {
    const auto same = std::ranges::find(own, key, &ResolvedValue::key);
    if (same == own.end() || same->value.dump_line() == value.dump_line() || key == varied ||
        key == "nodes.count" || !concerns(key, slow) || key.starts_with("mpi.collectives.")) {
      continue;
    }
    Suspect suspect{key,
                    {{key, value}},
                    mechanism_of(key),
                    is_bundle(key) ? Suspect::Standing::bundle : Suspect::Standing::switched,
                    evidence_for_key(key, shares)};
    if (key == keys::link) suspect.settings = link_alone(slow.platform, value.text());
    if (key.ends_with(".eager_limit")) {
      suspect.settings = eager_settings(key, parse_size(value.text(), {}), slow.platform);
      suspect.evidence = 1;
    }
    if (by_job_size) suspect.mechanism.kind = Mechanism::Kind::set_by_job_size;
    suspects.push_back(std::move(suspect));
  }
}

}  // namespace

std::vector<Setting> algorithms_in_use(const ProfiledRun& profiled) {
  const std::vector<AlgorithmUse>& uses = profiled.breakdown.algorithms;
  std::vector<Setting> settings;
  for (const AlgorithmUse& use : uses) {
    const auto kind = collective_named(use.collective);
    if (kind && std::ranges::count(uses, use.collective, &AlgorithmUse::collective) == 1)
      settings.push_back(rule_like(use, *kind, profiled));
  }
  return settings;
}

std::vector<Suspect> switches_between(const ProfiledRun& slow, const ProfiledRun& reference,
                                      const std::string& key, const PartShares& shares) {
  std::vector<Suspect> suspects;
  const std::string lower = lowercase(key);
  const bool is_declared = key.find('.') != std::string::npos && Platform::is_key(key);
  if (const Yaml value = reference.subject.point.find(key); is_declared || key == "map_by") {
    const std::string section = lower.starts_with("network.topology.") ? "network.topology" : lower;
    suspects.push_back({lower,
                        {{key, value}},
                        mechanism_of(section),
                        is_bundle(lower) ? Suspect::Standing::bundle : Suspect::Standing::given,
                        1});
  }
  add_transplants(slow, reference, lower, shares, suspects);
  for (const bool on_node : {false, true}) add_eager_switch(slow, reference, on_node, suspects);
  add_algorithm_switches(slow, reference, suspects);
  add_nccl_switch(slow, reference, suspects);
  add_thresholds(slow, reference, suspects);
  return suspects;
}

}  // namespace weft
