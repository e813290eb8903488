#include "report/files/written.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/files/listing.hpp"

namespace weft {

Document import_document(const Platform& platform, const std::string& path) {
  return Document().lines(fmt::format("Wrote {} {}", path, counts_text(platform)));
}

Document export_document(const SmpiFit& fit, const std::string& path, const std::string& hosts) {
  Document document;
  const auto warn = [&](double error, const char* curve, const char* match) {
    if (error <= 0.1) return;
    document.notices.push_back(
        fmt::format("SMPI has one table of factors for all routes, so at some sizes {} will be "
                    "off by a factor of {:.1f}; --match {} favours it",
                    curve, 1 + error, match));
  };
  warn(fit.on_node_error, "latency within a node", "on-node");
  warn(fit.stream_error, "the rate of messages that share a link", "bandwidth");
  document.lines(
      fmt::format("Wrote {} and {}, for smpirun's -platform and -hostfile.\n"
                  "Only communication is timed; --cfg=smpi/simulate-computation:yes adds the "
                  "program's own work.\nCollectives run by SMPI's algorithms, and may take a third "
                  "or three times "
                  "Weft's time.\n",
                  path, hosts));
  return document;
}

Document record_document(const CheckedTrace& recorded, const std::string& path) {
  const TraceSummary& summary = recorded.summary;
  Document document;
  document.notices.push_back(fmt::format(
      "recorded {} of {} in '{}'; the run took {}, {:.0f}% of it inside MPI",
      count_of(summary.calls, "call"), count_of(recorded.trace->ranks(), "rank"), path,
      to_text(summary.time), 100 * ratio(summary.mpi_time, std::max(summary.time, 1_ns))));
  if (!summary.left_out.empty()) document.notices.push_back(left_out_notice(summary));
  if (summary.shared_cores()) {
    document.notices.push_back(
        fmt::format("a rank was on a core for only {:.0f}% of the run; if the ranks had to share "
                    "cores, their computing looks too long, so record with --cpu-time",
                    100 * summary.least_cpu_share));
  }
  return document;
}

}  // namespace weft
