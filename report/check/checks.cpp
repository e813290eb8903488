#include "report/check/checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/check/account.hpp"
#include "report/check/hang.hpp"
#include "report/pictures/run_view.hpp"
#include "report/pictures/wait_graph.hpp"
#include "report/run/result.hpp"

namespace weft {
namespace {

/// "all" or "sampled"; of a program that is not safe, the search ends where that shows.
const char* coverage_of(const HangCheck& check) {
  return !check.safe() ? "until-unsafe" : check.orders.sampled > 0 ? "sampled" : "all";
}

Json tried_values_json(const HangCheck& check) {
  const TriedValues& values = check.values;
  return Json::object({{"orders", check.orders.count},
                       {"coverage", coverage_of(check)},
                       {"most_failed_tests", check.orders.most_failures},
                       {"finishes_at", values.with(Fate::finishes)},
                       {"hangs_at", values.with(Fate::hangs)},
                       {"refused", values.with(Fate::refused)}});
}

Document check_findings(const HangCheck& check) {
  const JobReport& report = check.hung ? check.hung->report : check.given.report;
  const Flaw shown = check.flaw.value_or(Flaw{.hang = report.hang, .unmatched = report.unmatched});
  Table workarounds({"key", "native_name", "present", "needed"});
  for (const Workaround& change : check.workarounds)
    workarounds.add({change.key, change.native_name, change.present, change.needed});
  Document json;
  const bool is_sure = check.doubt.empty();
  const bool is_unsafe = is_sure && !check.safe();
  json.data("safe", is_sure ? Json(check.safe()) : Json()).data("hangs", check.given.report.hung);
  json.data("blame", is_unsafe ? Json(name_of(check.blame())) : Json());
  json.data("hazard", is_unsafe ? Json(name_of(check.hazard)) : Json());
  json.data("doubt", is_sure ? Json() : Json(check.doubt));
  json.data("hangs_from", check.hangs_from());
  json.data("threshold", check.hangs_from() ? Json(check.values.has_threshold()) : Json());
  json.data("unsafe_from", check.unsafe_from).data("searched_to", check.values.greatest());
  json.data("tried", tried_values_json(check));
  json.data("cycle", shown.hang.cycle).table("workarounds", std::move(workarounds));
  const Blame blame = check.flaw ? check.blame() : blame_for(shown.hang);
  json.data("hang", hang_json(shown.hang, is_sure ? std::optional(blame) : std::nullopt));
  json.data("unmatched", unmatched_json(shown.unmatched));
  json.data("order", shown.order).data("problems", shown.problems);
  return json;
}

Table checks_table(const std::vector<HangCheck>& checks) {
  Table table;
  for (const HangCheck& check : checks) {
    const bool safe = check.safe();
    const bool is_unsafe = !safe && check.doubt.empty();
    std::vector<Table::Entry> row = swept_entries(check.given);
    row.insert(row.end(), {{"safe", is_unsafe             ? "no"
                                    : check.doubt.empty() ? "yes"
                                                          : "unknown"},
                           {"status", check.given.status()},
                           {"hangs_from", check.hangs_from()},
                           {"blame", is_unsafe ? name_of(check.blame()) : ""},
                           {"hazard", is_unsafe ? name_of(check.hazard) : ""},
                           {"orders", safe ? coverage_of(check) : ""}});
    table.record(std::move(row));
  }
  return table;
}

/// The run that hangs and, before it, the nearest that does not.
RunViews check_views(const HangCheck& check, const Rerun& rerun, const std::string& varied) {
  RunViews views;
  const auto add = [&](std::optional<std::int64_t> value, bool unbuffered) {
    Rerun own = rerun;
    own.options.unbuffered = unbuffered;
    std::string label = "the program as given";
    if (value) {
      own.point.overrides.push_back({varied, Yaml::scalar(std::to_string(*value))});
      label = fmt::format("{}={}", varied, *value);
    }
    if (unbuffered) label += ", and no send buffered";
    Result result = simulate(own.platform, own.scenario, own.point, own.options);
    views.push_back({label, std::move(own), std::move(result)});
  };
  if (!check.given.report.hung) add(std::nullopt, false);
  if (check.hung) add(check.found_at, check.only_unbuffered);
  return views;
}

/// The conclusion, the fix and what can go wrong. The slider has the account of a hang.
Document check_summary(const HangCheck& check, const std::string& point,
                       const std::string& varied) {
  Document page;
  const CheckAccount account = account_of(check, varied);
  page.verdict(point + account.verdict, !check.safe() || !check.doubt.empty()).text(account.advice);
  if (check.safe()) page.preformatted(account.evidence);
  if (check.flaw) {
    page.section(check.found_at
                     ? fmt::format("What can go wrong with {}={}", varied, *check.found_at)
                     : "What can go wrong");
    if (!check.flaw->hang.stuck.empty()) page.drawing(wait_graph(check.flaw->hang));
    page.preformatted(describe_flaw(*check.flaw));
  }
  add_notices(page, {check.given});
  return page;
}

}  // namespace

Document check_document(const std::vector<HangCheck>& checks, const Rerun& rerun,
                        const std::string& varied) {
  const HangCheck& worst = checks[worst_check(checks)];
  const bool swept = checks.size() > 1;
  const std::string point = swept ? "With " + point_text(worst.given) + ": " : "";
  Document document;
  document.title = title_of(rerun.scenario.name()) + ": can it hang?";
  document.subtitle = subtitle_of(rerun.scenario, {worst.given});
  std::vector<Result> runs;
  for (const HangCheck& check : checks) {
    runs.push_back(check.given);
    std::ranges::copy(check.given.report.notices, std::back_inserter(document.notices));
  }
  document.lines(heading_of(rerun.scenario.name(), runs), In::text);
  document.later(In::page,
                 [=, &worst](Document& page) { page.add(check_summary(worst, point, varied)); });
  document.table(checks_table(checks), swept ? In::all : In::csv);
  if (swept) {
    const std::string all_safe =
        fmt::format("All {} points are safe as far as they were tried. ", checks.size());
    document.heading(fmt::format("{}With {}:", worst.safe() && worst.doubt.empty() ? all_safe : "",
                                 point_text(worst.given)),
                     In::text);
  }
  document.lines(describe_check(worst, varied), In::text);
  document.later(In::json, [&checks, &worst](Document& json) {
    const auto entry = [](const HangCheck& check) {
      return Document().data("params", params_json(check.given)).add(check_findings(check)).json();
    };
    json.add(check_findings(worst)).data("results", array_of(checks, entry));
  });
  document.drawn_runs = [=, &worst] { return check_views(worst, rerun, varied); };
  document.later(In::page, [](Document& page, const RunViews& views) {
    add_views(page, "Finishes or hangs", views, views.size() - 1);
    add_inputs(page, views.front());
  });
  document.later(In::plot,
                 [](Document& plot, const RunViews& views) { add_plot(plot, {}, views); });
  return document;
}

}  // namespace weft
