#include "report/accept/acceptance.hpp"

#include <fmt/core.h>

#include "input/text.hpp"
#include "report/accept/heat_map.hpp"
#include "report/explain/terms.hpp"

namespace weft {
namespace {

using SuspectKind = Suspicion::Kind;

constexpr std::size_t most_shown_pairs = 20;

class AcceptanceWording {
 public:
  explicit AcceptanceWording(const Acceptance& acceptance) : acceptance_(acceptance) {}

  [[nodiscard]] std::string verdict() const {
    const Acceptance& all = acceptance_;
    std::vector<std::string> texts;
    if (!all.suspects.empty())
      texts.push_back(count_of(std::ssize(all.suspects), "part") +
                      (all.suspects.size() == 1 ? " is" : " are") + " under suspicion.");
    if (const auto worst = std::ranges::find_if(all.gauges, &GaugeSummary::is_short);
        worst != all.gauges.end()) {
      texts.push_back(fmt::format(
          "Even the best tenth of the pairs is short of the platform: {} gives {}, where {} is "
          "expected and {} "
          "is the limit. That is no single part; give 'weft explain' one pair's log.",
          gauge_text(*worst), in_unit(worst->best, *worst), in_unit(worst->expected, *worst),
          in_unit(worst->platform_limit.value_or(0), *worst)));
    }
    if (const auto slow = std::ranges::find_if(all.gpu_jobs, &GpuJob::is_slow);
        slow != all.gpu_jobs.end()) {
      texts.push_back(fmt::format(
          "Slow: {} of NCCL, such as {}, with {} us at {} where the limit is {} us; give 'weft "
          "explain' that log.",
          count_of(std::ranges::count_if(all.gpu_jobs, &GpuJob::is_slow), "run"), slow->where,
          figure_text(slow->value), to_text(slow->size), figure_text(slow->limit)));
    }
    texts.insert(texts.end(), all.fabric_faults.begin(), all.fabric_faults.end());
    if (all.missing_count > 0)
      texts.push_back(
          fmt::format("Figures are missing for {}.", count_of(all.missing_count, "pair")));
    if (all.stray_count > 0) {
      texts.push_back(fmt::format("No part explains {}{}; run {} again.",
                                  count_of(all.stray_count, "slow pair"),
                                  all.strays_are_noise ? ", which may be noise" : "",
                                  all.stray_count == 1 ? "it" : "them"));
    }
    if (!all.set_aside.empty()) {
      texts.push_back(fmt::format("Set aside: {} that a rerun did not repeat.",
                                  count_of(std::ssize(all.set_aside), "slow or failed run")));
    }
    if (!all.passed()) return "Not passed. " + sentences_text(texts);
    if (!all.gpu_jobs.empty())
      texts.emplace_back("NCCL's runs on one node or many are within their limits.");
    const auto longest = std::ranges::max_element(all.gauges, {}, [](const GaugeSummary& one) {
      return std::pair(one.gauge.gpus > 0, one.gauge.size);
    });
    constexpr double near = 1.15;
    if (longest != all.gauges.end() && longest->gauge.gpus > 0 &&
        longest->best > near * longest->expected) {
      texts.push_back(fmt::format(
          "No pair stands out, but even the best take {:.0f}% longer than expected in {}. That is "
          "inside the platform's range, which a fault of every node can hide in; before you sign, "
          "give 'weft explain' one pair's log.",
          100 * (longest->best / longest->expected - 1), gauge_text(*longest)));
    } else if (all.stray_count == 0 && (!all.gauges.empty() || all.cables_listed > 0)) {
      texts.emplace_back(all.gauges.empty() ? "No listed cable is below its rate."
                                            : "Every measured pair is near the others, and the "
                                              "best are near the platform's figures.");
    }
    return (all.is_complete()
                ? "Passed. "
                : "Incomplete: no fault was found, but not all of the cluster was measured. ") +
           sentences_text(texts);
  }

