#include <doctest/doctest.h>
#include <fmt/core.h>

#include <deque>
#include <utility>

#include "input/documents.hpp"
#include "models/cluster_params.hpp"
#include "models/job.hpp"
#include "models/mpi/job_observer.hpp"
#include "models/mpi/match_queue.hpp"
#include "platforms/platform.hpp"
#include "sim/random.hpp"
#include "tests/support/property.hpp"

namespace weft {
namespace {

int below(Random& random, int bound) {
  return static_cast<int>(random.below(static_cast<std::uint64_t>(bound)));
}

/// A call, and the size of the message that it must turn out to have received.
struct Scripted {
  Operation operation;
  Bytes expected = Bytes(-1);
};

class Script final : public StepSource {
 public:
  Script(const std::vector<Scripted>& steps, int& mistakes) : steps_(steps), mistakes_(mistakes) {}

  void next(const CallStatus& status, Operation& operation) override {
    const Bytes expected = at_ > 0 ? steps_[at_ - 1].expected : Bytes(-1);
    if (expected >= Bytes() && status.size != expected) ++mistakes_;
    operation = at_ < steps_.size() ? steps_[at_++].operation : Operation();
  }

 private:
  const std::vector<Scripted>& steps_;
  int& mistakes_;
  std::size_t at_ = 0;
};

struct DrawnMessage {
  int from = 0;
  int to = 0;
  int bytes = 0;
  int tag = 0;
  int pause = 0;  // of the receiver, in microseconds
  bool send_blocks = false;
  bool sync = false;
  bool receive_blocks = false;
  bool takes_any_tag = false;

  static DrawnMessage among(int ranks) {
    const int from = between("from", 0, ranks - 1);
    return {from,
            (from + between("distance", 1, ranks - 1)) % ranks,
            between("bytes", 0, (2 << between("scale", 0, 18)) - 1),
            between("tag", 0, 1),
            one_in("pauses", 8) ? between("pause", 1, 300) : 0,
            one_in("send blocks", 3),
            one_in("sync", 6),
            one_in("receive blocks", 3),
            one_in("any tag", 2)};
  }

  friend std::ostream& operator<<(std::ostream& out, const DrawnMessage& m) {
    return out << fmt::format("{}{}send of {} B from {} to {}, tag {}; {}recv{} after {} us",
                              m.send_blocks ? "" : "i", m.sync ? "s" : "", m.bytes, m.from, m.to,
                              m.tag, m.receive_blocks ? "" : "i",
                              m.takes_any_tag ? " of any tag" : "", m.pause);
  }
};

/// Every rank makes its calls in one global order of messages, so none relies on buffering.
/// Each receive checks its message's size, which differs from its neighbours'.
class RandomProgram final : public Workload {
 public:
  RandomProgram(int ranks, const std::vector<DrawnMessage>& messages)
      : scripts_(static_cast<std::size_t>(ranks)) {
    std::vector<std::vector<Scripted>> waits(scripts_.size());
    int id = 0;
    for (const DrawnMessage& m : messages) {
      const auto to = static_cast<std::size_t>(m.to);
      const Bytes size(m.bytes);
      bytes += size;
      if (m.pause > 0)
        scripts_[to].push_back({{.call = Call::compute, .duration = 1_us * m.pause}});
      scripts_[static_cast<std::size_t>(m.from)].push_back(
          {{.call = m.send_blocks ? Call::send : Call::isend,
            .send = {m.to, m.tag, size, m.sync ? SendMode::sync : SendMode::standard}}});
      const ReceiveArguments receive = {m.from, m.takes_any_tag ? any_tag : m.tag};
      if (m.receive_blocks) {
        scripts_[to].push_back({{.call = Call::recv, .receive = receive}, size});
      } else {
        scripts_[to].push_back({{.call = Call::irecv, .request = ++id, .receive = receive}});
        waits[to].push_back({{.call = Call::wait, .request = id}, size});
      }
    }
    for (std::size_t rank = 0; rank < scripts_.size(); ++rank) {
      scripts_[rank].insert(scripts_[rank].end(), waits[rank].begin(), waits[rank].end());
      scripts_[rank].push_back({{.call = Call::waitall}});
    }
  }

  [[nodiscard]] int threads() const override { return 1; }
  std::unique_ptr<StepSource> start(int rank, int /*thread*/) override {
    return std::make_unique<Script>(scripts_[static_cast<std::size_t>(rank)], mistakes);
  }
  [[nodiscard]] Location locate(int /*rank*/, int line) const override { return {"random", line}; }

  Bytes bytes;
  int mistakes = 0;

 private:
  std::vector<std::vector<Scripted>> scripts_;
};

/// Keeps the chain of delays, to see that the last rank's ends when the run does.
class Chain final : public JobObserver {
 public:
  Trail extend(Trail trail, Delay /*delay*/, Time until) override {
    ends_.push_back(std::max(until, ends_.at(static_cast<std::size_t>(trail))));
    return static_cast<Trail>(ends_.size() - 1);
  }
  void finish(int /*rank*/, Trail trail) override {
    end = std::max(end, ends_.at(static_cast<std::size_t>(trail)));
  }

  Time end;

