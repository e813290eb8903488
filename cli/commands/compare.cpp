#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/flags.hpp"
#include "cli/presenter.hpp"
#include "cli/progress.hpp"
#include "cli/scenario_flags.hpp"
#include "cli/store_flags.hpp"
#include "input/file_guard.hpp"
#include "input/files.hpp"
#include "report/shell_word.hpp"
#include "report/study/view.hpp"

namespace weft {
namespace {

StudyOverrides study_overrides_of(const Arguments& arguments) {
  StudyOverrides overrides{.settings = settings_of(arguments)};
  for (const auto& [flag, key] : {std::pair{"--platform", "platform"},
                                  {"--nodes", "nodes"},
                                  {"--per-node", "per_node"},
                                  {"--budget", "budget"},
                                  {"--years", "years"},
                                  {"--electricity", "electricity"},
                                  {"--samples", "samples"}}) {
    if (!arguments.has(flag)) continue;
    overrides.keys.push_back({key, Yaml::argument(arguments.text(flag), {flag})});
  }
  if (const Yaml map_by = arguments.value("--map-by"))
    overrides.settings.push_back({"map_by", map_by});
  if (const Yaml cores = cores_of(arguments)) overrides.settings.push_back({"cores", cores});
  return overrides;
}

/// Refuses, before anything is simulated or written, an output that would be refused afterwards.
void prepare_outputs(const Arguments& arguments, const Study& study) {
  if (arguments.has("--acceptance")) {
    const std::string folder = arguments.text("--acceptance");
    for (const std::string& stem : sheet_stems(study)) {
      for (const char* kind : {"yaml", "txt"})
        claim_output(fmt::format("{}/{}.{}", folder, stem, kind), {"--acceptance"});
    }
    make_folder(folder, {"--acceptance"});
  }
  if (arguments.has("--report")) require_place_for(arguments.text("--report"));
}

void write_acceptance_files(const Comparison& comparison, const std::string& folder) {
  for (const AcceptanceSheet& sheet : comparison.sheets) {
    const std::string stem = fmt::format("{}/{}", folder, sheet.stem);
    const Yaml file = sheet.offer->platform.to_file();
    std::vector<Yaml::Entry> entries;
    for (Yaml::Entry entry : file.entries()) {
      if (entry.key == "description") entry.value = Yaml::scalar(sheet.offer->name());
      entries.push_back(std::move(entry));
    }
    write_text(stem + ".yaml", Yaml::map(std::move(entries)).dump());
    write_text(stem + ".txt", acceptance_document(comparison, sheet).render(Format::table));
  }
}

/// Without the flags that only say how to work and what to write.
std::string command_of(const Arguments& arguments) {
  std::string command = "weft compare " + shell_word(arguments.text("STUDY"));
  for (const char* flag :
       {"--platform", "--nodes", "--per-node", "--map-by", "--cores", "--set", "--budget",
        "--years", "--electricity", "--samples", "--seed", "--engine"}) {
    for (const std::string& value : arguments.all(flag))
      command += fmt::format(" {} {}", flag, shell_word(value));
  }
  return command + (arguments.has("--thorough") ? " --thorough" : "");
}

ExitStatus compare(const Arguments& arguments) {
  const Presenter presenter = Presenter::with_any_report(arguments);
  const Study study = Study::load(arguments.text("STUDY"), study_overrides_of(arguments));
  if (arguments.has("--platform") &&
      std::ranges::all_of(study.candidates, &Candidate::has_own_platform))
    notice("--platform is not used, since every candidate names its own");
  FlaggedBatches batches(arguments);
  TrialQueue queue(batches.runner(), job_options_of(arguments), [](const std::string& stage) {
    return [bar = std::make_shared<ProgressBar>(stage)](double done) { bar->show(done); };
  });
  Offers offers(study, queue, arguments.has("--thorough"));
  Comparison comparison = begin_comparison(study, offers);
  const bool is_shard = batches.runner().shard.has_value();
  const bool wants_sheets = arguments.has("--acceptance");
  if (!is_shard) prepare_outputs(arguments, study);
  queue.run(study.name, is_shard ? "" : runs_to_follow(comparison));
  if (!is_shard) finish_comparison(comparison, offers, queue, wants_sheets);
  batches.sum_up();
  if (is_shard) return ExitStatus::done;

  if (wants_sheets) write_acceptance_files(comparison, arguments.text("--acceptance"));
  presenter.present(comparison_document(comparison, {version(), command_of(arguments)}));
  return comparison.any_hang() ? ExitStatus::hang : ExitStatus::done;
}

}  // namespace

Command compare_command() {
  return {
      .name = "compare",
      .summary = "Rank candidate networks by run time and price",
      .details =
          "A study crosses candidates, cluster sizes and workloads; 'weft list studies' names the "
          "built-in ones, and 'weft show NAME' prints one to copy. The exit status is 3 if a "
          "workload hangs on some candidate; the others are still ranked.",
      .examples = {"weft compare bonding-gigabit-ddr --report decision.html",
                   "weft compare roce-edr-hdr --nodes 16 --budget 200000 --acceptance sheets"},
      .options = with_store_flags(
          {{.name = "STUDY", .help = "A built-in name or a file", .required = true},
           {"--platform", "P", "The platform of each candidate that names none of its own"},
           {"--nodes", "N,N...", "The sizes of cluster to compare; A:B doubles from A to B"},
           flags::per_node(),
           flags::map_by(),
           flags::cores(),
           flags::set(),
           {"--budget", "AMOUNT", "Search for the fastest cluster that costs no more"},
           {"--years", "N", "Count the electricity of so many years in each cost"},
           {"--electricity", "PRICE", "The price of a kWh"},
           {"--samples", "N", "Repeats of each run with its uncertain costs moved (default: 12)"},
           {"--thorough", "",
            "Repeat even the largest runs at full size, for the samples and the searches"},
           {"--acceptance", "DIR",
            "Write each candidate's acceptance sheet and platform file here"},
           {"--report", "FILE.html", "Write a page that stands alone"},
           flags::force(),
           flags::format(),
           flags::jobs(),
           flags::seed(),
           flags::engine()}),
      .run = compare};
}

}  // namespace weft
