#pragma once

#include <string>
#include <vector>

#include "analysis/explain/suspects.hpp"

namespace weft {

/// Why is one run slower than another?
struct Question {
  Finding::Kind kind = Finding::Kind::difference;
  std::string key;  // in which they differ
  /// Indices of specimens.
  std::size_t slow = 0;
  std::size_t reference = 0;
  /// For a step, dip or inversion: the slow run's cost over what was expected of it.
  double excess = 1;
  bool by_size = false;
};

/// The share of the unexpected time that falls to each part of the critical path.
PartShares shares_in_question(const Question& question, const std::vector<Specimen>& specimens);

/// Moves one setting at a time, the likeliest first, for as long as `allowance` lasts. Leaves the
/// finding's words to the caller.
Finding investigate(const Laboratory& laboratory, const Question& question,
                    const std::vector<Specimen>& specimens, double allowance);

/// The single changes that speed up a lone run, with hardware twice as good; the best first.
std::vector<Experiment> find_remedies(const Laboratory& laboratory, const Specimen& specimen);

/// Repeats the run with each kind of latency or rate 10% better. Where that proves what limits it,
/// the bottleneck is put right.
void measure_gains(const Laboratory& laboratory, Specimen& specimen);

}  // namespace weft
