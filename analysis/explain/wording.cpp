#include "analysis/explain/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/explain/platform_values.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

using Kind = Finding::Kind;

/// A cause that removes this much is said to remove all.
constexpr double nearly_all = 0.9;

std::string factor_text(double factor) {
  return factor < 1.5 ? fmt::format("{} longer than", percent_text(factor - 1))
                      : fmt::format("{:.{}f} times as long as", factor, factor < 20 ? 1 : 0);
}

std::string figure_name(const Figure& figure) {
  if (!figure.name.starts_with("per_")) return figure.name;
  return fmt::format("{} per {}", figure.is_rate ? "rate" : "time", figure.name.substr(4));
}

/// The critical path is that of the longest timer, and need not be what a later metric measures.
bool is_by_later_metric(const ExplainedRun& run) {
  return run.subject.metric > 0;
}

/// The items of a label, such as "size=512", that the other label has too; or those that it lacks.
std::string label_items(const std::string& label, const std::string& other, bool shared) {
  const std::vector<std::string_view> theirs = split(other, ',');
  std::vector<std::string_view> items;
  for (const std::string_view item : split(label, ',')) {
    const auto same = [&](std::string_view one) { return trim(one) == trim(item); };
    if (std::ranges::any_of(theirs, same) == shared) items.push_back(trim(item));
  }
  return join(items, ", ");
}

/// The two runs of a question, each named by what sets it apart.
struct Sides {
  Sides(const Question& question, const std::vector<ProfiledRun>& profiled_runs)
      : slow(profiled_runs[question.slow].run),
        reference(profiled_runs[question.reference].run),
        slow_name(label_items(slow.label, reference.label, false)),
        reference_name(label_items(reference.label, slow.label, false)),
        common(label_items(slow.label, reference.label, true)) {}

  const ExplainedRun& slow;
  const ExplainedRun& reference;
  std::string slow_name;
  std::string reference_name;
  std::string common;
};

std::string parts_text(const Question& question, const std::vector<ProfiledRun>& profiled_runs) {
  constexpr std::size_t most_parts = 3;
  const Sides sides(question, profiled_runs);
  const PartShares shares = shares_in_question(question, profiled_runs);
  const auto share = [&](PathPart part) { return shares.at(static_cast<std::size_t>(part)); };
  std::vector<PathPart> parts = sides.slow.breakdown.path().ranked();
  std::ranges::stable_sort(parts, std::greater(), share);
  std::vector<std::string> items;
  for (const PathPart part : parts) {
    if (items.size() == most_parts || share(part) < 0.15) break;
    const Time other = sides.reference.time_in(part);
    items.push_back(fmt::format("{} ({}, against {})", meaning_of(part),
                                to_text(sides.slow.time_in(part)),
                                other == Time() ? "none" : to_text(other)));
  }
  if (items.empty()) return "";
  return fmt::format("{}, the extra time of {} goes in {}.",
                     sides.slow.figure.is_rate ? "For each message" : "On the critical path",
                     sides.slow_name, list_text(items));
}

