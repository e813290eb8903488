#include "analysis/study/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/explain/wording.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

/// "12% faster" or "3.10 times as fast", of the faster of two.
std::string how_much_faster(const Offer& one, const Offer& other) {
  const double factor = std::exp(one.log_speed() - other.log_speed());
  if (factor >= 2) return factor_text(factor) + " times as fast";
  return fmt::format("{:.{}f}% faster", 100 * (factor - 1), factor < 1.1 ? 1 : 0);
}

std::string price_against(const Offer& one, const Offer& other) {
  const double extra = one.price.value_or(0) - other.price.value_or(0);
  if (extra == 0) return "for the same price";
  return fmt::format("for {} {}", money_text(std::abs(extra), one.study->currency),
                     extra > 0 ? "more" : "less");
}

/// The size goes without saying if it is that of `beside`.
std::string name_beside(const Offer& offer, const Offer& beside) {
  return offer.nodes == beside.nodes ? offer.design.name() : offer.name();
}

std::string basis_text(const Candidate& candidate, const Basis& basis) {
  std::string text = candidate.name;
  if (!candidate.description.empty()) text += fmt::format(" ({})", candidate.description);
  if (basis.kind == Basis::Kind::catalogue) {
    text += " is not calibrated: it rests on the catalogue.";
  } else {
    text += basis.kind == Basis::Kind::calibrated
                ? " is calibrated"
                : " keeps only part of its calibration, since it changes a fitted part";
    text += basis.fit_error.empty()
                ? "."
                : fmt::format(" (the fit's median error was {}).", basis.fit_error);
  }
  if (!basis.extrapolations.empty()) {
    text += fmt::format(" Extrapolated: {}.", join(views_of(basis.extrapolations), "; "));
  }
  if (basis.assumed_keys.empty()) return text;
  std::vector<std::string> parts = basis.assumed_parts;
  for (std::string& part : parts) part = part == "default" ? "the defaults" : "the " + part;
  return text +
         fmt::format(" Assumed values: {}, from {}.", basis.assumed_keys.size(), list_text(parts));
}

std::string workloads_text(const Offer& offer) {
  const Study& study = *offer.study;
  std::vector<std::string> workloads;
  for (std::size_t w = 0; w < study.workloads.size(); ++w) {
    workloads.push_back(fmt::format("{} ({:.0f}%, {} scaling)", study.workloads[w].name,
                                    100 * study.workloads[w].weight,
                                    offer.is_strong(w) ? "strong" : "weak"));
  }
  return fmt::format(
      "Speed is work done in a second, as a weighted geometric mean over {}. Under weak scaling "
      "the "
      "work grows with the ranks; under strong it is fixed. Each job has the cluster to itself.",
      list_text(workloads));
}

std::string sampling_text(const Study& study) {
  if (study.samples == 0) return "No uncertainty was worked out, since 'samples' is 0.";
  return fmt::format(
      "+/- is one standard deviation, from {} more runs with other seeds and with uncertain costs "
      "moved: fitted ones as their calibration says, and the others by an assumed {:g}%. It leaves "
      "out the error of the model itself, and of the workloads' likeness to your programs.",
      study.samples, 100 * study.catalogue_uncertainty);
}

/// The kinds of part that count as free in `offer`'s price, though another finalist pays for them.
std::vector<std::string> unpaid_parts(const Comparison& comparison, const Offer& offer) {
  const auto left_out = [](const Offer& one) {
    return one.bill.left_out(one.design.candidate->prices);
  };
  std::vector<std::string> parts = left_out(offer);
  std::erase_if(parts, [&](const std::string& part) {
    return std::ranges::none_of(comparison.finalists, [&](const Offer* other) {
      const bool has_it = part != "spines" || other->bill.spines > 0;
      return other->price && has_it && std::ranges::count(left_out(*other), part) == 0;
    });
  });
  return parts;
}

