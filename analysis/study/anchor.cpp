#include "analysis/study/anchor.hpp"

#include <fmt/core.h>

#include <algorithm>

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
  return {nodes.value(std::string(keys::processor)).value.text(),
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

}  // namespace

void anchor_computing(Study& study) {
  std::vector<Platform> nodes;
  for (const Candidate& candidate : study.candidates) {
    // The rates of a processor that only stands for those of its day would decide nothing fairly.
    if (nodes.emplace_back(nodes_of(candidate)).number("nodes.processor.cores") == 0) return;
  }
  for (std::size_t w = 0; w < study.workloads.size(); ++w) {
    const Definition& definition = study.workloads[w].scenario.definition();
    std::vector<Seating> seatings;
    for (const Candidate& candidate : study.candidates)
      seatings.push_back(
          seating_of(nodes[seatings.size()], point_of(study, candidate, w, 2), definition));
    const Seating& first = seatings.front();
    const Point point = point_of(study, study.candidates.front(), w, 2);
    if (std::ranges::count(seatings, first) == std::ssize(seatings) ||
        !is_left_open(point, definition, "recorded_on", "same"))
      continue;
    const Yaml processor = Yaml::scalar(first.processor, study.candidates.front().where);
    std::vector<Setting> anchor{{"recorded_on", processor}};
    if (is_left_open(point, definition, "recorded_per_node", "0")) {
      const std::string ranks = fmt::format(
          "{} * {}", usual_node_of(processor).number("nodes.sockets"), first.on_a_socket);
      anchor.push_back({"recorded_per_node", Yaml::scalar(ranks, processor.where())});
    }
    study.workloads[w].is_anchored = true;
    for (Candidate& candidate : study.candidates)
      candidate.overrides[w].insert(candidate.overrides[w].begin(), anchor.begin(), anchor.end());
  }
}

}  // namespace weft