  [[nodiscard]] std::string coverage() const {
    const Acceptance& all = acceptance_;
    std::int64_t pairs = 0;
    for (const GaugeSummary& gauge : all.gauges) pairs = std::max(pairs, gauge.pairs);
    const auto has = [&](const char* unit) {
      return std::ranges::any_of(all.gauges, [&](const GaugeSummary& one) {
        return one.unit == unit && one.gauge.gpus == 0;
      });
    };
    return sentences_text(
        {all.names.empty()
             ? (all.gpu_jobs.empty() ? "No pair was measured, so nothing is known of the nodes."
                                     : "No pair was measured, so no cable or adapter can be named.")
             : fmt::format("Judged: {} {} of {}.", with_commas(pairs),
                           pairs == 1 ? "pair" : "pairs", count_of(std::ssize(all.names), "node")),
         all.cables_listed == 0
             ? ""
             : fmt::format("The fabric lists {}.",
                           count_of(static_cast<std::int64_t>(all.cables_listed), "cable")),
         all.unmeasured_count == 0
             ? ""
             : fmt::format("Not measured: {} more of the cluster's nodes{}.", all.unmeasured_count,
                           all.unmeasured.empty() ? "" : " (" + some_of(all.unmeasured) + ")"),
         all.gauges.empty() || has("us") ? "" : "No latency was measured.",
         all.uncrossed_cables == 0
             ? ""
             : fmt::format("By Weft's routes, no pair's long messages cross {} between switches.",
                           count_of(all.uncrossed_cables, "cable")),
         all.uncrossed_switches == 0
             ? ""
             : fmt::format("No pair's long messages leave {} of the switches.",
                           all.uncrossed_switches),
         all.gauges.empty() || all.short_only_count == 0
             ? ""
             : fmt::format(
                   "No long message was measured on {}, so a narrow link would not show there.",
                   count_of(all.short_only_count, "node"))});
  }

  [[nodiscard]] Table suspects() const {
    Table table({"kind", "name", "evidence", "next", {"rivals", In::json}});
    for (const Suspicion& one : acceptance_.suspects)
      table.add({kind_text(one.kind), name_of_suspect(one), evidence(one), next_step(one),
                 Json(one.rivals)});
    return table;
  }

  [[nodiscard]] Table gauges() const {
    Table table;
    for (const GaugeSummary& one : acceptance_.gauges) {
      table.record({{"benchmark", one.gauge.benchmark},
                    {"rail", one.gauge.rail > 0 ? Cell(one.gauge.rail) : Cell()},
                    {"size", one.gauge.size},
                    {"unit", one.unit},
                    {"expected", one.expected},
                    {{"platform_limit", "its limit"}, one.platform_limit},
                    {{"best", "best tenth"}, one.best},
                    {{"limit", "slow past"}, one.limit},
                    {"worst", one.worst},
                    {"pairs", one.pairs},
                    {"slow", one.slow}});
    }
    return table;
  }

  [[nodiscard]] Table gpu_jobs() const {
    Table table;
    for (const GpuJob& one : acceptance_.gpu_jobs) {
      table.record({{"log", one.where},
                    {"benchmark", one.benchmark},
                    {"nodes", one.shape.nodes},
                    {"gpus", one.shape.ranks},
                    {"size", one.size},
                    {{"value", "us"}, one.value},
                    {"expected", one.expected},
                    {"limit", one.limit},
                    {"slow", one.is_slow()}});
    }
    return table;
  }

  [[nodiscard]] Table strays(std::size_t most) const {
    Table table({"from", "to", "benchmark", "size", "value", "unit"});
    for (std::size_t i = 0; i < std::min(most, acceptance_.strays.size()); ++i) {
      const auto& [index, figure] = acceptance_.strays[i];
      const GaugeSummary& gauge = acceptance_.gauges[index];
      table.add({host(figure.from), host(figure.to), gauge.gauge.benchmark, gauge.gauge.size,
                 double{figure.value}, gauge.unit});
    }
    return table;
  }

  [[nodiscard]] Table runs(const std::vector<MissingPair>& pairs, std::size_t most) const {
    Table table({"from", "to", "reason"});
    for (std::size_t i = 0; i < std::min(most, pairs.size()); ++i) {
      const MissingPair& pair = pairs[i];
      table.add(
          {host(pair.from), pair.to == pair.from ? Cell() : Cell(host(pair.to)), pair.reason});
    }
    return table;
  }

 private:
  static const char* kind_text(SuspectKind kind) {
    if (kind <= SuspectKind::unsteady_node) return "node";
    return kind == SuspectKind::like_nodes || kind == SuspectKind::like_links ||
                   kind == SuspectKind::network_switch
               ? "switch"
               : "link";
  }

  static std::string rail_text(const Gauge& gauge) {
    if (!gauge.adapter.empty()) return " on " + gauge.adapter;
    return gauge.rail > 0 ? fmt::format(" on rail {}", gauge.rail) : "";
  }

  static std::string gauge_text(const GaugeSummary& one) {
    return fmt::format("{} at {}{}", one.gauge.benchmark, to_text(one.gauge.size),
                       rail_text(one.gauge));
  }

  static std::string in_unit(double value, const GaugeSummary& gauge) {
    return figure_text(value) + " " + gauge.unit;
  }

  [[nodiscard]] const std::string& host(int number) const {
    return acceptance_.names[static_cast<std::size_t>(number)];
  }

