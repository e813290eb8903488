#include "analysis/derive/program_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace weft {
namespace {

using ProgramLines = std::vector<std::string>;

/// Less of the computing than this is not worth a line of its own.
constexpr double least_overlap = 0.02;

void append(ProgramLines& lines, const ProgramLines& more, const char* indent = "") {
  for (const std::string& line : more) lines.push_back(indent + line);
}

/// `head` is one or two lines, such as "repeat: 3"; `body` goes under `key`.
ProgramLines nested(const ProgramLines& head, const char* key, const ProgramLines& body) {
  ProgramLines lines;
  for (const std::string& line : head) lines.push_back((lines.empty() ? "- " : "  ") + line);
  lines.push_back(fmt::format("  {}:", key));
  append(lines, body, "    ");
  return lines;
}

std::string neighbour_name(const Offset& offset) {
  std::string name;
  for (std::size_t axis = 0; axis < most_axes; ++axis) {
    const int step = offset[axis];
    if (step == 0) continue;
    name += fmt::format("{}{}_{}{}", name.empty() ? "" : "_", axis_names[axis],
                        step > 0 ? "up" : "down",
                        std::abs(step) > 1 ? std::to_string(std::abs(step)) : "");
  }
  return name;
}

class ProgramWriter {
 public:
  ProgramWriter(const Outline& outline, bool periodicity_is_assumed, const DerivedScenario& derived)
      : outline_(outline),
        grid_(outline.layout.grid),
        may_be_open_(periodicity_is_assumed),
        derived_(derived) {}

  ProgramLines program(std::vector<ScaledActivity> activities) {
    share_out_work(activities);
    // What happens equally often stands together, and what happens in every step comes first.
    const auto rarity = [&](const ScaledActivity& one) { return std::min(frequency_of(one), 0.9); };
    std::ranges::stable_sort(activities, std::greater(), rarity);
    ProgramLines set_up;
    ProgramLines step;
    if (work_left_ > 0) step.push_back(compute(work_left_));
    if (has("set_up")) set_up.push_back(compute_for("set_up"));
    add_lone("lone_work", step);
    add_lone("lone_set_up", set_up);
    for (std::size_t first = 0, end = 0; first < activities.size(); first = end) {
      const bool is_set_up = activities[first].activity.is_set_up;
      const ProgramLines head = head_of(activities[first]);
      ProgramLines body;
      for (;
           end < activities.size() && activities[end].activity.is_set_up == is_set_up &&
           head_of(activities[end]) == head && (end == first || !activities[end].activity.is_burst);
           ++end) {
        const ScaledActivity& one = activities[end];
        if (one.activity.lead > 0)
          body.push_back(compute(one.activity.lead / frequency_of(one), one.count_factor));
        append(body, steps_of(one));
      }
      append(is_set_up ? set_up : step,
             head.empty() ? body : nested(head, head[0].starts_with("if") ? "then" : "do", body));
    }
    ProgramLines lines = variables();
    append(lines, set_up);
    if (!step.empty())
      append(lines, nested(counts_steps_ ? ProgramLines{"repeat: steps", "as: step"}
                                         : ProgramLines{"repeat: steps"},
                           "do", step));
    return lines;
  }

 private:
  [[nodiscard]] bool has(const char* parameter) const {
    return std::ranges::count(derived_.parameters, parameter, &DerivedScenario::Parameter::name) >
           0;
  }

  [[nodiscard]] double frequency_of(const ScaledActivity& one) const {
    return one.activity.count / (one.activity.is_set_up ? 1 : outline_.steps);
  }

  void share_out_work(std::vector<ScaledActivity>& activities) {
    for (ScaledActivity& one : activities) {
      Activity& activity = one.activity;
      const bool counts =
          !activity.is_set_up && (activity.key.is_sweep || activity.overlap >= least_overlap);
      activity.overlap = counts ? std::min(activity.overlap, work_left_) : 0;
      work_left_ -= activity.overlap;
      const bool leads =
          !activity.is_set_up && !activity.key.is_sweep && activity.lead >= least_overlap;
      activity.lead = leads ? std::min(activity.lead, work_left_) : 0;
      work_left_ -= activity.lead;
    }
    if (work_left_ < 1e-3 || outline_.loop_work == 0) work_left_ = 0;
  }

