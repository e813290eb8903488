#include "report/explain/wording.hpp"

#include <doctest/doctest.h>

#include "report/explain/diagnosis.hpp"
#include "tests/analysis/explain/fixtures.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

/// Two runs, of 1 ms and 2 ms, that only compute; and the finding about them.
Explanation twice_the_work() {
  return explained_between("nodes: 1\nparams: {work: 1ms}\nprogram: [compute: work]", "work", "1ms",
                           "2ms");
}

Experiment cause_that_removes(double share, const Finding& finding) {
  return {.key = "mpi.credits",
          .from = "8",
          .to = "64",
          .mechanism = {Mechanism::Kind::pinned_buffers},
          .first = finding.reference.figure,
          .second = finding.reference.figure,
          .removed = share};
}

TEST_CASE("a cause is worded no more firmly than its test allows") {
  Explanation answer = twice_the_work();
  Finding& finding = answer.findings.at(0);
  CHECK(summary_of(answer).at(0) ==
        Has{"work=2ms takes 2.0 times as long", "No single setting explains it."});
  CHECK(finding_text(answer, 0).account.at(1) == Has{"the program's own doing"});

  finding.causes.best = cause_that_removes(0.49, finding);
  CHECK(summary_of(answer).at(0) ==
        Has{"No single setting explains most", "49% of the difference"});
  finding.causes.best = cause_that_removes(0.5, finding);
  CHECK(summary_of(answer).at(0) == Has{"Hypothesis", "the cause is mpi.credits", "from 8 to 64"});
  CHECK(finding_text(answer, 0).account.back() == Has{"For a real cluster it is a hypothesis."});
}

TEST_CASE("a finding tells of its luck, its extent and the congestion that it spreads") {
  Explanation answer = twice_the_work();
  Finding& finding = answer.findings.at(0);
  finding.luck = {{"the bond's hash"}, 8, 3};
  finding.extent = {{{"b=2", 1.25}, {"b=3", 4}}, {"b=1"}};
  finding.spreads = true;
  finding.slow.back_pressure = {
      {{"leaf1", "node10"}, 5, false, {{{"node2", "node9"}, {"leaf0", "spine0"}, 1_ms}}, 1}};
  CHECK(summary_of(answer).at(0) == Has{"the bond's hash, and shows with 3 of 8 other seeds",
                                        "spreads from the link leaf1 -> node10", "node2 to node9",
                                        "(50% of the run)", "b=2 (by 25%) and b=3 (4.0 times)",
                                        "not show with b=1."});
}

TEST_CASE("a later metric is named, and one that is no time is only mentioned") {
  Explanation answer = twice_the_work();
  answer.findings.at(0).slow.subject.metric = 1;
  answer.findings.at(0).slow.figure.name = "rest";
  answer.other_metrics = {{"share", "", {0.01, 0}, {0.08, 1}}};
  CHECK(summary_of(answer).front() == Has{"(rest is 2"});
  CHECK(summary_of(answer).back() ==
        Has{"share goes from 0.01 with work=1ms to 0.08 with work=2ms"});
}

TEST_CASE("a diagnosis is worded as a hypothesis, and says what it cannot tell") {
  CHECK(summary_of(diagnosed({measured_with({})})).at(0) == Has{"Healthy: every figure"});
  CHECK(summary_of(diagnosed({measured_with({})})).at(1) == Has{"a small fault can hide"});
  CHECK(summary_of(diagnosed({measured_with({{"network.link", "qdr-1x"}})})).at(0) ==
        Has{"Fault.", "hypothes", "at the rate of qdr-1x"});

  Measurement spiked = measured_with({});
  spiked.points.at(12).value *= 20;
  const std::vector<std::string> summary = summary_of(diagnosed({spiked}));
  CHECK(summary.at(0) == Has{"Unexplained", "none of the"});
  CHECK(summary.at(1) == Has{"times slower than predicted at 32 KiB", "software that switches"});
}

TEST_CASE("every hypothesis has a kind, a sentence and a way to confirm it") {
  for (int i = 0; i <= static_cast<int>(Hypothesis::unknown_algorithm); ++i) {
    PossibleCause cause;
    cause.experiment.mechanism = {
        Mechanism::Kind::hypothesis, {"a", "b", "c"}, static_cast<Hypothesis>(i)};
    CHECK(prior_of(cause.hypothesis()).hypothesis == cause.hypothesis());
    CHECK(mechanism_text(cause.experiment.mechanism).ends_with('.'));
    CHECK(confirmation_text(cause).ends_with('.'));
  }
}

TEST_CASE("an eager limit is kept only if others were tried") {
  EagerAdvice advice{.key = "mpi.eager_limit", .runs = 1, .present = {8_KiB}, .best = {8_KiB}};
  CHECK(eager_advice_text(advice) == Has{"too long to try"});
  advice.trials = {{4_KiB, 0.9}};
  CHECK(eager_advice_text(advice) == Has{"Keep mpi.eager_limit"});
  advice.best = advice.trials.front();
  CHECK(eager_advice_text(advice) == Has{"Lower", "10% off", "Check first"});
}

}  // namespace
}  // namespace weft
