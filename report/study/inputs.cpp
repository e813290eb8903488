#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/store/digest.hpp"
#include "input/text.hpp"
#include "report/files/listing.hpp"
#include "report/study/sections.hpp"
#include "report/study/wording.hpp"
#include "scenarios/definition.hpp"
#include "scenarios/traces/trace.hpp"

namespace weft {
namespace {

/// Each candidate's largest cluster.
std::vector<const Offer*> largest_offers(const Comparison& comparison) {
  std::vector<const Offer*> offers;
  for (const Candidate& candidate : comparison.study->candidates) {
    const Offer* largest = nullptr;
    for (const Standing& standing : comparison.standings) {
      if (standing.offer->design.candidate != &candidate) continue;
      if (largest == nullptr || standing.offer->nodes > largest->nodes) largest = standing.offer;
    }
    if (largest != nullptr) offers.push_back(largest);
  }
  return offers;
}

/// Unrounded, so that the study can be repeated.
Cell exact_cell(std::optional<double> figure, std::string_view unit) {
  if (!figure) return {};
  const std::string number = *figure == std::floor(*figure) ? with_commas(std::llround(*figure))
                                                            : fmt::format("{}", *figure);
  return {*figure, std::string(trim(fmt::format("{} {}", number, unit)))};
}

Table parts_table(const Study& study, PartFigures Candidate::*figures, std::string_view unit) {
  Table table;
  for (const Candidate& candidate : study.candidates) {
    if ((candidate.*figures).empty()) continue;
    std::vector<Table::Entry> row{{"candidate", candidate.name}};
    for (const auto& [key, part] : part_keys)
      row.push_back({key, exact_cell(candidate.*figures.*part, unit)});
    table.record(std::move(row));
  }
  return table;
}

/// A trace is too long to quote, so it is known by its contents.
std::string workload_source(const Definition& definition) {
  std::string text = source_of(definition.document);
  if (!definition.trace) return text;
  std::string digests;
  for (const std::string& file : definition.trace->files()) digests += file_digest(file);
  return text + fmt::format("# The trace has {}, and the fingerprint {}.\n",
                            count_of(definition.trace->trace->ranks(), "rank"),
                            text_digest(digests));
}

/// Candidates whose runs had the same ranks and parameters share a row.
Table parameters_table(const std::vector<const Offer*>& offers, const Study& study) {
  Table table({"workload", "weight", "candidates", "ranks", {"per_node", "a node"}, "parameters"});
  for (std::size_t w = 0; w < study.workloads.size(); ++w) {
    std::map<std::tuple<int, int, std::string>, std::vector<std::string_view>> names;
    for (const Offer* offer : offers) {
      const TrialOutcome& run = offer->runs[w].outcome;
      names[{run.ranks, run.per_node, run.parameters}].push_back(offer->design.candidate->name);
    }
    for (const auto& [run, candidates] : names) {
      table.add({study.workloads[w].name, percent_cell(study.workloads[w].weight),
                 join(candidates, ", "), std::get<0>(run), std::get<1>(run), std::get<2>(run)});
    }
  }
  return table;
}

/// As a table it would be too wide for paper.
std::vector<std::string> parameter_lines(const Table& table) {
  std::vector<std::string> lines;
  for (const std::vector<Cell>& row : table.rows()) {
    lines.push_back(fmt::format("{} ({}) on {}: {} ranks, {} a node{}{}.", row[0].shown(),
                                row[1].shown(), row[2].shown(), row[3].shown(), row[4].shown(),
                                row[5].shown().empty() ? "" : "; ", row[5].shown()));
  }
  return lines;
}

}  // namespace

Document inputs_section(const Comparison& comparison, const Invocation& invocation) {
  const Study& study = *comparison.study;
  const std::vector<const Offer*> offers = largest_offers(comparison);
  const Table prices = parts_table(study, &Candidate::prices, study.currency);
  const Table power = parts_table(study, &Candidate::power, "W");
  const Table parameters = parameters_table(offers, study);
  Document section;
  section.section("Inputs")
      .text(fmt::format("Weft {} gave these results for:", invocation.version))
      .preformatted(invocation.command + "\n");
  section.heading("Workloads, on each candidate's largest cluster")
      .list(parameter_lines(parameters));
  if (!prices.rows().empty())
    section.heading("The price of each part")
        .table(prices)
        .note(study.prices_from.empty() ? "" : "Prices: " + study.prices_from);
  if (!power.rows().empty()) section.heading("The power of each part").table(power);
  if (study.electricity > 0) {
    section.note(fmt::format(
        "Electricity is for {:g} years at that power, day and night, at {:g}{} a kWh. Nothing is "
        "discounted.",
        study.years, study.electricity, study.currency.empty() ? "" : " " + study.currency));
  }
  section.later(In::page, [&study, offers](Document& page) {
    const auto quote = [&](const std::string& what, const std::string& text) {
      page.fold(what, Document().preformatted(text));
    };
    quote("The study " + study.name, source_of(study.document));
    for (const StudyWorkload& workload : study.workloads)
      quote("The workload " + workload.name, workload_source(workload.scenario.definition()));
    for (const Offer* offer : offers)
      quote("The platform of " + offer->name(), offer->platform.to_file().dump());
  });
  return section.later(In::json, [=, &study](Document& json) {
    const auto workload = [](const StudyWorkload& one) {
      return Json::object(
          {{"name", one.name}, {"file", workload_source(one.scenario.definition())}});
    };
    const auto platform = [](const Offer* one) {
      return Json::object(
          {{"candidate", one->design.candidate->name}, {"file", one->platform.to_file().dump()}});
    };
    json.data("inputs", Json::object({{"version", invocation.version},
                                      {"command", invocation.command},
                                      {"study", source_of(study.document)},
                                      {"workloads", array_of(study.workloads, workload)},
                                      {"parameters", parameters.json()},
                                      {"platforms", array_of(offers, platform)},
                                      {"prices", prices.json()},
                                      {"power", power.json()},
                                      {"years", study.years},
                                      {"electricity", study.electricity}}));
  });
}

}  // namespace weft
