#include "report/check/real_hang.hpp"

#include <fmt/core.h>

#include "report/check/hang.hpp"
#include "report/pictures/wait_graph.hpp"

namespace weft {
namespace {

std::string real_verdict(const RealHang& found) {
  if (!found.deadlocked.empty()) {
    return fmt::format("Deadlock in the real run: nothing could release {}.",
                       describe_set("rank", found.deadlocked));
  }
  if (found.suspected.empty()) return "The recording does not show a deadlock.";
  return fmt::format("Cannot tell: nothing could release {}, unless {}{}{}.",
                     describe_set("rank", found.suspected),
                     found.polls ? "a rank gives up polling" : "",
                     found.polls && found.has_threads ? " or " : "",
                     found.has_threads ? "another thread makes a call" : "");
}

std::string advice_without_deadlock(const RealHang& found) {
  if (!found.computing.empty()) {
    return fmt::format(
        "Outside MPI at the end: {}. That may be slow work, a crash, or a hang of another kind; "
        "give the run more time, or attach a debugger there.",
        describe_set("rank", found.computing));
  }
  if (!found.working.empty()) {
    return fmt::format(
        "Polling now and then at the end: {}. The time between may be work, or sleep in a loop "
        "that cannot end; give the run more time, or attach a debugger there.",
        describe_set("rank", found.working));
  }
  if (found.matched.empty() || !found.unclear.empty())
    return "It cannot tell what some of the ranks wait for.";
  return fmt::format(
      "The calls of {} had their partners, and the recording does not tell why they had not "
      "returned. It lacks types and operations, and writes some functions alike, so compare those. "
      "If they agree and more time does not help, try another network or library.",
      describe_set("rank", found.matched));
}

std::string advice_for_deadlock(const RealHang& found) {
  if (blame_for(found.deadlock) == Blame::buffering) {
    return fmt::format(
        "The program relies on the library to buffer a send of {}, which MPI does not promise, and "
        "which libraries do only up to their eager limit. Post the receive first, or use "
        "MPI_Sendrecv.",
        to_text(found.held_send));
  }
  return found.hang.cycle.empty()
             ? "The program waits for a call that no rank makes. Compare the ranks, tags and "
               "communicators, and look at why any rank finished early."
             : "These ranks wait for each other. Compare the order of their calls, and their tags.";
}

std::string real_advice(const RealHang& found) {
  if (!found.disagreement.empty())
    return fmt::format("The program's collectives do not match: {}.", found.disagreement);
  if (!found.deadlocked.empty()) return advice_for_deadlock(found);
  if (found.suspected.empty()) return advice_without_deadlock(found);
  std::string advice = advice_for_deadlock(found);
  advice.front() = 't';
  return "Give the run more time. If it stays here, " + advice;
}

}  // namespace

Document real_hang_document(const RealHang& found) {
  const Hang& hang = found.hang;
  const bool is_deadlock = !found.deadlocked.empty();
  std::string waits = describe_waits(hang, {}, 0, 1);
  if (!found.finished.empty())
    waits += fmt::format("Finished: {}\n", describe_set("rank", found.finished));
  if (!hang.stuck.empty())
    waits += fmt::format("The longest wait had lasted at least {}.\n", to_text(found.longest_wait));

  Document document;
  document.title = found.folder + ": where it stopped";
  document.subtitle = count_of(found.ranks, "rank") + ", as recorded; nothing is simulated";
  document.lines(fmt::format("{}\n{}\n{}\n", real_verdict(found), waits, real_advice(found)),
                 In::text);
  Table table({"rank", "call", "where", "reason"});
  for (const StuckThread& stuck : hang.stuck)
    table.add({stuck.rank, stuck.call, stuck.where.text(), stuck.reason});
  document.table(std::move(table), In::csv);
  const auto known = [&](const Json& value) { return is_deadlock ? value : Json(); };
  document.data("recorded", true).data("safe", known(false)).data("hangs", known(true));
  document.data("blame", known(name_of(blame_for(found.deadlock)))).data("cycle", hang.cycle);
  document.data("hang", known(hang_json(found.deadlock, blame_for(found.deadlock))))
      .data("waiting", array_of(hang.stuck, stuck_json))
      .data("deadlocked", found.deadlocked)
      .data("suspected", found.suspected);
  document.data("computing", found.computing)
      .data("working", found.working)
      .data("finished", found.finished);
  document.later(In::page, [=](Document& page) {
    page.verdict(real_verdict(found), true).text(real_advice(found));
    if (!found.deadlock.stuck.empty())
      page.section("Who waits for whom").drawing(wait_graph(found.deadlock));
    page.preformatted(waits);
  });
  if (!found.deadlock.stuck.empty())
    document.later(In::plot,
                   [=](Document& plot) { plot.drawing(wait_graph(found.deadlock), "", In::plot); });
  return document;
}

}  // namespace weft
