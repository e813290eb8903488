#include <algorithm>
#include <bit>
#include <numeric>

#include "analysis/derive/outline.hpp"
#include "analysis/profile/profilers.hpp"
#include "scenarios/dry_run.hpp"
#include "scenarios/traces/replay.hpp"

namespace weft {
namespace {

/// By function, and by the power of two that their size is at most; 0 for no size.
using CallsByKind = std::map<std::pair<std::string, std::int64_t>, Profile::Calls>;

void add_calls(CallsByKind& all, const std::string& name, std::int64_t up_to,
               const Profile::Calls& more) {
  Profile::Calls& calls = all[{name, up_to}];
  calls.name = name;
  if (up_to > 0) calls.size = static_cast<double>(up_to);
  add_known(calls.count, more.count);
  add_known(calls.bytes, more.bytes);
  add_known(calls.seconds, more.seconds);
}

/// For a trace that does not say which functions the program called.
void count_call(const Operation& operation, CallsByKind& all) {
  const CollectiveCall& call = operation.collective;
  const bool is_collective = operation.call == Call::collective;
  std::optional<Bytes> bytes;
  if (sends(operation) || operation.accesses()) bytes = operation.send.size;
  if (is_collective && call.kind != Collective::barrier) bytes = call.size;
  Bytes size = bytes.value_or(Bytes());
  if (is_collective && call.kind == Collective::alltoallv) {
    bytes = std::accumulate(call.sizes->begin(), call.sizes->end(), Bytes());
    size = std::ranges::max(*call.sizes);
  }
  const auto up_to =
      static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(size.count())));
  add_calls(
      all,
      function_name(is_collective ? name_of(call.kind, call.nonblocking) : name_of(operation.call)),
      bytes ? up_to : 0,
      {.count = 1, .bytes = static_cast<double>(bytes.value_or(Bytes()).count())});
}

}  // namespace

void read_trace_profile(Profile& profile) {
  const CheckedTrace checked = load_trace(profile.path, {});
  const Trace& trace = *checked.trace;
  const TraceSummary& summary = checked.summary;
  profile.tool = "a trace";
  profile.ranks = trace.ranks();
  CallsByKind calls;
  for (const auto& [kind, spent] : summary.spent)
    add_calls(calls, kind.first, kind.second, {"", spent.count, spent.bytes, spent.seconds});
  double computing = 0;
  for (int rank = 0; rank < profile.ranks; ++rank) {
    const auto reader = trace.read(rank, {});
    Profile::Rank& own = profile.by_rank.emplace_back(Profile::Rank{rank});
    DryRun run;
    while (const Operation* operation = run.next(*reader)) {
      if (operation->call == Call::compute) {
        own.computing += operation->duration.in_seconds();
      } else if (summary.spent.empty()) {
        count_call(*operation, calls);
      }
    }
    TraceSummary totals;
    reader->add_to(totals);
    // A replay takes the calls that it leaves out for computing.
    double in_calls = totals.time.in_seconds() - own.computing;
    if (!totals.spent.empty()) {
      double timed = 0;
      for (const auto& [kind, spent] : totals.spent) timed += spent.seconds;
      in_calls = std::max(in_calls, timed);
    }
    if (totals.time > Time()) {
      own = {rank, std::max(0.0, totals.time.in_seconds() - in_calls), in_calls};
      add_known(profile.time, totals.time.in_seconds() / profile.ranks);
      add_known(profile.mpi_time, in_calls / profile.ranks);
    }
    computing += own.computing / profile.ranks;
  }
  for (auto& [kind, one] : calls) profile.calls.push_back(std::move(one));
  if (computing > 0)
    profile.imbalance = std::max(
        0.0,
        std::ranges::max(profile.by_rank, {}, &Profile::Rank::computing).computing / computing - 1);
  profile.traffic = traffic_of(trace);
  if (summary.spent.empty())
    profile.notices.emplace_back(
        "this trace does not hold the calls' times; weft explain shows where they go on a "
        "platform");
  // With --cpu-time the share is exactly 1.
  if (!summary.spent.empty() && (summary.least_cpu_share == 1 || summary.shared_cores()))
    profile.notices.emplace_back(
        "if the ranks shared cores, the time in MPI says little; the counts and sizes hold");
  if (trace.counts_flops()) profile.notices.emplace_back("its computing is taken at 1 Gflop/s");
}

}  // namespace weft
