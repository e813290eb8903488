#include "report/explain/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/explain/experiment_runner.hpp"
#include "input/text.hpp"
#include "report/explain/terms.hpp"

namespace weft {
namespace {

constexpr std::size_t most_gaps_told = 3;

std::string size_text_of(const ProfiledRun& run) {
  return to_text(Bytes(std::llround(number_in(run.result(), "size").value_or(0))));
}

/// What kind of cause leaves a gap of that shape.
std::string reading_of(const Gap& gap, const ProfiledRun& worst) {
  using enum Gap::Shape;
  if (gap.factor < 1) return "";
  if (gap.shape == lone_point)
    return "One figure says little; other sizes, or several streams, would tell more causes apart.";
  if (gap.abrupt || gap.shape == middle)
    return "A gap that opens or closes at a size points to software that switches there.";
  if (gap.shape == one_of_several) return "";
  if (gap.shape == short_messages) {
    return "Longer ones are as expected, so the cost is for each message, as of further switches, "
           "a slow or sleeping core or a layer of software, and not a want of bandwidth.";
  }
  if (gap.shape == long_messages)
    return "Shorter ones are as expected, so something holds the rate down.";
  return worst.result().shape.ranks > 2
             ? "All sizes suffer, as on another path than the one described, or on busy cores."
             : "All sizes suffer, as on another path than the one described.";
}

std::string gap_text(const Gap& gap, const Diagnosis& diagnosis, const ProfiledRuns& runs) {
  const ProfiledRun& worst = runs[gap.worst];
  const std::string sizes = gap.first == gap.last
                                ? "at " + size_text_of(worst)
                                : fmt::format("from {} to {}", size_text_of(runs[gap.first]),
                                              size_text_of(runs[gap.last]));
  const Range& expected = diagnosis.expected[gap.worst];
  Figure low = worst.figure;
  Figure high = worst.figure;
  low.value = expected.low;
  high.value = expected.high;
  const double factor = std::max(gap.factor, 1 / gap.factor);
  return fmt::format(
      "{} is {}{:.{}f} times {} than predicted {}: {}{}, where {} to {} is expected.",
      curve_label(worst), gap.first == gap.last ? "" : "up to ", factor, factor < 10 ? 1 : 0,
      gap.factor > 1 ? "slower" : "quicker", sizes, to_text(worst.measured_figure()),
      gap.first == gap.last ? "" : " at " + size_text_of(worst), to_text(low), to_text(high));
}

std::string healthy_text(const Diagnosis& diagnosis) {
  const char* evidence = diagnosis.gaps.empty()
                             ? "every figure is in the range of a sound machine"
                             : "the figures are no further from the platform's than a sound "
                               "machine's often are";
  return fmt::format("Healthy: {}. The median error is {} and the worst {}.", evidence,
                     percent_text(diagnosis.misfit.median), percent_text(diagnosis.misfit.worst));
}

std::string fault_text(const Diagnosis& diagnosis) {
  const PossibleCause& first = diagnosis.causes.front();
  const std::size_t count = diagnosis.causes.size();
  const std::string what = hypothesis_text(first.experiment.mechanism);
  if (first.figures.empty())
    return "Fault, in a setting: the machine is as its platform describes it. " + what;
  return fmt::format("Fault. {} leaves a median error of {}. {}",
                     count == 1 ? "The best hypothesis"
                                : fmt::format("Of {} hypotheses, the first to rule out", count),
                     percent_text(first.misfit.median), what);
}

std::string unexplained_text(const Diagnosis& diagnosis) {
  if (diagnosis.may_be_sound) {
    return "Unexplained: these figures cannot tell a fault from a sound machine that is unlike its "
           "platform.";
  }
  return fmt::format(
      "Unexplained: a sound machine would hardly show this, but none of the {} single faults that "
      "were tried accounts for {}.",
      diagnosis.faults_tried, diagnosis.causes.empty() ? "it" : "all of it");
}

}  // namespace

std::vector<std::string> diagnosis_text(const Diagnosis& diagnosis, const ProfiledRuns& runs) {
  if (!diagnosis.objection.empty())
    return {"Unexplained: this log cannot be judged, since " + diagnosis.objection + "."};
  const auto verdict = diagnosis.verdict;
  std::vector<std::string> texts{verdict == Diagnosis::Verdict::healthy ? healthy_text(diagnosis)
                                 : verdict == Diagnosis::Verdict::fault
                                     ? fault_text(diagnosis)
                                     : unexplained_text(diagnosis)};
  const std::size_t told = verdict == Diagnosis::Verdict::healthy ? 1 : most_gaps_told;
  for (std::size_t i = 0; i < std::min(told, diagnosis.gaps.size()); ++i) {
    const Gap& gap = diagnosis.gaps[i];
    // Beside a cause that fits, a reading of the shape alone could only contradict it.
    const bool is_read = i == 0 && verdict == Diagnosis::Verdict::unexplained;
    texts.push_back(sentences_text(
        {gap_text(gap, diagnosis, runs), is_read ? reading_of(gap, runs[gap.worst]) : ""}));
  }
  if (!diagnosis.sound_beneath.empty() && verdict != Diagnosis::Verdict::healthy) {
    texts.push_back(fmt::format(
        "{} reaches its expected rate without {}, so look to the library and its "
        "launch before the hardware.",
        diagnosis.sound_beneath,
        std::ranges::any_of(runs, &Breakdown::on_gpus, &ProfiledRun::breakdown) ? "NCCL" : "MPI"));
  }
  if (diagnosis.launch_floor > 0) {
    texts.push_back(
        fmt::format("A floor of {:.0f} us is not counted as an error, since it is usual where one "
                    "process drives several GPUs. If each had its own (`-g 1`), check "
                    "`NCCL_PROTO` and the binding.",
                    diagnosis.launch_floor));
  }
  for (const Clue& clue : diagnosis.clues)
    texts.push_back(
        fmt::format("The log's own {} ({}) is worth a look.", spaced(clue.fact), clue.value));
  if (diagnosis.retransmits > 0) {
    texts.push_back(fmt::format(
        "The log counts {} retransmits, so frames are being lost, which no hypothesis here "
        "covers. Read the errors and drops of both cards (`ethtool -S`) and of the switch.",
        with_commas(diagnosis.retransmits)));
  }
  if (diagnosis.faults_untried > 0) {
    texts.push_back(fmt::format("The runs are too long to try {} more faults; --thorough does.",
                                diagnosis.faults_untried));
  }
  if (!diagnosis.calibrated && verdict != Diagnosis::Verdict::fault) {
    texts.emplace_back(
        "The platform is not calibrated for these runs, so a small fault can hide in its ranges. "
        "To narrow them, give 'weft calibrate' a run that is known to be good.");
  }
  return texts;
}

}  // namespace weft
