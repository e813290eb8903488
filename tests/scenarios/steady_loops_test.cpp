#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>

#include "models/mpi/job_observer.hpp"
#include "tests/support/property.hpp"
#include "tests/support/round_cluster.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

/// A loop that reads its counter is never skipped, so `whole` gives the reference.
std::string loop(int count, const std::string& body, bool whole = false) {
  return fmt::format("{{repeat: {}, as: i, do: [{}{}]}}", count, whole ? "let: {j: i}, " : "",
                     body);
}

std::string ping_pong(const std::string& fields = "") {
  return "{if: rank == 0, then: [send: {to: 1, size: 8" + fields +
         "}, recv: {from: 1}]}, {if: rank == 1, then: [recv: {from: 0}, send: {to: 0, size: 8}]}";
}

struct Case {
  std::string body;
  int count = 10'000;
  std::string before{};
  std::string after{};
  std::string metrics{};
  std::string fault{};
  Overrides overrides{};

  [[nodiscard]] Result run(bool whole = false) const {
    const std::string program =
        fmt::format("[{}{{time: all, do: [{}{}]}}]", before, loop(count, body, whole), after);
    return run_round(
        fmt::format("{}\nfaults: [{}]\nmetrics: {{mean: {{value: mean(all), unit: us}}, "
                    "span: {{value: span(all), unit: us}}{}}}",
                    program, fault, metrics),
        overrides);
  }
};

double error(double value, double reference) {
  return value == reference ? 0 : std::abs(value / reference - 1);
}

/// Infinite if they differ in a count.
double worst_error(const Result& result, const Result& reference) {
  const JobReport& a = result.report;
  const JobReport& b = reference.report;
  if (a.hung != b.hung || a.messages != b.messages || a.bytes != b.bytes ||
      a.sends.completed != b.sends.completed || a.receives.posted != b.receives.posted ||
      a.rnr_stalls != b.rnr_stalls || result.buffer_memory() != reference.buffer_memory() ||
      a.busiest_links.size() != b.busiest_links.size() || b.skipped.iterations > 0) {
    return HUGE_VAL;
  }
  double worst = std::abs(ratio(a.time, b.time) - 1);
  for (std::size_t i = 0; i < reference.metrics.size(); ++i)
    worst = std::max(worst, error(result.metrics[i].value, reference.metrics[i].value));
  for (std::size_t i = 0; i < b.nodes.size(); ++i)
    worst = std::max(worst, std::abs(a.nodes[i].cpu - b.nodes[i].cpu));
  for (std::size_t i = 0; i < b.busiest_links.size(); ++i)
    worst = std::max(worst, std::abs(ratio(a.busiest_links[i].busy, b.busiest_links[i].busy) - 1));
  return worst;
}

/// Returns how many iterations were skipped.
std::int64_t check_exact(const Case& job) {
  const Result result = job.run();
  const Result reference = job.run(true);
  CHECK(worst_error(result, reference) < 1e-9);
  CHECK(result.report.peak_unexpected == reference.report.peak_unexpected);
  return result.report.skipped.iterations;
}

bool skips(const Case& job) {
  return job.run().report.skipped.iterations > 0;
}

