#include "report/check/account.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "report/check/hang.hpp"
#include "scenarios/collective_ledger.hpp"

namespace weft {
namespace {

struct HazardWording {
  const char* name;
  const char* verdict;
  const char* fix;
};

/// In the order of Hazard.
constexpr std::array<HazardWording, 10> hazard_wordings = {{
    {"mismatch", "Not safe: the program's calls do not match.",
     "give every send a receive with the same ranks and tag, and every receive a send."},
    {"buffering", "Not safe: the program relies on buffering.",
     "post the receive before the send with irecv, use sendrecv, or let one side receive first."},
    {"collective", "Not safe: the program relies on a collective not synchronising.",
     "let no rank wait, before a collective, for what another does only after it."},
    {"race", "Not safe: the program relies on the order in which things happen.",
     "name the source of the receive, or give each kind of message a tag of its own, and assume "
     "nothing of when a request completes."},
    {"unmatched", "Not safe: the program ends with requests that never match.",
     "give every send a receive with the same ranks and tag, and every receive a send."},
    {"ready-send", "Not safe: a ready send can start before its receive is posted.",
     "send in standard mode, or have the receiver post first and then tell the sender, with a "
     "message or a barrier."},
    {"polling", "Not safe: a polling loop can never succeed.",
     "see that the other side of the request is posted while the loop runs."},
    {"lock", "Not safe: a lock is never given up.",
     "give every lock an unlock, take several in rising order of rank and each only once, and wait "
     "for no other rank while holding one."},
    {"unfinished", "Not safe: the program ends with calls that it has not completed.",
     "follow each put and get with a flush, fence or unlock, and wait for each non-blocking "
     "collective."},
    {"transport", "The transport fails.", ""},
}};

const HazardWording& wording_of(Hazard hazard) {
  return hazard_wordings[static_cast<std::size_t>(hazard)];
}

std::string describe_values(const std::string& varied, const std::vector<std::int64_t>& values) {
  return varied + "=" + describe_numbers(values);
}

std::string describe_verdict(const HangCheck& check, const std::string& varied) {
  if (check.given.report.hang.out_of_memory) return "As given the job runs out of memory.";
  std::string text =
      check.doubt.empty() ? wording_of(check.hazard).verdict : "Cannot tell: " + check.doubt + ".";
  text += check.given.report.hung ? " As given it hangs" : " As given it finishes";
  const TriedValues& values = check.values;
  if (const auto least = check.hangs_from(); least && values.has_threshold()) {
    text += fmt::format("; on this platform it hangs from {}={}", varied, *least);
  } else if (least) {
    std::vector<std::int64_t> above = values.with(Fate::finishes);
    std::erase_if(above, [&](std::int64_t value) { return value < *least; });
    text += fmt::format("; on this platform it hangs at {} and not at {}",
                        describe_values(varied, values.with(Fate::hangs)), describe_numbers(above));
  } else if (const auto greatest = values.greatest()) {
    text += fmt::format("; on this platform no hang was found up to {}={}", varied, *greatest);
  }
  return text + ".";
}

/// How the run that goes wrong differs from the one given.
std::string describe_conditions(const HangCheck& check, const std::string& varied) {
  if (check.given.report.hang.out_of_memory) return "";
  if (!check.found_at) return check.only_unbuffered ? "With no send buffered:\n" : "";
  return fmt::format("With {}={}{}:\n", varied, *check.found_at,
                     check.only_unbuffered ? " and no send buffered" : "");
}

std::string describe_workarounds(const HangCheck& check) {
  if (check.workarounds.empty()) return "";
  std::string text =
      check.found_at
          ? "The hang follows this setting; raising it only puts the hang off:\n"
          : "Until then it finishes with this, though a larger message would hang it again:\n";
  for (const Workaround& change : check.workarounds) {
    const std::string name = change.native_name.empty()
                                 ? change.key
                                 : fmt::format("{} ({})", change.native_name, change.key);
    text += check.found_at ? fmt::format("  {} is {} bytes\n", name, change.present.count())
                           : fmt::format("  raise {} from {} to {} bytes\n", name,
                                         change.present.count(), change.needed.count());
  }
  return text;
}

std::string describe_fix(const HangCheck& check) {
  if (check.hazard == Hazard::transport) return "";
  const Hang& hang = check.hung ? check.hung->report.hang : check.flaw->hang;
  const auto& unmatched = check.hung ? check.hung->report.unmatched : check.flaw->unmatched;
  const bool all_received = std::ranges::all_of(unmatched, is_of_collective);
  std::string fix = wording_of(check.hazard).fix;
  if (check.hazard == Hazard::mismatch && !hang.cycle.empty() && all_received)
    fix = "reorder the calls so that one rank of the cycle goes first, or make them non-blocking.";
  for (const std::string& notice : (check.hung ? *check.hung : check.given).report.notices) {
    if (check.hazard == Hazard::mismatch && notice.ends_with(agreement_rule)) fix = notice + ".";
  }
  std::string text =
      fmt::format("\nFix: {}{}\n", check.doubt.empty() ? "" : "if the program is at fault, ", fix);
  if (check.hazard == Hazard::collective ||
      (check.hazard == Hazard::buffering && std::ranges::any_of(unmatched, is_of_collective))) {
    text += "MPI lets any collective block until every rank has entered it.\n";
  } else if (check.flaw && check.flaw->left_collective_early &&
             (check.hazard == Hazard::race || check.hazard == Hazard::ready_send)) {
    text +=
        "In that run a rank leaves a collective before another has entered it, as MPI allows once "
        "it has its data. Only a barrier must synchronise.\n";
  }
  if (check.may_be_race) {
    text +=
        "The program leaves the order of its messages open. A receive from any may have taken one "
        "that was meant for another.\n";
  }
  if (check.is_trace && (check.may_be_race || (check.flaw && check.flaw->choices > 0))) {
    text +=
        "A trace makes the same calls in any order. If the real program acts on which message it "
        "gets, it may be sound.\n";
  }
  return text + describe_workarounds(check);
}

std::string describe_orders(const TriedOrders& orders) {
  std::string text;
  if (orders.sampled > 0) {
    text = fmt::format(
        "a sample of {} {} in which messages can match and requests complete\n"
        "  (there are too many orders and timings to try all{}: another could go wrong, and --seed "
        "picks others)",
        orders.count, orders.count == 1 ? "order" : "orders",
        orders.sampled < orders.searches
            ? fmt::format(" at {} of {} values", orders.sampled, orders.searches)
            : "");
  } else if (orders.count == orders.searches) {
    text = "the only order in which its messages can match";
  } else {
    text = fmt::format("all {} orders in which messages can match and requests complete",
                       orders.count);
  }
  if (orders.most_failures)
    text +=
        fmt::format("\n  tests failing up to {} times in a row, or until nothing else could happen",
                    *orders.most_failures);
  return text;
}

std::string describe_refusals(const HangCheck& check, const std::string& varied) {
  std::vector<std::int64_t> refused = check.values.with(Fate::refused);
  std::erase(refused, 0);  // of ranks, or as a size, that is no news
  if (refused.empty()) return "";
  const auto inside = std::ranges::upper_bound(refused, check.values.least());
  const std::int64_t example = inside != refused.end() ? *inside : refused.back();
  return fmt::format("Could not be run: {}. With {}: {}\n", describe_values(varied, refused),
                     example, check.refusals.at(example));
}

std::string describe_range(const TriedValues& values, const std::string& varied) {
  const std::int64_t least = values.least();
  const std::int64_t greatest = *values.greatest();
  std::int64_t unbroken = least;
  while (unbroken < greatest && values.fates.contains(unbroken + 1)) ++unbroken;
  const auto others =
      std::distance(values.fates.upper_bound(unbroken), values.fates.upper_bound(greatest));
  std::string text = least == unbroken
                         ? fmt::format("{}={}", varied, least)
                         : fmt::format("every value of {} from {} to {}", varied, least, unbroken);
  if (others == 0) return text;
  return fmt::format("{}, and {} others up to {}, but not the values between those", text, others,
                     greatest);
}

std::string describe_coverage(const HangCheck& check, const std::string& varied,
                              const std::string& refusals) {
  std::string text =
      fmt::format("Tried:\n  sends buffered and not, and collectives synchronising and not\n  {}\n",
                  describe_orders(check.orders));
  if (!varied.empty())
    text += fmt::format("  {}\n{}", describe_range(check.values, varied), refusals);
  if (check.orders.endless_loops) {
    text += fmt::format("Not tried: a polling loop of {} rounds or more giving up at its count.\n",
                        endless_polls);
  }
  if (check.is_trace) {
    return text +
           "Not tried: what the program would do in another run. A recording keeps the message "
           "that each receive from any took.\n";
  }
  return text + (varied.empty()
                     ? "Not tried: other numbers of ranks, or other values of the "
                       "parameters. --vary searches one of them.\n"
                     : fmt::format("Not tried: other values of anything but {}.\n", varied));
}

}  // namespace

const char* name_of(Hazard hazard) {
  return wording_of(hazard).name;
}

std::string describe_flaw(const Flaw& flaw) {
  std::string text;
  if (!flaw.order.empty()) {
    const std::int64_t earlier = flaw.choices - std::ssize(flaw.order);
    text = earlier > 0
               ? fmt::format("MPI allows a run in which, among {} other choices:\n", earlier)
               : "MPI allows a run in which:\n";
    for (const std::string& choice : flaw.order) text += "  " + choice + "\n";
  }
  if (flaw.hazard == Hazard::collective) {
    text += "It hangs if the collective waits for every rank.\n";
  } else if (flaw.hazard == Hazard::buffering) {
    text += flaw.order.empty() ? "It hangs if no send is buffered.\n"
                               : "It then hangs if no other send is buffered.\n";
  } else if (!flaw.hang.stuck.empty()) {
    text += flaw.order.empty() ? "It can hang.\n" : "It then hangs.\n";
  }
  return text + describe_list("Wrong", flaw.problems) +
         describe_waits(flaw.hang, flaw.unmatched, flaw.ranks, flaw.threads);
}

CheckAccount account_of(const HangCheck& check, const std::string& varied) {
  const std::string refusals = varied.empty() ? "" : describe_refusals(check, varied);
  if (check.safe() && !check.doubt.empty())
    return {describe_verdict(check, varied), describe_coverage(check, varied, refusals)};
  if (check.safe()) {
    return {fmt::format("Safe{}{}: the program finishes, and every send and receive is matched.",
                        check.orders.sampled > 0 ? " in the orders that were sampled" : "",
                        refusals.empty() ? "" : " at the values that could be run"),
            describe_coverage(check, varied, refusals)};
  }
  std::string advice = describe_fix(check);
  if (!varied.empty())
    advice += fmt::format("\nTried {}.\n{}", describe_range(check.values, varied), refusals);
  return {describe_verdict(check, varied),
          describe_conditions(check, varied) +
              (check.hung ? describe_hang(*check.hung) : describe_flaw(*check.flaw)),
          advice};
}

std::string describe_check(const HangCheck& check, const std::string& varied) {
  const auto [verdict, evidence, advice] = account_of(check, varied);
  return verdict + (check.safe() ? "\n" : "\n\n") + evidence + advice;
}

}  // namespace weft
