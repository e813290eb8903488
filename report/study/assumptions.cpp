#include <fmt/core.h>

#include <set>

#include "input/text.hpp"
#include "platforms/fit_record.hpp"
#include "report/study/wording.hpp"

namespace weft {
namespace {

std::string basis_text(const Offer& offer, const Basis& basis) {
  const Candidate& candidate = *offer.design.candidate;
  std::string text = candidate.name;
  if (!candidate.description.empty()) text += fmt::format(" ({})", candidate.description);
  if (offer.fit.failed) {
    text += " rests on a calibration that failed";
  } else if (fit_is_outdated(offer.platform.fitted_to())) {
    text += " was fitted with an earlier model of TCP; calibrate again";
  } else if (basis.kind == Basis::Kind::catalogue) {
    text += " is not calibrated: it rests on the catalogue";
  } else {
    text += basis.kind == Basis::Kind::calibrated
                ? " is calibrated"
                : " keeps only part of its calibration, since it changes a fitted part";
  }
  if (offer.fit.median_error > 0)
    text += fmt::format(" (the fit's median error was {})", percent_text(offer.fit.median_error));
  text += ".";
  if (!basis.extrapolations.empty()) {
    text += fmt::format(" Extrapolated: {}.", join(views_of(extrapolations_text(basis)), "; "));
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
      "the work grows with the ranks; under strong it is fixed. Each job has the cluster to "
      "itself.",
      list_text(workloads));
}

std::string sampling_text(const Study& study) {
  const std::string samples = fmt::format(
      " None is narrower than the spread of {} more runs with uncertain costs moved: fitted ones "
      "as their calibration says, and the others by an assumed {:g}%.",
      study.samples, 100 * study.catalogue_uncertainty);
  return "A range holds the model's error, as it was on measured clusters for predictions of that "
         "kind, and the spread between seeds. The error that two clusters share is left out of "
         "their ratio." +
         (study.samples > 0 ? samples : "") +
         " Computing has an assumed error where it follows the node or was derived, and else none. "
         "The ranges leave out the workloads' unlikeness to your programs.";
}

/// "" if no run draws at random.
std::string seeds_text(const Comparison& comparison) {
  std::set<std::size_t> counts;
  for (const Standing& standing : comparison.standings) {
    for (const WorkloadRun& run : standing.offer->runs) counts.insert(run.outcome.draws.size());
  }
  counts.erase(0);
  if (counts.empty()) return "";
  return fmt::format(
      "Where noise, a hash or the program draws at random, a time is the mean over {}{} seeds.",
      *counts.begin(), counts.size() > 1 ? fmt::format(" to {}", *counts.rbegin()) : "");
}

/// "" if no run is large.
std::string large_runs_text(const Comparison& comparison) {
  if (!comparison.has_large_run()) return "";
  return "A large run (marked ~) is made only once, with one seed and no samples. All but its "
         "busiest rank's "
         "computing counts as communication. Its limit is a link that it all but fills, or that of "
         "a "
         "smaller job which communicates for about as long. A slow cable's cost goes by the "
         "busiest "
         "cable's load, and by what one costs the smaller job for its load. With no such job, the "
         "run "
         "is taken to wait for all that the cable sends, which can be far too much. --thorough "
         "finds "
         "all these from runs at full size.";
}

}  // namespace

std::vector<std::string> assumptions(const Comparison& comparison) {
  const Study& study = *comparison.study;
  std::vector<std::string> texts{workloads_text(*comparison.standings.front().offer),
                                 sampling_text(study), seeds_text(comparison),
                                 large_runs_text(comparison)};
  std::erase(texts, "");
  for (const Candidate& candidate : study.candidates) {
    const Standing* largest = nullptr;
    for (const Standing& standing : comparison.standings) {
      if (standing.offer->design.candidate != &candidate) continue;
      if (largest == nullptr || standing.offer->nodes > largest->offer->nodes) largest = &standing;
    }
    if (largest == nullptr) continue;
    std::string text = basis_text(*largest->offer, largest->basis);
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
