#include "cli/explanation_json.hpp"

#include "report/run/result.hpp"

namespace weft {
namespace {

Json json_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

Json figure_value(const Figure& figure) {
  return figure.hung || figure.name.empty() ? Json() : Json(figure.value);
}

Json parts_json(const CriticalPath& path) {
  Json parts = Json::object();
  for (const PathPart part : path.ranked()) parts.add(std::string(name_of(part)), path[part]);
  return parts;
}

Json protocol_json(const ProtocolUse& use) {
  return Json::object({{"on_node", use.on_node},
                       {"protocol", use.protocol},
                       {"rendezvous", use.rendezvous},
                       {"smallest", use.smallest},
                       {"largest", use.largest},
                       {"messages", use.messages}});
}

Json algorithm_json(const AlgorithmUse& use) {
  return Json::object({{"collective", use.collective},
                       {"algorithm", use.algorithm},
                       {"smallest", use.smallest},
                       {"largest", use.largest}});
}

Json ends_json(const Ends& ends) {
  return Json::object({{"from", ends.from}, {"to", ends.to}});
}

Json bystander_json(const Bystander& victim) {
  return ends_json(victim.nodes)
      .add("stopped_at", ends_json(victim.stopped_at))
      .add("held", victim.held);
}

Json back_pressure_json(const BackPressure& one) {
  return Json::object({{"root", ends_json(one.root)},
                       {"senders", one.senders},
                       {"slow_receiver", one.slow_receiver},
                       {"victim_count", one.victim_count},
                       {"victims", array_of(one.victims, bystander_json)}});
}

Json explained_run_json(const ExplainedRun& run) {
  const Breakdown& breakdown = run.breakdown;
  const Bottleneck& limit = breakdown.bottleneck;
  Json timed;
  if (breakdown.timed) {
    timed =
        Json::object({{"time", breakdown.timed->total()}, {"parts", parts_json(*breakdown.timed)}});
  }
  Json gains = Json::object();
  for (const Gain& gain : run.gains) gains.add(gain.name, gain.saved);
  return Json::object(
      {{"label", run.label},
       {"params", params_json(breakdown.result)},
       {"status", breakdown.result.status()},
       {"time", breakdown.result.report.time},
       {"parts", parts_json(breakdown.whole)},
       {"timed", timed},
       {"figure", Json::object({{"name", run.figure.name},
                                {"value", figure_value(run.figure)},
                                {"unit", run.figure.unit},
                                {"measured", run.measured}})},
       {"bottleneck", run.figure.hung ? Json()
                                      : Json::object({{"kind", std::string(name_of(limit.kind))},
                                                      {"share", limit.share},
                                                      {"detail", limit.detail}})},
       {"protocols", array_of(breakdown.protocols, protocol_json)},
       {"algorithms", array_of(breakdown.algorithms, algorithm_json)},
       {"back_pressure", array_of(run.back_pressure, back_pressure_json)},
       {"gains", gains}});
}

Json experiment_json(const Experiment& experiment) {
  return Json::object(
      {{"key", experiment.key},
       {"native_name", json_or_null(experiment.native_name)},
       {"from", json_or_null(experiment.from)},
       {"to", experiment.to},
       {"set", experiment.settings},
       {"native_setting", json_or_null(experiment.native_setting)},
       {"mechanism", experiment.mechanism},
       {"figures", Json::array({figure_value(experiment.first), figure_value(experiment.second)})},
       {"removed", experiment.removed}});
}

Json cause_json(const Experiment* cause) {
  return cause == nullptr ? Json() : experiment_json(*cause);
}

Json finding_json(const Finding& finding) {
  return Json::object({{"kind", std::string(name_of(finding.kind))},
                       {"key", finding.key},
                       {"runs", Json::array({finding.first, finding.second})},
                       {"metric", finding.figures ? Json(finding.figures->front().name) : Json()},
                       {"luck", json_or_null(finding.luck)},
                       {"observation", finding.observation},
                       {"cause", cause_json(finding.cause ? &*finding.cause : nullptr)},
                       {"others", array_of(finding.others, experiment_json)},
                       {"ruled_out", finding.ruled_out},
                       {"reduced_to", finding.reduced_to},
                       {"untried", finding.untried},
                       {"account", finding.account}});
}

Json eager_trial_json(const EagerTrial& trial) {
  return Json::object({{"limit", trial.limit},
                       {"relative_time", trial.hangs ? Json() : Json(trial.relative_time)},
                       {"buffer_memory", trial.buffer_memory},
                       {"set", trial.settings}});
}

Json eager_advice_json(const EagerAdvice& advice) {
  return Json::object({{"key", advice.key},
                       {"native_name", json_or_null(advice.native_name)},
                       {"present", eager_trial_json(advice.present)},
                       {"best", eager_trial_json(advice.best)},
                       {"trials", array_of(advice.trials, eager_trial_json)},
                       {"advice", advice.text}});
}

Json diagnosis_json(const Diagnosis& diagnosis) {
  return Json::object({{"median_error", diagnosis.median_error},
                       {"worst_error", diagnosis.worst_error},
                       {"fault", cause_json(diagnosis.fault ? &*diagnosis.fault : nullptr)},
                       {"median_error_with_fault",
                        diagnosis.fault ? Json(diagnosis.median_error_with_fault) : Json()},
                       {"rivals", array_of(diagnosis.rivals, experiment_json)}});
}

}  // namespace

Json explanation_json(const Explanation& explanation) {
  return Json::object(
      {{"scenario", explanation.scenario},
       {"summary", explanation.summary},
       {"cause", cause_json(explanation.cause())},
       {"runs", array_of(explanation.runs, explained_run_json)},
       {"findings", array_of(explanation.findings, finding_json)},
       {"remedies", array_of(explanation.remedies, experiment_json)},
       {"eager_limits", array_of(explanation.eager_limits, eager_advice_json)},
       {"diagnosis", explanation.diagnosis ? diagnosis_json(*explanation.diagnosis) : Json()}});
}

}  // namespace weft
