#include "report/check/hang.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "report/cell.hpp"

namespace weft {
namespace {

/// Of any one list, so that a report on 10,000 ranks still fits a screen.
constexpr std::size_t most_hang_lines = 8;

/// A heading over the first few of `count` lines.
std::string capped_list(const std::string& heading, std::size_t count,
                        const std::function<std::string(std::size_t)>& line) {
  if (count == 0) return "";
  std::string text = heading + ":\n";
  for (std::size_t i = 0; i < std::min(count, most_hang_lines); ++i) text += "  " + line(i) + "\n";
  if (count > most_hang_lines) text += fmt::format("  and {} more\n", count - most_hang_lines);
  return text;
}

std::string thread_name(const StuckThread& thread, int threads) {
  return threads > 1 ? fmt::format("rank {}, thread {},", thread.rank, thread.thread)
                     : fmt::format("rank {}", thread.rank);
}

std::string describe_thread(const StuckThread& thread, int threads) {
  return fmt::format("{} in {} at {}: {}", thread_name(thread, threads), thread.call,
                     thread.where.text(), thread.reason);
}

std::string describe_cycle(const Hang& hang, int threads) {
  std::string order;
  for (std::size_t i = 0; i < std::min(hang.cycle.size(), most_hang_lines); ++i) {
    order += fmt::format("{} -> ", hang.cycle[i]);
  }
  if (hang.cycle.size() > most_hang_lines) order += "... -> ";
  if (!hang.cycle.empty()) order += std::to_string(hang.cycle.front());
  return capped_list(fmt::format("Wait cycle ({})", order), hang.cycle.size(),
                     [&](std::size_t i) { return describe_thread(link_at(hang, i), threads); });
}

/// The threads outside the cycle, gathered by the call that they are in.
std::string describe_bystanders(const Hang& hang, int threads) {
  struct Group {
    const StuckThread* first = nullptr;
    std::vector<int> ranks;
  };
  std::vector<bool> in_cycle(hang.stuck.size());
  for (std::size_t i = 0; i < hang.cycle.size(); ++i) {
    in_cycle[static_cast<std::size_t>(&link_at(hang, i) - hang.stuck.data())] = true;
  }
  std::map<std::tuple<int, std::string_view, std::string_view>, std::size_t> index;
  std::vector<Group> groups;
  for (std::size_t i = 0; i < hang.stuck.size(); ++i) {
    if (in_cycle[i]) continue;
    const StuckThread& thread = hang.stuck[i];
    const auto [place, is_new] = index.try_emplace(
        {thread.where.line, thread.call,
         thread.where.file.ends_with(".calls") ? "" : std::string_view(thread.where.file)},
        groups.size());
    if (is_new) groups.push_back({&thread});
    std::vector<int>& ranks = groups[place->second].ranks;
    if (ranks.empty() || ranks.back() != thread.rank) ranks.push_back(thread.rank);
  }
  return capped_list(hang.cycle.empty() ? "Waiting" : "Also waiting, outside that cycle",
                     groups.size(), [&](std::size_t i) {
                       const auto& [first, ranks] = groups[i];
                       if (ranks.size() == 1) return describe_thread(*first, threads);
                       return fmt::format("{} in {} at {}; for rank {}, {}",
                                          describe_set("rank", ranks), first->call,
                                          first->where.text(), first->rank, first->reason);
                     });
}

std::vector<int> finished_ranks(const Hang& hang, int ranks) {
  std::vector<int> finished;
  for (int rank = 0; rank < ranks && !hang.stuck.empty(); ++rank) {
    if (threads_of(hang, rank).empty()) finished.push_back(rank);
  }
  return finished;
}

std::string blame_text(const Result& result) {
  const JobReport& report = result.report;
  if (const char* doubt = replay_doubt(result))
    return fmt::format("The replay may be to blame: {}.", doubt);
  switch (blame_for(report.hang)) {
    case Blame::transport:
      return "The transport is to blame: what was sent cannot arrive.";
    case Blame::buffering:
      return "The program is to blame: it relies on the library to buffer a send, which MPI does "
             "not promise.";
    case Blame::program:
      break;
  }
  if (std::ranges::any_of(report.unmatched, &UnmatchedMessages::discarded))
    return "The program is to blame: a ready send found no receive posted.";
  const bool all_received = std::ranges::all_of(report.unmatched, is_of_collective);
  if (!report.hang.cycle.empty() && all_received) {
    return "The program is to blame: these ranks wait for each other, and no buffering would help.";
  }
  return all_received
             ? "The program is to blame: it waits for a call that no rank makes."
             : "The program is to blame: a send and a receive do not match. Compare their ranks, "
               "tags and counts.";
}

}  // namespace

const char* name_of(Blame blame) {
  return blame == Blame::buffering ? "buffering"
         : blame == Blame::program ? "program"
                                   : "transport";
}

std::string hang_verdict(const Result& result) {
  const JobReport& report = result.report;
  if (!report.hang.out_of_memory)
    return fmt::format("Deadlock at {}. {}", to_text(report.time), blame_text(result));
  return fmt::format("Out of memory by {}: {}, so the job is killed.", to_text(report.time),
                     report.hang.transport_faults.front());
}

std::string describe_hang(const Result& result) {
  const JobReport& report = result.report;
  const Hang& hang = report.hang;
  std::string text = hang_verdict(result) + "\n";
  if (hang.out_of_memory) {
    if (report.peak_unexpected > 0) {
      text += fmt::format(
          "Up to {} unexpected messages waited at one rank; to bound them, make senders wait for "
          "their receivers.\n",
          report.peak_unexpected);
    }
    return text + "If the nodes have more memory, set nodes.memory.capacity.\n";
  }
  text += describe_list("Broken", hang.transport_faults);
  text += describe_waits(hang, report.unmatched, result.shape.ranks, result.threads);
  // NCCL posts none.
  if (report.sends.posted + report.receives.posted > 0) {
    text += fmt::format("Completed: {} of {} sends and {} of {} receives posted\n",
                        report.sends.completed, report.sends.posted, report.receives.completed,
                        report.receives.posted);
  }
  return text + fmt::format("CPU use in the hang: {}\n",
                            describe_cpu_use(report.nodes, &NodeUse::cpu_in_hang));
}

std::string describe_waits(const Hang& hang, const std::vector<UnmatchedMessages>& unmatched,
                           int ranks, int threads) {
  const std::string text = describe_cycle(hang, threads) + describe_bystanders(hang, threads) +
                           describe_unmatched(unmatched);
  const std::vector<int> finished = finished_ranks(hang, ranks);
  return finished.empty() ? text
                          : text + fmt::format("Finished: {}\n", describe_set("rank", finished));
}

std::string describe_list(const std::string& heading, const std::vector<std::string>& lines) {
  return capped_list(heading, lines.size(), [&](std::size_t i) { return lines[i]; });
}

std::string describe_unmatched(const std::vector<UnmatchedMessages>& unmatched) {
  return capped_list("Sent and never received", unmatched.size(), [&](std::size_t i) {
    const UnmatchedMessages& messages = unmatched[i];
    return fmt::format(
        "{} from rank {} to rank {} {}, sent at {}{}",
        messages.count == 1
            ? to_text(messages.size)
            : fmt::format("{} messages, the first of {},", messages.count, to_text(messages.size)),
        messages.from, messages.to,
        is_of_collective(messages) ? "in a collective" : fmt::format("with tag {}", messages.tag),
        messages.where.text(),
        messages.discarded ? "; discarded, as ready mode found no receive" : "");
  });
}

std::string describe_cpu_use(const std::vector<NodeUse>& nodes, double NodeUse::*share) {
  constexpr std::size_t most_levels = 4;
  std::map<long, std::vector<int>, std::greater<>> by_percent;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    by_percent[std::lround(100 * nodes[node].*share)].push_back(static_cast<int>(node));
  }
  if (by_percent.size() > most_levels) {
    return fmt::format("from {}% on {} to {}% on {}", by_percent.rbegin()->first,
                       describe_set("node", by_percent.rbegin()->second), by_percent.begin()->first,
                       describe_set("node", by_percent.begin()->second));
  }
  std::string text;
  for (const auto& [percent, which] : by_percent) {
    text +=
        fmt::format("{}{}% on {}", text.empty() ? "" : "; ", percent, describe_set("node", which));
  }
  return text;
}