std::string choice_text(const Comparison& comparison) {
  const Study& study = *comparison.study;
  const std::string budget = money_text(study.budget.value_or(0), study.currency);
  if (comparison.finalists.empty()) {
    return study.budget ? fmt::format("No cluster within {} runs every workload.", budget)
                        : "No candidate runs every workload to its end at its largest size.";
  }
  const Offer& best = *comparison.finalists.front();
  const std::string price =
      best.price ? fmt::format(" ({})", money_text(best.price.value_or(0), study.currency)) : "";
  if (study.candidates.size() == 1 && !study.budget) {
    return fmt::format("The only candidate is {}{}; add another to compare it with.", best.name(),
                       price);
  }
  using enum Comparison::Goal;
  const std::string merit = comparison.goal == speed            ? "is the fastest"
                            : comparison.goal == work_per_money ? "does the most work for the money"
                                                                : "is the fastest within " + budget;
  const bool has_smaller = !study.budget && comparison.standings.size() > study.candidates.size();
  const bool stops_short = !study.budget && best.nodes < best.design.candidate->sizes.back();
  const char* scope = stops_short   ? "more nodes would be no faster, and "
                      : has_smaller ? "of the largest clusters, "
                                    : "";
  std::string text = fmt::format("Choose {}{}: {}it {}", best.name(), price, scope, merit);
  if (comparison.finalists.size() == 1) return text + ".";
  const Offer& second = *comparison.finalists[1];
  const std::string rival = name_beside(second, best);
  const double lead = std::exp(comparison.lead(best, second));
  if (lead < 1.0005) return text + fmt::format(", level with {}.", rival);
  if (comparison.goal == work_per_money) {
    return text +
           fmt::format(", {:.{}f}% more than {}.", 100 * (lead - 1), lead < 1.1 ? 1 : 0, rival);
  }
  text +=
      fmt::format(", {} {} {}", how_much_faster(best, second), lead >= 2 ? "as" : "than", rival);
  return text + (best.price && second.price ? " " + price_against(best, second) + "." : ".");
}

}  // namespace

std::string money_text(double amount, const std::string& currency) {
  const bool has_cents = amount < 100 && amount != std::floor(amount);
  std::string text = fmt::format("{:.{}f}", amount, has_cents ? 2 : 0);
  for (std::size_t at = text.size(); !has_cents && at > 3;) text.insert(at -= 3, ",");
  return currency.empty() ? text : text + " " + currency;
}

std::string factor_text(double factor) {
  const double digits_before_point = std::floor(std::log10(factor * 1.0005)) + 1;
  return fmt::format("{:.{}f}", factor,
                     static_cast<int>(std::clamp(3 - digits_before_point, 0.0, 6.0)));
}

std::string recommendation(const Comparison& comparison) {
  std::string text = choice_text(comparison);
  if (comparison.finalists.empty()) return text;
  const std::vector<std::string> unpaid = unpaid_parts(comparison, *comparison.finalists.front());
  if (unpaid.empty()) return text;
  return text + fmt::format(
                    " But its price leaves out {}, which another's includes, so price them before "
                    "you decide.",
                    list_text(unpaid));
}

std::vector<std::string> reservations(const Comparison& comparison) {
  std::vector<std::string> texts;
  if (comparison.finalists.empty()) return texts;
  const Offer& best = *comparison.finalists.front();
  const bool by_price = comparison.goal == Comparison::Goal::work_per_money;
  std::vector<std::string> close;
  std::vector<std::string> uncalibrated;
  bool extrapolated = false;
  for (const Offer* offer : comparison.finalists) {
    const Basis& basis = comparison.standing_of(*offer).basis;
    const std::string& name = offer->design.candidate->name;
    if (const auto unpaid = unpaid_parts(comparison, *offer); !unpaid.empty()) {
      texts.push_back(fmt::format("The prices are not like for like: that of {} leaves out {}.",
                                  name, list_text(unpaid)));
    }
    for (const std::string& notice : offer->platform.notices())
      texts.push_back(fmt::format("With {}, {}.", name, notice));
    if (basis.kind != Basis::Kind::calibrated) uncalibrated.push_back(name);
    extrapolated = extrapolated || !basis.extrapolations.empty();
    const double lead = comparison.lead(best, *offer);
    if (offer != &best && is_within_noise(lead, best, *offer))
      close.push_back(name_beside(*offer, best));
  }
  if (!close.empty()) {
    texts.push_back(
        fmt::format("It is too close to {} to call, so decide between them "
                    "on {}other grounds.",
                    list_text(close), by_price || !best.price ? "" : "price or "));
  }
  if (const Offer& fastest = *fastest_of(comparison.finalists); &fastest != &best && by_price) {
    texts.push_back(fmt::format("The fastest is {}: {}, {}.", name_beside(fastest, best),
                                how_much_faster(fastest, best), price_against(fastest, best)));
  }
  if (uncalibrated.size() == comparison.finalists.size()) {
    texts.emplace_back(
        "The figures rest on the catalogue's assumed values, not on measurements alone.");
  } else if (!uncalibrated.empty()) {
    texts.push_back(fmt::format("The figures for {} rest on the catalogue's assumed values.",
                                list_text(uncalibrated)));
  }
  if (extrapolated)
    texts.emplace_back("The study goes beyond what was measured; the assumptions say how.");
  if (const std::string& source = comparison.study->prices_from; !source.empty()) {
    texts.push_back(fmt::format("Prices: {}{}", source, source.ends_with('.') ? "" : "."));
  }
  return texts;
}

