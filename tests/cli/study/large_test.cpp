#include <cmath>

#include "tests/cli/study/study_desk.hpp"

namespace weft {
namespace {

/// 1,088 ranks, with enough calls to count as large. The message of `heavy` grows with the job.
struct LargeDesk : StudyDesk {
  LargeDesk() {
    write("heavy.yaml",
          "params: {size: ranks * 1MiB}\nprogram:\n  - {repeat: 20000, do: [compute: 5us]}\n"
          "  - {if: rank == 0, then: [send: {to: ranks - 1, size: size}]}\n"
          "  - {if: rank == ranks - 1, then: [recv: {from: 0}]}\n");
    write("ring.yaml",
          "program:\n  - repeat: 1500\n    do:\n      - compute: 2us\n"
          "      - sendrecv: {to: (rank + 1) % ranks, from: (rank - 1) % ranks, size: 64}\n");
  }

  const std::string cluster =
      "set: {network.topology: {kind: switch}, nodes.noise.duration: 0}\nnodes: [136]\nper_node: "
      "8\n";
};

TEST_CASE("a large run is not repeated, and takes its limits from a smaller job") {
  LargeDesk desk;
  const std::string study =
      desk.cluster + "samples: 4\nworkloads: [ring.yaml]\ncandidates: {one: }\n";
  const Yaml answer = desk.answer(study);
  const Yaml row = row_of(answer, "results", "one", 136);
  CHECK(row.require("repeated").text() == "false");
  CHECK(number_at(row, "smaller_job_nodes") < 136 / 2);
  const double time = number_at(row, "time");
  CHECK(number_at(row, "communication_share") == doctest::Approx(1 - 3000e-6 / time));
  CHECK(answer.require("assumptions").dump() == Has{"only once", "--thorough"});

  const Yaml full = row_of(desk.answer(study, "--thorough"), "results", "one", 136);
  CHECK(full.require("repeated").text() == "true");
  CHECK(number_at(full, "time") == time);
  CHECK(number_at(row, "uncertainty") ==
        doctest::Approx(number_at(full, "uncertainty")).epsilon(0.2).scale(0));
  CHECK(number_at(row, "degraded_link_cost") >= number_at(full, "degraded_link_cost"));
}

TEST_CASE("a large run with no smaller job has a range, and its twin's error cancels") {
  LargeDesk desk;
  const Yaml answer = desk.answer(desk.cluster +
                                  "workloads: [heavy.yaml]\ncandidates: {dear: {prices: {node: "
                                  "120}}, cheap: {prices: {node: 100}}}\n");
  const Yaml row = row_of(answer, "results", "dear", 136);
  const double time = number_at(row, "time");
  CHECK(row.require("smaller_job_nodes").dump_line().empty());
  const double low = std::stod(row.require("range").items().at(0).text());
  CHECK((low > 0.1 && low < time));
  // 1,088 MiB take 0.57 s on a DDR link, and a little more with their headers.
  CHECK(number_at(row, "degraded_link_cost") == doctest::Approx(3 * 0.57 / time).epsilon(0.03));
  // The two are the same but for 20% in price.
  CHECK(answer.require("decided").text() == "true");
  const Yaml contest = answer.require("break_even").items().at(0).require("contests").items().at(0);
  CHECK(contest.require("worked_out").text() == "false");
}

}  // namespace
}  // namespace weft
