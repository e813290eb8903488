#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "report/cell.hpp"

namespace weft {

// The phrases of which sentences about runs are made.

/// "37%", or "3.7%" for a small share.
std::string percent_text(double share);
/// Shown likewise, with `sign` before it if it is positive.
Cell share_cell(std::optional<double> share, const char* sign = "");
/// "1.3 GB": totals are rarely round, and their last digits say nothing.
std::string memory_text(Bytes size);
/// "a, b and c"
std::string list_text(const std::vector<std::string>& items, const char* last_word = "and");
/// One after the other, less any that is "".
std::string sentences_text(std::vector<std::string> sentences);

/// "3.12 us"
std::string to_text(const Figure& figure);
/// "latency", "time per step"
std::string figure_name(const Figure& figure);
/// The label of a measured run without its size: "osu_bw on 2 x 1".
std::string curve_label(const ProfiledRun& run);
/// "growing the pool of pinned buffers"
std::string_view meaning_of(PathPart part, bool on_gpus = false);
/// "the adapter's bus (pcie1-x8)"
std::string limit_text(const Bottleneck& limit);
/// The protocol of the longest messages, or the algorithm of the largest collective.
std::string method_text(const Breakdown& breakdown);
/// "leaf1 -> node7"
std::string link_text(const Ends& link);

/// Each as --set takes it.
std::vector<std::string> assignments_of(const std::vector<Setting>& settings);
/// "btl_vader_eager_limit (mpi.shm.eager_limit)", or the key alone.
std::string setting_name(const std::string& key, const std::string& native_name);
/// "moved from 512 to 16384"
std::string move_text(const Experiment& experiment);
/// "VIADEV_SRQ_SIZE (mpi.srq.size) moved from 512 to 16384"
std::string change_text(const Experiment& experiment);

}  // namespace weft