std::string tie_text(const Tie& tie) {
  const auto deviation = speed_uncertainty(*tie.faster, tie.slower);
  return fmt::format("{} and {} cannot be told apart: their speeds differ by {:.1f}%{}.",
                     name_beside(*tie.faster, *tie.slower), tie.slower->name(),
                     100 * std::expm1(tie.faster->log_speed() - tie.slower->log_speed()),
                     deviation ? fmt::format(" +/- {:.1f}%", 100 * *deviation) : "");
}

std::string break_even_text(const BreakEven& pair) {
  const std::vector<Contest> contests = pair.contests();
  const std::string& dearer = pair.dearer().name;
  const std::string rival = "spending the same on more nodes with " + pair.cheaper().name;
  const int smallest = contests.front().dearer->nodes;
  const int largest = contests.back().dearer->nodes;
  const std::string everywhere =
      smallest == largest
          ? fmt::format("at {} nodes", largest)
          : fmt::format("at the sizes tried, from {} to {} nodes", smallest, largest);
  if (std::ranges::all_of(contests, &Contest::close)) {
    return fmt::format("{} cannot be told from {} {}.", dearer, rival, everywhere);
  }
  const auto from = pair.wins_from();
  const auto loss = pair.last_loss();
  if (!loss) return fmt::format("{} beats {} {}.", dearer, rival, everywhere);
  if (from) {
    return fmt::format("From {} nodes, {} beats {}; at {} it does not.", *from, dearer, rival,
                       *loss);
  }
  std::vector<std::string> wins;
  for (const Contest& contest : contests) {
    if (contest.dearer_wins() && !contest.close)
      wins.push_back(std::to_string(contest.dearer->nodes));
  }
  if (wins.empty())
    return fmt::format("{} does not {}beat {} {}.", dearer,
                       std::ranges::any_of(contests, &Contest::close) ? "clearly " : "", rival,
                       everywhere);
  return fmt::format("{} beats {} at {} nodes, but not at {}.", dearer, rival, list_text(wins),
                     largest);
}

std::string limits_text(const Offer& offer) {
  std::vector<std::pair<std::string, std::vector<std::string>>> workloads_by_limit;
  for (std::size_t w = 0; w < offer.runs.size(); ++w) {
    const std::string& limit = offer.runs[w].outcome.network_limit_detail;
    if (limit.empty()) continue;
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
                         ? limit
                         : fmt::format("{} in {}", limit, list_text(workloads)));
  }
  std::string text =
      fmt::format("{} spends {:.0f}% of its time communicating, limited by {}.", offer.name(),
                  100 * offer.communicating(), join(views_of(limits), ", and by "));
  const auto cost = offer.slow_cable_cost();
  if (!cost) return text;
  if (cost->extra_time < 0.005)
    return text + " One cable at a quarter of its rate would cost under 1%.";
  return text + fmt::format(" With {} at a quarter of its rate, runs take {:.0f}% longer.",
                            cost->cable, 100 * cost->extra_time);
}

std::vector<std::string> assumptions(const Comparison& comparison) {
  const Study& study = *comparison.study;
  std::vector<std::string> texts{workloads_text(*comparison.standings.front().offer),
                                 sampling_text(study)};
  for (const Candidate& candidate : study.candidates) {
    const Standing* largest = nullptr;
    for (const Standing& standing : comparison.standings) {
      if (standing.offer->design.candidate != &candidate) continue;
      if (largest == nullptr || standing.offer->nodes > largest->offer->nodes) largest = &standing;
    }
    if (largest == nullptr) continue;
    std::string text = basis_text(candidate, largest->basis);
    for (const auto& [figures, what] :
         {std::pair{&candidate.prices, "price"}, {&candidate.power, "power"}}) {
      const std::vector<std::string> missing = largest->offer->bill.left_out(*figures);
      if (!missing.empty()) text += fmt::format(" Its {} leaves out {}.", what, list_text(missing));
    }
    texts.push_back(std::move(text));
  }
  return texts;
}

}  // namespace weft
