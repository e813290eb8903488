#include "scenarios/cores.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/read_whole.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

void append_cores(std::string_view item, const Location& where, std::vector<int>& cores) {
  const auto number = [&](std::string_view text) {
    text = trim(text);
    int value = -1;
    if (read_whole(text, value) && value >= 0) return value;
    throw InputError(where, fmt::format("{} is neither a core's number nor a range; write a list "
                                        "such as 0,8 or 0-3",
                                        in_quotes(item)));
  };
  const std::size_t dash = item.find('-');
  const std::size_t colon = item.find(':', dash);
  const int first = number(item.substr(0, dash));
  const int last = dash == item.npos ? first : number(item.substr(dash + 1, colon - dash - 1));
  const int step = colon == item.npos ? 1 : number(item.substr(colon + 1));
  if (last < first || step == 0) {
    throw InputError(where, fmt::format("the range {} holds no core; write it upwards, as in 0-3 "
                                        "or 0-12:4",
                                        in_quotes(item)));
  }
  if (std::ssize(cores) + (last - first) / step >= rank_limit)
    throw InputError(where, fmt::format("the cores pass the limit of {} ranks", rank_limit));
  for (std::int64_t core = first; core <= last; core += step)
    cores.push_back(static_cast<int>(core));
}

/// Each rank's core within its node, or those of one node, as numbers through the cluster.
std::vector<int> on_each_node(const std::vector<int>& cores, const Location& listed_at,
                              ShapeRequest counts, const Platform& platform) {
  const auto listed = static_cast<int>(cores.size());
  if (!counts.per_node.value && !(counts.nodes.value && counts.ranks.value)) {
    throw InputError(listed_at,
                     "these cores are all on one node, but the job is on several; say how many "
                     "ranks each has, with per_node or --per-node");
  }
  if (!counts.nodes.value && !counts.ranks.value) counts.ranks = {listed, {}, listed_at};
  const JobShape shape = complete_shape(counts, platform);
  if (listed != shape.ranks && listed != shape.per_node) {
    throw InputError(
        listed_at,
        fmt::format("the list is {} long; give one for each of the {} ranks, or for each "
                    "of the {} on a node",
                    listed, shape.ranks, shape.per_node));
  }
  std::vector<int> all;
  all.reserve(static_cast<std::size_t>(shape.ranks));
  for (int rank = 0; rank < shape.ranks; ++rank) {
    all.push_back(rank / shape.per_node * platform.cores_per_node() +
                  cores[static_cast<std::size_t>(rank % listed)]);
  }
  return all;
}

}  // namespace

std::vector<int> parse_cores(const Yaml& cores) {
  std::vector<int> listed;
  for (const Yaml& entry : cores.is_list() ? cores.items() : std::vector{cores}) {
    for (const std::string_view item : split(entry.text(), ','))
      append_cores(item, entry.where(), listed);
  }
  if (listed.empty()) cores.refuse("list a core for each rank, as in 0,8");
  return listed;
}

std::string cores_text(const std::vector<int>& cores) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < cores.size(); first = ++last) {
    while (last + 1 < cores.size() && cores[last + 1] - 1 == cores[last]) ++last;
    if (last == first + 1) last = first;
    text += fmt::format("{}{}", first == 0 ? "" : ",", cores[first]);
    if (last > first) text += fmt::format("-{}", cores[last]);
  }
  return text;
}

Yaml core_list(const std::vector<int>& cores, const Location& where) {
  std::vector<Yaml> items;
  items.reserve(cores.size());
  for (const int core : cores) items.push_back(Yaml::scalar(std::to_string(core), where));
  return Yaml::list(std::move(items), where);
}

JobShape shape_on_cores(std::vector<int> cores, const Location& listed_at,
                        const ShapeRequest& counts, const Platform& platform) {
  const int in_a_node = platform.cores_per_node();
  const int highest = std::ranges::max(cores);
  const auto listed = static_cast<int>(cores.size());
  const int spread = counts.per_node.value.value_or(rank_limit);
  const bool on_several =
      counts.nodes.value ? counts.nodes.value > 1 : counts.ranks.value.value_or(listed) > spread;
  const bool within_nodes = on_several && highest < in_a_node;
  if (within_nodes) cores = on_each_node(cores, listed_at, counts, platform);

  const int nodes = std::ranges::max(cores) / in_a_node + 1;
  if (const int room = std::min(counts.nodes.value.value_or(rank_limit), platform.nodes());
      nodes > room) {
    throw InputError(
        listed_at,
        fmt::format("there is no core {}: a node has cores 0 to {}, and the {} has {} node{}",
                    highest, in_a_node - 1, room < platform.nodes() ? "job" : "platform", room,
                    room == 1 ? "" : "s"));
  }
  std::vector<int> ranks_on(static_cast<std::size_t>(nodes));
  for (const int core : cores) ++ranks_on[static_cast<std::size_t>(core / in_a_node)];
  JobShape shape{nodes, std::ranges::max(ranks_on), static_cast<int>(cores.size()), MapBy::core,
                 std::move(cores)};
  const auto differs = [](const ShapeCount& count, int value) {
    return count.value.value_or(value) != value;
  };
  if (differs(counts.ranks, shape.ranks)) {
    throw InputError(
        listed_at, fmt::format("the list is {} long; give a core for each of the {} ranks", listed,
                               *counts.ranks.value));
  }
  if (!within_nodes && (differs(counts.nodes, nodes) || differs(counts.per_node, shape.per_node))) {
    throw InputError(
        listed_at,
        fmt::format("a node has {} cores, so these make nodes {} and per_node {}; make the counts "
                    "agree, or leave them out",
                    in_a_node, nodes, shape.per_node));
  }
  return shape;
}

}  // namespace weft
