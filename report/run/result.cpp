#include "report/run/result.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <set>

#include "input/text.hpp"
#include "report/check/hang.hpp"
#include "report/ranges.hpp"
#include "scenarios/definition.hpp"
#include "scenarios/scenario.hpp"

namespace weft {
namespace {

std::string job_shape_text(const Result& result) {
  const JobShape& shape = result.shape;
  return fmt::format("{} on {}{}", count_of(shape.ranks, "rank"), count_of(shape.nodes, "node"),
                     result.threads > 1 ? fmt::format(", {} threads each", result.threads) : "");
}

std::string parameter_text(const ParameterValue& parameter, bool readable) {
  const auto* count = std::get_if<std::int64_t>(&parameter.value);
  return readable && count != nullptr && parameter.name == "size" ? to_text(Bytes(*count))
                                                                  : parameter.text;
}

std::string parameters_text(const Result& result, bool only_swept, bool readable) {
  std::string text;
  for (const ParameterValue& parameter : result.params) {
    if (only_swept && !parameter.swept) continue;
    text += fmt::format("{}{}={}", text.empty() ? "" : ", ", parameter.name,
                        parameter_text(parameter, readable));
  }
  return text;
}

Json request_counts_json(const RequestCounts& counts) {
  return Json::object({{"posted", counts.posted}, {"completed", counts.completed}});
}

Json metrics_json(const std::vector<Metric>& metrics) {
  Json object = Json::object();
  for (const Metric& metric : metrics) {
    Json entry = Json::object({{"value", metric.value}, {"unit", metric.unit}});
    if (!metric.source.empty()) entry.add("source", metric.source);
    if (metric.range) entry.add("range", range_cell(metric.range).value());
    object.add(metric.name, std::move(entry));
  }
  return object;
}

Json node_use_json(const NodeUse& node) {
  return Json::object({{"cpu", node.cpu},
                       {"cpu_in_hang", node.cpu_in_hang},
                       {"buffer_memory", node.buffer_memory}});
}

Json link_load_json(const LinkLoad& link) {
  return Json::object(
      {{"from", link.from}, {"to", link.to}, {"bytes", link.bytes}, {"busy", link.busy}});
}

/// One of each that any of the results has in `list`.
std::vector<Metric> metrics_among(const std::vector<Result>& results,
                                  std::vector<Metric> Result::*list) {
  std::vector<Metric> all;
  std::set<std::string> headings;
  for (const Result& result : results) {
    for (const Metric& metric : result.*list) {
      if (headings.insert(metric_heading(metric)).second) all.push_back(metric);
    }
  }
  return all;
}

}  // namespace

std::string heading_of(const std::string& name, const std::vector<Result>& results) {
  const auto shared = [&](const auto& text_of) {
    const std::string first = text_of(results.front());
    const auto agrees = [&](const Result& result) { return text_of(result) == first; };
    return std::ranges::all_of(results, agrees) ? first : "";
  };
  return name + shared([](const Result& result) { return " on " + result.platform; }) +
         shared([](const Result& result) { return ": " + job_shape_text(result); });
}

std::string title_of(const std::string& name) {
  const std::string file = std::filesystem::path(name).filename();
  return file.empty() ? name : file;
}

std::string subtitle_of(const Scenario& scenario, const std::vector<Result>& results) {
  const Yaml description = scenario.definition().document.find("description");
  std::string text = description.is_scalar() ? std::string(trim(description.text())) : "";
  if (!text.empty()) text += text.find_last_of(".?!") == text.size() - 1 ? " " : ". ";
  return text + heading_of("Simulated", results) + ".";
}

std::string point_text(const Result& result, bool readable) {
  return parameters_text(result, true, readable);
}

std::vector<Table::Entry> swept_entries(const Result& result, bool readable) {
  std::vector<Table::Entry> entries;
  for (const ParameterValue& parameter : result.params) {
    if (!parameter.swept) continue;
    Json value = parameter.text;
    if (const auto* real = std::get_if<double>(&parameter.value)) value = *real;
    if (const auto* count = std::get_if<std::int64_t>(&parameter.value))
      value = static_cast<double>(*count);
    entries.push_back({parameter.name, {value, parameter_text(parameter, readable)}});
  }
  return entries;
}

Json params_json(const Result& result) {
  Json object = Json::object();
  for (const ParameterValue& parameter : result.params) {
    object.add(parameter.name,
               std::visit([](const auto& value) { return Json(value); }, parameter.value));
  }
  return object;
}

Cell metric_cell(const std::vector<Metric>& metrics, const std::string& name) {
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  return found == metrics.end() ? Cell() : Cell(found->value);
}

std::string metric_text(const Metric& metric) {
  return figure_text(metric.value) + (metric.unit.empty()    ? ""
                                      : metric.unit == "1/s" ? " /s"
                                                             : " " + metric.unit);
}

std::optional<Range> metric_range(const std::vector<Metric>& metrics, const std::string& name) {
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  return found == metrics.end() ? std::nullopt : found->range;
}

void add_metric_ends(const Result& result, const std::vector<Metric>& metrics,
                     std::vector<Table::Entry>& row) {
  for (const Metric& one : metrics) {
    if (!one.range) continue;
    std::ranges::move(range_entries(one.name, metric_range(result.metrics, one.name),
                                    fmt::format(" ({})", one.unit)),
                      std::back_inserter(row));
  }
}

std::string ranges_note(const std::vector<Result>& results) {
  std::vector<const Circumstances*> runs;
  runs.reserve(results.size());
  for (const Result& result : results) runs.push_back(result.circumstances.get());
  return ranges_note(runs);
}

std::string metric_heading(const Metric& metric) {
  return metric.unit.empty() ? metric.name : fmt::format("{} ({})", metric.name, metric.unit);
}

Document result_fields(const Result& result) {
  constexpr std::size_t most_links = 3;
  const JobReport& report = result.report;
  const auto said_if = [](bool telling) { return telling ? In::all : In::json; };
  Document fields;
  fields.field("params", "parameters", {params_json(result), parameters_text(result, false, false)},
               said_if(!result.params.empty()));
  fields.data("platform", result.platform).data("nodes", result.shape.nodes);
  fields.data("per_node", result.shape.per_node).data("ranks", result.shape.ranks);
  fields.field("status", "status", result.status())
      .field("time", "time",
             {report.time, with_range(to_text(report.time), time_range_cell(result.range))});
  fields.data("range", range_cell(result.range).value());
  fields.data("extrapolated_to", extrapolated_to({result.circumstances.get()}));
  for (const Metric& metric : result.metrics)
    fields.field("", metric.name, with_range(metric_text(metric), range_cell(metric.range)));
  for (const Metric& metric : result.measured) {
    fields.field("", "measured " + metric.name,
                 metric_text(metric) + (metric.source.empty() ? "" : " (" + metric.source + ")"));
  }
  fields.field("messages", "messages",
               {report.messages,
                fmt::format("{}, with {}", report.messages, total_cell(report.bytes).shown())});
  fields.data("bytes", report.bytes).data("metrics", metrics_json(result.metrics));
  fields.data("measured", metrics_json(result.measured));
  fields.data("sends", request_counts_json(report.sends));
  fields.data("receives", request_counts_json(report.receives));
  const auto sends = report.sends.posted - report.sends.completed;
  const auto receives = report.receives.posted - report.receives.completed;
  if (!report.hung && (sends > 0 || receives > 0))
    fields.field("", "left open", fmt::format("{} sends, {} receives", sends, receives));
  fields.field("peak_unexpected", "peak unexpected", report.peak_unexpected);
  const Bytes memory = result.buffer_memory();
  fields.field("buffer_memory", "buffer memory",
               {memory, total_cell(memory).shown() + " on the fullest node"});
  fields.field("rnr_stalls", "RNR stalls", report.rnr_stalls, said_if(report.rnr_stalls > 0));
  fields.field("retransmissions", "retransmissions", report.retransmissions,
               said_if(report.retransmissions > 0));
  fields.field("exit_time", "exit time",
               {report.exit_time, to_text(report.exit_time) + " to unpin buffers"},
               said_if(report.exit_time > Time()));
  const Skipped& skipped = report.skipped;
  fields.field("skipped_iterations", "steady loops",
               {skipped.iterations, fmt::format("{} iterations ({}) worked out from earlier ones",
                                                skipped.iterations, to_text(skipped.time))},
               said_if(skipped.iterations > 0));
  fields.data("skipped_time", skipped.time);
  fields.data("events", report.events).data("cycle", report.hang.cycle);
  fields.data("hang", hang_json(result));
  fields.data("unmatched", unmatched_json(report.unmatched)).data("notices", report.notices);
  fields.data("busiest_links", array_of(report.busiest_links, link_load_json));
  fields.field(
      "node_use", "CPU use",
      {array_of(report.nodes, node_use_json), describe_cpu_use(report.nodes, &NodeUse::cpu)});
  for (std::size_t i = 0; i < std::min(most_links, report.busiest_links.size()); ++i) {
    const LinkLoad& link = report.busiest_links[i];
    fields.field("", i == 0 ? "busiest links" : " ",
                 fmt::format("{} -> {}: {}, busy for {}", link.from, link.to,
                             total_cell(link.bytes).shown(), to_text(link.busy)));
  }
  return fields;
}

Table sweep_table(const std::vector<Result>& results, bool readable) {
  const std::vector<Metric> metrics = metrics_among(results, &Result::metrics);
  const std::vector<Metric> measured = metrics_among(results, &Result::measured);
  const auto unless_zeros = [&](const char* name, std::int64_t JobReport::*count) {
    const auto is_zero = [&](const Result& result) { return result.report.*count == 0; };
    return Column(name, std::ranges::all_of(results, is_zero) ? In::csv : In::all);
  };
  const Column messages = unless_zeros("messages", &JobReport::messages);
  const Column unexpected = unless_zeros("peak_unexpected", &JobReport::peak_unexpected);
  const Column stalls = unless_zeros("rnr_stalls", &JobReport::rnr_stalls);
  const Column resent = unless_zeros("retransmissions", &JobReport::retransmissions);
  Table table;
  for (const Result& result : results) {
    const JobReport& report = result.report;
    std::vector<Table::Entry> row = swept_entries(result, readable);
    row.insert(row.end(), {{"status", result.status()},
                           {"time", report.time},
                           {{"range", In::people}, time_range_cell(result.range)}});
    for (const Metric& one : metrics) {
      row.push_back({metric_heading(one), metric_cell(result.metrics, one.name)});
      row.push_back({{"range", In::people}, range_cell(metric_range(result.metrics, one.name))});
    }
    for (const Metric& one : measured)
      row.push_back({"measured " + metric_heading(one), metric_cell(result.measured, one.name)});
    row.insert(row.end(), {{messages, report.messages},
                           {"bytes", total_cell(report.bytes)},
                           {unexpected, report.peak_unexpected},
                           {"buffer_memory", total_cell(result.buffer_memory())},
                           {stalls, report.rnr_stalls},
                           {resent, report.retransmissions},
                           {{"exit_time", In::csv}, report.exit_time},
                           {{"sends_posted", In::csv}, report.sends.posted},
                           {{"sends_completed", In::csv}, report.sends.completed},
                           {{"receives_posted", In::csv}, report.receives.posted},
                           {{"receives_completed", In::csv}, report.receives.completed}});
    std::ranges::move(range_entries("time", result.range), std::back_inserter(row));
    add_metric_ends(result, metrics, row);
    table.record(std::move(row));
  }
  return table;
}

void add_notices(Document& page, const std::vector<Result>& results) {
  constexpr std::size_t most_notices = 10;
  std::set<std::string> notices;
  for (const Result& result : results) {
    for (const std::string& message : result.report.notices) {
      if (notices.size() < most_notices && notices.insert(message).second)
        page.note("Note: " + message, In::page);
    }
  }
}

}  // namespace weft