  /// Neighbours in the order of names make a span: "n0..n7, n12".
  [[nodiscard]] std::string nodes_text(const std::vector<int>& nodes) const {
    constexpr std::size_t most_spans = 6;
    std::vector<std::string> spans;
    std::size_t first = 0;
    for (std::size_t end = 0; first < nodes.size() && spans.size() < most_spans; first = end) {
      while (++end < nodes.size() && nodes[end] == nodes[end - 1] + 1) continue;
      spans.push_back(host(nodes[first]) + (end - first > 1 ? ".." + host(nodes[end - 1]) : ""));
    }
    return join(views_of(spans), ", ") +
           (first < nodes.size() ? fmt::format(" and {} more", nodes.size() - first) : "");
  }

  [[nodiscard]] std::string name_of_suspect(const Suspicion& one) const {
    if (one.kind == SuspectKind::like_nodes) return "what " + nodes_text(one.nodes) + " share";
    if (one.kind == SuspectKind::like_links)
      return one.name.empty() ? "what the slow uplinks share" : one.name;
    if (one.kind == SuspectKind::uplinks || one.kind == SuspectKind::listed_uplinks)
      return "the uplinks of " + one.name;
    if (one.kind != SuspectKind::routes) return one.name;
    std::vector<std::string> ways;
    for (const SlowRoutes& routes : one.routes) {
      ways.push_back(
          fmt::format("from {} to {}",
                      routes.from_switch.empty() ? nodes_text(routes.from) : routes.from_switch,
                      nodes_text(routes.to)));
    }
    return "on the way " + join(views_of(ways), ", and ");
  }

  [[nodiscard]] std::string evidence(const Suspicion& one) const {
    if (one.kind == SuspectKind::listed_cable || one.kind == SuspectKind::listed_node ||
        one.kind == SuspectKind::gpu_node)
      return "It " + one.detail + ".";
    if (one.kind == SuspectKind::listed_uplinks) return "The switch " + one.detail + ".";
    if (one.kind == SuspectKind::dead_node)
      return "Its every run failed or gave 0, with partners that work with others.";
    const GaugeSummary& gauge = acceptance_.gauges[one.gauge];
    const double times = 1 + relative_error(one.example.value, gauge.best);
    const auto is_about = [&](double factor) {
      return gauge.unit != "us" && relative_error(times, factor) < 0.1;
    };
    const std::string figures = fmt::format(
        "{} in {}: typically {}, where the others have {}{}.",
        one.slow == 1           ? "One pair is slow"
        : one.slow == one.pairs ? fmt::format("All its {} pairs are slow", one.slow)
                                : fmt::format("It explains {} slow pairs", one.slow),
        gauge_text(gauge), in_unit(one.example.value, gauge), in_unit(gauge.best, gauge),
        is_about(4)   ? ", as with a quarter of the lanes"
        : is_about(2) ? ", as with half of the lanes"
                      : "");
    return sentences_text(
        {figures,
         one.comes_and_goes ? "Other runs of the same pairs were quick, so the fault comes and "
                              "goes; if it was mended since, leave out the earlier runs."
                            : "",
         remark(one),
         one.rivals.empty()
             ? ""
             : fmt::format("These pairs cannot tell it from {}.", list_text(one.rivals, "or"))});
  }

  [[nodiscard]] std::string remark(const Suspicion& one) const {
    using enum Suspicion::Kind;
    std::string cable_text = one.detail.empty() ? "" : "Its cable is " + one.detail + ".";
    switch (one.kind) {
      case sending_node:
        return sentences_text({"It is slow when it sends.", cable_text});
      case receiving_node:
        return sentences_text({"It is slow when it receives.", cable_text});
      case unsteady_node:
        return "It is slow both ways, but with only some partners, so the fault may come and go.";
      case like_nodes:
        return "They are slow alike, among themselves too. One switch would explain that, as would "
               "one wrong setting on each.";
      case like_links:
        return fmt::format(
            "By Weft's routes, {} are slow alike: {}. One switch or one setting is likelier than a "
            "fault in each.",
            one.name.empty() ? "the uplinks of these switches" : "these cables of it", one.detail);
      case routes:
        return "These nodes are not slow with every partner.";
      case cable:
      case uplinks:
      case network_switch:
        return acceptance_.order_is_assumed
                   ? "That is by Weft's routes, with the nodes taken in the order of their names."
                   : "That is by Weft's routes, from which the real ones may differ.";
      default:
        return cable_text;
    }
  }

