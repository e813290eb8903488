#include "scenarios/traces/goal_graph.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/text.hpp"

namespace weft {
namespace {

constexpr int cpu_limit = 256;
constexpr std::int64_t largest_tag = std::numeric_limits<std::uint32_t>::max();

void skip_block_comment(Lines& lines) {
  const Location start = lines.where();
  lines.skip(2);
  while (lines.rest().find("*/") == std::string_view::npos) {
    if (!lines.next()) throw InputError(start, "this comment is never closed with */");
  }
  lines.skip(lines.rest().find("*/") + 2);
}

}  // namespace

bool next_statement(Lines& lines) {
  while (!lines.rest().empty() || lines.next()) {
    if (lines.rest().starts_with("//")) {
      lines.skip_rest();
    } else if (lines.rest().starts_with("/*")) {
      skip_block_comment(lines);
    } else {
      return true;
    }
  }
  return false;
}

bool GoalGraph::read_statement() {
  if (closed_) return false;
  if (!next_statement(lines_))
    lines_.refuse("the trace is truncated: this block has no closing '}'");
  const std::string_view text = lines_.rest();
  if (text.front() == '}') {
    lines_.skip(1);
    closed_ = true;
    return false;
  }
  const std::vector<std::string_view> words = split_words(text.substr(0, text.find('/')));
  const std::size_t colon = text.substr(0, text.find('/')).find(':');
  if (colon != std::string_view::npos) {
    lines_.skip(colon + 1);
    read_operation(std::string(trim(text.substr(0, colon))));
  } else if (words.size() > 1 &&
             (same_word(words[1], "requires") || same_word(words[1], "irequires"))) {
    if (!read_dependency()) return false;
  } else {
    read_operation("");
  }
  // An operation is known by its line, so no other may follow it there.
  if (!lines_.rest().starts_with('}') && !lines_.rest().starts_with("//")) lines_.finish();
  return true;
}

void GoalGraph::read_operation(const std::string& label) {
  Node node{.line = lines_.number()};
  if (lines_.accept("calc")) {
    node.duration = speed_.time_for(lines_.amount("duration"), lines_);
  } else if (lines_.accept("send")) {
    node.kind = Kind::send;
    read_message(node, "to");
  } else if (lines_.accept("recv")) {
    node.kind = Kind::recv;
    read_message(node, "from");
  } else {
    lines_.refuse(
        fmt::format("expected send, recv, calc, 'A requires B', 'A irequires B' or '}}', "
                    "not {}",
                    in_quotes(lines_.rest())));
  }
  if (lines_.accept("cpu")) node.cpu = static_cast<std::uint8_t>(lines_.index("cpu", cpu_limit));
  if (lines_.accept("nic")) lines_.index("nic", cpu_limit);
  if (node.kind == Kind::calc) {
    parallel_ = parallel_ || (calc_cpu_ >= 0 && calc_cpu_ != node.cpu);
    calc_cpu_ = node.cpu;
  }
  if (!label.empty()) {
    // As in LogGOPSim, a label that is given twice keeps its first meaning.
    if (const auto [entry, is_new] = labels_.try_emplace(label, end()); is_new) {
      node.label = &entry->first;
    }
  }
  nodes_.push_back(std::move(node));
}

void GoalGraph::read_message(Node& node, std::string_view preposition) {
  const int wildcard = node.kind == Kind::recv ? -1 : 0;
  node.size = Bytes(lines_.integer("size", 0, Bytes::limit().count(), 'b'));
  lines_.accept("b");
  if (!lines_.accept(preposition)) {
    lines_.refuse(fmt::format("expected '{}' and a rank after the size", preposition));
  }
  node.peer = static_cast<int>(lines_.integer("rank", wildcard, ranks_ - 1));
  // Tags are only compared, so those past 31 bits may wrap round.
  if (lines_.accept("tag")) node.tag = static_cast<int>(lines_.integer("tag", -1, largest_tag));
}

bool GoalGraph::read_dependency() {
  const std::string later(lines_.word("label"));
  const bool on_start = same_word(lines_.word("dependency"), "irequires");
  const std::string earlier(lines_.word("second label"));
  const auto to = labels_.find(later);
  const auto from = labels_.find(earlier);
  if (to == labels_.end() || from == labels_.end()) {
    missing_label_ = to == labels_.end() ? later : earlier;
    return false;
  }
  reach_ = std::max(reach_, end() - std::min(from->second, to->second));
  (*this)[from->second].dependents.push_back({to->second, on_start});
  Node& dependent = (*this)[to->second];
  dependent.depends = true;
  ++dependent.unmet;
  return true;
}

void GoalGraph::drop_first() {
  if (const std::string* label = nodes_.front().label) labels_.erase(labels_.find(*label));
  nodes_.pop_front();
  ++first_;
}

int GoalGraph::index_at(int line) const {
  return first_ +
         static_cast<int>(std::ranges::lower_bound(nodes_, line, {}, &Node::line) - nodes_.begin());
}

}  // namespace weft
