#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/derive/layout.hpp"

namespace weft {

/// Where a real run's time went. Whatever the input does not tell is absent. Times are seconds, as
/// their sums over ranks outgrow a Time.
struct Profile {
  /// Calls of one function, from one place or of like size, summed over the ranks.
  struct Calls {
    std::string name;  // "MPI_Isend"
    std::optional<double> count;
    std::optional<double> bytes;
    std::optional<double> seconds;
    /// Of their messages, or of a collective's blocks: the mean, or one in the same class.
    std::optional<double> size;
  };
  struct Rank {
    int rank = 0;
    double computing = 0;
    std::optional<double> in_mpi;
  };

  std::string path;
  std::string tool;  // that wrote it
  int ranks = 0;
  std::optional<int> nodes;
  // Means over the ranks.
  std::optional<double> time;
  std::optional<double> mpi_time;
  /// By how much the busiest rank computes more than the mean.
  std::optional<double> imbalance;
  std::vector<Calls> calls;
  std::vector<Rank> by_rank;  // those that the input lists
  std::optional<TrafficGraph> traffic;
  std::vector<std::string> notices;
};

/// Of a trace, or of a report of mpiP, IPM or CrayPat.
Profile read_profile(const std::string& path);

/// Whether it is a file that one of those profilers wrote.
bool is_profilers_report(const std::string& path);

/// The sum of the figures that are known, if any is.
inline void add_known(std::optional<double>& sum, const std::optional<double>& figure) {
  if (figure) sum = sum.value_or(0) + *figure;
}

}  // namespace weft
