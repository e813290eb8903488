// The first reading keeps only counts and checksums, a few for each rank and communicator. Where
// they differ, a second finds the line.

#include "scenarios/traces/consistency.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "scenarios/dry_run.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

class DryRank {
 public:
  DryRank(const Trace& trace, int rank) : reader_(trace.read(rank, {})) {}

  /// Null at the end.
  const Operation* next() { return run_.next(*reader_); }
  /// The next collective on `context`; at the end, Call::end.
  const Operation& next_collective(int context);

  [[nodiscard]] const RankReader& reader() const { return *reader_; }

 private:
  std::unique_ptr<RankReader> reader_;
  DryRun run_;
};

const Operation& DryRank::next_collective(int context) {
  while (const Operation* operation = next()) {
    if (operation->call == Call::collective && operation->collective.context() == context) break;
  }
  return run_.last();
}

std::uint64_t mixed(std::initializer_list<std::int64_t> values) {
  std::uint64_t sum = 0;
  for (const std::int64_t value : values)
    sum = scramble(sum + static_cast<std::uint64_t>(value) + 1);
  return sum;
}

std::uint64_t checksum(const CollectiveCall& call) {
  return mixed({static_cast<int>(call.kind), call.root, call.size.count(), call.element,
                static_cast<int>(call.nonblocking), static_cast<int>(call.in_place),
                static_cast<int>(call.received != nullptr)});
}

std::string describe(const Operation& operation) {
  if (operation.call == Call::end) return "no further collective";
  const CollectiveCall& call = operation.collective;
  return fmt::format("{}{}{}", name_of(call.kind, call.nonblocking),
                     call.size > Bytes() ? " of " + to_text(call.size) : "",
                     call.root > 0 ? fmt::format(" with root {}", call.root) : "");
}

/// The messages to one rank, or with one envelope: what is sent less what is received.
struct Balance {
  std::int64_t count = 0;
  std::uint64_t checksum = 0;
};

/// Destination, context, source and tag.
using Route = std::tuple<int, int, int, int>;

/// Sends and receives with one route, and the last line of each.
struct Tally {
  std::int64_t surplus = 0;
  int send_line = 0;
  int receive_line = 0;
};

/// What the first member of a communicator to be read did on it.
struct Agreement {
  int first_member = 0;
  std::uint64_t checksum = 0;
  const Communicator* communicator = nullptr;
  std::vector<int> agreed;  // the members that did the same
};

class Checker {
 public:
  explicit Checker(const Trace& trace)
      : trace_(trace), balances_(static_cast<std::size_t>(trace.ranks())) {}

  TraceSummary run() {
    TraceSummary summary;
    for (int rank = 0; rank < trace_.ranks(); ++rank) read_rank(rank, summary);
    for (const auto& [context, agreement] : agreements_) check_attendance(context, agreement);
    if (!std::ranges::all_of(balances_, is_even)) check_messages();
    return summary;
  }

 private:
  static bool is_even(const Balance& balance) {
    return balance.count == 0 && balance.checksum == 0;
  }
  Balance& balance(int rank) { return balances_[static_cast<std::size_t>(rank)]; }

  void read_rank(int rank, TraceSummary& summary) {
    std::map<int, Agreement> own;
    DryRank run(trace_, rank);
    while (const Operation* operation = run.next()) {
      ++summary.operations;
      if (sends(*operation)) {
        Balance& there = balance(operation->send.to);
        ++there.count;
        there.checksum += mixed({operation->context, rank, operation->send.tag});
      }
      if (receives(*operation)) {
        --balance(rank).count;
        balance(rank).checksum -=
            mixed({operation->context, operation->receive.from, operation->receive.tag});
      }
      if (operation->call == Call::collective) {
        Agreement& done = own[operation->collective.context()];
        done = {rank, scramble(done.checksum + checksum(operation->collective)),
                operation->collective.communicator};
      }
    }
    run.reader().add_to(summary);
    for (const auto& [context, done] : own) {
      Agreement& agreement = agreements_.try_emplace(context, done).first->second;
      if (agreement.checksum != done.checksum)
        refuse_collectives(context, agreement.first_member, rank);
      agreement.agreed.push_back(rank);
    }
  }

