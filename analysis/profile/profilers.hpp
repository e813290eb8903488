#pragma once

#include <string_view>

#include "analysis/profile/profile.hpp"
#include "sim/error.hpp"

namespace weft {

/// A line of a profiler's report.
struct ReportLine {
  std::string_view text;
  Location where;

  /// Refuses a word that is no number, or is negative. Commas may group its thousands.
  [[nodiscard]] double figure(std::string_view word) const;
  [[nodiscard]] int rank_count(std::string_view word) const;
};
using ReportLines = std::vector<ReportLine>;

bool is_figure(std::string_view word);
/// "MPI_Allreduce", from "Allreduce", "mpi_allreduce_" or "MPI_ALLREDUCE".
std::string function_name(std::string_view word);

// Each takes the lines from the report's first on.
void read_mpip(const ReportLines& lines, Profile& profile);
void read_ipm(const ReportLines& lines, Profile& profile);
void read_craypat(const ReportLines& lines, Profile& profile);

/// Of the trace at its path.
void read_trace_profile(Profile& profile);

}  // namespace weft
