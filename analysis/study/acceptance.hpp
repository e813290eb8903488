#pragma once

#include <deque>
#include <string>
#include <vector>

#include "analysis/study/offer.hpp"

namespace weft {

/// A figure that two nodes of a delivered cluster should reach.
struct AcceptanceFigure {
  std::string benchmark;
  Bytes size;
  bool is_rate = false;  // in MB/s; else in microseconds
  TrialOutcome outcome;

  [[nodiscard]] const char* unit() const { return is_rate ? "MB/s" : "us"; }
  [[nodiscard]] double expected() const { return outcome.figure; }
  /// The worst figure to accept: the bad end of its range, or of the least tolerance if looser.
  [[nodiscard]] double limit() const;
};

struct AcceptanceSheet {
  /// As `weft validate` counts an error.
  static constexpr double least_tolerance = 0.1;
  // Bandwidth is taken at large sizes only. A narrow link or slot leaves small messages alone, and
  // a curve is judged by its median error.
  static constexpr Bytes least_streamed = 64_KiB;
  static constexpr Bytes most_streamed = 1_MiB;

  const Offer* offer = nullptr;
  /// For its files: safe in a path and in a shell.
  std::string stem;
  /// The largest of the benchmarks' sizes that is sent eagerly. It and the one before are the first
  /// to suffer from a lower limit, and get a curve of their own under osu_multi_lat's name.
  Bytes eager_size;
  std::deque<AcceptanceFigure> figures;

  /// The error that reaches all the limits of `benchmark`, or by default of every one, rounded up
  /// to a whole percent.
  [[nodiscard]] double tolerance(const std::string& benchmark = "") const;
};

/// The `stem` of each candidate's sheet.
std::vector<std::string> sheet_stems(const Study& study);
std::string sheet_stem(const Offer& offer);

/// Adds a sheet for an offer of two nodes or more, and queues the trials that fill it in.
void add_acceptance_sheet(const Offer& offer, std::deque<AcceptanceSheet>& sheets,
                          TrialQueue& queue);

}  // namespace weft