/// What else sets the slow run apart, in terms that can be looked for on a real cluster.
std::string symptoms_text(const Sides& sides) {
  const Result& slow = sides.slow.breakdown.result;
  const Result& reference = sides.reference.breakdown.result;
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

std::string evidence_text(const Question& question, const std::vector<ProfiledRun>& profiled_runs) {
  const Sides sides(question, profiled_runs);
  std::vector<std::string> sentences;
  const std::string own = method_text(sides.slow.breakdown);
  const std::string other = method_text(sides.reference.breakdown);
  if (own != other && !own.empty() && !other.empty()) {
    sentences.push_back(fmt::format("The method changes from '{}' with {} to '{}' with {}.", other,
                                    sides.reference_name, own, sides.slow_name));
  }
  const auto ranks = [](const ExplainedRun& run) {
    return static_cast<unsigned>(run.breakdown.result.shape.ranks);
  };
  if ((own.starts_with("recursive") || own.starts_with("rabenseifner")) &&
      !std::has_single_bit(ranks(sides.slow)) && std::has_single_bit(ranks(sides.reference))) {
    sentences.push_back(
        fmt::format("{} ranks are not a power of two, so the algorithm takes further rounds to "
                    "fold the odd ones in and out.",
                    ranks(sides.slow)));
  }
  if (question.kind != Kind::hang) {
    if (!is_by_later_metric(sides.slow)) sentences.push_back(parts_text(question, profiled_runs));
    sentences.push_back(symptoms_text(sides));
  }
  std::erase(sentences, "");
  return join(views_of(sentences), " ");
}

bool has_main_cause(const Finding& finding) {
  return finding.cause && finding.cause->removed >= 0.5;
}

std::string move_text(const Experiment& experiment) {
  if (experiment.to == "[]") return "emptied";
  if (experiment.from.empty() || experiment.from.starts_with('{')) return "set to " + experiment.to;
  return fmt::format("moved from {} to {}", experiment.from, experiment.to);
}

std::string outcome_text(const Finding& finding, const Experiment& experiment) {
  if (finding.kind == Kind::hang) return "the run ends";
  return experiment.removed >= nearly_all
             ? fmt::format("the {} is gone", name_of(finding.kind))
             : fmt::format("{} of the {} is gone", percent_text(experiment.removed),
                           name_of(finding.kind));
}

/// A change that speeds both runs up shrinks any difference between them, without being its origin.
bool only_scales(const Finding& finding, const Experiment& cause, const Question& question,
                 const std::vector<ProfiledRun>& profiled_runs) {
  const Figure& reference = question.slow == finding.first ? cause.second : cause.first;
  return finding.kind == Kind::difference &&
         reference.cost() < 0.8 * profiled_runs[question.reference].cost();
}

std::string proof_text(const Finding& finding, const Experiment& cause, const Question& question,
                       const Sides& sides) {
  const bool slow_first = question.slow == finding.first;
  const Figure& slow = slow_first ? cause.first : cause.second;
  const Figure& reference = slow_first ? cause.second : cause.first;
  if (same_word(cause.key, question.key)) {
    return fmt::format("Test: with {} moved back from {} to {}, the slower run gives {}: {}.",
                       cause.key, cause.from, cause.to, slow.text(), outcome_text(finding, cause));
  }
  return fmt::format("Test: both were run again with {}. Then {} gives {} and {} gives {}: {}.",
                     change_text(cause), sides.slow_name, slow.text(), sides.reference_name,
                     reference.text(), outcome_text(finding, cause));
}

std::string alternatives_text(const Finding& finding) {
  constexpr std::size_t most_named = 6;
  std::vector<std::string> sentences;
  if (!finding.reduced_to.empty()) {
    sentences.push_back(fmt::format("It shows with {} too, so other settings were tried on that.",
                                    list_text(finding.reduced_to)));
  }
  std::vector<std::string> items;
  items.reserve(finding.others.size());
  for (const Experiment& other : finding.others) {
    items.push_back(fmt::format("{} removes {}", change_text(other),
                                other.removed >= nearly_all ? "it" : percent_text(other.removed)));
  }
  if (!items.empty()) {
    sentences.push_back(fmt::format(
        "{}: {}.", finding.cause ? "Other changes that help" : "Changes that help a little",
        join(views_of(items), "; ")));
  }
  if (!finding.ruled_out.empty()) {
    std::vector<std::string> keys = finding.ruled_out;
    if (keys.size() > most_named) {
      keys.resize(most_named - 1);
      keys.push_back(fmt::format("{} others", finding.ruled_out.size() - keys.size()));
    }
    sentences.push_back(fmt::format("Tried without success: {}.", list_text(keys)));
  }
  if (finding.untried > 0) {
    sentences.push_back(fmt::format(
        "{} less likely settings were not tried, since the runs are long; --thorough tries them.",
        finding.untried));
  }
  return join(views_of(sentences), " ");
}

}  // namespace

std::string percent_text(double share) {
  const double percent = std::abs(share) < 0.0005 ? 0 : 100 * share;
  return fmt::format("{:.{}f}%", percent, std::abs(percent) < 9.95 ? 1 : 0);
}

std::string memory_text(Bytes size) {
  const auto count = static_cast<double>(size.count());
  if (count < 1e3) return fmt::format("{} B", size.count());
  const int step = std::min(4, static_cast<int>(std::log10(count * 1.001) / 3));
  const double scaled = count / std::pow(1e3, step);
  return fmt::format("{:.{}f} {}B", scaled, scaled < 10 ? 1 : 0, " kMGT"[step]);
}

std::string list_text(const std::vector<std::string>& items, const char* last_word) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  std::vector<std::string_view> first = views_of(items);
  first.pop_back();
  return fmt::format("{} {} {}", join(first, ", "), last_word, items.back());
}

std::string change_text(const Experiment& experiment) {
  return setting_name(experiment.key, experiment.native_name) + " " + move_text(experiment);
}

