#include "report/ranges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/explain/terms.hpp"
#include "scenarios/ranges/error_model.hpp"

namespace weft {
namespace {

int magnitude_of(double value) {
  return value == 0 || !std::isfinite(value)
             ? 0
             : static_cast<int>(std::floor(std::log10(std::abs(value))));
}

/// With as many figures as tell the ends apart.
std::string range_text(const Range& range) {
  const int top = magnitude_of(std::max(std::abs(range.low), std::abs(range.high)));
  const int width = range.high > range.low ? magnitude_of(range.high - range.low) : top;
  // Three figures of the larger end, or up to five if they are close; and two of the smaller.
  const int last = std::min({top - 2, std::max(width, top - 4), magnitude_of(range.low) - 1});
  const int decimals = range.low == 0 ? std::max(0, 2 - top) : std::max(0, -last);
  return fmt::format("{:.{}f} to {:.{}f}", range.low, decimals, range.high, decimals);
}

std::string time_range_text(const Range& range) {
  constexpr std::array units = {"s", "ms", "us", "ns"};
  std::size_t unit = 0;
  double scale = 1;
  for (; unit + 1 < units.size() && range.high > 0 && std::sqrt(range.low * range.high) * scale < 1;
       ++unit)
    scale *= 1000;
  return fmt::format("{} {}", range_text({range.low * scale, range.high * scale}), units.at(unit));
}

Cell cell_of(const std::optional<Range>& range, std::string (*text_of)(const Range&)) {
  if (!range) return {};
  return {Json::array({range->low, range->high}), range->high > range->low ? text_of(*range) : ""};
}

}  // namespace

Cell range_cell(const std::optional<Range>& range) {
  return cell_of(range, range_text);
}

Cell time_range_cell(const std::optional<Range>& range) {
  return cell_of(range, time_range_text);
}

std::string with_range(const std::string& text, const Cell& range) {
  return range.shown().empty() ? text : fmt::format("{} (range {})", text, range.shown());
}

std::vector<Table::Entry> range_entries(const std::string& name, const std::optional<Range>& range,
                                        const std::string& suffix) {
  return {{{name + "_low" + suffix, In::csv}, range ? Cell(range->low) : Cell()},
          {{name + "_high" + suffix, In::csv}, range ? Cell(range->high) : Cell()}};
}

std::vector<std::string> extrapolated_to(const std::vector<const Circumstances*>& runs) {
  std::vector<std::string> ways;
  for (const Circumstances* run : runs) {
    if (run == nullptr) continue;
    for (const std::string_view way : extrapolations_of(*run)) {
      if (std::ranges::count(ways, way) == 0) ways.emplace_back(way);
    }
  }
  return ways;
}

std::string ranges_note(const std::vector<const Circumstances*>& runs) {
  const auto any = [&](auto test) {
    return std::ranges::any_of(
        runs, [&](const Circumstances* run) { return run != nullptr && test(*run); });
  };
  if (!any([](const Circumstances&) { return true; })) return "";
  std::vector<std::string> unfitted;
  if (any([](const Circumstances& run) {
        return run.network > 0 && !run.calibrated.network.fitted;
      }))
    unfitted.emplace_back("between nodes");
  if (any([](const Circumstances& run) {
        return run.communicates && run.network < 1 && !run.calibrated.node.fitted;
      }))
    unfitted.emplace_back("within a node");
  std::string text = "A real machine's figure should lie in its range four times in five.";
  if (any([](const Circumstances& run) { return run.on_gpus; }))
    text += " For NCCL that rests on five systems, and failed on one of them.";
  if (!unfitted.empty()) text += fmt::format(" Not calibrated: messages {}.", list_text(unfitted));
  if (any([](const Circumstances& run) { return run.calibrated.other_software; })) {
    text += any([](const Circumstances& run) { return run.uses_mpi; })
                ? " The platform was fitted only to tools that run without MPI."
                : " The platform was fitted only to other software than this runs on.";
  }
  if (any([](const Circumstances& run) { return run.assumed > 0 && run.ranks > 2; }))
    text += " The library's choice of algorithms is assumed.";
  if (const auto ways = extrapolated_to(runs); !ways.empty())
    text += fmt::format(" Extrapolated, since no validation case has {}.", list_text(ways, "or"));
  return text;
}

Json error_sources_json(const Circumstances& run) {
  Json weights = Json::object();
  for (const ErrorSource& source : error_sources()) {
    if (const double weight = source.weight(run); weight > 0)
      weights.add(std::string(source.name), weight);
  }
  return weights;
}

}  // namespace weft
