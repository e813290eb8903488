#include "classroom/cluster_film.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "classroom/traffic.hpp"
#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"
#include "report/pictures/part_colours.hpp"
#include "report/render/chart_layout.hpp"

namespace weft {
namespace {

constexpr int most_nodes = 12;
constexpr double device_height = 24;
constexpr double card_height = 36;
constexpr std::int64_t queue_blocks = 6;
constexpr double nearly_full = 0.7;
constexpr std::size_t most_named_tokens = 16;

constexpr Pen idle_pen{"#d3d9e1", 1.5};
// They differ in width too, so that nobody needs to tell the colours apart.
constexpr Pen used_pen{"#56b4e9", 3, true};
constexpr Pen full_pen{"#004a7c", 5.5, true};
constexpr const char* queue_colour = "#e69f00";

Spot between(Spot from, Spot to, double share) {
  return {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

class ClusterFilmer {
 public:
  ClusterFilmer(const RunView& view, const Moments& moments, double width);
  Drawing draw();

 private:
  void arrange(const std::set<int>& nodes);
  /// Its ends, with a bend between if they are in one row.
  [[nodiscard]] std::vector<Spot> course_of(int link) const;
  /// Calls `paint` once for each look that `look_in` gives a frame, but for an empty one.
  template <class LookIn, class Paint>
  void track(const LookIn& look_in, const Paint& paint);

  void draw_link(int link, const std::vector<Traffic::Sample>& samples);
  void draw_device(int device);
  void draw_card(std::size_t lane);
  void draw_token(const History::Flight& flight, bool is_named);
  void draw_legend();

  [[nodiscard]] int node_of(std::size_t lane) const {
    return placement_.node_of(history_.lanes[lane].rank);
  }

  const Excerpt& excerpt_;
  const History& history_;
  const Moments& moments_;
  Platform platform_;
  const Wiring& wiring_;
  Placement placement_;
  Traffic traffic_;
  Bytes block_;                        // of a queue
  std::map<int, Spot> devices_;        // their centres
  std::map<std::size_t, Spot> cards_;  // by lane
  double card_width_ = 0;
  Drawing drawing_;
};

ClusterFilmer::ClusterFilmer(const RunView& view, const Moments& moments, double width)
    : excerpt_(*view.excerpt),
      history_(excerpt_.history),
      moments_(moments),
      platform_(view.rerun.platform_in_force(view.result.shape.ranks)),
      wiring_(platform_.params().fabric.topology->wiring()),
      placement_(view.result.shape, platform_.params().host),
      drawing_(width, 0) {
  std::set<int> nodes;
  const bool are_all = placement_.nodes() <= most_nodes;
  for (int node = 0; are_all && node < placement_.nodes(); ++node) nodes.insert(node);
  for (const std::size_t lane : excerpt_.lanes) nodes.insert(node_of(lane));
  traffic_ = watch_traffic(view.rerun, wiring_, moments, nodes, are_all);
  for (const auto& [link, samples] : traffic_.links)
    block_ = std::max(block_, std::ranges::max(samples, {}, &Traffic::Sample::waiting).waiting);
  block_ = Bytes(ceil_div(block_, Bytes(queue_blocks)));
  arrange(nodes);
}

void ClusterFilmer::arrange(const std::set<int>& nodes) {
  // Each row holds what is cabled to the one below.
  std::vector<std::set<int>> rows{nodes};
  std::set<int> placed = nodes;
  while (!rows.back().empty()) {
    std::set<int> above;
    for (const auto& [link, samples] : traffic_.links) {
      for (const int port : {link, wiring_.peer(link)}) {
        const int far = wiring_.neighbour(port);
        if (rows.back().contains(wiring_.owner(port)) && placed.insert(far).second)
          above.insert(far);
      }
    }
    rows.push_back(std::move(above));
  }
  rows.pop_back();
  const double pitch = rows.size() > 3 ? 104 : 130;
  const double floor = 20 + pitch * static_cast<double>(std::max<std::size_t>(rows.size(), 2) - 1);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double room = drawing_.width() / static_cast<double>(rows[row].size());
    double x = -room / 2;
    for (const int device : rows[row])
      devices_[device] = {x += room, floor - pitch * static_cast<double>(row)};
  }
  card_width_ = std::min(drawing_.width() / static_cast<double>(nodes.size()) - 4, 250.0);
  std::map<int, double> stacked;
  drawing_.set_height(floor + device_height);
  for (const std::size_t lane : excerpt_.lanes) {
    const double top = floor + device_height / 2 + card_height * stacked[node_of(lane)]++;
    cards_[lane] = {devices_.at(node_of(lane)).x, top + card_height / 2};
    drawing_.set_height(std::max(drawing_.height(), top + card_height + 10));
  }
}

std::vector<Spot> ClusterFilmer::course_of(int link) const {
  const int owner = wiring_.owner(link);
  Spot from = devices_.at(owner);
  Spot to = devices_.at(wiring_.neighbour(link));
  // Traffic keeps to the right, and further cables between the same two lie further out.
  double aside = 4;
  for (int port = wiring_.first_port(owner); port < link; ++port) {
    if (wiring_.neighbour(port) == wiring_.neighbour(link) && traffic_.links.contains(port))
      aside += 9;
  }
  const bool is_level = from.y == to.y;
  const double edge = device_height / 2;
  from.y += to.y > from.y ? edge : -edge;
  to.y += !is_level && to.y < from.y ? edge : -edge;
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  const Spot shift{(from.y - to.y) / length * aside, (to.x - from.x) / length * aside};
  std::vector<Spot> course{from, to};
  if (is_level)
    course.insert(course.begin() + 1, {(from.x + to.x) / 2, std::max(from.y - 70, 8.0)});
  for (Spot& spot : course) spot = {spot.x + shift.x, spot.y + shift.y};
  return course;
}

template <class LookIn, class Paint>
void ClusterFilmer::track(const LookIn& look_in, const Paint& paint) {
  using Look = decltype(look_in(std::size_t{}));
  std::map<Look, std::vector<Drawing::Frames>> looks;
  for (std::size_t frame = 0; frame < moments_.times.size(); ++frame) {
    std::vector<Drawing::Frames>& when = looks[look_in(frame)];
    if (when.empty() || when.back().second != frame) when.emplace_back(frame, frame);
    ++when.back().second;
  }
  looks.erase(Look());
  for (const auto& [look, when] : looks) {
    Drawing part(0, 0);
    paint(part, look);
    drawing_.show(part, when);
  }
}

void ClusterFilmer::draw_link(int link, const std::vector<Traffic::Sample>& samples) {
  const std::vector<Spot> course = course_of(link);
  const std::vector<Time>& times = moments_.times;
  drawing_.line(course, idle_pen, wiring_.path_name({link}));
  track(
      [&](std::size_t frame) {
        const Time busy = samples[frame].busy;
        if (busy == Time()) return 0;
        return ratio(busy, times[frame + 1] - times[frame]) < nearly_full ? 1 : 2;
      },
      [&](Drawing& part, int load) { part.line(course, load == 1 ? used_pen : full_pen); });
  if (block_ == Bytes()) return;
  const double length = std::hypot(course[1].x - course[0].x, course[1].y - course[0].y);
  track([&](std::size_t frame) { return ceil_div(samples[frame].waiting, block_); },
        [&](Drawing& part, std::int64_t blocks) {
          for (std::int64_t i = 0; i < blocks; ++i) {
            const Spot at =
                between(course[0], course[1], (8 + 10 * static_cast<double>(i)) / length);
            part.box({at.x - 4.5, at.y - 4.5}, {9, 9}, queue_colour, {Drawing::ink, 0.8});
          }
        });
}

void ClusterFilmer::draw_device(int device) {
  const Spot centre = devices_.at(device);
  const bool is_node = wiring_.is_node(device);
  const auto in_row = std::ranges::count_if(
      devices_, [&](const auto& other) { return other.second.y == centre.y; });
  const double width =
      std::min(is_node ? card_width_ : 110.0, drawing_.width() / static_cast<double>(in_row) - 4);
  drawing_.box({centre.x - width / 2, centre.y - device_height / 2}, {width, device_height},
               is_node ? "#e2e5ea" : Drawing::ink, {Drawing::faint_ink}, wiring_.name(device));
  if (width < 40) return;
  drawing_.text(centre, Drawing::fit(wiring_.name(device), 12, width),
                {Lettering::Anchor::middle, 12, is_node ? Drawing::ink : "#fff"});
}

void ClusterFilmer::draw_card(std::size_t lane) {
  const Spot centre = cards_.at(lane);
  const Spot corner{centre.x - card_width_ / 2, centre.y - card_height / 2};
  const Spot size{card_width_, card_height};
  const std::vector<History::Call>& calls = history_.lanes[lane].calls;
  drawing_.box(corner, size, "#fff", {Drawing::faint_ink});
  track(
      [&](std::size_t frame) {
        const Time now = moments_.times[frame];
        const auto call = std::ranges::upper_bound(calls, now, {}, &History::Call::end);
        if (call == calls.end() || call->begin > now) return std::pair(std::string(), false);
        const bool is_stuck = excerpt_.ends_in_hang && call->end == Time::never() &&
                              frame + 1 == moments_.times.size();
        return std::pair(std::string(call->name), is_stuck);
      },
      [&](Drawing& part, const std::pair<std::string, bool>& look) {
        const auto& [name, is_stuck] = look;
        const char* colour = is_stuck ? Drawing::alarm : Drawing::ink;
        if (name != "compute")
          part.box(corner, size, is_stuck ? "#fbe3e1" : "#dcecf7", {colour, is_stuck ? 2.5 : 1});
        const bool has_room = card_width_ > 130;
        part.text(
            {centre.x, centre.y + 9},
            Drawing::fit((is_stuck && has_room ? "stuck in " : "") + name, 12, card_width_ + 6),
            {Lettering::Anchor::middle, 12, colour});
      });
  drawing_.text(
      {centre.x, centre.y - 7},
      Drawing::fit(lane_name(history_.lanes[lane], excerpt_.threads), 12, card_width_ + 6),
      {.anchor = Lettering::Anchor::middle, .bold = card_width_ > 60});
  track(
      [&](std::size_t frame) {
        const Time now = moments_.times[frame];
        const auto drawn =
            history_.messages.begin() + static_cast<std::ptrdiff_t>(excerpt_.messages);
        return std::count_if(history_.messages.begin(), drawn, [&](const History::Message& one) {
          return one.to_lane == lane && one.announced <= now && now < one.matched;
        });
      },
      [&](Drawing& part, std::ptrdiff_t count) {
        const Spot at{corner.x + card_width_ - 7, corner.y + 2};
        part.circle(at, 9, palette(colour_of(PathPart::reduction)), {"#fff"});
        part.text(at, std::to_string(count), {.anchor = Lettering::Anchor::middle, .bold = true});
      });
}

void ClusterFilmer::draw_token(const History::Flight& flight, bool is_named) {
  const Drawing::Frames when{moments_.frame_from(flight.left), moments_.frame_from(flight.arrived)};
  if (when.first >= when.second) return;
  const int goal = node_of(flight.to_lane);
  std::vector<Spot> path;
  for (int at = node_of(flight.from_lane); at != goal;) {
    const auto link = traffic_.onward.find({at, goal});
    // It never left its node, or adaptive routes have been joined into a loop.
    if (link == traffic_.onward.end() || path.size() > 3 * devices_.size()) return;
    const std::vector<Spot> course = course_of(link->second);
    path.insert(path.end(), course.begin() + (path.empty() ? 0 : 1), course.end());
    at = wiring_.neighbour(link->second);
  }
  if (path.empty()) path = {cards_.at(flight.from_lane), cards_.at(flight.to_lane)};
  const bool is_data = flight.carries_data();
  const char* colour = palette(colour_of(is_data ? PathPart::wire : PathPart::handshake));
  Drawing token(0, 0);
  token.circle({}, 7, is_data ? colour : "#fff", {is_data ? "#fff" : colour, is_data ? 1.5 : 3});
  if (is_named)
    token.text({12, 15 * static_cast<double>(flight.from_lane % 3)}, flight.text(),
               {.size = 13, .bold = true, .backed = true});
  drawing_.move(token, path, when);
}

void ClusterFilmer::draw_legend() {
  Legend legend(drawing_.width() - 8);
  legend.add("link in use", Legend::Symbol::line, used_pen);
  legend.add("in use over 70%", Legend::Symbol::line, full_pen);
  if (block_ > Bytes())
    legend.add(fmt::format("up to {} queued", total_cell(block_).shown()), Legend::Symbol::box,
               {queue_colour});
  legend.add("data", Legend::Symbol::dot, {palette(colour_of(PathPart::wire))});
  legend.add("handshake", Legend::Symbol::marker, {palette(colour_of(PathPart::handshake)), 2});
  legend.add("messages not yet matched", Legend::Symbol::dot,
             {palette(colour_of(PathPart::reduction))});
  drawing_.place(legend.drawing(), {4, drawing_.height()});
  drawing_.set_height(drawing_.height() + legend.drawing().height() + 4);
}

Drawing ClusterFilmer::draw() {
  for (const auto& [link, samples] : traffic_.links) draw_link(link, samples);
  for (const auto& [device, centre] : devices_) draw_device(device);
  for (const std::size_t lane : excerpt_.lanes) draw_card(lane);
  const std::vector<const History::Flight*> flights = flights_of(excerpt_);
  const bool are_named = flights.size() <= most_named_tokens && excerpt_.lanes.size() <= 4;
  for (const History::Flight* flight : flights) draw_token(*flight, are_named);
  draw_legend();
  return std::move(drawing_);
}

}  // namespace

Drawing cluster_film(const RunView& view, const Moments& moments, double width) {
  return ClusterFilmer(view, moments, width).draw();
}

}  // namespace weft