std::string describe_set(const std::string& noun, const std::vector<int>& numbers) {
  return noun + (numbers.size() == 1 ? " " : "s ") +
         describe_numbers({numbers.begin(), numbers.end()});
}

std::string describe_numbers(const std::vector<std::int64_t>& numbers) {
  std::string text;
  std::size_t runs = 0;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    if (runs++ == most_hang_lines) return text + fmt::format(", ... ({} in all)", numbers.size());
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    text += fmt::format("{}{}", first == 0 ? "" : ", ", numbers[first]);
    if (last > first) text += fmt::format("-{}", numbers[last]);
  }
  return text;
}

Json stuck_json(const StuckThread& thread) {
  return Json::object({{"rank", thread.rank},
                       {"thread", thread.thread},
                       {"call", thread.call},
                       {"file", thread.where.file},
                       {"line", thread.where.line},
                       {"reason", thread.reason},
                       {"waits_for", thread.waits_for},
                       {"spinning", thread.spinning}});
}

Json hang_json(const Hang& hang, std::optional<Blame> blame) {
  if (hang.stuck.empty() && hang.transport_faults.empty()) return {};
  return Json::object({{"blame", blame ? Json(name_of(*blame)) : Json()},
                       {"transport_faults", hang.transport_faults},
                       {"stuck", array_of(hang.stuck, stuck_json)}});
}

Json hang_json(const Result& result) {
  const Hang& hang = result.report.hang;
  return hang_json(hang,
                   replay_doubt(result) == nullptr ? std::optional(blame_for(hang)) : std::nullopt);
}

Json unmatched_json(const std::vector<UnmatchedMessages>& unmatched) {
  return array_of(unmatched, [](const UnmatchedMessages& messages) {
    return Json::object({{"from", messages.from},
                         {"to", messages.to},
                         {"tag", messages.tag},
                         {"size", messages.size},
                         {"count", messages.count},
                         {"file", messages.where.file},
                         {"line", messages.where.line},
                         {"discarded", messages.discarded}});
  });
}

}  // namespace weft
