#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "models/mpi/orders/flaw.hpp"

namespace weft {

/// In a search, a polling loop of this many rounds stands for one without end.
inline constexpr int endless_polls = 1000;

/// How far a search of the orders goes. A step is about one call of one thread.
struct OrderLimits {
  /// It tries every order if that takes no more than these. The choices are those of the first.
  std::int64_t choices = 40;
  std::int64_t orders = 10'000;
  std::int64_t steps = 2'000'000;
  /// Otherwise it samples, up to either of these.
  std::int64_t samples = 200;
  std::int64_t sample_steps = 1'000'000;
};

struct OrderSearch {
  std::optional<Flaw> flaw;  // the first that was found
  /// How many were tried. An order is one way to settle which message each receive takes, and what
  /// each test and waitany finds.
  std::int64_t orders = 0;
  bool in_full = false;
  /// Set if tests could have failed more often in a row than this, and were not let.
  std::optional<int> most_failures;
  /// Whether a polling loop was taken never to give up.
  bool endless_loops = false;
  bool has_wildcards = false;  // receives from any rank
  /// The order in which locks are granted is not tried. Where it could matter, this says why.
  std::string lock_doubt;
  std::int64_t steps = 0;
};

/// Looks for a run that MPI allows and that goes wrong, whatever the platform. In each order it
/// finds any hang that some choice of buffered sends and synchronising collectives leads to, and
/// any ready send that can come too early. `workload` must have an untimed form.
OrderSearch search_orders(const Workload& workload, int ranks, std::uint64_t seed,
                          const OrderLimits& limits);

/// A send that holds its thread up in a hang.
struct HeldSend {
  int thread = 0;  // numbered through the job
  std::uint32_t sends_before = 0;
  int to = 0;
  int tag = 0;
};

/// The indices of those that no receive takes even if every send is buffered. Empty if the programs
/// run too long to tell.
std::vector<std::size_t> never_received(const Workload& workload, int ranks,
                                        std::span<const HeldSend> held);

}  // namespace weft