 private:
  std::vector<Time> ends_ = {Time()};
};

using Choices = std::vector<std::pair<const char*, std::vector<const char*>>>;

/// Shortages and variants, of which each run takes a random few.
const Choices stresses = {
    {"mpi.srq.size", {"0", "2"}},
    {"mpi.credits", {"1", "3"}},
    {"mpi.send_queue", {"1", "4"}},
    {"mpi.coalesce_from", {"1"}},
    {"mpi.ring.slots", {"1", "4"}},
    {"mpi.ring.after", {"1"}},
    {"mpi.overflow_limit", {"1"}},
    {"mpi.zero_copy_from", {"64"}},
    {"mpi.fragment", {"1KiB"}},
    {"mpi.direct_fragment", {"16KiB"}},
    {"mpi.shm.rendezvous", {"put", "get", "copy"}},
    {"mpi.shm.cells", {"1"}},
    {"mpi.progress", {"async"}},
    {"mpi.wait", {"yield", "block"}},
    {"network.adapters", {"2", "3"}},
    {"nodes.cores_per_socket", {"1"}},
    {"nodes.noise.duration", {"200us"}},
    {"network.granularity", {"packet"}},
};

void check_random_program(const Platform& base) {
  std::vector<Setting> settings;
  for (const auto& [key, values] : stresses) {
    if (!one_in(fmt::format("sets {}", key), 4)) continue;
    settings.push_back({key, Yaml::scalar(*rc::gen::elementOf(values).as(key))});
  }
  const auto seed = static_cast<std::uint64_t>(between("seed", 0, 1000));
  const bool unbuffered = one_in("unbuffered", 4);
  const int per_node = between("ranks on each of two nodes", 1, 3);
  const JobShape shape = {.nodes = 2, .per_node = per_node, .ranks = 2 * per_node};
  const auto messages = list_of("messages", 300, [=] { return DrawnMessage::among(shape.ranks); });
  RandomProgram program(shape.ranks, messages);
  Chain chain;
  const Platform platform = base.with(settings);
  const JobReport report = run_job(platform.params(), shape, program,
                                   {.seed = seed, .unbuffered = unbuffered, .observer = &chain});
  RC_ASSERT_FALSE(report.hung);
  RC_ASSERT(program.mistakes == 0);
  RC_ASSERT(std::cmp_equal(report.sends.completed, messages.size()));
  RC_ASSERT(std::cmp_equal(report.receives.completed, messages.size()));
  RC_ASSERT(report.bytes == program.bytes);
  RC_ASSERT(report.unmatched.empty());
  RC_ASSERT(chain.end == report.time);

  const JobReport packed =
      run_job(platform.params(), shape, program,
              {.seed = seed, .unbuffered = unbuffered, .roomy_connections = 0});
  RC_ASSERT(packed.time == report.time);
  RC_ASSERT(packed.events == report.events);
  RC_ASSERT(packed.nodes[0].buffer_memory == report.nodes[0].buffer_memory);
}

TEST_CASE("under every profile, a correct program finishes and gets each message once, in order") {
  int profiles = 0;
  for (const Builtin& builtin : builtins()) {
    if (builtin.kind != "library") continue;
    const std::string name(builtin.name);
    std::vector<std::string> transports;
    if (!name.starts_with("mvapich")) transports.emplace_back("tcp");
    if (!name.starts_with("lam") && name != "mpich-1.2") transports.emplace_back("infiniband");
    for (const std::string& transport : transports) {
      const std::string text = fmt::format(
          "{{network: {{transport: {}, link: 10Gb/s}}, mpi: {{library: {}}}}}", transport, name);
      CAPTURE(text);
      const Platform platform = Platform::load(Yaml::parse(text, "test"));
      for_all(
          25, [&] { check_random_program(platform); }, ++profiles);
    }
  }
  CHECK(profiles >= 13);
}

TEST_CASE("a match queue finds what a plain search from the front does") {
  for (const bool holds_receives : {true, false}) {
    Random random(7);
    MatchQueue queue;
    std::deque<Request> store;
    std::vector<Request*> plain;
    const auto envelope = [&](bool wildcards) {
      const int source = wildcards && below(random, 40) == 0 ? any_source : below(random, 30);
      const int tag = wildcards && below(random, 40) == 0 ? any_tag : below(random, 30);
      return Envelope{below(random, 2), source, tag};
    };
    for (int step = 0; step < 3000; ++step) {
      plain.push_back(&store.emplace_back());
      plain.back()->envelope = envelope(holds_receives);
      queue.push(*plain.back());
      const Envelope key = envelope(!holds_receives);
      const auto oldest = std::ranges::find_if(plain, [&](const Request* held) {
        const Envelope& pattern = holds_receives ? held->envelope : key;
        const Envelope& message = holds_receives ? key : held->envelope;
        return pattern.context == message.context &&
               (pattern.source == any_source || pattern.source == message.source) &&
               (pattern.tag == any_tag || pattern.tag == message.tag);
      });
      const Request* found =
          holds_receives ? queue.take_receive_for(key) : queue.take_message_for(key);
      REQUIRE(found == (oldest == plain.end() ? nullptr : *oldest));
      if (found != nullptr) plain.erase(oldest);
    }
  }
}

}  // namespace
}  // namespace weft
