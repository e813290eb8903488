#pragma once

#include <map>
#include <optional>
#include <vector>

#include "analysis/study/offer.hpp"

namespace weft {

/// A dearer network at one size, against what the same money buys of a cheaper one.
struct Contest {
  const Offer* dearer = nullptr;
  const Offer* cheaper = nullptr;
  bool close = false;  // too close to call
  bool ahead = false;  // the dearer, with the money that the other leaves unspent counted
  /// It is `close` only in that the further nodes that the money buys were not simulated.
  bool is_open = false;

  /// The dearer network's speed over the other's.
  [[nodiscard]] double advantage() const;
  [[nodiscard]] bool is_tied() const { return close && !is_open; }
  [[nodiscard]] bool dearer_wins() const { return !close && ahead; }
  [[nodiscard]] bool dearer_loses() const { return !close && !ahead; }
};

/// Looks for the size from which a dearer network beats buying more nodes with a cheaper one.
class BreakEven {
 public:
  /// Asks for a contest at each of the dearer candidate's sizes. Takes an examined offer of each
  /// candidate, whose margin then also holds for a contest that has no samples of its own.
  BreakEven(const Offer& dearer, const Offer& cheaper, Offers& offers);

  /// Once those have run, asks for one just below the size from which the dearer network wins.
  /// False if that is near enough to the size before, or if there is no such change.
  bool refine(Offers& offers);

  [[nodiscard]] const Candidate& dearer() const { return *dearer_->design.candidate; }
  [[nodiscard]] const Candidate& cheaper() const { return *cheaper_->design.candidate; }
  /// Whether the money would have bought more nodes than the study's `max_nodes`.
  [[nodiscard]] bool was_capped() const { return capped_; }
  /// By size; only those in which both sides finish, and the money saved buys nodes that the
  /// workloads can use.
  [[nodiscard]] std::vector<Contest> contests() const;
  /// The smallest size from which the dearer network clearly wins every contest.
  [[nodiscard]] std::optional<int> wins_from() const;
  /// The largest size at which it clearly loses.
  [[nodiscard]] std::optional<int> last_loss() const;

 private:
  struct Entry {
    const Offer* dearer = nullptr;
    std::vector<const Offer*> rivals;
    /// The logarithm of the money over what the largest rival costs.
    double unspent = 0;
    /// Whether it buys more nodes, which are too many to simulate.
    bool stops_short = false;
  };

  void enter(Offers& offers, int nodes);
  [[nodiscard]] std::optional<int> last_size_not_won() const;

  const Offer* dearer_;
  const Offer* cheaper_;
  std::map<int, Entry> entries_;
  bool capped_ = false;
};

/// Each candidate against the next cheaper and against the cheapest, among those that price a node.
std::vector<BreakEven> start_break_evens(const Study& study, Offers& offers);

}  // namespace weft
