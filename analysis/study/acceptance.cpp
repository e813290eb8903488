#include "analysis/study/acceptance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "analysis/explain/platform_values.hpp"
#include "input/documents.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

Bytes largest_eager_size(const Platform& platform) {
  constexpr Bytes room_for_header = 128_B;
  const double limit = platform.for_job(2).number("mpi.eager_limit");
  Bytes size = AcceptanceSheet::least_streamed;
  while (size > 256_B && static_cast<double>((size + room_for_header).count()) > limit)
    size = size / 2;
  return size;
}

std::string unused_stem(const std::string& name, const std::vector<std::string>& used) {
  constexpr std::size_t longest_stem = 64;
  std::string stem;
  for (const char c : lowercase(name.substr(0, longest_stem))) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) {
      stem += c;
    } else if (!stem.empty() && stem.back() != '-') {
      stem += '-';
    }
  }
  if (stem.ends_with('-')) stem.pop_back();
  if (stem.empty()) stem = "candidate";
  std::string unused = stem;
  for (int copy = 2; std::ranges::count(used, unused) > 0; ++copy) {
    unused = fmt::format("{}-{}", stem, copy);
  }
  return unused;
}

}  // namespace

double AcceptanceFigure::limit() const {
  constexpr double factor = 1 + AcceptanceSheet::least_tolerance;
  const Range range = outcome.figure_range.value_or(Range{expected(), expected()});
  return is_rate ? std::min(expected() / factor, range.low)
                 : std::max(expected() * factor, range.high);
}

double AcceptanceSheet::tolerance(const std::string& benchmark) const {
  constexpr double rounding_error = 1e-9;
  double most = least_tolerance;
  for (const AcceptanceFigure& figure : figures) {
    if (!figure.outcome.ok() || (!benchmark.empty() && figure.benchmark != benchmark)) continue;
    const double factor = figure.limit() / figure.expected();
    most = std::max(most, (figure.is_rate ? 1 / factor : factor) - 1);
  }
  return std::ceil(100 * most - rounding_error) / 100;
}

std::vector<std::string> sheet_stems(const Study& study) {
  std::vector<std::string> stems;
  stems.reserve(study.candidates.size());
  for (const Candidate& candidate : study.candidates)
    stems.push_back(unused_stem(candidate.name, stems));
  return stems;
}

std::string sheet_stem(const Offer& offer) {
  const auto place = offer.design.candidate - offer.study->candidates.data();
  return sheet_stems(*offer.study).at(static_cast<std::size_t>(place));
}

void add_acceptance_sheet(const Offer& offer, std::deque<AcceptanceSheet>& sheets,
                          TrialQueue& queue) {
  if (offer.nodes < 2) return;
  AcceptanceSheet& sheet = sheets.emplace_back(
      AcceptanceSheet{&offer, sheet_stem(offer), largest_eager_size(offer.platform)});
  const auto add = [&](const std::string& benchmark, bool is_rate,
                       const std::vector<Bytes>& sizes) {
    const Scenario scenario = Scenario::load(benchmark, builtin_reference(benchmark).where());
    for (const Bytes size : sizes) {
      sheet.figures.push_back({benchmark, size, is_rate});
      const std::vector<Point> points =
          scenario.points({setting_of("size", std::to_string(size.count())),
                           setting_of("nodes", "2"), setting_of("per_node", "1")});
      queue.add({.platform = offer.platform,
                 .scenario = scenario,
                 .point = points.front(),
                 .label = "the acceptance sheet of " + offer.name(),
                 .forecast = forecast(offer.platform, scenario, points.front(), queue.seed()),
                 .outcome = &sheet.figures.back().outcome});
    }
  };
  add("osu_latency", false, {8_B, 1_KiB, 64_KiB});
  add("osu_multi_lat", false, {sheet.eager_size / 2, sheet.eager_size});
  for (const char* benchmark : {"osu_bw", "osu_bibw"})
    add(benchmark, true, {AcceptanceSheet::least_streamed, AcceptanceSheet::most_streamed});
}

}  // namespace weft
