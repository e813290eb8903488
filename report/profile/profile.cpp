#include "report/profile/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "input/text.hpp"
#include "report/profile/traffic_map.hpp"

namespace weft {
namespace {

Cell seconds_cell(std::optional<double> seconds) {
  if (!seconds) return {};
  return {*seconds, *seconds < 1000 ? to_text(Time::picoseconds(*seconds * 1e12))
                                    : with_commas(std::llround(*seconds)) + " s"};
}

Cell calls_cell(std::optional<double> count) {
  return count ? Cell(std::llround(*count), with_commas(std::llround(*count))) : Cell();
}

Cell volume_cell(std::optional<double> bytes) {
  return bytes ? total_cell(Bytes(std::llround(*bytes))) : Cell();
}

/// Those of `calls` that have a key, added up by it.
template <class Key, class KeyOf>
std::vector<std::pair<Key, Profile::Calls>> gathered(const std::vector<Profile::Calls>& calls,
                                                     KeyOf key_of) {
  std::map<Key, Profile::Calls> sums;
  for (const Profile::Calls& one : calls) {
    const std::optional<Key> key = key_of(one);
    if (!key) continue;
    Profile::Calls& sum = sums[*key];
    add_known(sum.count, one.count);
    add_known(sum.bytes, one.bytes);
    add_known(sum.seconds, one.seconds);
  }
  return {sums.begin(), sums.end()};
}

void record_sums(Table& table, Table::Entry first, const Profile::Calls& sum,
                 const Profile& profile) {
  std::optional<double> share;
  if (sum.seconds && profile.mpi_time > 0) share = *sum.seconds / *profile.mpi_time / profile.ranks;
  table.record({std::move(first),
                {{"count", "calls"}, calls_cell(sum.count)},
                {{"bytes", "sent"}, volume_cell(sum.bytes)},
                {"time", seconds_cell(sum.seconds)},
                {{"share", "of MPI"}, percent_cell(share)}});
}

Table calls_table(const Profile& profile) {
  auto sums =
      gathered<std::string>(profile.calls, [](const Profile::Calls& one) { return one.name; });
  std::ranges::stable_sort(sums, std::greater(), [](const auto& one) {
    return std::tuple(one.second.seconds, one.second.bytes, one.second.count);
  });
  Table table;
  for (const auto& [name, sum] : sums) record_sums(table, {{"name", "call"}, name}, sum, profile);
  return table;
}

Table sizes_table(const Profile& profile) {
  const auto class_of = [](const Profile::Calls& one) -> std::optional<Bytes> {
    if (!one.size) return {};
    Bytes up_to = 16_B;
    while (static_cast<double>(up_to.count()) < *one.size && up_to < Bytes::limit())
      up_to = up_to * 4;
    return up_to;
  };
  Table table;
  for (const auto& [up_to, sum] : gathered<Bytes>(profile.calls, class_of))
    record_sums(table, {{"up_to", "up to"}, up_to}, sum, profile);
  return table;
}

Table ranks_table(const std::vector<Profile::Rank>& ranks) {
  Table table({"rank", {"compute_time", "computing"}, {"mpi_time", "in MPI"}});
  for (const Profile::Rank& one : ranks)
    table.add({one.rank, seconds_cell(one.computing), seconds_cell(one.in_mpi)});
  return table;
}

/// All of a few; else the busiest, the middle one and the idlest.
std::vector<Profile::Rank> telling_ranks(std::vector<Profile::Rank> ranks) {
  if (ranks.size() <= 8) return ranks;
  std::ranges::stable_sort(ranks, std::greater(), &Profile::Rank::computing);
  return {ranks.front(), ranks[ranks.size() / 2], ranks.back()};
}

Chart ranks_chart(const std::vector<Profile::Rank>& ranks) {
  constexpr std::size_t most_bars = 64;
  const std::size_t to_a_bar = (ranks.size() - 1) / most_bars + 1;
  Chart chart{
      .title = "Time by rank",
      .caption = to_a_bar > 1 ? fmt::format("Each bar is the busiest of {} ranks.", to_a_bar) : "",
      .kind = Chart::Kind::stacked,
      .x = {"rank"},
      .y = {"time", ChartAxis::Unit::seconds},
      .series = {{"computing"}, {"in MPI"}}};
  for (auto first = ranks.begin(); first != ranks.end();) {
    const auto end = first + std::min(static_cast<std::ptrdiff_t>(to_a_bar), ranks.end() - first);
    const Profile::Rank& one =
        *std::ranges::max_element(std::exchange(first, end), end, {}, &Profile::Rank::computing);
    const auto place = static_cast<double>(chart.x.categories.size());
    chart.x.categories.push_back(std::to_string(one.rank));
    chart.series[0].points.push_back({place, one.computing});
    chart.series[1].points.push_back({place, one.in_mpi.value_or(0)});
  }
  if (!ranks.front().in_mpi) chart.series.pop_back();
  return chart;
}

void add_traffic(Document& document, const TrafficGraph& graph) {
  document.later(In::json, [&graph](Document& json) {
    json.data("traffic", array_of(graph.edges, [](const auto& edge) {
                return Json::object({{"from", edge.first.first},
                                     {"to", edge.first.second},
                                     {"messages", std::llround(edge.second.messages)},
                                     {"bytes", std::llround(edge.second.bytes)}});
              }));
  });
  if (graph.edges.empty()) return;
  document.section("Who talks to whom")
      .text(fmt::format("A rank sends to {:.3g} others on average, leaving collectives aside.",
                        1.0 * static_cast<double>(graph.edges.size()) / graph.ranks))
      .preformatted(traffic_text(graph), In::text | In::terminal_plot)
      .later(In::page | In::svg, [&graph](Document& page) {
        page.drawing(traffic_drawing(graph), "Bytes from rank to rank", In::page | In::svg);
      });
}

}  // namespace

Document profile_document(const Profile& profile) {
  Document document;
  document.title = profile.path + ": profile";
  document.subtitle = "From " + profile.tool + "; nothing is simulated";
  document.notices = profile.notices;
  Cell in_mpi = seconds_cell(profile.mpi_time);
  if (profile.mpi_time && profile.time > 0)
    in_mpi = {*profile.mpi_time,
              fmt::format("{} ({:.1f}%)", in_mpi.shown(), 100 * *profile.mpi_time / *profile.time)};
  document.data("source", profile.tool)
      .field("ranks", "ranks", profile.ranks)
      .field("nodes", profile.nodes ? "nodes" : "", profile.nodes)
      .field("time", profile.time ? "mean time" : "", seconds_cell(profile.time))
      .field("mpi_time", profile.time ? "in MPI" : "", in_mpi)
      .field("imbalance", profile.imbalance ? "busiest rank" : "",
             profile.imbalance
                 ? Cell(*profile.imbalance, "computes " + percent_cell(profile.imbalance).shown() +
                                                " more than the mean")
                 : Cell())
      .section("By call, summed over the ranks")
      .table("calls", calls_table(profile), In::all)
      .note(std::ranges::any_of(profile.calls,
                                [](const Profile::Calls& one) {
                                  return one.bytes > 0 && one.name.ends_with("lltoall");
                                })
                ? "An alltoall counts as sending one of its blocks."
                : "")
      .section("By message size")
      .table("sizes", sizes_table(profile))
      .section("By rank")
      .table("by_rank", ranks_table(profile.by_rank), In::json)
      .table(ranks_table(telling_ranks(profile.by_rank)));
  if (profile.by_rank.size() > 8)
    document.note("These are the busiest rank, the middle one and the idlest.");
  if (!profile.by_rank.empty()) document.chart(ranks_chart(profile.by_rank), In::page | In::plot);
  if (profile.traffic) {
    add_traffic(document, *profile.traffic);
  } else {
    document.data("traffic", Json());
  }
  return document;
}

}  // namespace weft