std::string method_text(const Breakdown& breakdown) {
  const auto call = std::ranges::max_element(breakdown.algorithms, {}, &AlgorithmUse::largest);
  const auto use = std::ranges::max_element(breakdown.protocols, {}, [](const ProtocolUse& one) {
    return std::tuple(one.largest.count(), !one.on_node, one.rendezvous);
  });
  if (use == breakdown.protocols.end()) return "";
  // A barrier, or a short reduction beside longer messages, is seldom what a program is about.
  if (call == breakdown.algorithms.end() || (call->largest * call->ranks < use->largest))
    return use->protocol;
  return fmt::format("{} ({})", call->algorithm, use->rendezvous ? "rendezvous" : "eager");
}

std::string finding_name(const Explanation& explanation, std::size_t index) {
  const Finding& finding = explanation.findings[index];
  const std::string number = explanation.findings.size() > 1 ? fmt::format("{}. ", index + 1) : "";
  const bool killed =
      finding.kind == Kind::hang && (explanation.runs[finding.first].figure.killed ||
                                     explanation.runs[finding.second].figure.killed);
  return number + (killed ? "Out of memory" : fmt::format("The {}", name_of(finding.kind)));
}

std::string link_text(const Ends& link) {
  return link.from + " -> " + link.to;
}

double share_held(const ExplainedRun& run) {
  if (run.back_pressure.empty()) return 0;
  return ratio(run.back_pressure.front().victims.front().held, run.breakdown.result.report.time);
}

std::string back_pressure_text(const ExplainedRun& run, const std::string& label) {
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
      victim.nodes.from, victim.nodes.to, to_text(victim.held), percent_text(share_held(run)),
      others == 0 ? ""
                  : fmt::format("; {} more {} held up too", others, others == 1 ? "is" : "are"));
}

std::string observation_of(const Question& question, const std::vector<ProfiledRun>& profiled_runs,
                           const Figure& slow, const Figure& reference) {
  const Sides sides(question, profiled_runs);
  const std::string lead = sides.common.empty() ? "" : fmt::format("With {}: ", sides.common);
  const std::string figures =
      fmt::format("{}{} against {}", is_by_later_metric(sides.slow) ? slow.name + " is " : "",
                  slow.text(), reference.text());
  if (question.kind == Kind::hang) {
    return fmt::format("{}{} {}, but {} does not.", lead, sides.slow_name,
                       slow.killed ? "runs out of memory" : "hangs", sides.reference_name);
  }
  if (question.kind == Kind::inversion) {
    return fmt::format("{}{} takes {} {}, although its messages are shorter ({}).", lead,
                       sides.slow_name, factor_text(question.excess), sides.reference_name,
                       figures);
  }
  if (question.kind == Kind::difference) {
    const double factor = slow.cost() / reference.cost();
    if (slow.is_rate) {
      return fmt::format("{}{} reaches {} of the rate of {} ({}).", lead, sides.slow_name,
                         percent_text(1 / factor), sides.reference_name, figures);
    }
    return fmt::format("{}{} takes {} {} ({}).", lead, sides.slow_name, factor_text(factor),
                       sides.reference_name, figures);
  }
  if (question.slow < question.reference && !question.by_size) {
    return fmt::format("{}{} takes {} the trend from {} predicts ({}).", lead, sides.slow_name,
                       factor_text(question.excess), sides.reference_name, figures);
  }
  const bool worse = slow.cost() > reference.cost();
  const char* verb = !worse ? "goes" : slow.is_rate ? "falls" : "jumps";
  return fmt::format("{}{} {} from {} at {} to {} at {}, which takes {} the trend predicts.",
                     lead.empty() ? "The " : lead + "the ", figure_name(slow), verb,
                     reference.text(), sides.reference_name, slow.text(), sides.slow_name,
                     factor_text(question.excess));
}