  void add_lone(const char* parameter, ProgramLines& lines) const {
    if (has(parameter))
      lines.push_back(fmt::format("- {{if: rank == 0, then: [compute: {}]}}", parameter));
  }

  static std::string compute_for(const std::string& time) { return "- compute: " + time; }

  [[nodiscard]] std::string compute(double share, const std::string& count_factor = "") const {
    return compute_for(fmt::format("work{}{}{}", has("imbalance") ? " * load" : "",
                                   number_text(share) == "1" ? "" : " * " + number_text(share),
                                   count_factor.empty() ? "" : " / (1.0" + count_factor + ")"));
  }

  /// What makes an activity happen as often as it does; nothing for once.
  ProgramLines head_of(const ScaledActivity& one) {
    const double times = frequency_of(one);
    const auto is_whole = [](double value) {
      return value > 0.5 && std::abs(value / std::round(value) - 1) < 0.015;
    };
    if (one.count_factor.empty() && (is_whole(times) || (one.activity.is_set_up && times >= 0.5)))
      return std::round(times) == 1 ? ProgramLines()
                                    : ProgramLines{"repeat: " + number_text(std::round(times))};
    const std::string rate = fmt::format("{:#.4g}{}", times, one.count_factor);
    if (one.activity.is_set_up || (times >= 4 && is_whole(times)))
      return {fmt::format("repeat: round({})", rate)};
    counts_steps_ = true;
    if (one.count_factor.empty() && is_whole(1 / times))
      return {fmt::format("if: (step + 1) % {:.0f} == 0", 1 / times)};
    return {fmt::format("repeat: round((step + 1) * {0}) - round(step * {0})", rate)};
  }

  static std::string size_of(const ScaledActivity& one, std::size_t index = 0) {
    const std::string size =
        fmt::format("{:.0f}{}", one.activity.sizes[index], one.size_factors[index]);
    return size.starts_with("1 * ") ? size.substr(4) : size;
  }

  [[nodiscard]] ProgramLines overlapped_work(const ScaledActivity& one) const {
    if (one.activity.overlap == 0) return {};
    return {compute(one.activity.overlap / frequency_of(one), one.count_factor)};
  }

  ProgramLines steps_of(const ScaledActivity& one) {
    const Activity::Key& key = one.activity.key;
    if (key.collective) return collective(one, *key.collective);
    if (one.activity.is_exchange()) return exchange(one);
    const std::string size = size_of(one);
    const auto swap = [&](const char* to, const char* from) {
      return fmt::format("- sendrecv: {{to: {}, from: {}, size: {}, tag: 1}}", to, from, size);
    };
    switch (key.relation) {
      case Relation::butterfly:
        return nested({"repeat: ceil(log2(ranks))", "as: level"}, "do",
                      nested({"if: rank ^ 2 ** level < ranks"}, "then",
                             {swap("rank ^ 2 ** level", "rank ^ 2 ** level")}));
      case Relation::everyone:
        return nested({"repeat: ranks - 1", "as: shift"}, "do",
                      {swap("(rank + shift + 1) % ranks", "(rank - shift - 1) % ranks")});
      case Relation::to_hub:
        return {fmt::format("- {{if: rank > 0, then: [send: {{to: 0, size: {}, tag: 2}}]}}", size),
                "- {if: rank == 0, then: [{repeat: ranks - 1, as: other, do: [recv: {from: other + "
                "1, tag: 2}]}]}"};
      case Relation::from_hub:
        return {fmt::format("- {{if: rank == 0, then: [{{repeat: ranks - 1, as: other, do: [send: "
                            "{{to: other + 1, size: {}, tag: 2}}]}}]}}",
                            size),
                "- {if: rank > 0, then: [recv: {from: 0, tag: 2}]}"};
      default:
        return {"# This fits no pattern, so it goes to a random partner.",
                swap("\"permute(rank, ranks)\"", "\"unpermute(rank, ranks)\"")};
    }
  }

  [[nodiscard]] ProgramLines collective(const ScaledActivity& one, Collective kind) const {
    const bool overlaps = one.activity.key.nonblocking;
    std::string fields = kind == Collective::barrier ? "" : ", size: " + size_of(one);
    if (!one.communicator.empty()) fields += ", comm: " + one.communicator;
    if (overlaps) fields += ", request: pending";
    if (kind == Collective::reduce_scatter_block) {
      kind = Collective::reduce_scatter;
      fields.insert(fields.find(": ") + 2,
                    one.communicator.empty() ? "ranks * " : one.communicator + ".ranks * ");
    }
    ProgramLines lines{fmt::format("- {}{}", name_of(kind, overlaps),
                                   fields.empty() ? "" : ": {" + fields.substr(2) + "}")};
    if (!overlaps) return lines;
    append(lines, overlapped_work(one));
    lines.emplace_back("- wait: pending");
    return lines;
  }

