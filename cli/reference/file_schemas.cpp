#include <algorithm>

#include "cli/reference/reference.hpp"
#include "cli/reference/schema_parts.hpp"
#include "scenarios/step_syntax.hpp"

namespace weft::json_schema {
namespace {

Json record_of(const FieldKeys& keys) {
  Json::Fields fields;
  for (const auto* group : {&keys.required, &keys.optional, &keys.words}) {
    for (const std::string_view name : *group) {
      Json value = scalar();
      if (name == "do" || name == "then" || name == "else") value = reference_to("steps");
      if (name == "let") value = map_of(scalar());
      if (name == "break") value = of_type({"null"});
      fields.emplace_back(name, value);
    }
  }
  return record(fields, keys.required);
}

Json any_step() {
  Json::Items forms;
  std::vector<std::string_view> bare_words = {"break"};
  for (const auto& [name, keys, flat] : step_syntax()) {
    if (flat) {
      FieldKeys named = keys;
      named.required = {name};
      forms.push_back(record_of(named));
      continue;
    }
    if (keys.required.empty() && name != "compute") bare_words.push_back(name);
    const bool names_request =
        keys.required.empty() && std::ranges::count(keys.words, "request") != 0;
    const Json value = names_request ? any_of({scalar(), record_of(keys)}) : record_of(keys);
    forms.push_back(record({{std::string(name), value}}, {name}));
  }
  forms.push_back(one_of(bare_words));
  return any_of(forms);
}

auto platform_key() {
  return key("platform", "A built-in name, a path, or the platform written in place.",
             any_of({name_or_path({"platform"}), reference_to("platform")}));
}

auto about_key() {
  return key("about", "More to say, in a paragraph.");
}

Json::Fields with_shape_keys(Json::Fields keys) {
  keys.insert(keys.end(),
              {key("nodes", "Nodes in the job."), key("per_node", "Ranks on each node."),
               key("ranks", "Ranks in all, if the last node is part full."),
               key("cores", "The core of each rank.", Json::object()),
               key("map_by", "How ranks are placed.",
                   of_type({"string"}).add("examples", names({"core", "socket", "node"})))});
  return keys;
}

Json scenario_file() {
  const Json anything = Json::object();
  return record(with_shape_keys(file_keys({
      about_key(),
      platform_key(),
      key("layer", "What the program runs on in place of MPI.",
          any_of({scalar(), record_of({{"name"}, {"verb", "inline", "mtu", "queue_pairs"}})})),
      key("computing", "The node on which the times of 'compute' were taken.",
          record_of({{"memory_bound"}, {"per_node", "processor"}})),
      key("uncertainty", "A factor that widens the ranges, for what the scenario assumes."),
      key("threads", "Threads in each rank."),
      key("params", "Names for values, which --set may change.", map_of(scalar())),
      key("sweep", "Values for parameters or platform keys; every combination runs.",
          map_of(anything)),
      key("require", "Conditions that the job must meet.",
          list_of(record_of({{"that"}, {}, {"message"}}))),
      key("communicators", "Named splits of the ranks.", map_of(record_of({{"color"}, {"key"}}))),
      key("program", "The steps that every rank runs.", reference_to("steps")),
      key("trace", "A recorded program to replay, in place of 'program'."),
      key("metrics", "Figures to work out from a run.", map_of(record_of({{"value"}, {"unit"}}))),
      key("measured", "Real figures to show beside the metrics.", list_of(map_of(scalar()))),
      key("faults", "Faults to inject.",
          list_of(record_of({{"kind"}, {"if", "at", "rank", "peer", "duration", "node", "port"}}))),
  })));
}

Json case_file() {
  const auto one_or_many = [](const Json& item) { return any_of({item, list_of(item)}); };
  const Json measurement = record(
      with_shape_keys({
          key("benchmark", "What was run.", name_or_path({"benchmark"})),
          key("use", "Whether calibration may use it.", one_of({"fit", "predict"})),
          key("set", "What differed in this run.", map_of(Json::object())),
          key("tolerance", "The largest median error that passes."),
          key("points", "A figure, or a list of repeats, for each size.",
              map_of(one_or_many(scalar()))),
          key("file", "Benchmark output to read, in place of 'points'.", one_or_many(scalar())),
          key("where", "The rows of a CSV 'file' to take: a value for each column.",
              map_of(scalar())),
      }),
      {"benchmark", "nodes", "per_node"});
  return record(file_keys({
                    about_key(),
                    platform_key(),
                    key("source", "Who measured it, and where it is published."),
                    key("tolerance", "The largest median error that passes, or one for each class.",
                        any_of({scalar(), map_of(scalar())})),
                    key("measurements", "The measured curves.", list_of(measurement)),
                }),
                {"platform", "measurements"});
}

Json study_file() {
  const auto one_or_many = [](const Json& item) { return any_of({item, list_of(item)}); };
  const auto set = key("set", "Platform keys and parameters to change.", map_of(Json::object()));
  const auto scaling = key("scaling", "Whether the problem grows with the ranks, or is fixed.",
                           one_of({"weak", "strong"}));
  const Json parts = record_of({{}, {"node", "adapter", "switch", "spine", "cable", "fixed"}});
  const auto with_cluster_keys = [&](Json::Fields keys) {
    keys.insert(
        keys.end(),
        {platform_key(), set,
         key("nodes", "The sizes of cluster to compare.", one_or_many(scalar())),
         key("per_node", "Ranks on each node."), key("prices", "The price of each part.", parts),
         key("power", "The watts that each part draws.", parts)});
    return keys;
  };
  const Json scenario = name_or_path({"pattern"});
  const Json workload =
      record({key("scenario", "A built-in name, a scenario or a trace.", scenario),
              key("name", "Its name in the results."),
              key("weight", "How much it counts beside the others."), scaling, set},
             {"scenario"});
  return record(
      file_keys(with_cluster_keys({
          about_key(),
          scaling,
          key("workloads", "What the cluster is to run.",
              one_or_many(any_of({scenario, workload}))),
          key("candidates", "The networks to compare, by name.",
              map_of(record(with_cluster_keys({key("description", "A few words about it.")})))),
          key("currency", "Written after each price."),
          key("prices_from", "Where the prices come from, to be shown with the result."),
          key("years", "How long the cluster will run."),
          key("electricity", "The price of a kWh."),
          key("budget", "Search for the fastest cluster that costs no more."),
          key("oversubscription", "The ratios of fat tree that the search tries.",
              one_or_many(scalar())),
          key("max_nodes", "The most nodes that any search tries."),
          key("samples", "Runs from which to work out each uncertainty."),
          key("catalogue_uncertainty", "How far off a value that was not calibrated may be."),
      })),
      {"workloads", "candidates"});
}

std::pair<std::string, Json> whole_file(const std::string& kind, const Json& body,
                                        const Json::Fields& definitions) {
  return {kind, Json::object({{"$schema", "http://json-schema.org/draft-07/schema#"},
                              {"title", "Weft " + kind},
                              {"allOf", Json::array({body})},
                              {"definitions", Json::object(definitions)}})};
}

}  // namespace
}  // namespace weft::json_schema

weft::Json::Fields weft::file_schemas() {
  using namespace json_schema;
  const Json::Fields::value_type cluster = {"platform", platform()};
  const Json steps = any_of({list_of(reference_to("step")), reference_to("step")});
  return {
      whole_file("platform", reference_to("platform"), {cluster}),
      whole_file("scenario", scenario_file(), {cluster, {"step", any_step()}, {"steps", steps}}),
      whole_file("case", case_file(), {cluster}), whole_file("study", study_file(), {cluster})};
}