TEST_CASE("a steady loop of a billion iterations costs what its first ones say") {
  const auto report_of = [](int count) { return Case{ping_pong(), count}.run().report; };
  const Time round_trip = report_of(3).time - report_of(2).time;
  const JobReport report = report_of(1'000'000'002);
  CHECK(report.time == report_of(2).time + round_trip * 1'000'000'000);
  CHECK(report.messages == 2'000'000'004);
  CHECK(report.bytes == 8_B * report.messages);
  CHECK(report.skipped.time == round_trip * report.skipped.iterations);
  CHECK(report.events < 1'000'000);
  CHECK(refusal_of(round_scenario("[{repeat: 10 ** 18, do: [barrier]}]")).find("limit") !=
        std::string::npos);
}

TEST_CASE("a steady loop adds to timers, links and CPU use what it would have") {
  CHECK(check_exact(
            {.body = "compute: (rank + 1) * 3us, {time: inner, do: [" + ping_pong() + "]}",
             .metrics =
                 ", inner: {value: min(inner), unit: us}, last: {value: span(inner), unit: us}",
             .overrides = {{"mpi.wait", "block"}}}) > 5000);
}

TEST_CASE("steady loops may be nested, or differ from rank to rank") {
  CHECK(check_exact({"{repeat: 20, do: [" + ping_pong() + "]}, compute: 5us", 1000}) > 800);
  const Result inner = Case{loop(8000, ping_pong()), 3}.run();
  CHECK(inner.report.skipped.iterations > 15'000);
  CHECK(worst_error(inner, Case{ping_pong(), 24'000}.run(true)) < 1e-9);
  const auto stream = [](bool whole) {
    return run_round(either(loop(20'000, "compute: 1us, send: {to: 1, size: 8}", whole),
                            loop(20'000, "recv: {from: 0}", whole)));
  };
  CHECK(stream(false).report.skipped.iterations > 10'000);
  CHECK(worst_error(stream(false), stream(true)) < 1e-9);
}

TEST_CASE("ranks outside a steady loop may wait or have ended, but not work") {
  const Overrides four = {{"per_node", "2"}, {"map_by", "node"}};
  CHECK(check_exact({.body = ping_pong(), .overrides = four}) > 0);
  CHECK(check_exact({.body = ping_pong(), .after = ", barrier", .overrides = four}) > 0);
  CHECK(check_exact({.body = ping_pong(),
                     .after = ", {if: rank > 1, then: [compute: 1s]}",
                     .overrides = four}) == 0);
  // Both ends of a long transfer are idle, but it goes on.
  const auto beside_transfer = [](bool whole) {
    return simulate_text("platform: ndr-fat-tree\nnodes: 4\nprogram: [" +
                             loop(60'000, ping_pong(), whole) +
                             ", {if: rank == 2, then: [send: {to: 3, size: 4GiB}]}, "
                             "{if: rank == 3, then: [recv: {from: 2}]}, barrier]",
                         {{"network.adapter.register_page", "0s"}});
  };
  CHECK(worst_error(beside_transfer(false), beside_transfer(true)) < 1e-9);
}

TEST_CASE("a hang after a steady loop is reported as without skipping") {
  const Case job{.body = ping_pong(), .after = ", recv: {from: 1 - rank}"};
  CHECK(check_exact(job) > 0);
  CHECK(job.run().report.hang.cycle.size() == 2);
}

TEST_CASE("a loop whose iterations may differ is not taken for steady") {
  CHECK(skips({ping_pong()}));
  CHECK_FALSE(skips({ping_pong() + ", compute: (i / 9000) * 1us"}));
  CHECK_FALSE(skips({ping_pong() + ", {if: random() < 1e-9, then: [compute: 1s]}"}));
  CHECK_FALSE(skips({ping_pong() + ", {if: rank > 1, then: [break]}"}));
  CHECK_FALSE(skips({ping_pong() + ", compute: last_size * 1ns"}));
  CHECK_FALSE(skips({ping_pong(", buffer: fresh")}));
  CHECK_FALSE(skips({ping_pong(", mode: ready")}));
  const std::string exchange =
      "irecv: {from: 1 - rank, request: r}, send: {to: 1 - rank, size: 8}, ";
  CHECK(skips({exchange + "wait: r"}));
  CHECK_FALSE(skips({exchange + "test: r, wait: r"}));
  CHECK_FALSE(skips({exchange + "barrier"}));  // its requests pile up
}

TEST_CASE("nothing is taken for steady where timers or chance have a part") {
  const auto skips_with = [](const Overrides& overrides) {
    return skips({.body = ping_pong(), .overrides = overrides});
  };
  CHECK_FALSE(skips_with({{"network.granularity", "packet"}}));
  CHECK_FALSE(skips_with({{"nodes.noise.interval", "10s"}, {"nodes.noise.duration", "1ms"}}));
  CHECK_FALSE(skips_with({{"per_node", "5"}, {"map_by", "node"}, {"mpi.wait", "block"}}));
  const std::string tcp = "platform: gige-16\nnodes: 2\nprogram: [" + loop(5000, ping_pong()) + "]";
  CHECK(simulate_text(tcp).report.skipped.iterations == 0);
}

TEST_CASE("a loop is steady only after its last fault") {
  const auto with = [](const std::string& fault) {
    return Case{.body = ping_pong(), .count = 30'000, .fault = fault};
  };
  CHECK(check_exact(with("{kind: paused-rank, rank: 1, at: 30ms, duration: 1ms}")) > 0);
  CHECK(check_exact(with("{kind: link-down, node: 1, at: 100ms}")) == 0);
}

TEST_CASE("ranks that drift apart, however slowly, are not steady") {
  const std::string sender = "{if: rank == 0, then: [compute: 10us, send: {to: 1, size: 8}]}, ";
  // The sender takes 10,152 ns over an iteration, and the receiver 264 ns besides computing.
  const auto receiver = [&](const std::string& work) {
    return Case{sender + "{if: rank == 1, then: [compute: " + work + ", recv: {from: 0}]}", 20'000};
  };
  CHECK(check_exact(receiver("9887ns")) > 0);
  CHECK(check_exact(receiver("9889ns")) == 0);
  // Polling keeps this from ever repeating exactly.
  CHECK(check_exact({.body = sender + "{if: rank == 1, then: [irecv: {from: 0}, waitall: {every: "
                                      "1.000003us}]}, {if: rank == 2, then: [compute: 10151ns]}",
                     .count = 20'000,
                     .overrides = {{"nodes", "3"}}}) == 0);
}

TEST_CASE("a loop that lives off earlier messages is not steady") {
  const std::string stock = loop(5000, "send: {to: 1, size: 4KiB}", true);
  CHECK(check_exact({.body = ping_pong() + ", barrier",
                     .before = "{if: rank == 0, then: [" + stock + "]}, barrier, "}) == 0);
}

std::string halo(int far, int size) {
  std::string steps;
  for (const int shift : {far, 1, -1}) {
    steps += fmt::format(
        "irecv: {{from: (rank - {0}) % ranks}}, isend: {{to: (rank + {0}) % ranks, size: {1}}}, ",
        shift, size);
  }
  return steps + "waitall";
}

double error_of(const std::string& job, int count, const std::string& body) {
  const auto run = [&](bool whole) {
    return simulate_text(job + "\nprogram: [" + loop(count, body, whole) + "]");
  };
  return worst_error(run(false), run(true));
}

TEST_CASE("a steady loop may change its pace at a grant of credits") {
  CHECK(error_of("platform:\n  nodes: {count: 8, sockets: 2, cores_per_socket: 4, bus: pcie3-x16}\n"
                 "  network: {transport: infiniband, link: edr-4x, topology: {kind: fat-tree, "
                 "nodes_per_leaf: 2, uplinks: 1}}\n  mpi: {library: openmpi-4.1-ucx, wait: block}\n"
                 "nodes: 8\nper_node: 2",
                 1500, halo(3, 8192) + ", " + halo(12, 2000) + ", allreduce: {size: 8}") < 0.001);
}

TEST_CASE("a steady loop is skipped from one grant of credits to the next") {
  const auto run = [](bool whole) {
    return simulate_text("platform: ndr-fat-tree\nnodes: 64\nprogram: [" +
                         loop(1000, "compute: 20us, reduce: {size: 8}, barrier", whole) + "]");
  };
  const Result result = run(false);
  CHECK(result.report.skipped.iterations > 800);
  CHECK(worst_error(result, run(true)) < 0.0001);
}

TEST_CASE("a steady window outlasts the library's counters") {
  CHECK(check_exact({.body = ping_pong(),
                     .count = 30'000,
                     .overrides = {{"mpi.ring.slots", "32"}, {"mpi.ring.after", "4000"}}}) > 0);
  // So many ranks make for a narrow window, which the stall for credits would fall outside.
  CHECK(check_exact({.body = "{if: rank % 2 == 0, then: [compute: 1us, send: {to: rank + 1, size: "
                             "8}], else: [recv: {from: rank - 1}]}",
                     .count = 2000,
                     .overrides = {{"nodes.count", "128"},
                                   {"nodes", "128"},
                                   {"mpi.srq.size", "0"},
                                   {"mpi.credits", "64"},
                                   {"mpi.credit_batch", "64"}}}) > 0);
}

TEST_CASE("an uneven loop, or one with an uneven timer inside, is not soon taken for steady") {
  const std::string stream =
      ", {if: rank < 4, then: [send: {to: rank + 4, size: 8KiB}]}, "
      "{if: 4 <= rank < 8, then: [recv: {from: rank - 4}]}";
  CHECK(error_of("platform: hdr-dragonfly\nnodes: 3\nper_node: 3", 2000,
                 halo(5, 65536) + stream + ", compute: 50us, barrier") < 0.001);
  CHECK(error_of("platform: hdr-dragonfly\nnodes: 8\nper_node: 4\n"
                 "metrics: {inner: {value: mean(inner), unit: us}}",
                 1000,
                 "{time: inner, do: [" + halo(18, 8192) + "]}, compute: 50us, barrier") < 0.002);
}

TEST_CASE("a loop that does not repeat exactly is simulated whole if a timer may follow it") {
  const auto run = [](const std::string& before, const std::string& after, bool whole = false) {
    return simulate_text("platform: hdr-dragonfly\nnodes: 4\nper_node: 2\nprogram: [" + before +
                         loop(600, halo(3, 8192) + ", compute: 50us", whole) + after +
                         "]\nmetrics: {t: {value: mean(t), unit: us}}");
  };
  const std::string timer = "{time: t, do: [barrier]}";
  CHECK(run("{time: t, do: [", "]}, barrier").report.skipped.iterations > 0);
  CHECK(run("{time: t, do: []}, ", "").report.skipped.iterations > 0);
  CHECK(worst_error(run("", ", " + timer), run("", ", " + timer, true)) < 1e-9);
  const std::string twice = "{repeat: 2, do: [" + timer + ", ";
  CHECK(worst_error(run(twice, "]}"), run(twice, "]}", true)) < 1e-9);
  CHECK(check_exact({.body = ping_pong(),
                     .after = ", " + timer,
                     .metrics = ", t: {value: mean(t), unit: us}"}) > 0);
}

TEST_CASE("an observer hears every iteration of a steady loop, and gets the usual result") {
  struct Counter final : JobObserver {
    Trail extend(Trail trail, Delay /*delay*/, Time /*until*/) override { return trail; }
    void finish(int /*rank*/, Trail /*trail*/) override {}
    void received(const Request& /*receive*/, const Cpu& /*cpu*/) override { ++messages; }
    int messages = 0;
  } counter;
  const std::string scenario = round_scenario("[" + loop(10'000, ping_pong()) + "]");
  const JobReport observed = simulate_text(scenario, {}, {.observer = &counter}).report;
  CHECK(counter.messages == 20'000);
  CHECK(observed.skipped.iterations > 0);
  CHECK(observed.time == simulate_text(scenario).report.time);
}

std::string any_step() {
  const int size = 8 << between("doublings", 0, 13);
  const int shift = between("shift", 1, 3);
  const std::string to = fmt::format("to: (rank + {}) % ranks, size: {}", shift, size);
  const std::string from = fmt::format("from: (rank - {}) % ranks", shift);
  const std::array steps = {
      fmt::format("compute: {}ns * (1 + rank % 3 * 0.1 ** {})", size, shift),
      fmt::format("sendrecv: {{{}, {}}}", to, from),
      fmt::format("irecv: {{{1}}}, isend: {{{0}}}, isend: {{{0}}}, recv: {{{1}}}, waitall", to,
                  from),
      fmt::format("{{if: rank < 2, then: [send: {{to: rank + 2, size: {}}}]}}, "
                  "{{if: 2 <= rank < 4, then: [recv: {{from: rank - 2}}]}}",
                  size),
      fmt::format("allreduce: {{size: {}}}", size),
      fmt::format("bcast: {{size: {}, root: {}}}", size, shift),
      fmt::format("alltoall: {{size: {}}}", size / 8)};
  return steps.at(static_cast<std::size_t>(between("step", 0, steps.size() - 1)));
}

TEST_CASE("steady loops agree with whole ones, over random programs") {
  int skipped = 0;
  for_all(30, [&] {
    std::string body = "compute: 1us";
    for (const std::string& step : list_of("steps", 3, any_step)) body += ", " + step;
    constexpr std::array platforms = {"ddr-8x8", "edr-fat-tree", "hdr-dragonfly", "qdr-torus"};
    const std::string job = fmt::format(
        "platform: {}\nnodes: {}\nper_node: {}\nmetrics: {{mean: {{value: mean(all), unit: "
        "us}}}}\n",
        platforms.at(static_cast<std::size_t>(between("platform", 0, platforms.size() - 1))),
        between("nodes", 2, 4), between("per node", 2, 3));
    const auto run = [&](int count, bool whole) {
      return simulate_text(job + "program: [{time: all, do: [" + loop(count, body, whole) + "]}]");
    };
    const auto count = static_cast<int>(200 + 600'000 / run(4, true).report.events);
    const Result result = run(count, false);
    if (result.report.skipped.iterations == 0) return;
    ++skipped;
    RC_ASSERT(worst_error(result, run(count, true)) < 0.005);
  });
  CHECK(skipped >= 10);
}

}  // namespace
}  // namespace weft
