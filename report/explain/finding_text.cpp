#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "analysis/explain/inquiry.hpp"
#include "analysis/explain/platform_values.hpp"
#include "input/text.hpp"
#include "report/explain/wording.hpp"

namespace weft {
namespace {

/// A cause that removes this much is said to remove all.
constexpr double nearly_all = 0.9;

std::string longer_text(double factor) {
  return factor < 1.5 ? fmt::format("{} longer than", percent_text(factor - 1))
                      : fmt::format("{:.{}f} times as long as", factor, factor < 20 ? 1 : 0);
}

/// The critical path is that of the longest timer, and need not be what a later metric measures.
bool is_by_later_metric(const Finding& finding) {
  return finding.slow.subject.metric > 0;
}

std::string with_few_named(std::vector<std::string> names, std::size_t most,
                           const char* last_word) {
  if (const std::size_t count = names.size(); count > most) {
    names.resize(most - 1);
    names.push_back(fmt::format("{} others", count - names.size()));
  }
  return list_text(names, last_word);
}

/// The items of a run's label, such as "size=512", that the other's has too; or those that it
/// lacks.
std::string label_items(const ProfiledRun& run, const ProfiledRun& other, bool shared) {
  const std::vector<std::string_view> theirs = split(other.label, ',');
  std::vector<std::string_view> items;
  for (const std::string_view item : split(run.label, ',')) {
    const auto same = [&](std::string_view one) { return trim(one) == trim(item); };
    if (std::ranges::any_of(theirs, same) == shared) items.push_back(trim(item));
  }
  return join(items, ", ");
}

std::string slow_name(const Finding& finding) {
  return label_items(finding.slow, finding.reference, false);
}

std::string reference_name(const Finding& finding) {
  return label_items(finding.reference, finding.slow, false);
}

std::string parts_text(const Finding& finding) {
  constexpr std::size_t most_parts = 3;
  const auto share = [&](PathPart part) { return finding.shares[part]; };
  std::vector<PathPart> parts = finding.slow.breakdown.path().ranked();
  std::ranges::stable_sort(parts, std::greater(), share);
  // Messages of two sizes, or jobs of two, are compared as the gap was measured.
  const double scale = expected_share(finding.question, finding.slow, finding.reference) *
                       ratio(finding.slow.basis, finding.reference.basis);
  const bool is_scaled = std::isfinite(scale) && std::abs(scale - 1) > 0.01;
  const char* scaled_how =
      finding.question.kind == Question::Kind::difference ? " for as much data" : " by the trend";
  std::vector<std::string> items;
  for (const PathPart part : parts) {
    if (items.size() == most_parts || share(part) < 0.15) break;
    const Time other = finding.reference.time_in(part).scaled(is_scaled ? scale : 1);
    items.push_back(fmt::format(
        "{} ({}, against {})", meaning_of(part, finding.slow.breakdown.on_gpus()),
        to_text(finding.slow.time_in(part)),
        other == Time() ? "none"
                        : to_text(other) + (is_scaled && items.empty() ? scaled_how : "")));
  }
  if (items.empty()) return "";
  return fmt::format("{}, the extra time of {} goes in {}.",
                     finding.slow.figure.is_rate ? "For each message" : "On the critical path",
                     slow_name(finding), list_text(items));
}

/// What else sets the slow run apart, in terms that can be looked for on a real cluster.
std::string symptoms_text(const Finding& finding) {
  const Result& slow = finding.slow.result();
  const Result& reference = finding.reference.result();
  std::vector<std::string> items;
  const auto add_count = [&](std::int64_t JobReport::*count, std::int64_t least, const char* what) {
    if (slow.report.*count < std::max(least, 2 * (reference.report.*count))) return;
    items.push_back(
        fmt::format("{} {} (against {})", slow.report.*count, what, reference.report.*count));
  };
  add_count(&JobReport::rnr_stalls, 1, "stalls for want of a receive buffer");
  add_count(&JobReport::retransmissions, 1, "retransmissions");
  add_count(&JobReport::peak_unexpected, 100, "unexpected messages queued at one rank");
  const bool swollen = slow.buffer_memory() > reference.buffer_memory().scaled(1.5);
  if (swollen) {
    items.push_back(fmt::format("{} of pinned buffers on a node (against {})",
                                memory_text(slow.buffer_memory()),
                                memory_text(reference.buffer_memory())));
  }
  if (items.empty()) return "";
  std::string text = fmt::format("It also has {}.", list_text(items));
  if (swollen && slow.report.exit_time > 10_ms) {
    text += fmt::format(" A process then spends {} in the kernel at exit, unpinning them.",
                        to_text(slow.report.exit_time));
  }
  return text;
}

std::string evidence_text(const Finding& finding) {
  std::vector<std::string> sentences;
  const std::string own = method_text(finding.slow.breakdown);
  const std::string other = method_text(finding.reference.breakdown);
  if (own != other && !own.empty() && !other.empty()) {
    sentences.push_back(fmt::format("The method changes from '{}' with {} to '{}' with {}.", other,
                                    reference_name(finding), own, slow_name(finding)));
  }
  const auto ranks = [](const ProfiledRun& run) {
    return static_cast<unsigned>(run.result().shape.ranks);
  };
  if ((own.starts_with("recursive") || own.starts_with("rabenseifner")) &&
      !std::has_single_bit(ranks(finding.slow)) && std::has_single_bit(ranks(finding.reference))) {
    sentences.push_back(
        fmt::format("{} ranks are not a power of two, so the algorithm takes further rounds to "
                    "fold the odd ones in and out.",
                    ranks(finding.slow)));
  }
  if (finding.question.kind != Question::Kind::hang) {
    if (!is_by_later_metric(finding)) sentences.push_back(parts_text(finding));
    sentences.push_back(symptoms_text(finding));
  }
  return sentences_text(sentences);
}

bool is_main_cause(const Experiment& cause) {
  return cause.removed >= 0.5;
}

std::string outcome_text(const Finding& finding, const Experiment& experiment) {
  if (finding.question.kind == Question::Kind::hang) return "the run ends";
  return experiment.removed >= nearly_all
             ? fmt::format("the {} is gone", name_of(finding.question.kind))
             : fmt::format("{} of the {} is gone", percent_text(experiment.removed),
                           name_of(finding.question.kind));
}

/// A change that speeds both runs up shrinks any difference between them, without being its origin.
bool only_scales(const Finding& finding, const Experiment& cause) {
  const Question& question = finding.question;
  const Figure& reference = question.slow < question.reference ? cause.second : cause.first;
  return question.kind == Question::Kind::difference &&
         reference.cost() < 0.8 * finding.reference.figure.cost();
}

std::string proof_text(const Finding& finding, const Experiment& cause) {
  const bool slow_first = finding.question.slow < finding.question.reference;
  const Figure& slow = slow_first ? cause.first : cause.second;
  const Figure& reference = slow_first ? cause.second : cause.first;
  if (same_word(cause.key, finding.question.key)) {
    return fmt::format("Test: with {} moved back from {} to {}, the slower run gives {}: {}.",
                       cause.key, cause.from, cause.to, to_text(slow),
                       outcome_text(finding, cause));
  }
  return fmt::format("Test: both were run again with {}. Then {} gives {} and {} gives {}: {}.",
                     change_text(cause), slow_name(finding), to_text(slow), reference_name(finding),
                     to_text(reference), outcome_text(finding, cause));
}

std::string alternatives_text(const Causes& causes) {
  std::vector<std::string> sentences;
  if (!causes.reduced_to.empty()) {
    sentences.push_back(fmt::format("It shows with {} too, so other settings were tried on that.",
                                    list_text(assignments_of(causes.reduced_to))));
  }
  std::vector<std::string> items;
  items.reserve(causes.others.size());
  for (const Experiment& other : causes.others) {
    items.push_back(fmt::format("{} removes {}", change_text(other),
                                other.removed >= nearly_all ? "it" : percent_text(other.removed)));
  }
  if (!items.empty()) {
    sentences.push_back(fmt::format(
        "{}: {}.", causes.best ? "Other changes that help" : "Changes that help a little",
        join(views_of(items), "; ")));
  }
  if (!causes.ruled_out.empty()) {
    sentences.push_back(
        fmt::format("Tried without success: {}.", with_few_named(causes.ruled_out, 6, "and")));
  }
  if (causes.untried > 0) {
    sentences.push_back(fmt::format(
        "{} less likely settings were not tried, since the runs are long; --thorough tries them.",
        causes.untried));
  }
  return sentences_text(sentences);
}

std::string observation_of(const Finding& finding, const Figure& slow, const Figure& reference) {
  const Question& question = finding.question;
  const std::string common = label_items(finding.slow, finding.reference, true);
  const std::string lead = common.empty() ? "" : fmt::format("With {}: ", common);
  const std::string figures =
      fmt::format("{}{} against {}", is_by_later_metric(finding) ? slow.name + " is " : "",
                  to_text(slow), to_text(reference));
  if (question.kind == Question::Kind::hang) {
    return fmt::format("{}{} {}, but {} does not.", lead, slow_name(finding),
                       slow.killed ? "runs out of memory" : "hangs", reference_name(finding));
  }
  if (question.kind == Question::Kind::inversion) {
    return fmt::format("{}{} takes {} {}, although its messages are shorter ({}).", lead,
                       slow_name(finding), longer_text(question.excess), reference_name(finding),
                       figures);
  }
  if (question.kind == Question::Kind::difference) {
    const double factor = slow.cost() / reference.cost();
    if (slow.is_rate) {
      return fmt::format("{}{} reaches {} of the rate of {} ({}).", lead, slow_name(finding),
                         percent_text(1 / factor), reference_name(finding), figures);
    }
    return fmt::format("{}{} takes {} {} ({}).", lead, slow_name(finding), longer_text(factor),
                       reference_name(finding), figures);
  }
  if (question.slow < question.reference && !question.by_size) {
    return fmt::format("{}{} takes {} the trend from {} predicts ({}).", lead, slow_name(finding),
                       longer_text(question.excess), reference_name(finding), figures);
  }
  const bool worse = slow.cost() > reference.cost();
  const char* verb = !worse ? "goes" : slow.is_rate ? "falls" : "jumps";
  return fmt::format("{}{} {} from {} at {} to {} at {}, which takes {} the trend predicts.",
                     lead.empty() ? "The " : lead + "the ", figure_name(slow), verb,
                     to_text(reference), reference_name(finding), to_text(slow), slow_name(finding),
                     longer_text(question.excess));
}

/// In which other slices of the sweep the same is seen, and in which not.
std::string extent_text(const Finding& finding) {
  constexpr std::size_t most_named = 5;
  const SweepExtent& extent = finding.extent;
  std::vector<std::string> present;
  present.reserve(extent.present.size());
  for (const auto& [name, excess] : extent.present) {
    present.push_back(finding.question.kind == Question::Kind::hang ? name
                      : excess < 2 ? fmt::format("{} (by {})", name, percent_text(excess - 1))
                                   : fmt::format("{} ({:.1f} times)", name, excess));
  }
  std::string text;
  if (!present.empty())
    text += fmt::format(" It also shows with {}.", with_few_named(present, most_named, "and"));
  if (extent.absent.empty()) return text;
  return text + fmt::format(
                    " It does not show with {}{}.", with_few_named(extent.absent, most_named, "or"),
                    extent.all_suffer ? ", where every run loses time in the same way" : "");
}

std::string luck_text(const Luck& luck) {
  if (luck.seeds == 0) {
    return fmt::format("These runs leave {} to the seed; see whether it shows with another --seed.",
                       list_text(luck.draws));
  }
  return fmt::format("It turns on {}, and shows with {} of {} other seeds.",
                     list_text(luck.draws, "or"), luck.shows, luck.seeds);
}

/// Whether an earlier finding of a sweep has the same mechanism.
bool is_told_above(const Explanation& explanation, std::size_t index, const Experiment& cause) {
  if (explanation.diagnosis || explanation.runs.size() <= 2) return false;
  return std::ranges::any_of(std::span(explanation.findings).first(index), [&](const Finding& one) {
    return one.causes.best &&
           mechanism_text(one.causes.best->mechanism) == mechanism_text(cause.mechanism);
  });
}

std::vector<std::string> account_of(const Explanation& explanation, std::size_t index) {
  const Finding& finding = explanation.findings[index];
  const std::string evidence = evidence_text(finding);
  const std::string alternatives = alternatives_text(finding.causes);
  if (!finding.causes.best) {
    const bool computes = finding.shares[PathPart::compute] > 0.5 && !is_by_later_metric(finding);
    return {evidence,
            computes ? "That is the program's own doing, and no setting removes it."
                     : "The model has no single setting that explains it.",
            alternatives};
  }
  const Experiment& cause = *finding.causes.best;
  const std::string proof = proof_text(finding, cause);
  if (is_told_above(explanation, index, cause))
    return {evidence, "The cause is as above. " + proof, alternatives};
  const char* role = only_scales(finding, cause) ? "What both runs turn on"
                     : is_main_cause(cause)      ? "Cause"
                                                 : "Largest single cause";
  const std::string& native = cause.native_setting;
  const std::string caveat =
      fmt::format("That {} in the model. For a real cluster it is a hypothesis{}.",
                  is_main_cause(cause) ? "is the cause" : "holds",
                  native.empty() ? "" : fmt::format(", which a run with {} would test", native));
  return {evidence,
          fmt::format("{}: {}. {}", role, setting_name(cause.key, cause.native_name),
                      mechanism_text(cause.mechanism)),
          proof, alternatives, same_word(cause.key, finding.question.key) ? "" : caveat};
}

/// Where the extra time goes; "" if nowhere in particular.
std::string place_text(const Finding& finding) {
  if (finding.spreads) return back_pressure_text(finding.slow, slow_name(finding));
  const PathPart part = finding.shares.largest();
  const bool has_main_cause = finding.causes.best && is_main_cause(*finding.causes.best);
  if (finding.shares[part] <= 0.5 || is_by_later_metric(finding) ||
      (part == PathPart::compute && has_main_cause)) {
    return "";
  }
  return fmt::format("The extra time goes in {}.",
                     meaning_of(part, finding.slow.breakdown.on_gpus()));
}

std::string cause_text(const Finding& finding) {
  if (!finding.causes.best) return "No single setting explains it.";
  const Experiment& cause = *finding.causes.best;
  if (same_word(cause.key, finding.question.key))
    return has_mechanism(cause.key) ? mechanism_text(cause.mechanism) : "";
  const std::string name = setting_name(cause.key, cause.native_name);
  const std::string outcome = outcome_text(finding, cause);
  if (only_scales(finding, cause)) {
    return fmt::format(
        "Both turn on {}, one more than the other. With it {}, both are faster and {}.", name,
        move_text(cause), outcome);
  }
  if (!is_main_cause(cause))
    return fmt::format("No single setting explains most of it; with {}, {}.", change_text(cause),
                       outcome);
  return fmt::format("Hypothesis, which holds in the model: the cause is {}. With it {}, {}.", name,
                     move_text(cause), outcome);
}

/// How NCCL's algorithm or protocol differs between two runs; "" if neither does.
std::string choice_change(const ProfiledRun& first, const ProfiledRun& second) {
  const AlgorithmUse* one = first.breakdown.gpu_call();
  const AlgorithmUse* other = second.breakdown.gpu_call();
  if (one == nullptr || other == nullptr || one->collective != other->collective ||
      one->nccl_choice == other->nccl_choice)
    return "";
  return fmt::format("from {} {} with {} to {} {} with {}", one->nccl_choice[0],
                     one->nccl_choice[1], label_items(first, second, false), other->nccl_choice[0],
                     other->nccl_choice[1], label_items(second, first, false));
}

std::string choice_text(const Finding& finding) {
  const bool slow_first = finding.question.slow < finding.question.reference;
  const std::string change = slow_first ? choice_change(finding.slow, finding.reference)
                                        : choice_change(finding.reference, finding.slow);
  return change.empty() ? "" : fmt::format("NCCL changes {}.", change);
}

/// A change of NCCL's choice at a measured anomaly, or next to it.
std::string choice_nearby(const Finding& finding, const ProfiledRuns& runs) {
  const std::size_t first = finding.question.first();
  for (const std::size_t i : {first, first - 1, first + 1}) {
    if (i >= runs.size() - 1 || curve_label(runs[i]) != curve_label(runs[i + 1])) continue;
    if (const std::string change = choice_change(runs[i], runs[i + 1]); !change.empty()) {
      return fmt::format(
          "That may be NCCL's change of choice, which the model has {}, though at less cost or "
          "another size.",
          change);
    }
  }
  return "";
}

/// Of a measured anomaly that the model lacks.
void add_unmodelled(const Finding& finding, const ProfiledRuns& runs, FindingText& text) {
  if (const std::string nearby = choice_nearby(finding, runs); !nearby.empty()) {
    text.account.push_back(
        nearby +
        " A run with NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=TUNING prints each size's choice; if the "
        "model is right, fixing NCCL_ALGO and NCCL_PROTO smooths the curve.");
    text.brief = text.observation + " " + nearby;
    return;
  }
  if (finding.causes.others.empty()) {
    text.account.emplace_back(
        "The model has no explanation for it. Repeat the run to see whether it is noise.");
    text.brief = text.observation + " The model has no explanation for it.";
    return;
  }
  const Experiment& threshold = finding.causes.others.front();
  text.account.push_back(fmt::format(
      "It would if {}, which the platform puts at {}, lay between the two sizes: they then give "
      "{} and {}. {}",
      setting_name(threshold.key, threshold.native_name), threshold.from, to_text(threshold.first),
      to_text(threshold.second), mechanism_text(threshold.mechanism)));
  text.brief = fmt::format("{} The model shows this only with {} between the two sizes.",
                           text.observation, threshold.key);
}

}  // namespace

FindingText finding_text(const Explanation& explanation, std::size_t index) {
  const Finding& finding = explanation.findings[index];
  const Figure& slow = finding.slow.figure;
  const Figure& reference = finding.reference.figure;
  const bool killed = finding.question.kind == Question::Kind::hang && slow.killed;
  FindingText text{
      .name = (explanation.findings.size() > 1 ? fmt::format("{}. ", index + 1) : "") +
              (killed ? "Out of memory" : fmt::format("The {}", name_of(finding.question.kind))),
      .luck = finding.luck ? luck_text(*finding.luck) : ""};
  if (explanation.diagnosis) {
    text.observation = observation_of(finding, finding.slow.measured_figure(),
                                      finding.reference.measured_figure());
    text.account.push_back(fmt::format("The model {}: {} against {}.",
                                       finding.in_model ? "shows it too" : "does not show it",
                                       to_text(slow), to_text(reference)));
  } else {
    text.observation = observation_of(finding, slow, reference);
  }
  if (!finding.in_model) {
    add_unmodelled(finding, explanation.runs, text);
    return text;
  }
  for (std::string& paragraph : account_of(explanation, index)) {
    if (!paragraph.empty()) text.account.push_back(std::move(paragraph));
  }
  text.brief = sentences_text({text.observation, text.luck, choice_text(finding),
                               place_text(finding), cause_text(finding)}) +
               extent_text(finding);
  text.observation += extent_text(finding);
  return text;
}

std::string back_pressure_text(const ProfiledRun& run, const std::string& label) {
  const BackPressure& worst = run.back_pressure.front();
  const Bystander& victim = worst.victims.front();
  std::vector<std::string> reasons;
  if (worst.senders > 1) reasons.push_back(fmt::format("which {} nodes send over", worst.senders));
  if (worst.slow_receiver) reasons.emplace_back("whose receiver cannot keep up with it");
  const std::size_t others = worst.victim_count - 1;
  return fmt::format(
      "{}ongestion spreads from the link {}{}{}. Its queue fills the buffers behind it, and that "
      "back-pressure stops {}. The victim is the traffic from {} to {}, which never crosses the "
      "congested link and waits {} for it ({} of the run){}.",
      label.empty() ? "C" : fmt::format("With {}, c", label), link_text(worst.root),
      reasons.empty() ? "" : ", ", list_text(reasons), link_text(victim.stopped_at),
      victim.nodes.from, victim.nodes.to, to_text(victim.held), percent_text(run.share_held()),
      others == 0 ? ""
                  : fmt::format("; {} more {} held up too", others, others == 1 ? "is" : "are"));
}

}  // namespace weft
