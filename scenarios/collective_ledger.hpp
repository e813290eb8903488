#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/collectives/collective.hpp"

namespace weft {

/// How the account of a mismatch ends.
inline constexpr std::string_view agreement_rule =
    "every rank of a communicator must make the same collective calls in the same order, with the "
    "same size and root";

/// Checks that the members of each communicator make the same collective calls in the same order.
/// It keeps only the latest calls; a rank that lags further behind is compared by a checksum.
class CollectiveLedger {
 public:
  struct Mismatch {
    int line = 0;
    std::string problem;
  };

  /// The calls of several `threads` of a rank may come in any order.
  CollectiveLedger(int ranks, int threads) : ranks_(ranks), ordered_(threads == 1) {}

  /// Before the first call: shares the room out among the communicators, the world included.
  void expect_contexts(int contexts);
  void enter(const CollectiveCall& call, int line, bool is_fence = false);
  /// A rank that hangs has not made all its calls, so totals count only if the run `finished`.
  [[nodiscard]] std::optional<Mismatch> mismatch(bool finished) const;

 private:
  struct Entry {
    Collective kind = Collective::barrier;
    bool nonblocking = false;
    bool is_fence = false;
    int root = 0;
    Bytes size;
    std::uint64_t blocks = 0;  // a checksum of each member's, if they may differ
    int member = 0;
    int line = 0;

    [[nodiscard]] std::uint64_t checksum() const;
    [[nodiscard]] std::string text() const;
  };
  struct Member {
    std::uint64_t calls = 0;
    std::uint64_t checksum = 0;
  };
  struct Book {
    const Communicator* communicator = nullptr;
    std::vector<Member> members;
    /// A ring of the latest calls, each as its first caller made it.
    std::vector<Entry> latest;
    std::uint64_t calls = 0;

    [[nodiscard]] int world_rank(int member) const;
  };

  [[nodiscard]] std::optional<Mismatch> mismatch_in_totals(const Book& book) const;

  int ranks_;
  bool ordered_;
  std::uint64_t window_ = 1;  // a power of two
  std::vector<Book> books_;   // by context
  std::optional<Mismatch> first_;
};

}  // namespace weft
