#include "cli/result_json.hpp"

#include "cli/json_array.hpp"

namespace weft {
namespace {

Json counts_json(const RequestCounts& counts) {
  return Json::object({{"posted", counts.posted}, {"completed", counts.completed}});
}

Json metrics_json(const std::vector<Metric>& metrics) {
  Json object = Json::object();
  for (const Metric& metric : metrics) {
    Json entry = Json::object({{"value", metric.value}, {"unit", metric.unit}});
    if (!metric.source.empty()) entry.add("source", metric.source);
    object.add(metric.name, std::move(entry));
  }
  return object;
}

Json node_json(const NodeUse& node) {
  return Json::object({{"cpu", node.cpu},
                       {"cpu_in_hang", node.cpu_in_hang},
                       {"buffer_memory", node.buffer_memory}});
}

Json link_json(const LinkLoad& link) {
  return Json::object(
      {{"from", link.from}, {"to", link.to}, {"bytes", link.bytes}, {"busy", link.busy}});
}

Json stuck_json(const StuckThread& thread) {
  return Json::object({{"rank", thread.rank},
                       {"thread", thread.thread},
                       {"call", thread.call},
                       {"file", thread.where.file},
                       {"line", thread.where.line},
                       {"reason", thread.reason},
                       {"waits_for", thread.waits_for},
                       {"spinning", thread.spinning}});
}

}  // namespace

Json params_json(const Result& result) {
  Json object = Json::object();
  for (const ParameterValue& parameter : result.params) {
    object.add(parameter.name,
               std::visit([](const auto& value) { return Json(value); }, parameter.value));
  }
  return object;
}

Json hang_json(const Hang& hang, Blame blame) {
  if (hang.stuck.empty() && hang.transport_faults.empty()) return {};
  return Json::object({{"blame", name_of(blame)},
                       {"transport_faults", hang.transport_faults},
                       {"stuck", array_of(hang.stuck, stuck_json)}});
}

Json unmatched_json(const std::vector<UnmatchedMessages>& unmatched) {
  return array_of(unmatched, [](const UnmatchedMessages& messages) {
    return Json::object({{"from", messages.from},
                         {"to", messages.to},
                         {"tag", messages.tag},
                         {"size", messages.size},
                         {"count", messages.count},
                         {"file", messages.where.file},
                         {"line", messages.where.line},
                         {"discarded", messages.discarded}});
  });
}

Json to_json(const Result& result) {
  const JobReport& report = result.report;
  Json entry = Json::object();
  entry.add("params", params_json(result)).add("platform", result.platform);
  entry.add("nodes", result.shape.nodes)
      .add("per_node", result.shape.per_node)
      .add("ranks", result.shape.ranks);
  entry.add("status", result.status()).add("time", report.time);
  entry.add("messages", report.messages).add("bytes", report.bytes);
  entry.add("metrics", metrics_json(result.metrics)).add("measured", metrics_json(result.measured));
  entry.add("sends", counts_json(report.sends)).add("receives", counts_json(report.receives));
  entry.add("peak_unexpected", report.peak_unexpected).add("buffer_memory", result.buffer_memory());
  entry.add("rnr_stalls", report.rnr_stalls).add("retransmissions", report.retransmissions);
  entry.add("exit_time", report.exit_time).add("events", report.events);
  entry.add("cycle", report.hang.cycle)
      .add("hang", hang_json(report.hang, blame_for(report.hang)))
      .add("unmatched", unmatched_json(report.unmatched));
  entry.add("notices", report.notices);
  entry.add("busiest_links", array_of(report.busiest_links, link_json));
  entry.add("node_use", array_of(report.nodes, node_json));
  return entry;
}

}  // namespace weft
