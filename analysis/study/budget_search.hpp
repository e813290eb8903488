#pragma once

#include <vector>

#include "analysis/study/offer.hpp"

namespace weft {

/// Looks for one candidate's fastest cluster within the study's budget. The dearest is not always
/// it: a strongly scaled job can slow down on more nodes, and any job on an awkward number of them.
class BudgetSearch {
 public:
  /// Asks for a ladder of sizes for each oversubscription.
  BudgetSearch(const Study& study, const Candidate& candidate, Offers& offers);

  /// Once those have run, asks for sizes on either side of the best. False if none is left.
  bool refine(Offers& offers);

  [[nodiscard]] const Candidate& candidate() const { return *candidate_; }
  [[nodiscard]] const std::vector<const Offer*>& tried() const { return tried_; }
  /// Null if nothing that runs the workloads can be bought.
  [[nodiscard]] const Offer* best() const { return fastest_of(tried_); }
  /// Whether the money would have bought more nodes than `max_nodes`, and the workloads use them.
  [[nodiscard]] bool was_capped() const;

 private:
  bool try_size(Offers& offers, const Design& design, int nodes);
  bool try_sizes_in_use(Offers& offers);

  const Candidate* candidate_;
  std::vector<const Offer*> tried_;
  bool capped_ = false;
};

}  // namespace weft
