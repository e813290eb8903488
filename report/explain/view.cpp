#include "report/explain/view.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/text.hpp"
#include "report/check/hang.hpp"
#include "report/explain/diagnosis.hpp"
#include "report/explain/pictures.hpp"
#include "report/explain/runs.hpp"
#include "report/explain/wording.hpp"
#include "report/pictures/result_charts.hpp"
#include "report/run/result.hpp"
#include "report/shell_word.hpp"

namespace weft {
namespace {

/// The flags that make the settings; "" if there are none.
std::string repeat_text(const std::vector<Setting>& settings, const char* lead = "To repeat it:") {
  std::string text = settings.empty() ? "" : lead;
  for (const Setting& setting : settings) {
    const char* flag = setting.key == "nodes"      ? " --nodes "
                       : setting.key == "per_node" ? " --per-node "
                                                   : nullptr;
    text += flag != nullptr ? flag + setting.value.dump_line()
                            : " --set " + shell_word(assignments_of({setting}).front());
  }
  return text;
}

Json experiment_json(const Experiment& experiment) {
  return Json::object({{"key", experiment.key},
                       {"native_name", text_or_null(experiment.native_name).value()},
                       {"from", text_or_null(experiment.from).value()},
                       {"to", experiment.to},
                       {"set", assignments_of(experiment.settings)},
                       {"native_setting", text_or_null(experiment.native_setting).value()},
                       {"mechanism", mechanism_text(experiment.mechanism)},
                       {"figures", Json::array({judged_cell(experiment.first).value(),
                                                judged_cell(experiment.second).value()})},
                       {"removed", experiment.removed}});
}

Document finding_section(const Explanation& explanation, std::size_t index) {
  const Finding& finding = explanation.findings[index];
  const Question& question = finding.question;
  const Causes& causes = finding.causes;
  const FindingText text = finding_text(explanation, index);
  std::vector<Document> sides(1);
  // The observation of a lone finding has just been given as the answer.
  if (explanation.findings.size() > 1) sides[0].text(text.observation);
  for (const std::string& paragraph : text.account) sides[0].text(paragraph);
  if (causes.best) sides[0].preformatted(repeat_text(causes.best->settings));
  // With a fault, the setting was moved on another platform than the one that the page shows.
  const bool has_fault =
      explanation.diagnosis && explanation.diagnosis->verdict == Diagnosis::Verdict::fault;
  if (const auto proof = proof_chart(finding); proof && !has_fault)
    sides.emplace_back().chart(*proof);
  return Document()
      .section(text.name)
      .columns(std::move(sides))
      .data("kind", std::string(name_of(question.kind)))
      .data("key", question.key)
      .data("runs", Json::array({question.first(), question.second()}))
      .data("metric", finding.slow.subject.metric > 0 ? Json(finding.slow.figure.name) : Json())
      .data("luck", text_or_null(text.luck).value())
      .data("observation", text.observation)
      .data("cause", causes.best ? experiment_json(*causes.best) : Json())
      .data("others", array_of(causes.others, experiment_json))
      .data("ruled_out", causes.ruled_out)
      .data("reduced_to", assignments_of(causes.reduced_to))
      .data("untried", causes.untried)
      .data("account", text.account);
}

Table remedies_table(const std::vector<Experiment>& remedies) {
  Table table;
  for (const Experiment& remedy : remedies) {
    table.record({{"time saved", share_cell(remedy.removed)},
                  {spaced(remedy.first.name), judged_cell(remedy.second)},
                  {"change", change_text(remedy)}});
  }
  return table;
}

Table eager_trials_table(const std::vector<EagerTrial>& trials) {
  Table table;
  for (const EagerTrial& trial : trials) {
    const std::string change = fmt::format("{:+.1f}%", 100 * (trial.relative_time - 1));
    table.record({{"limit", trial.limit},
                  {{"relative_time", "time, against now"},
                   trial.hangs ? Cell(Json(), "hangs") : Cell(trial.relative_time, change)},
                  {{"buffer_memory", "buffers on the fullest node"},
                   Cell(trial.buffer_memory, memory_text(trial.buffer_memory))},
                  {"set", Json(assignments_of(trial.settings))}});
  }
  return table;
}

Document eager_advice_part(const EagerAdvice& advice) {
  const auto trial_json = [](const EagerTrial& trial) {
    return std::get<Json::Items>(eager_trials_table({trial}).json().value()).front();
  };
  const std::string text = eager_advice_text(advice);
  const Table trials = eager_trials_table(advice.trials);
  return Document()
      .columns({Document().text(text).preformatted(repeat_text(advice.best.settings)),
                Document().table(trials, In::page)})
      .data("key", advice.key)
      .data("native_name", text_or_null(advice.native_name).value())
      .data("present", trial_json(advice.present))
      .data("best", trial_json(advice.best))
      .data("trials", trials.json())
      .data("advice", text);
}

Json diagnosis_json(const Diagnosis& diagnosis) {
  const std::vector<PossibleCause>& causes = diagnosis.causes;
  const bool found = diagnosis.verdict == Diagnosis::Verdict::fault;
  Json rivals = Json::array();
  for (std::size_t i = 1; found && i < causes.size(); ++i)
    rivals.push(experiment_json(causes[i].experiment));
  return Json::object({{"median_error", diagnosis.misfit.median},
                       {"worst_error", diagnosis.misfit.worst},
                       {"fault", found ? experiment_json(causes[0].experiment) : Json()},
                       {"median_error_with_fault", found ? Json(causes[0].misfit.median) : Json()},
                       {"rivals", rivals}});
}

Json possible_cause_json(const PossibleCause& cause) {
  return Json::object({{"kind", std::string(prior_of(cause.hypothesis()).kind)},
                       {"hypothesis", mechanism_text(cause.experiment.mechanism)},
                       {"error_left", cause.misfit.median},
                       {"worst_error_left", cause.misfit.worst},
                       {"confirm", confirmation_text(cause)},
                       {"set", assignments_of(cause.experiment.settings)}});
}

Document causes_part(const Diagnosis& diagnosis) {
  Document part;
  part.data("verdict", std::string(name_of(diagnosis.verdict)))
      .data("causes", array_of(diagnosis.causes, possible_cause_json))
      .data("warnings", diagnosis.warnings)
      .list(diagnosis.warnings, In::page)
      .section(diagnosis.verdict == Diagnosis::Verdict::fault ? "Causes to rule out, in order"
                                                              : "What may be part of it");
  int number = 0;
  for (const PossibleCause& cause : diagnosis.causes) {
    const std::string left =
        cause.figures.empty()
            ? ""
            : fmt::format("It leaves a median error of {}, and {} at worst.",
                          percent_text(cause.misfit.median), percent_text(cause.misfit.worst));
    part.heading(fmt::format("{}. {}", ++number, spaced(prior_of(cause.hypothesis()).kind)))
        .text(sentences_text({mechanism_text(cause.experiment.mechanism), left}) + "\n" +
              confirmation_text(cause))
        .preformatted(repeat_text(cause.experiment.settings, "For 'weft bench' to simulate it:"));
  }
  return part;
}

/// The head of the text and of the page. A page puts a long answer's later sentences under the
/// curves.
void add_answer(Document& document, const Explanation& explanation, const JobOptions& options) {
  const ProfiledRuns& runs = explanation.runs;
  const std::vector<Result> results = results_of(runs);
  const std::string& platform = results.front().platform;
  std::string heading = heading_of(explanation.scenario, results);
  if (runs.size() == 1 && !runs.front().label.empty()) heading += ", with " + runs.front().label;
  document.title = title_of(explanation.scenario) + ", explained";
  document.subtitle = subtitle_of(runs.front().subject.scenario, results);
  if (explanation.diagnosis) {
    heading = explanation.scenario + " against " + platform;
    document.subtitle = "Measurements against the platform " + platform;
  }
  const std::vector<std::string> summary = summary_of(explanation);
  const bool is_faulty =
      explanation.diagnosis && explanation.diagnosis->verdict != Diagnosis::Verdict::healthy;
  const auto rest = summary.size() > 3 ? summary.begin() + 2 : summary.end();
  document.data("scenario", explanation.scenario)
      .data("summary", summary)
      .lines(heading, In::text)
      .verdict(join(std::vector<std::string_view>(summary.begin(), rest), "\n"),
               explanation.any_hang() || is_faulty, In::page)
      .text(explanation.about)
      .section("Answer", In::text);
  if (summary.size() == 1) document.text(summary.front(), In::text);
  if (summary.size() > 1) document.list(summary, In::text);
  document.later(In::page, [&explanation, options](Document& page) {
    const std::vector<Chart> curves = explained_curves(explanation, options);
    if (!curves.empty()) add_charts(page.section("Results"), curves);
  });
  document.list({rest, summary.end()}, In::page);
}

void add_drawn_runs(Document& page, const Explanation& explanation, const RunViews& views) {
  if (const Chart path = path_chart(views);
      path.x.categories.size() > 1 && !explanation.diagnosis) {
    std::vector<Document> sides{Document().chart(path)};
    if (const Table changes = path_changes_table(explanation); !changes.rows().empty())
      sides.emplace_back().table(changes);
    page.section("Where the time goes").columns(std::move(sides));
  }
  const std::vector<std::size_t> drawn = runs_to_draw(explanation);
  const auto first = explanation.findings.empty()
                         ? drawn.begin()
                         : std::ranges::find(drawn, explanation.findings.front().question.second());
  add_views(page, "Move through the runs", views, static_cast<std::size_t>(first - drawn.begin()));
}

}  // namespace

Document explanation_document(const Explanation& explanation, const JobOptions& options) {
  const ProfiledRuns& runs = explanation.runs;
  const ProfiledRun& first = runs.front();
  const bool lone = runs.size() == 1 && !explanation.diagnosis;
  const Experiment* cause = explanation.cause();
  const Document all_runs =
      lone ? Document() : Document().section("Runs").add(runs_tables(explanation));

  Document document;
  for (const ProfiledRun& run : runs) {
    const std::vector<std::string>& notices = run.result().report.notices;
    document.notices.insert(document.notices.end(), notices.begin(), notices.end());
  }
  document.drawn_runs = [&explanation, options] {
    RunViews views;
    for (const std::size_t run : runs_to_draw(explanation))
      views.push_back(explained_view(explanation.runs[run], options));
    return views;
  };
  add_answer(document, explanation, options);
  if (const std::optional<Diagnosis>& diagnosis = explanation.diagnosis) {
    document.notices.insert(document.notices.end(), diagnosis->warnings.begin(),
                            diagnosis->warnings.end());
    document.add(causes_part(*diagnosis));
  }
  document.data("cause", cause == nullptr ? Json() : experiment_json(*cause))
      .data("runs", array_of(runs, explained_run_json))
      .table(runs_csv(runs), In::csv)
      .add(all_runs, In::text)
      .section("Critical path", In::text)
      .table(path_changes_table(explanation), In::text);
  if (lone && first.figure.hung) {
    document.section(first.figure.killed ? "Out of memory" : "The hang", In::text)
        .preformatted(describe_hang(first.result()), In::text);
  } else if (lone) {
    document.add(lone_run_sections(first), In::text);
  }

  Json findings = Json::array();
  for (std::size_t i = 0; i < explanation.findings.size(); ++i) {
    Document section = finding_section(explanation, i);
    findings.push(section.json());
    document.add(std::move(section), In::people);
  }
  document.data("findings", findings)
      .section("Back-pressure")
      .table(back_pressure_table(runs))
      .later(In::page,
             [&explanation](Document& page, const RunViews& views) {
               add_drawn_runs(page, explanation, views);
             })
      .section("Sensitivity")
      .table(gains_table(runs))
      .section("Single changes that help")
      // In the terminal, the answer says all that there is to say of a hang's remedy.
      .table(remedies_table(explanation.remedies), first.figure.hung ? In::page : In::people)
      .data("remedies", array_of(explanation.remedies, experiment_json))
      .section("Eager limit");
  Json eager_limits = Json::array();
  for (const EagerAdvice& advice : explanation.eager_limits) {
    Document part = eager_advice_part(advice);
    eager_limits.push(part.json());
    document.add(std::move(part), In::people);
  }
  document.data("eager_limits", eager_limits)
      .data("diagnosis", explanation.diagnosis ? diagnosis_json(*explanation.diagnosis) : Json())
      .add(all_runs, In::page)
      .later(In::page,
             [](Document& page, const RunViews& views) { add_inputs(page, views.front()); })
      .later(In::plot, [&explanation, options](Document& plot, const RunViews& views) {
        add_plot(plot, explained_curves(explanation, options), views);
      });
  return document;
}

}  // namespace weft
