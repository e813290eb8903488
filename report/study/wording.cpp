#include "report/study/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/study/uncertainty.hpp"
#include "input/text.hpp"
#include "validation/advice.hpp"

namespace weft {

std::string money_text(double amount, const std::string& currency) {
  const bool has_cents = amount < 100 && amount != std::floor(amount);
  std::string text = fmt::format("{:.{}f}", amount, has_cents ? 2 : 0);
  if (!has_cents) text = with_commas(std::move(text));
  return currency.empty() ? text : text + " " + currency;
}

Cell money_cell(std::optional<double> amount, const Study& study) {
  return amount ? Cell(*amount, money_text(*amount, study.currency)) : Cell();
}

const char* cost_name(const Study& study) {
  return study.years * study.electricity > 0 ? "total cost" : "price";
}

std::string factor_text(double factor) {
  const double digits_before_point = std::floor(std::log10(factor * 1.0005)) + 1;
  return fmt::format("{:.{}f}", factor,
                     static_cast<int>(std::clamp(3 - digits_before_point, 0.0, 6.0)));
}

std::string lead_text(double lead) {
  return lead >= std::log(2) ? "a factor of " + factor_text(std::exp(lead))
                             : percent_text(std::expm1(lead));
}

std::string how_much_faster(const Offer& one, const Offer& other) {
  const double factor = std::exp(one.log_speed() - other.log_speed());
  if (factor >= 2) return factor_text(factor) + " times as fast";
  return fmt::format("{:.{}f}% faster", 100 * (factor - 1), factor < 1.1 ? 1 : 0);
}

std::string price_against(const Offer& one, const Offer& other) {
  const double extra = one.cost.value_or(0) - other.cost.value_or(0);
  if (extra == 0) return fmt::format("for the same {}", cost_name(*one.study));
  return fmt::format("for {} {}", money_text(std::abs(extra), one.study->currency),
                     extra > 0 ? "more" : "less");
}

std::string name_beside(const Offer& offer, const Offer& beside) {
  return offer.nodes == beside.nodes ? offer.design.name() : offer.name();
}

std::string scaling_text(const Study& study, std::size_t workload) {
  if (study.workloads[workload].scaling_is_guessed) {
    return fmt::format(
        "{} was derived from runs that do not tell whether its problem grows with the ranks. Give "
        "it 'scaling: strong' or 'scaling: weak'.",
        study.workloads[workload].name);
  }
  return fmt::format(
      "{} gets quicker with more ranks, as a fixed problem does, but its work is taken to grow "
      "with them, which favours large clusters. Give it 'scaling: strong' or 'scaling: weak'.",
      study.workloads[workload].name);
}

std::vector<std::string> unpriced_finalists(const Comparison& comparison) {
  std::vector<std::string> names;
  for (const Offer* offer : comparison.finalists) {
    if (offer->cost.value_or(0) == 0) names.push_back(offer->design.candidate->name);
  }
  return names;
}

const char* failure_text(const TrialOutcome& outcome) {
  return outcome.status == TrialOutcome::Status::out_of_memory ? "runs out of memory" : "hangs";
}

std::vector<std::string> extrapolations_text(const Basis& basis) {
  using Kind = Extrapolation::Kind;
  std::vector<std::string> texts;
  texts.reserve(basis.extrapolations.size());
  for (const auto& [kind, value, measured, key] : basis.extrapolations) {
    texts.push_back(kind == Kind::nodes ? fmt::format("{} nodes, measured on {}", value, measured)
                    : kind == Kind::ranks_per_node
                        ? fmt::format("{} ranks a node, measured with {}", value, measured)
                        : fmt::format("{} {}, measured with {}", key, value, measured));
  }
  return texts;
}

std::string tie_text(const Tie& tie) {
  const double lead = tie.faster->log_speed() - tie.slower->log_speed();
  const double margin = tie_margin(*tie.faster, *tie.slower);
  return fmt::format("{} and {} cannot be told apart in speed: they differ by {}{}.",
                     name_beside(*tie.faster, *tie.slower), tie.slower->name(), lead_text(lead),
                     std::isinf(margin) ? "" : ", and it takes " + lead_text(margin));
}

std::string break_even_text(const BreakEven& pair) {
  const std::vector<Contest> contests = pair.contests();
  std::vector<std::string> outcomes;
  const auto add = [&](auto test, const char* outcome) {
    std::vector<std::string> sizes;
    for (const Contest& contest : contests) {
      if (std::invoke(test, contest)) sizes.push_back(std::to_string(contest.dearer->nodes));
    }
    if (!sizes.empty())
      outcomes.push_back(fmt::format("{} at {} nodes", outcome, list_text(sizes)));
  };
  add(&Contest::dearer_wins, "wins");
  add(&Contest::is_tied, "is too close to call");
  add(&Contest::is_open, "is not worked out");
  add(&Contest::dearer_loses, "loses");
  return fmt::format("Against spending the same on more nodes with {}, {} {}.", pair.cheaper().name,
                     pair.dearer().name, join(views_of(outcomes), "; it "));
}

std::string limits_text(const Offer& offer) {
  std::vector<std::pair<std::string, std::vector<std::string>>> workloads_by_limit;
  for (std::size_t w = 0; w < offer.runs.size(); ++w) {
    const WorkloadRun& run = offer.runs[w];
    const std::optional<Bottleneck> bottleneck = run.network_limit();
    if (bottleneck && bottleneck->share == 0) continue;
    std::string limit = bottleneck ? limit_text(*bottleneck) : "a resource that is not worked out";
    if (bottleneck && run.outcome.network_limit.share == 0) limit += ", going by a smaller job,";
    auto group = std::ranges::find_if(workloads_by_limit,
                                      [&](const auto& one) { return one.first == limit; });
    if (group == workloads_by_limit.end()) group = workloads_by_limit.insert(group, {limit, {}});
    group->second.push_back(offer.study->workloads[w].name);
  }
  if (workloads_by_limit.empty()) return offer.name() + " only computes.";
  std::vector<std::string> limits;
  limits.reserve(workloads_by_limit.size());
  for (const auto& [limit, workloads] : workloads_by_limit) {
    limits.push_back(workloads_by_limit.size() == 1
                         ? limit.substr(0, limit.find_last_not_of(',') + 1)
                         : fmt::format("{} in {}", limit, list_text(workloads)));
  }
  std::string text = fmt::format("{} spends {}{:.0f}% of its time communicating, limited by {}.",
                                 offer.name(), offer.has_large_run() ? "up to " : "",
                                 100 * offer.communicating(), join(views_of(limits), ", and by "));
  const auto cost = offer.slow_cable_cost();
  if (!cost) return text;
  if (cost->from_load) {
    return text + fmt::format(
                      " Going by its load, the busiest cable at a quarter of its rate would add "
                      "very roughly {:.0f}%.",
                      100 * cost->extra_time);
  }
  if (cost->extra_time < 0.005)
    return text + " The cables tried at a quarter of their rate each cost under 1%.";
  return text + fmt::format(" With {} at a quarter of its rate, runs take {:.0f}% longer.",
                            cost->cable == CableKind::of_node ? "a node's cable"
                                                              : "a cable between switches",
                            100 * cost->extra_time);
}

std::string acceptance_text(const Comparison& comparison, const AcceptanceSheet& sheet) {
  const Offer& offer = *sheet.offer;
  const Offer& best = *comparison.finalists.front();
  const Basis& basis = comparison.standing_of(offer).basis;
  std::vector<std::string> sentences;
  if (!comparison.verdict.decided()) {
    sentences.emplace_back("The study does not single out this cluster.");
  } else if (&offer != &best) {
    sentences.push_back(fmt::format("The study puts {} before it.", best.name()));
  }
  sentences.emplace_back(
      "The figures are between two nodes on one switch; repeat the runs so that every node is "
      "tried. Each limit is the bad end of its range, or 10% off if that is looser, so up to one "
      "healthy figure in ten still misses it. `weft validate` goes by a curve's median, so hold "
      "each figure against its limit too.");
  if (basis.kind != Basis::Kind::calibrated ||
      std::ranges::count(basis.extrapolations, Extrapolation::Kind::hardware,
                         &Extrapolation::kind) > 0) {
    sentences.emplace_back(
        "They were not measured on this hardware, so agree them with the supplier before "
        "ordering.");
  }
  if (offer.fit.median_error > AcceptanceSheet::least_tolerance / 2) {
    sentences.push_back(
        fmt::format("The fit itself is {} off its measurements, so a sound delivery may miss them.",
                    percent_text(offer.fit.median_error)));
  }
  sentences.push_back(fmt::format(
      "`weft compare --acceptance DIR` writes a sheet for each candidate, and {}.yaml for these "
      "commands, in which any launcher that puts one rank on each node may stand for srun:",
      sheet.stem));
  return sentences_text(sentences);
}

std::string acceptance_commands(const AcceptanceSheet& sheet) {
  const auto from = [](Bytes least, Bytes most) {
    return fmt::format(" -m {}:{}", least.count(), most.count());
  };
  const std::string streamed =
      from(AcceptanceSheet::least_streamed, AcceptanceSheet::most_streamed);
  const std::string job = fmt::format("--platform {}.yaml --nodes 2 --per-node 1", sheet.stem);
  std::string runs;
  std::string checks;
  std::string files;
  // Each curve has a tolerance of its own, lest that of the latency let a narrow link pass.
  for (const auto& [benchmark, sizes] :
       {std::pair{"osu_latency", std::string()},
        {"osu_multi_lat", from(sheet.eager_size / 2, sheet.eager_size)},
        {"osu_bw", streamed},
        {"osu_bibw", streamed}}) {
    runs += fmt::format("{0} {1}{2} > {1}.txt\n", launcher_for(2, 1), benchmark, sizes);
    checks += fmt::format("weft validate {}.txt {} --tolerance {:.0f}%\n", benchmark, job,
                          100 * sheet.tolerance(benchmark));
    files += fmt::format("{}.txt ", benchmark);
  }
  return fmt::format("{}{}weft explain {}{}   # if any is missed\n", runs, checks, files, job);
}

}  // namespace weft
