#include "report/scores/validation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/text.hpp"
#include "report/pictures/result_charts.hpp"
#include "report/pictures/run_view.hpp"
#include "report/scores/overview.hpp"
#include "report/scores/score.hpp"

namespace weft {
namespace {

Table errors_table(const std::vector<Score>& scores) {
  Table table({"measurement", "class", "median", "p90", "tolerance", ""});
  for (const Score& one : scores) {
    const ErrorSummary errors = summarise(one.errors());
    table.add({one.measurement.label(), name_of(one.measurement.error_class()),
               percent_cell(errors.median), percent_cell(errors.p90),
               percent_cell(tolerance_of(one.measurement)), passes(one) ? "" : "FAILED"});
  }
  return table;
}

/// A calibrated case counts as unfitted too, if it was also scored before its calibration.
std::optional<ErrorSummary> errors_in(std::vector<Verdict> verdicts, ErrorClass error_class) {
  for (Verdict& verdict : verdicts) {
    if (error_class == ErrorClass::unfitted && !verdict.uncalibrated.empty())
      verdict.scores = verdict.uncalibrated;
  }
  return mean_errors(verdicts, error_class);
}

Table classes_table(const std::vector<Verdict>& verdicts) {
  Table table({"case", "fitted", "other benchmarks, more pairs", "collectives", "forced algorithms",
               "another link or limit", "unfitted"});
  const auto add_row = [&](const std::string& name, const std::vector<Verdict>& group) {
    std::vector<Cell> row{name};
    for (const ErrorClass error_class : error_classes) {
      const auto errors = errors_in(group, error_class);
      row.push_back(errors
                        ? Cell(errors->median, fmt::format("{:.1f}% / {:.1f}%",
                                                           100 * errors->median, 100 * errors->p90))
                        : Cell());
    }
    table.add(std::move(row));
  };
  for (const Verdict& verdict : verdicts) add_row(verdict.name, {verdict});
  if (verdicts.size() > 1) add_row("mean", verdicts);
  return table;
}

Json errors_json(const ErrorSummary& errors) {
  return Json::object(
      {{"points", errors.points}, {"median_error", errors.median}, {"p90_error", errors.p90}});
}

Json classes_json(const std::vector<Verdict>& verdicts) {
  Json classes = Json::object();
  for (const ErrorClass error_class : error_classes) {
    if (const auto errors = mean_errors(verdicts, error_class))
      classes.add(std::string(name_of(error_class)), errors_json(*errors));
  }
  return classes;
}

Json lessons_json(const std::vector<Lesson>& lessons) {
  Json list = Json::array();
  for (const auto& [part, keys, learnt_from] : lessons)
    list.push(Json::object({{"part", part}, {"keys", Json(keys)}, {"learnt_from", learnt_from}}));
  return list;
}

Json measurement_json(const Verdict& verdict, std::size_t index) {
  const Score& one = verdict.scores[index];
  Json json =
      score_json(one, verdict.uncalibrated.empty() ? nullptr : &verdict.uncalibrated[index]);
  json.add("case", verdict.name).add("tolerance", tolerance_of(one.measurement));
  json.add("passed", passes(one)).add("cores_per_node", verdict.platform.cores_per_node());
  for (const ResolvedValue& value : verdict.platform.with(one.measurement.settings).values()) {
    const std::string& key = value.key;
    if (key == "network.transport" || key == "mpi.library" || key == "nodes.processor")
      json.add(key.substr(key.find('.') + 1), value.value.text());
  }
  return json;
}

Table every_scored_point(const std::vector<Verdict>& verdicts) {
  Table table({"case", "measurement", "benchmark", "nodes", "per_node", "use", "class", "unit",
               "size", "measured", "predicted", "error", "predicted_low", "predicted_high"});
  for (const Verdict& verdict : verdicts) {
    for (const Score& one : verdict.scores) {
      const Measurement& run = one.measurement;
      const std::vector<double> errors = one.errors();
      for (std::size_t i = 0; i < errors.size(); ++i) {
        const std::optional<Range> range = predicted_range(one, i);
        table.add({verdict.name, run.label(), run.benchmark.name(), run.shape.nodes,
                   run.shape.per_node, name_of(run.use), name_of(run.error_class()),
                   run.benchmark.unit(), run.points[i].size, run.points[i].value, one.predicted[i],
                   errors[i], range ? Cell(range->low) : Cell(),
                   range ? Cell(range->high) : Cell()});
      }
    }
  }
  return table;
}

Document case_section(const Verdict& verdict, bool brief) {
  const Document points = score_points(verdict.scores, brief);
  Document section;
  section.add(points, In::text).section(verdict.name);
  for (const std::string& message : verdict.notices) section.note("Note: " + message, In::page);
  if (!verdict.left_out.empty()) {
    std::vector<std::string> parts;
    for (const Lesson& lesson : verdict.left_out) {
      if (parts.empty() || parts.back() != lesson.part) parts.push_back(lesson.part);
    }
    section.text("Scored without what the catalogue learnt from this case: " +
                 join(views_of(parts), ", ") + ".");
  }
  section.table(errors_table(verdict.scores));
  section.later(In::page, [&verdict, points](Document& page) {
    add_charts(page, verdict_charts(verdict));
    add_platform(page.add(points), verdict.platform);
  });
  return section;
}

}  // namespace

Document validation_document(const std::vector<Case>& cases, const std::vector<Verdict>& verdicts,
                             bool brief) {
  Document document;
  Document sections;
  Table described({"case", "description", "source", "calibrated", "left_out", "classes",
                   "uncalibrated", "warnings"});
  Json measurements = Json::array();
  std::vector<std::string> names;
  std::size_t scores = 0;
  std::size_t failures = 0;
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    const Verdict& verdict = verdicts[i];
    names.push_back(verdict.name);
    std::ranges::copy(verdict.notices, std::back_inserter(document.notices));
    sections.add(case_section(verdict, brief || verdicts.size() > 1));
    const auto errors = summarise(verdict.uncalibrated, ErrorClass::unfitted);
    described.add({verdict.name, cases[i].description, cases[i].source,
                   Json(static_cast<bool>(summarise(verdict.scores, ErrorClass::fit))),
                   lessons_json(verdict.left_out), classes_json({verdict}),
                   errors ? errors_json(*errors) : Json(), Json(verdict.notices)});
    for (std::size_t k = 0; k < verdict.scores.size(); ++k) {
      ++scores;
      failures += passes(verdict.scores[k]) ? 0U : 1U;
      measurements.push(measurement_json(verdict, k));
    }
  }
  const std::string conclusion =
      failures == 0
          ? "Passed: every median error is within its tolerance."
          : fmt::format("Failed: the median error is above its tolerance in {} of {}.", failures,
                        count_of(static_cast<std::int64_t>(scores), "measurement"));
  document.title = "Simulated against measured";
  document.subtitle = some_of(names);
  // A page starts with the conclusion, and a terminal is read from its end.
  document.add(sections, In::text).verdict(conclusion, failures > 0, In::page);
  document.text("Error, median / 90th percentile. All but the class 'fit' are of predictions.");
  document.table(classes_table(verdicts)).verdict(conclusion, failures > 0, In::text);
  document.note(how_to_read_scores, In::page).add(std::move(sections), In::page);
  document.data("passed", failures == 0).data("classes", classes_json(verdicts));
  document.table("cases", std::move(described), In::json).data("measurements", measurements);
  document.table(every_scored_point(verdicts), In::csv);
  document.later(In::plot, [&verdicts, brief](Document& plot) {
    for (const Verdict& verdict : verdicts) {
      add_plot(plot,
               brief ? overview_charts(verdict) : verdict_charts(verdict, verdicts.size() > 1), {});
    }
  });
  return document;
}

}  // namespace weft
