#include "report/pictures/wait_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "analysis/blame.hpp"

namespace weft {
namespace {

constexpr double graph_width = 992;
constexpr Spot card_size{168, 58};
constexpr std::size_t most_in_ring = 8;
constexpr std::size_t most_in_chain = 4;

struct WaitCard {
  std::string title;
  std::string call;
  std::string place;
  std::string tip;
  bool stuck = false;
};

/// The rank's thread that waits for `next`, else its first that is stuck; null if it has finished.
const StuckThread* stuck_thread(const Hang& hang, int rank, int next) {
  const std::span<const StuckThread> threads = threads_of(hang, rank);
  const auto found = std::ranges::find_if(threads, [&](const StuckThread& thread) {
    return std::ranges::find(thread.waits_for, next) != thread.waits_for.end();
  });
  return threads.empty() ? nullptr : found == threads.end() ? &threads.front() : &*found;
}

std::vector<WaitCard> cards_for(const Hang& hang, const std::vector<int>& ranks, std::size_t most) {
  std::vector<WaitCard> cards;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    if (ranks.size() > most && i == most - 2) {
      cards.push_back({fmt::format("{} more ranks", ranks.size() - most + 1), "each waits",
                       "for the next", "", true});
      i = ranks.size() - 1;
    }
    const std::string title =
        ranks[i] == any_source ? "any rank" : fmt::format("rank {}", ranks[i]);
    if (const auto* thread = stuck_thread(hang, ranks[i], ranks[(i + 1) % ranks.size()])) {
      cards.push_back({title, "in " + thread->call,
                       thread->where.line > 0 ? fmt::format("at line {}", thread->where.line) : "",
                       thread->reason, true});
    } else {
      cards.push_back({title, ranks[i] == any_source ? "none sends" : "has finished"});
    }
  }
  return cards;
}

std::vector<int> chain_of(const Hang& hang) {
  std::vector<int> chain;
  std::set<int> seen;
  for (int rank = hang.stuck.front().rank; seen.insert(rank).second;) {
    chain.push_back(rank);
    const StuckThread* thread = stuck_thread(hang, rank, any_source);
    if (thread == nullptr) break;
    if (!thread->waits_for.empty()) rank = thread->waits_for.front();
    if (thread->waits_for.empty() && hang.transport_faults.empty()) rank = any_source;
  }
  return chain;
}

void draw_card(const WaitCard& card, Spot centre, Drawing& drawing) {
  constexpr auto middle = Lettering::Anchor::middle;
  drawing.box({centre.x - card_size.x / 2, centre.y - card_size.y / 2}, card_size,
              card.stuck ? "#fdf1f0" : "#f5f7fa",
              {card.stuck ? Drawing::alarm : Drawing::faint_ink, 1.2}, card.tip);
  drawing.text({centre.x, centre.y - 16}, card.title, {.anchor = middle, .size = 14, .bold = true});
  drawing.text({centre.x, centre.y + 2}, card.call, {middle, 13});
  drawing.text({centre.x, centre.y + 18}, card.place, {middle, 12, Drawing::faint_ink});
}

/// Where the way from a card's centre to `towards` leaves it, and a little beyond.
Spot edge_of(Spot centre, Spot towards) {
  const Spot way{towards.x - centre.x, towards.y - centre.y};
  const double share = 1 / std::max(std::abs(way.x) / (card_size.x / 2 + 4),
                                    std::abs(way.y) / (card_size.y / 2 + 4));
  return {centre.x + way.x * share, centre.y + way.y * share};
}

void draw_wait(Spot from, Spot via, Spot to, bool labelled, Drawing& drawing) {
  const Pen pen{Drawing::alarm, 1.8};
  const Spot start = edge_of(from, via);
  const Spot end = edge_of(to, via);
  drawing.curve(start, via, end, pen);
  drawing.arrowhead(via, end, pen);
  if (!labelled) return;
  drawing.text({(start.x + 2 * via.x + end.x) / 4, (start.y + 2 * via.y + end.y) / 4 - 11},
               "waits for",
               {.anchor = Lettering::Anchor::middle, .colour = Drawing::alarm, .backed = true});
}

Drawing ring_of(const std::vector<WaitCard>& cards) {
  const auto count = static_cast<double>(cards.size());
  const Spot radius = count <= 2 ? Spot{200, 60} : count <= 4 ? Spot{240, 95} : Spot{340, 150};
  Drawing drawing(graph_width, 2 * radius.y + (count <= 2 ? 20 : card_size.y + 24));
  const auto spot_at = [&](double place, double reach) {
    const double angle = std::numbers::pi * (1 + 2 * place / count);
    return Spot{graph_width / 2 + reach * radius.x * std::cos(angle),
                drawing.height() / 2 + reach * radius.y * std::sin(angle)};
  };
  for (std::size_t i = 0; i < cards.size(); ++i) {
    const auto place = static_cast<double>(i);
    draw_card(cards[i], spot_at(place, 1), drawing);
    draw_wait(spot_at(place, 1), spot_at(place + 0.5, count <= 4 ? 1.15 : 1.02),
              spot_at(place + 1, 1), count <= 4, drawing);
  }
  return drawing;
}

Drawing row_of(const std::vector<WaitCard>& cards) {
  constexpr double pitch = 260;
  Drawing drawing(graph_width, card_size.y + 24);
  Spot centre{graph_width / 2 - pitch * static_cast<double>(cards.size() - 1) / 2,
              drawing.height() / 2};
  for (const WaitCard& card : cards) {
    draw_card(card, centre, drawing);
    const Spot next{centre.x + pitch, centre.y};
    if (&card != &cards.back())
      draw_wait(centre, {centre.x + pitch / 2, centre.y}, next, true, drawing);
    centre = next;
  }
  return drawing;
}

}  // namespace

Drawing wait_graph(const Hang& hang) {
  if (hang.stuck.empty()) return {graph_width, 0};
  if (hang.cycle.size() > 1) return ring_of(cards_for(hang, hang.cycle, most_in_ring));
  std::vector<int> chain = chain_of(hang);
  if (hang.cycle.size() == 1) chain.assign(2, hang.cycle.front());
  return row_of(cards_for(hang, chain, most_in_chain));
}

}  // namespace weft
