#include <doctest/doctest.h>
#include <malloc.h>

#include <functional>

#include "models/cluster_params.hpp"
#include "models/job.hpp"
#include "platforms/platform.hpp"

namespace weft {
namespace {

/// A rank's calls in one round, by the rank and the round's number.
using Round = std::function<std::vector<Operation>(int rank, int round)>;

/// Goes through some rounds and then a last one, and notes the size of the heap as each begins.
class Rounds final : public Workload {
 public:
  Rounds(int count, Round round, std::vector<Operation> last = {{.call = Call::waitall}})
      : count_(count), round_(std::move(round)), last_(std::move(last)) {
    last_.emplace_back();
  }

  [[nodiscard]] int threads() const override { return 1; }
  [[nodiscard]] Location locate(int /*rank*/, int line) const override { return {"rounds", line}; }
  [[nodiscard]] bool reads_status() const override { return heeds_status; }
  std::unique_ptr<StepSource> start(int rank, int /*thread*/) override {
    return std::make_unique<Source>(*this, rank);
  }

  /// How much the heap grew from half way through the rounds to nine tenths.
  std::int64_t growth(int ranks, const JobOptions& options = {}) {
    const Platform platform = Platform::load(
        Yaml::parse("{nodes: {count: 64}, network: {transport: infiniband, link: 10Gb/s}, "
                    "mpi: {library: openmpi-4.1-ucx}}",
                    "test"));
    const JobReport report =
        run_job(platform.params(), {.nodes = ranks, .ranks = ranks}, *this, options);
    REQUIRE_FALSE(report.hung);
    REQUIRE(report.notices.empty());
    return at_end_ - half_way_;
  }

  bool heeds_status = true;
  std::vector<CallStatus> last_statuses;  // rank 0's, after each call of the last round

 private:
  struct Source final : StepSource {
    Source(Rounds& all, int rank) : all(all), rank(rank) {}

    void next(const CallStatus& status, Operation& operation) override {
      if (rank == 0 && round > all.count_) all.last_statuses.push_back(status);
      if (at == calls.size()) {
        if (rank == 0 && round == all.count_ / 2) all.half_way_ = heap();
        if (rank == 0 && round == all.count_ * 9 / 10) all.at_end_ = heap();
        calls = round < all.count_ ? all.round_(rank, round) : all.last_;
        ++round;
        at = 0;
      }
      operation = calls[at++];
    }

    Rounds& all;
    int rank;
    int round = 0;
    std::vector<Operation> calls;
    std::size_t at = 0;
  };

  static std::int64_t heap() {
    const struct mallinfo2 use = mallinfo2();
    return static_cast<std::int64_t>(use.uordblks + use.hblkhd);
  }

  int count_;
  Round round_;
  std::vector<Operation> last_;
  std::int64_t half_way_ = 0;
  std::int64_t at_end_ = 0;
};

constexpr int many_rounds = 10'000;
/// A few bytes for each round.
constexpr std::int64_t next_to_nothing = 32768;

Operation send_to(int peer, int tag, Call call = Call::send, int request = 0) {
  return {.call = call, .request = request, .send = {peer, tag, 8_B}};
}

Operation receive_from(int peer, int tag, Call call = Call::recv, int request = 0) {
  return {.call = call, .request = request, .receive = {peer, tag}};
}

TEST_CASE("memory does not grow with the number of completed requests") {
  Round round;
  bool heeds_status = true;
  SUBCASE("that have no name") {
    round = [](int rank, int n) {
      return std::vector{send_to(1 - rank, n, Call::isend), receive_from(1 - rank, n)};
    };
  }
  SUBCASE("that each have a name of their own") {
    round = [](int rank, int n) {
      return std::vector{receive_from(1 - rank, n, Call::irecv, n + 1), send_to(1 - rank, n),
                         Operation{.call = Call::wait, .request = n + 1}};
    };
  }
  SUBCASE("that are alike, and waited for only at the end") {
    round = [](int rank, int) {
      return std::vector{send_to(1 - rank, 0, Call::isend, 1), receive_from(1 - rank, 0)};
    };
  }
  SUBCASE("that differ, in a program that never asks how") {
    heeds_status = false;
    round = [](int rank, int n) {
      return std::vector{send_to(1 - rank, n, Call::isend, 1), receive_from(1 - rank, n)};
    };
  }
  SUBCASE("that each end a wait with a distant deadline") {
    round = [](int rank, int n) {
      return std::vector{receive_from(1 - rank, n, Call::irecv, 1), send_to(1 - rank, n),
                         Operation{.call = Call::waitany, .request = 1, .deadline = 1000_ms}};
    };
  }
  SUBCASE("that are matched behind many others") {
    constexpr int idle = 100;
    round = [](int rank, int n) {
      std::vector<Operation> calls;
      for (int tag = 0; tag < idle && n == 0; ++tag)
        calls.push_back(receive_from(1 - rank, tag, Call::irecv));
      calls.push_back({.call = Call::sendrecv,
                       .send = {1 - rank, idle + n, 8_B},
                       .receive = {1 - rank, idle + n}});
      for (int tag = 0; tag < idle && n == many_rounds - 1; ++tag) {
        calls.push_back({.call = Call::compute, .duration = 10_us});
        calls.push_back(send_to(1 - rank, tag));
      }
      return calls;
    };
  }
  SUBCASE("in collectives of ever new sizes") {
    round = [](int rank, int n) {
      return std::vector{Operation{
          .call = Call::collective,
          .collective = {.kind = Collective::allreduce, .size = Bytes(20'000 + n), .rank = rank}}};
    };
  }
  Rounds program(many_rounds, round);
  program.heeds_status = heeds_status;
  CHECK(program.growth(2) < next_to_nothing);
}

TEST_CASE("completed requests that are only counted are still taken one by one, in order") {
  constexpr int each = 40;
  Rounds program(
      2 * each,
      [](int rank, int n) {
        return std::vector{receive_from(1 - rank, n / each, Call::irecv, 1),
                           send_to(1 - rank, n / each), send_to(1 - rank, 2),
                           receive_from(1 - rank, 2)};
      },
      std::vector<Operation>(2 * each + 1, {.call = Call::test, .request = 1}));
  program.growth(2);
  REQUIRE(program.last_statuses.size() == 2 * each + 1);
  for (std::size_t taken = 0; taken < program.last_statuses.size() - 1; ++taken) {
    CHECK(program.last_statuses[taken].done);
    CHECK(program.last_statuses[taken].tag == static_cast<int>(taken) / each);
  }
  CHECK_FALSE(program.last_statuses.back().done);
}

TEST_CASE("a peer that a rank has done with takes a few bytes") {
  constexpr int ranks = 64;
  Rounds program(ranks - 2, [](int rank, int n) {
    return std::vector{Operation{.call = Call::sendrecv,
                                 .send = {(rank + n + 1) % ranks, 0, 8_B},
                                 .receive = {(rank + ranks - n - 1) % ranks}}};
  });
  CHECK(program.growth(ranks, {.roomy_connections = 0}) < 24 * ranks * ranks * 4 / 10);
}

}  // namespace
}  // namespace weft