std::vector<std::string> account_of(const Finding& finding, const Question& question,
                                    const std::vector<ProfiledRun>& profiled_runs,
                                    bool cause_is_new) {
  std::vector<std::string> paragraphs{evidence_text(question, profiled_runs)};
  if (finding.cause && !cause_is_new) {
    paragraphs.push_back("The cause is as above. " + proof_text(finding, *finding.cause, question,
                                                                Sides(question, profiled_runs)));
  } else if (finding.cause) {
    const Experiment& cause = *finding.cause;
    const char* role = has_main_cause(finding) ? "Cause" : "Largest single cause";
    if (only_scales(finding, cause, question, profiled_runs)) role = "What both runs turn on";
    paragraphs.push_back(fmt::format("{}: {}. {}", role, setting_name(cause.key, cause.native_name),
                                     cause.mechanism));
    paragraphs.push_back(proof_text(finding, cause, question, Sides(question, profiled_runs)));
  } else {
    const PartShares shares = shares_in_question(question, profiled_runs);
    const bool computes = shares.at(static_cast<std::size_t>(PathPart::compute)) > 0.5 &&
                          !is_by_later_metric(profiled_runs[question.slow].run);
    paragraphs.emplace_back(computes ? "That is the program's own doing, and no setting removes it."
                                     : "The model has no single setting that explains it.");
  }
  paragraphs.push_back(alternatives_text(finding));
  if (finding.cause && cause_is_new && !same_word(finding.cause->key, question.key)) {
    const std::string& native = finding.cause->native_setting;
    paragraphs.push_back(
        fmt::format("That {} in the model. For a real cluster it is a hypothesis{}.",
                    has_main_cause(finding) ? "is the cause" : "holds",
                    native.empty() ? "" : fmt::format(", which a run with {} would test", native)));
  }
  std::erase(paragraphs, "");
  return paragraphs;
}

std::string verdict_of(const Finding& finding, const Question& question,
                       const std::vector<ProfiledRun>& profiled_runs) {
  std::string text = finding.observation;
  const Sides sides(question, profiled_runs);
  const PathPart part = part_in_question(question, profiled_runs);
  const bool is_most =
      shares_in_question(question, profiled_runs).at(static_cast<std::size_t>(part)) > 0.5 &&
      !is_by_later_metric(sides.slow);
  if (!finding.luck.empty()) text += " " + finding.luck;
  if (finding.spreads) {
    text += " " + back_pressure_text(sides.slow, sides.slow_name);
  } else if (is_most && !(part == PathPart::compute && has_main_cause(finding))) {
    text += fmt::format(" The extra time goes in {}.", meaning_of(part));
  }
  if (!finding.cause) return text + " No single setting explains it.";
  const Experiment& cause = *finding.cause;
  if (same_word(cause.key, finding.key)) {
    return has_mechanism(cause.key) ? text + " " + cause.mechanism : text;
  }
  if (only_scales(finding, cause, question, profiled_runs)) {
    return fmt::format(
        "{} Both turn on {}, one more than the other. With it {}, both are faster and {}.", text,
        setting_name(cause.key, cause.native_name), move_text(cause), outcome_text(finding, cause));
  }
  if (!has_main_cause(finding)) {
    return fmt::format("{} No single setting explains most of it; with {}, {}.", text,
                       change_text(cause), outcome_text(finding, cause));
  }
  return fmt::format("{} Hypothesis, which holds in the model: the cause is {}. With it {}, {}.",
                     text, setting_name(cause.key, cause.native_name), move_text(cause),
                     outcome_text(finding, cause));
}

std::vector<std::string> summary_of_run(const ExplainedRun& run,
                                        const std::vector<Experiment>& remedies) {
  if (run.figure.killed) {
    if (remedies.empty()) return {"The run runs out of memory."};
    return {
        fmt::format("The run runs out of memory. It ends with {}.", change_text(remedies.front()))};
  }
  if (run.figure.hung) {
    if (remedies.empty()) return {"The run hangs, and no eager limit frees it."};
    return {
        fmt::format("The run hangs. It ends with {}, so the program relies on buffering; "
                    "'weft check' says from which size.",
                    change_text(remedies.front()))};
  }
  const CriticalPath& path = run.breakdown.path();
  if (path.total() == Time()) return {"The run takes no time, so there is nothing to explain."};
  const PathPart longest = path.ranked().front();
  std::vector<std::string> summary{
      fmt::format("The {} is {}, and what limits it is {}. {} of the critical path goes in {}.",
                  figure_name(run.figure), run.figure.text(), run.breakdown.bottleneck.detail,
                  percent_text(path.share(longest)), meaning_of(longest))};
  if (longest != PathPart::compute && run.breakdown.bottleneck.share < path.share(longest)) {
    summary.back() +=
        " Repeats with each resource 10% better show the limit; the wait for it falls elsewhere on "
        "the path.";
  }
  if (!remedies.empty()) {
    const Experiment& best = remedies.front();
    summary.push_back(fmt::format("With {}, it is {}. {}", change_text(best), best.second.text(),
                                  best.mechanism));
  }
  return summary;
}

}  // namespace weft
