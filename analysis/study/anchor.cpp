#include "analysis/study/anchor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/documents.hpp"
#include "input/text.hpp"
#include "platforms/schema.hpp"
#include "scenarios/definition.hpp"
#include "scenarios/shape.hpp"

namespace weft {
namespace {

Platform nodes_of(const Candidate& candidate) {
  std::vector<Setting> changes = candidate.changes;
  std::erase_if(changes,
                [](const Setting& one) { return !lowercase(one.key).starts_with("nodes."); });
  return candidate.base.with(changes);
}

std::string processor_of(const Platform& nodes) {
  return nodes.value(std::string(keys::processor)).value.text();
}

/// The rates of a processor that only stands for those of its day would decide nothing fairly.
bool is_generic(const Platform& nodes) {
  return nodes.number("nodes.processor.cores") == 0;
}

/// How a candidate runs a workload on a node.
struct Seating {
  std::string processor;
  /// An expression: the ranks on its fullest socket.
  std::string on_a_socket;

  friend bool operator==(const Seating&, const Seating&) = default;
};

Seating seating_of(const Platform& nodes, const Point& point, const Definition& definition) {
  const auto text_of = [&](const char* key, const char* otherwise) {
    const Yaml value = point.find(key) ? point.find(key) : definition.document.find(key);
    return value ? value.text() : otherwise;
  };
  const std::string per_node = text_of("per_node", "1");
  const double sockets = nodes.number("nodes.sockets");
  return {processor_of(nodes),
          same_word(text_of("map_by", "core"), "socket")
              ? fmt::format("ceil(({}) / {})", per_node, sockets)
              : fmt::format("min({}, {})", per_node, nodes.cores_per_node() / sockets)};
}

bool is_left_open(const Point& point, const Definition& definition, const char* parameter,
                  const char* open) {
  const auto own = definition.parameters.find(parameter);
  if (point.find(parameter) || own == definition.parameters.end()) return false;
  const std::optional<Expression>& value = own->second;
  return value && value->text() == open;
}

/// One rank a node would leave out the cores that unlike nodes are bought for. A built-in pattern
/// on whole platforms is there to compare their networks, and keeps its one.
void fill_nodes(Study& study, std::size_t w, const std::vector<Platform>& nodes) {
  const Definition& definition = study.workloads[w].scenario.definition();
  const auto is_like_first = [&](const Platform& one) {
    return one.cores_per_node() == nodes.front().cores_per_node() &&
           (processor_of(one) == processor_of(nodes.front()) ||
            (is_generic(one) && is_generic(nodes.front())));
  };
  if (std::ranges::all_of(nodes, is_like_first) || !definition.computing || definition.trace ||
      (is_builtin(definition.document.where()) &&
       std::ranges::any_of(study.candidates, &Candidate::has_own_platform)))
    return;
  for (std::size_t c = 0; c < nodes.size(); ++c) {
    Candidate& candidate = study.candidates[c];
    const Point point = point_of(study, candidate, w, 2);
    const auto is_given = [&](const char* key) {
      return point.find(key) || definition.document.find(key);
    };
    if (point.find("per_node") || is_given("ranks") || is_given("cores") || is_given("threads"))
      continue;
    candidate.overrides[w].push_back(
        {"per_node", Yaml::scalar(std::to_string(nodes[c].cores_per_node()), candidate.where)});
    study.workloads[w].fills_nodes = true;
  }
}

void anchor_computing(Study& study, std::size_t w, const std::vector<Platform>& nodes) {
  const Definition& definition = study.workloads[w].scenario.definition();
  std::vector<Candidate*> real;
  std::vector<Seating> seatings;
  for (std::size_t c = 0; c < nodes.size(); ++c) {
    if (is_generic(nodes[c])) continue;
    real.push_back(&study.candidates[c]);
    seatings.push_back(seating_of(nodes[c], point_of(study, *real.back(), w, 2), definition));
  }
  if (real.empty()) return;
  const Seating& first = seatings.front();
  const Point point = point_of(study, *real.front(), w, 2);
  if (std::ranges::count(seatings, first) == std::ssize(seatings) ||
      !is_left_open(point, definition, "recorded_on", "same"))
    return;
  const Yaml processor = Yaml::scalar(first.processor, real.front()->where);
  std::vector<Setting> anchor{{"recorded_on", processor}};
  if (is_left_open(point, definition, "recorded_per_node", "0")) {
    const std::string ranks =
        fmt::format("{} * {}", usual_node_of(processor).number("nodes.sockets"), first.on_a_socket);
    anchor.push_back({"recorded_per_node", Yaml::scalar(ranks, processor.where())});
  }
  study.workloads[w].anchored_on = real.front()->name;
  for (Candidate* candidate : real)
    candidate->overrides[w].insert(candidate->overrides[w].begin(), anchor.begin(), anchor.end());
}

}  // namespace

void settle_workloads(Study& study) {
  std::vector<Platform> nodes;
  nodes.reserve(study.candidates.size());
  for (const Candidate& candidate : study.candidates) nodes.push_back(nodes_of(candidate));
  for (std::size_t w = 0; w < study.workloads.size(); ++w) {
    fill_nodes(study, w, nodes);
    anchor_computing(study, w, nodes);
    StudyWorkload& workload = study.workloads[w];
    workload.scaling_is_guessed =
        is_left_open(point_of(study, study.candidates.front(), w, 2),
                     workload.scenario.definition(), "scaling", "guessed_scaling");
  }
}

}  // namespace weft
