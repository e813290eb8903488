#include "scenarios/shape.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/cluster_params.hpp"
#include "scenarios/cores.hpp"

namespace weft {
namespace {

using CountOrigin = ShapeCount::Origin;

int divide_up(int a, int b) {
  return (a + b - 1) / b;
}

/// With all three counts given and some by a flag, one of the file's gives way.
void make_room_for_overrides(ShapeRequest& request) {
  const auto counts = {&request.ranks, &request.nodes, &request.per_node};
  if (!std::ranges::all_of(counts, [](auto* count) { return count->value.has_value(); })) return;
  if (std::ranges::find(counts, CountOrigin::override, &ShapeCount::origin) == counts.end()) return;
  const auto* weakest = std::ranges::find(counts, CountOrigin::file, &ShapeCount::origin);
  if (weakest != counts.end()) (*weakest)->value.reset();
}

int count_ranks(const ShapeRequest& request, int nodes, int per_node) {
  const std::int64_t room = std::int64_t{nodes} * per_node;
  const std::int64_t ranks = request.ranks.value ? *request.ranks.value : room;
  if (ranks > rank_limit) {
    throw InputError(request.nodes.where,
                     fmt::format("{} nodes of {} ranks pass the limit of {} ranks", nodes, per_node,
                                 rank_limit));
  }
  if (ranks > room) {
    throw InputError(
        request.ranks.where,
        fmt::format("{} ranks do not fit on {} nodes at {} a node; raise nodes or per_node", ranks,
                    nodes, per_node));
  }
  return static_cast<int>(ranks);
}

}  // namespace

JobShape complete_shape(ShapeRequest request, const Platform& platform) {
  make_room_for_overrides(request);
  const std::optional<int> nodes = request.nodes.value;
  const std::optional<int> ranks = request.ranks.value;
  JobShape shape{.map_by = request.map_by};
  shape.per_node = request.per_node.value.value_or(nodes && ranks ? divide_up(*ranks, *nodes) : 1);
  shape.nodes = nodes.value_or(ranks ? divide_up(*ranks, shape.per_node) : platform.nodes());
  if (shape.nodes > platform.nodes()) {
    const int packed = divide_up(ranks.value_or(0), platform.nodes());
    const bool would_fit = !nodes && packed <= platform.cores_per_node();
    throw InputError(
        nodes ? request.nodes.where : request.ranks.where,
        fmt::format("the job needs {0} nodes, but {1} has {2}; {3}, or add "
                    "--set nodes.count={0}",
                    shape.nodes, platform.name(), platform.nodes(),
                    would_fit ? fmt::format("put more ranks on each with --per-node {}", packed)
                              : "use fewer nodes"));
  }
  shape.ranks = count_ranks(request, shape.nodes, shape.per_node);
  shape.nodes = shape.map_by == MapBy::node ? std::min(shape.nodes, shape.ranks)
                                            : divide_up(shape.ranks, shape.per_node);
  return shape;
}

std::vector<Setting> shape_settings(const JobShape& shape) {
  const auto number = [](int value) { return Yaml::scalar(std::to_string(value)); };
  const char* map_by = shape.map_by == MapBy::core     ? "core"
                       : shape.map_by == MapBy::socket ? "socket"
                                                       : "node";
  return {{"nodes", number(shape.nodes)},
          {"per_node", number(shape.per_node)},
          {"ranks", number(shape.ranks)},
          shape.cores.empty() ? Setting{"map_by", Yaml::scalar(map_by)}
                              : Setting{"cores", core_list(shape.cores)}};
}

std::optional<std::string> crowding_notice(const JobShape& shape, int threads,
                                           const Platform& platform) {
  const int fullest = shape.map_by == MapBy::node ? divide_up(shape.ranks, shape.nodes)
                                                  : std::min(shape.ranks, shape.per_node);
  if (fullest * threads > platform.cores_per_node()) {
    return fmt::format("{} {} share the {} cores of a node, so they take turns", fullest * threads,
                       threads > 1 ? "threads" : "ranks", platform.cores_per_node());
  }
  std::vector<int> cores = shape.cores;
  std::ranges::sort(cores);
  const auto shared = std::ranges::adjacent_find(cores);
  if (shared == cores.end()) return std::nullopt;
  return fmt::format("several ranks share core {}, so they take turns", *shared);
}

void check_gpus(const Platform& platform, int per_node, const Location& where) {
  const int gpus = platform.params().gpus.count;
  if (gpus == 0) {
    throw InputError(
        where,
        fmt::format("this needs GPUs, but {} has none; give it nodes.gpus, as in {{count: 8, "
                    "model: h100-sxm}}, or use a platform such as h100-ndr-rails",
                    platform.name()));
  }
  if (per_node <= gpus) return;
  throw InputError(where,
                   fmt::format("a rank of NCCL is a GPU, and a node of {0} has {1}, not {2}; "
                               "use --per-node {1} or fewer",
                               platform.name(), gpus, per_node));
}

Platform usual_node_of(const Yaml& processor) {
  return Platform::load(Yaml::map({{"nodes", Yaml::map({{"processor", processor}})}}));
}

}  // namespace weft
