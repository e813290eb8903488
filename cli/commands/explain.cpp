#include "analysis/explain/explain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/flags.hpp"
#include "cli/measured_input.hpp"
#include "cli/presenter.hpp"
#include "cli/progress.hpp"
#include "cli/scenario_flags.hpp"
#include "input/documents.hpp"
#include "input/files.hpp"
#include "input/text.hpp"
#include "report/explain/view.hpp"
#include "scenarios/traces/trace.hpp"

namespace weft {
namespace {

constexpr const char* explained_input = "SCENARIO|FILE";

/// Whether `input` is a case or a file of benchmark output, as opposed to a scenario or a trace.
bool holds_measurements(const std::string& input) {
  if (!is_file(input)) return find_builtin(input, {"case"}) != nullptr;
  if (is_trace(input)) return false;
  const std::string text = "\n" + lowercase(read_text(input, {}));
  const auto has_key = [&](const char* key) {
    return text.find(fmt::format("\n{}:", key)) != text.npos ||
           text.find(fmt::format("\"{}\":", key)) != text.npos;
  };
  const std::string name = lowercase(input);
  const bool is_yaml = name.ends_with(".yaml") || name.ends_with(".yml");
  return is_yaml ? has_key("measurements") : !has_key("program") && !has_key("trace");
}

/// Parts "A,B" at the comma that is outside any brackets.
std::array<Yaml, 2> two_values(const std::string& text, const Location& where) {
  std::vector<std::string> values(1);
  int depth = 0;
  for (const char c : text) {
    depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
    if (c == ',' && depth == 0) {
      values.emplace_back();
    } else {
      values.back() += c;
    }
  }
  if (values.size() != 2 || trim(values[0]).empty() || trim(values[1]).empty()) {
    throw InputError(where, fmt::format("{} is not two values; write KEY=A,B, as in size=512,4096",
                                        in_quotes(text)));
  }
  return {Yaml::argument(std::string(trim(values[0])), where),
          Yaml::argument(std::string(trim(values[1])), where)};
}

Explanation explain_scenario(const Arguments& arguments, const ExplainOptions& options) {
  const std::vector<std::string>& inputs = arguments.all(explained_input);
  if (inputs.size() > 1) {
    throw InputError({inputs[1]},
                     "explain takes one scenario, or several files of benchmark output");
  }
  for (const char* flag : {"--benchmark", "--skip", "--where"}) {
    if (!arguments.has(flag)) continue;
    throw InputError({flag},
                     "this is about tables of benchmark output, but the input is a scenario");
  }
  const Scenario scenario = Scenario::load(inputs.front(), {});
  const std::vector<Setting> overrides = overrides_of(arguments);
  const Yaml between = arguments.value("--between");
  if (!between) return explain(scenario, scenario.points(overrides), options);

  const std::string& text = between.text();
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    between.refuse(
        fmt::format("{} has no key; write KEY=A,B, as in size=512,4096", in_quotes(text)));
  }
  std::string key(trim(text.substr(0, equals)));
  if (key == "per-node" || key == "map-by") std::ranges::replace(key, '-', '_');
  if (std::ranges::count(overrides, key, &Setting::key) > 0)
    notice(fmt::format("--between gives {} its values, so the other flag that sets it is not used",
                       key));
  return explain_between(scenario, overrides, key,
                         two_values(text.substr(equals + 1), between.where()), options);
}

Explanation explain_files(const Arguments& arguments, const ExplainOptions& options) {
  if (const Yaml between = arguments.value("--between")) {
    between.refuse(
        "this compares two runs of a scenario, not measurements; name the benchmark instead, as in "
        "'weft explain osu_latency --between size=8KiB,16KiB'");
  }
  const std::vector<Case> cases = cases_of(arguments.all(explained_input), arguments);
  if (cases.size() > 1) throw InputError({cases[1].name}, "explain takes one case at a time");
  const Case& measured = cases.front();
  Explanation explanation = explain_measurements(platform_of(measured.platform, arguments),
                                                 measured.measurements, options);
  explanation.scenario = measured.name;
  return explanation;
}

Explanation explanation_for(const Arguments& arguments) {
  ProgressBar bar("explaining");
  const ExplainOptions options{job_options_of(arguments), jobs_of(arguments),
                               arguments.has("--thorough"), bar.report()};
  return holds_measurements(arguments.all(explained_input).front())
             ? explain_files(arguments, options)
             : explain_scenario(arguments, options);
}

ExitStatus run_explain(const Arguments& arguments) {
  const Presenter presenter(arguments);
  const Explanation explanation = explanation_for(arguments);
  presenter.present(explanation_document(explanation, job_options_of(arguments)));
  return explanation.any_hang() ? ExitStatus::hang : ExitStatus::done;
}

}  // namespace

Command explain_command() {
  return {
      .name = "explain",
      .summary = "Say where the time goes, why two runs differ, or what ails a cluster",
      .details =
          "For one run: its critical path, what limits it and what would help. For a sweep: its "
          "steps, dips and large changes, and the best eager limit. For benchmark output with "
          "--platform: a verdict, and up to four causes with the run that tells each from the "
          "others. Each cause is "
          "tested by running again with that setting moved.",
      .examples = {"weft explain osu_bw --set size=1MiB",
                   "weft explain osu_latency --between size=64,128",
                   "weft explain latency.txt bw.txt --platform fitted.yaml"},
      .options = with_timeline_flags(with_scenario_flags(
          {{.name = explained_input,
            .help = "A scenario, trace or case; or files of benchmark output",
            .required = true,
            .repeats = true},
           {"--between", "KEY=A,B", "Compare two values of a parameter, a count or a platform key"},
           {"--thorough", "", "Try every setting, however long the runs are"},
           flags::benchmark(),
           flags::skip(),
           flags::where()})),
      .run = run_explain};
}

}  // namespace weft