  ProgramLines exchange(const ScaledActivity& one) {
    const Activity::Key& key = one.activity.key;
    const bool is_lone = key.offsets.size() == 1 && one.activity.overlap == 0 && !key.is_sweep;
    const char* start = key.is_sweep ? "" : "i";
    ProgramLines receives;
    ProgramLines sends;
    for (std::size_t i = 0; i < key.offsets.size(); ++i) {
      const Offset& offset = key.offsets[i];
      const std::string to = neighbour_name(offset);
      const std::string from = neighbour_name(mirrored(offset));
      neighbours_.insert({offset, mirrored(offset)});
      if (key.call != Call::send) {
        sends.push_back(fmt::format("- {}: {{{}: {}, size: {}}}", name_of(key.call),
                                    key.call == Call::get ? "from" : "to", to, size_of(one, i)));
      } else if (is_lone) {
        return {fmt::format("- sendrecv: {{to: {}, from: {}, size: {}}}", to, from, size_of(one))};
      } else {
        receives.push_back(fmt::format("- {}recv: {{from: {}}}", start, from));
        sends.push_back(fmt::format("- {}send: {{to: {}, size: {}}}", start, to, size_of(one, i)));
      }
    }
    append(receives, key.is_sweep ? overlapped_work(one) : sends);
    append(receives, key.is_sweep ? sends : overlapped_work(one));
    if (!key.is_sweep) receives.emplace_back(key.call == Call::send ? "- waitall" : "- flush");
    return receives;
  }

  [[nodiscard]] std::string stride_text(std::size_t axis, const char* operation) const {
    std::string text;
    for (std::size_t later = axis + 1; later < grid_.sides.size(); ++later)
      text += fmt::format(" {} n{}", operation, axis_names[later]);
    return text;
  }

  [[nodiscard]] ProgramLines variables() const {
    ProgramLines lines;
    if (has("imbalance"))
      lines.emplace_back(
          "load: max(0, 1 + imbalance * (1 - 2.0 * rank / max(1, ranks - 1))) if ranks > 1 else 1");
    for (std::size_t axis = 0; axis < grid_.sides.size() && !neighbours_.empty(); ++axis)
      lines.push_back(fmt::format("{0}: rank{1} % n{0}", axis_names[axis], stride_text(axis, "/")));
    for (const Offset& offset : neighbours_) {
      std::string sum = "rank";
      std::string inside;
      for (std::size_t axis = 0; axis < grid_.sides.size(); ++axis) {
        if (offset[axis] == 0) continue;
        const char* name = axis_names[axis];
        const std::string moved =
            fmt::format("{} {} {}", name, offset[axis] > 0 ? '+' : '-', std::abs(offset[axis]));
        sum += fmt::format(" + (({0}) % n{1} - {1}){2}", moved, name, stride_text(axis, "*"));
        const std::string within = fmt::format("0 <= {} < n{}", moved, name);
        const std::string is_long = fmt::format("n{} > {}", name, std::abs(offset[axis]));
        inside += (inside.empty() ? "" : " and ") +
                  (may_be_open_           ? fmt::format("({} if periodic else {})", is_long, within)
                   : grid_.periodic[axis] ? is_long
                                          : within);
      }
      lines.push_back(fmt::format("{}: {} if {} else nobody", neighbour_name(offset), sum, inside));
    }
    if (lines.empty()) return {};
    ProgramLines block{"- let:"};
    append(block, lines, "    ");
    return block;
  }

  const Outline& outline_;
  const RankGrid& grid_;
  bool may_be_open_;
  const DerivedScenario& derived_;
  double work_left_ = 1;
  bool counts_steps_ = false;
  std::set<Offset> neighbours_;
};

}  // namespace

void write_program(const Outline& outline, std::vector<ScaledActivity> activities,
                   bool periodicity_is_assumed, DerivedScenario& derived) {
  derived.program =
      ProgramWriter(outline, periodicity_is_assumed, derived).program(std::move(activities));
}

}  // namespace weft