  void check_attendance(int context, const Agreement& agreement) const {
    const auto check = [&](int member) {
      if (std::ranges::binary_search(agreement.agreed, member)) return;
      refuse_collectives(context, agreement.first_member, member);
    };
    if (agreement.communicator != nullptr) {
      std::ranges::for_each(agreement.communicator->members, check);
    } else {
      for (int rank = 0; rank < trace_.ranks(); ++rank) check(rank);
    }
  }

  [[noreturn]] void refuse_collectives(int context, int first, int second) const {
    DryRank one(trace_, first);
    DryRank other(trace_, second);
    while (true) {
      const Operation& a = one.next_collective(context);
      const Operation& b = other.next_collective(context);
      if (a.call != Call::end && b.call != Call::end &&
          checksum(a.collective) == checksum(b.collective))
        continue;
      refuse(second, b.line,
             fmt::format("rank {} has {} here, where rank {} has {} ({})", second, describe(b),
                         first, describe(a), Location{trace_.file(first), a.line}.text()),
             trace_.knows_its_length()
                 ? "that is probably a bug in the program, which its library let pass; if not, "
                 : "");
    }
  }

  /// Of the ranks whose balance is uneven, the routes that are.
  std::map<Route, Tally> uneven_routes() {
    std::map<Route, Tally> routes;
    const auto count = [&](const Route& route, int change, int line) {
      if (is_even(balance(std::get<0>(route)))) return;
      const auto entry = routes.try_emplace(route).first;
      (change > 0 ? entry->second.send_line : entry->second.receive_line) = line;
      if ((entry->second.surplus += change) == 0) routes.erase(entry);
    };
    for (int rank = 0; rank < trace_.ranks(); ++rank) {
      DryRank run(trace_, rank);
      while (const Operation* call = run.next()) {
        if (sends(*call))
          count({call->send.to, call->context, rank, call->send.tag}, 1, call->line);
        if (!receives(*call)) continue;
        count({rank, call->context, call->receive.from, call->receive.tag}, -1, call->line);
      }
    }
    return routes;
  }

  /// Wildcards make a balance uneven too. Which message each takes is for the run to settle, so of
  /// them only the number is checked.
  void check_messages() {
    const std::map<Route, Tally> routes = uneven_routes();
    for (const auto& [route, tally] : routes) {
      const auto [to, context, from, tag] = route;
      const bool is_wild = from == any_source || tag == any_tag;
      if (tally.surplus > 0 || (is_wild && balance(to).count >= 0)) continue;
      refuse(to, tally.receive_line,
             fmt::format("rank {} receives more messages from {}{} than are sent", to,
                         from == any_source ? "any rank" : fmt::format("rank {}", from),
                         tag == any_tag ? "" : fmt::format(" with tag {}", tag)));
    }
    if (trace_.knows_its_length()) return;
    for (const auto& [route, tally] : routes) {
      const auto [to, context, from, tag] = route;
      if (tally.surplus < 0 || balance(to).count <= 0) continue;
      refuse(from, tally.send_line,
             fmt::format("rank {} sends more messages to rank {} with tag {} than are received",
                         from, to, tag));
    }
  }

  [[noreturn]] void refuse(int rank, int line, const std::string& what,
                           const char* likelier = "") const {
    throw InputError({trace_.file(rank), line},
                     fmt::format("the trace is inconsistent: {}; {}{}", what, likelier,
                                 trace_.why_inconsistent()));
  }

  const Trace& trace_;
  std::vector<Balance> balances_;
  std::map<int, Agreement> agreements_;  // by context
};

}  // namespace

TraceSummary check_trace(const Trace& trace) {
  return Checker(trace).run();
}

}  // namespace weft