  [[nodiscard]] std::string next_step(const Suspicion& one) const {
    using enum Suspicion::Kind;
    if (one.kind == listed_cable)
      return "Reseat it; replace it if it comes up so again. Then measure again: it may hide other "
             "faults on its switches.";
    if (one.kind == listed_uplinks || one.kind == listed_node)
      return "Unless it was ordered so, reseat the cables of its ports that are down; replace "
             "those that stay down.";
    if (one.kind == gpu_node)
      return "Compare its NVLinks (nvidia-smi nvlink -s), clocks and NCCL_DEBUG=INFO lines with a "
             "sound node's.";
    if (one.kind == dead_node)
      return "Read its logs, and check its port (ibstat) and that jobs start on it.";
    if (one.test) {
      return fmt::format(
          "Run {} to {}{}, which passes no other suspect: it is cleared if that is quick.{}",
          host(one.test->from), host(one.test->to), rail_text(acceptance_.gauges[one.gauge].gauge),
          one.kind >= cable ? " Confirm the route with ibtracert." : "");
    }
    const std::string pair = fmt::format("{} to {}", host(one.example.from), host(one.example.to));
    if (one.kind == like_nodes)
      return "See in iblinkinfo whether they are on one switch, and compare one's settings with a "
             "sound node's.";
    if (one.kind == unsteady_node)
      return "Run its pairs again, and read its port's error counters (perfquery).";
    if (one.kind >= like_links) {
      return fmt::format(
          "Run {} again alone, and trace it with ibtracert; read each hop's rate and errors "
          "(iblinkinfo, perfquery).{}",
          pair,
          one.rivals.empty() ? "" : " If those do not tell, swap one suspect's cable for a spare.");
    }
    if (one.rivals.empty() && acceptance_.gauges[one.gauge].gauge.gpus > 0) {
      return "Check all its ports (ibstat), GPUDirect (lsmod for nvidia_peermem) and NVLinks "
             "(nvidia-smi nvlink -s); 'weft explain' on one of its logs may tell which.";
    }
    if (one.rivals.empty())
      return "Check its port (ibstat), slot (lspci -vv) and binding; then swap its cable with a "
             "sound node's.";
    return fmt::format("Run {} with a sound node: it is cleared if that is quick.", one.name);
  }

  const Acceptance& acceptance_;
};

std::string rest_text(std::int64_t count) {
  const std::int64_t more = count - std::int64_t{most_shown_pairs};
  return more > 0 ? fmt::format("And {} more; --format json lists up to {}.", with_commas(more),
                                with_commas(std::int64_t{Acceptance::most_listed}))
                  : "";
}

}  // namespace

Document acceptance_document(const Acceptance& acceptance, const std::string& platform) {
  const AcceptanceWording wording(acceptance);
  const Table suspects = wording.suspects();
  Document document;
  document.title = "Acceptance";
  document.subtitle = "Against the platform " + platform;
  document.notices = acceptance.notices;
  document.data("passed", acceptance.passed())
      .data("complete", acceptance.is_complete())
      .data("summary", std::vector{wording.verdict(), wording.coverage()})
      .verdict(wording.verdict(), !acceptance.passed() || !acceptance.is_complete())
      .text(wording.coverage())
      .section("For the vendor")
      .table("suspects", suspects, In::page | In::data);
  for (const std::vector<Cell>& row : suspects.rows())
    document.heading(row[0].shown() + " " + row[1].shown(), In::text)
        .text(row[2].shown() + "\n" + row[3].shown(), In::text);
  if (acceptance.heat.side > 0) {
    const int joined = acceptance.heat.nodes_a_cell;
    document.section("Pairs", In::page)
        .drawing(heat_map_drawing(acceptance.heat, acceptance.names),
                 joined == 1
                     ? "Each pair at its slowest size, beside the best pairs."
                     : fmt::format("Each cell is the slowest pair among {0} by {0} nodes.", joined),
                 In::page | In::svg);
  }
  document.section("Slow pairs that no part explains")
      .table(wording.strays(most_shown_pairs))
      .note(rest_text(acceptance.stray_count))
      .data("unexplained", wording.strays(SIZE_MAX).json())
      .section("Missing")
      .table(wording.runs(acceptance.missing, most_shown_pairs))
      .note(rest_text(acceptance.missing_count))
      .data("missing", wording.runs(acceptance.missing, SIZE_MAX).json())
      .data("missing_count", acceptance.missing_count)
      .data("unmeasured_nodes", acceptance.unmeasured_count)
      .section("Set aside")
      .table(wording.runs(acceptance.set_aside, most_shown_pairs))
      .note(rest_text(std::ssize(acceptance.set_aside)))
      .data("set_aside", wording.runs(acceptance.set_aside, Acceptance::most_listed).json())
      .section("NCCL on one node or many")
      .table("gpu_jobs", wording.gpu_jobs())
      .section("Figures")
      .table("figures", wording.gauges());
  return document;
}

}  // namespace weft
