#include "report/pictures/sequence_chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "report/pictures/part_colours.hpp"
#include "report/render/chart_layout.hpp"

namespace weft {
namespace {

constexpr double lane_height = 28;
constexpr double work_height = 9;
/// These bound the size of a chart, whatever the run.
constexpr std::size_t most_flights = 320;
constexpr double boxes_across_all_lanes = 1000;
/// More of one message's fragments or pieces than this are drawn as a band.
constexpr std::size_t most_pieces = 8;
constexpr std::size_t most_labelled = 24;
constexpr int most_uses_of_label = 2;

constexpr const char* call_fill = "#eef3f9";
constexpr const char* call_edge = "#9aa9bb";
constexpr const char* stuck_fill = "#fbe3e1";

class SequenceArtist {
 public:
  SequenceArtist(const Excerpt& excerpt, Time axis, double width);
  Drawing draw();
  [[nodiscard]] double x_of(Time time) const;
  [[nodiscard]] double bottom() const { return top_of(excerpt_.lanes.back()) + lane_height + 14; }

 private:
  using Flight = History::Flight;
  struct Stretch {
    double left = 0;
    double right = 0;
  };

  [[nodiscard]] double top_of(std::size_t lane) const {
    const auto row = std::ranges::lower_bound(excerpt_.lanes, lane) - excerpt_.lanes.begin();
    return 22 + pitch_ * static_cast<double>(row);
  }
  [[nodiscard]] Stretch stretch(Time begin, Time end) const { return {x_of(begin), x_of(end)}; }
  [[nodiscard]] bool shows(Time begin, Time end) const {
    return end > excerpt_.begin && begin < excerpt_.end;
  }
  [[nodiscard]] bool shows(std::size_t lane) const {
    return std::ranges::binary_search(excerpt_.lanes, lane);
  }
  [[nodiscard]] std::string span_text(Time begin, Time end) const;
  [[nodiscard]] std::pair<Spot, Spot> ends_of(const Flight& flight) const;

  void draw_axis();
  void draw_calls(std::size_t lane);
  void draw_work(std::size_t lane);
  void draw_waits();
  void draw_flights();
  void draw_flight(const Flight& flight, const std::string& text);
  [[nodiscard]] bool same_way(const Flight& a, const Flight& b) const;
  void draw_band(const std::vector<const Flight*>& pieces);
  void label(Spot from, Spot to, const std::string& text, const char* colour);
  void explain(const std::string& name, Legend::Symbol symbol, const Pen& pen);

  const Excerpt& excerpt_;
  const History& history_;
  Time length_;
  Time axis_;
  double width_;
  double left_ = 0;
  double right_ = width_ - 24;
  /// Where the excerpt ends. A hang leaves room beyond it for the calls that never return.
  double end_x_ = 0;
  double pitch_;
  /// A call or a stretch of work that would be narrower is merged with its neighbours.
  double narrowest_;
  Drawing drawing_{width_, 0};
  Drawing labels_{width_, 0};
  std::vector<std::pair<Spot, double>> labelled_;  // centres and half widths
  bool labels_wanted_ = false;
  std::map<std::string, int> uses_of_label_;
  Legend legend_{width_ - 100};
  std::set<std::string> explained_;
};

SequenceArtist::SequenceArtist(const Excerpt& excerpt, Time axis, double width)
    : excerpt_(excerpt),
      history_(excerpt.history),
      length_(std::max(excerpt.end - excerpt.begin, 1_ns)),
      axis_(std::max(axis, length_)),
      width_(width) {
  const auto lanes = static_cast<double>(excerpt.lanes.size());
  for (const History::Lane& lane : history_.lanes)
    left_ = std::max(left_, 16 + Drawing::text_width(lane_name(lane, excerpt.threads), 13));
  end_x_ = left_ + (right_ - left_ - (excerpt.ends_in_hang ? 240 : 0)) * ratio(length_, axis_);
  if (!excerpt.ends_in_hang) right_ = end_x_;
  pitch_ = std::clamp(360 / lanes, 58.0, 150.0);
  narrowest_ = 3 * lanes * width_ / boxes_across_all_lanes / 4;
}

double SequenceArtist::x_of(Time time) const {
  if (time == Time::never()) return right_;

  return left_ + (end_x_ - left_) * std::clamp(ratio(time - excerpt_.begin, length_), 0.0, 1.0);
}

std::string SequenceArtist::span_text(Time begin, Time end) const {
  if (end != Time::never()) return to_text(end - begin);
  return history_.cut_short ? "until after the end of the chart" : "for ever";
}

void SequenceArtist::explain(const std::string& name, Legend::Symbol symbol, const Pen& pen) {
  if (explained_.insert(name).second) legend_.add(name, symbol, pen);
}

void SequenceArtist::draw_axis() {
  const AxisScale scale = linear_scale(0, axis_.in_seconds(), ChartAxis::Unit::seconds);
  for (const AxisScale::Tick& tick : scale.ticks) {
    const double x = left_ + (end_x_ - left_) * tick.value / length_.in_seconds();
    drawing_.line({{x, 8}, {x, bottom()}}, {Drawing::rule});
    drawing_.text({x, bottom() + 10}, tick.label,
                  {Lettering::Anchor::middle, 12, Drawing::faint_ink});
  }
  drawing_.set_height(bottom() + 26);
}

void SequenceArtist::draw_calls(std::size_t lane) {
  const double top = top_of(lane);
  drawing_.text({left_ - 10, top + lane_height / 2},
                lane_name(history_.lanes[lane], excerpt_.threads),
                {.anchor = Lettering::Anchor::end, .size = 13, .bold = true});
  drawing_.box({left_, top}, {right_ - left_, lane_height}, "none", {Drawing::rule});
  const std::vector<History::Call>& calls = history_.lanes[lane].calls;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const History::Call& call = calls[i];
    const bool stuck = excerpt_.ends_in_hang && call.end == Time::never();
    if (!shows(call.begin, call.end) && !stuck) continue;
    Stretch place = stretch(call.begin, call.end);
    std::size_t merged = 1;
    while (i + 1 < calls.size() && calls[i + 1].begin < excerpt_.end &&
           x_of(calls[i + 1].end) - place.left < 2 * narrowest_) {
      place.right = x_of(calls[++i].end);
      ++merged;
    }
    const std::string name = call.name;
    const std::string full = call.detail.empty() ? name : name + " " + call.detail;
    const double width = place.right - place.left;
    drawing_.box({place.left, top}, {width, lane_height},
                 stuck               ? stuck_fill
                 : name == "compute" ? "#fff"
                                     : call_fill,
                 {stuck ? Drawing::alarm : call_edge, 0.8},
                 merged > 1 ? fmt::format("{} calls, from {}", merged, name)
                            : fmt::format("{}, line {}: {}", full, call.line,
                                          span_text(call.begin, call.end)));
    // The name of a short last call goes after it.
    const bool beside =
        i + 1 == calls.size() && merged == 1 && Drawing::text_width(name, 11) > width - 4;
    const Stretch room = beside ? Stretch{place.right, right_} : place;
    for (const std::string& text : {stuck ? full + ": never returns" : full, full, name}) {
      if (Drawing::text_width(text, 11) > room.right - room.left - 4) continue;
      drawing_.text({room.left + 4, top + 10}, text,
                    {.size = 11, .colour = stuck ? Drawing::alarm : Drawing::ink});
      break;
    }
  }
}

void SequenceArtist::draw_work(std::size_t lane) {
  const std::vector<History::Work>& work = history_.lanes[lane].work;
  for (std::size_t i = 0; i < work.size(); ++i) {
    if (!shows(work[i].begin, work[i].end)) continue;
    Stretch place = stretch(work[i].begin, work[i].end);
    std::map<Delay, Time> spent = {{work[i].delay, work[i].end - work[i].begin}};
    while (i + 1 < work.size() && work[i + 1].begin < excerpt_.end &&
           x_of(work[i + 1].end) - place.left < narrowest_) {
      ++i;
      spent[work[i].delay] += work[i].end - work[i].begin;
      place.right = x_of(work[i].end);
    }
    const auto [delay, time] =
        *std::ranges::max_element(spent, {}, [](const auto& entry) { return entry.second; });
    const char* colour = palette(colour_of(delay));
    drawing_.box({place.left, top_of(lane) + lane_height - work_height},
                 {std::max(place.right - place.left, 0.5), work_height}, colour, {},
                 fmt::format("{}: {}", work_name(delay), to_text(time)));
    explain(work_name(delay), Legend::Symbol::box, {colour});
  }
}

/// Above a lane: its stalled sends, and messages that lie there while nothing takes them.
void SequenceArtist::draw_waits() {
  std::map<std::size_t, double> drawn_to;
  for (const History::Stall& stall : history_.stalls) {
    const Stretch place = stretch(stall.begin, stall.end);
    if (!shows(stall.lane) || !shows(stall.begin, stall.end) ||
        place.right < drawn_to[stall.lane] + 2 * narrowest_)
      continue;
    drawn_to[stall.lane] = place.right;
    drawing_.box({place.left, top_of(stall.lane) - 4}, {place.right - place.left, 4},
                 Drawing::alarm, {},
                 fmt::format("no room to send to rank {}: {}", stall.peer,
                             span_text(stall.begin, stall.end)));
    explain("stalled: no buffer or credit", Legend::Symbol::box, {Drawing::alarm});
  }
  drawn_to.clear();
  const Pen pen{palette(colour_of(PathPart::reduction)), 2.5};
  for (std::size_t i = 0; i < excerpt_.messages; ++i) {
    const History::Message& message = history_.messages[i];
    const Stretch place = stretch(message.announced, message.matched);
    // Taking a packet in is part of matching it, so a short wait is no wait.
    const bool waited = message.matched - message.announced > 1_us;
    if (!waited || message.announced >= excerpt_.end + Time(1) ||
        place.right < std::max(place.left + 12, drawn_to[message.to_lane] + 1))
      continue;
    drawn_to[message.to_lane] = place.right;
    const double y = top_of(message.to_lane) - 6;
    drawing_.line({{place.left, y}, {place.right, y}}, pen,
                  "arrived and not matched: " + span_text(message.announced, message.matched));
    explain("arrived, not yet matched", Legend::Symbol::line, pen);
  }
}

std::pair<Spot, Spot> SequenceArtist::ends_of(const Flight& flight) const {
  std::size_t to_lane = flight.to_lane;
  if (flight.message != Flight::no_message) {
    const History::Message& message = history_.messages[flight.message];
    for (const std::size_t own : {message.from_lane, message.to_lane}) {
      if (history_.lanes[own].rank == history_.lanes[to_lane].rank) to_lane = own;
    }
  }
  const bool down = to_lane > flight.from_lane;
  const Spot from{x_of(flight.left), top_of(flight.from_lane) + (down ? lane_height : 0)};
  Spot to{x_of(flight.arrived), top_of(to_lane) + (to_lane < flight.from_lane ? lane_height : 0)};
  if (flight.arrived > excerpt_.end) {
    // It leaves the chart on the way; one that never arrives stops half way.
    const double share = flight.arrived == Time::never()
                             ? 0.5
                             : ratio(excerpt_.end - flight.left, flight.arrived - flight.left);
    to = {std::max(end_x_, from.x), from.y + (to.y - from.y) * share};
  }
  return {from, to};
}

void SequenceArtist::label(Spot from, Spot to, const std::string& text, const char* colour) {
  if (!labels_wanted_ || ++uses_of_label_[text] > most_uses_of_label) return;
  const double half = Drawing::text_width(text, 11) / 2;
  const double between_lanes = std::min(1.0, (pitch_ - lane_height) / std::abs(to.y - from.y));
  for (const double step : {0.5, 0.35, 0.65, 0.2, 0.8}) {
    const double share = step * between_lanes;
    const Spot centre{std::clamp(from.x + (to.x - from.x) * share, half + 2, width_ - half),
                      from.y + (to.y - from.y) * share};
    const bool covers = std::ranges::any_of(labelled_, [&](const auto& other) {
      return std::abs(other.first.y - centre.y) < 12 &&
             std::abs(other.first.x - centre.x) < other.second + half;
    });
    if (covers) continue;
    labelled_.emplace_back(centre, half);
    labels_.text(
        centre, text,
        {.anchor = Lettering::Anchor::middle, .size = 11, .colour = colour, .backed = true});
    return;
  }
}

bool SequenceArtist::same_way(const Flight& a, const Flight& b) const {
  return a.from_lane == b.from_lane && a.to_lane == b.to_lane &&
         std::abs(x_of(a.arrived) - x_of(b.arrived)) < 4;
}

void SequenceArtist::draw_flight(const Flight& flight, const std::string& text) {
  const auto [from, to] = ends_of(flight);
  const bool data = flight.carries_data();
  const bool credit = flight.kind == Flight::Kind::credit;
  const bool lost = flight.arrived == Time::never() && !history_.cut_short;
  const char* name = lost                ? "never arrives"
                     : flight.backed_off ? "sent again after a timeout"
                     : credit            ? "credits"
                     : data              ? "data"
                                         : "handshake";
  const Pen pen{lost || flight.backed_off ? Drawing::alarm
                : credit                  ? Drawing::faint_ink
                         : palette(colour_of(data ? PathPart::wire : PathPart::handshake)),
                !data            ? 1
                : labels_wanted_ ? 2
                                 : 1.3,
                !data};
  const std::string tip = text + ": " + span_text(flight.left, flight.arrived);
  if (flight.arrived > excerpt_.end) {
    drawing_.line({from, to}, pen, tip);
  } else {
    drawing_.arrow(from, to, pen, tip);
  }
  explain(name, Legend::Symbol::arrow, pen);
  if (!credit && flight.arrived <= excerpt_.end) label(from, to, text, pen.colour);
}

void SequenceArtist::draw_band(const std::vector<const Flight*>& pieces) {
  const auto [first_from, first_to] = ends_of(*pieces.front());
  const auto [last_from, last_to] = ends_of(*pieces.back());
  const Pen pen{palette(colour_of(PathPart::wire)), 1.1};
  const std::string text = fmt::format(
      "{} in {} pieces", to_text(history_.messages[pieces.front()->message].size), pieces.size());
  drawing_.band({first_from, last_from, last_to, {last_to.x, first_to.y}, first_to}, pen.colour,
                text);
  drawing_.arrow(first_from, first_to, pen);
  drawing_.arrow(last_from, last_to, pen);
  explain("data", Legend::Symbol::arrow, pen);
  const auto middle = [](Spot a, Spot b) { return Spot{(a.x + b.x) / 2, a.y}; };
  label(middle(first_from, last_from), middle(first_to, last_to), text, pen.colour);
}

void SequenceArtist::draw_flights() {
  std::map<std::size_t, std::vector<const Flight*>> bands;  // by message
  std::vector<const Flight*> single;
  for (const Flight& flight : history_.flights) {
    const bool credit = flight.message == Flight::no_message;
    if (flight.left > excerpt_.end || (!credit && flight.message >= excerpt_.messages)) continue;
    if (!shows(flight.from_lane) || !shows(flight.to_lane)) continue;
    if (excerpt_.omits_late && flight.arrived > excerpt_.end) continue;
    single.push_back(&flight);
    if (flight.carries_data()) bands[flight.message].push_back(&flight);
  }
  std::erase_if(bands, [](const auto& entry) { return entry.second.size() <= most_pieces; });
  // Of the handshakes for a band's pieces, only the first of each kind is left.
  std::set<std::pair<std::size_t, Flight::Kind>> seen;
  std::erase_if(single, [&](const Flight* flight) {
    return bands.contains(flight->message) &&
           (flight->carries_data() || !seen.emplace(flight->message, flight->kind).second);
  });
  // A packet that would hide under the last of its kind is left out, and a finish that arrives with
  // its put shares the put's arrow.
  std::vector<std::pair<const Flight*, std::string>> arrows;
  std::map<std::tuple<std::size_t, std::size_t, Flight::Kind>, std::size_t> last;
  for (const Flight* flight : single) {
    const bool finish = flight->kind == Flight::Kind::finish;
    const auto put = last.find({flight->from_lane, flight->to_lane, Flight::Kind::put});
    if (finish && put != last.end() && arrows[put->second].first->message == flight->message &&
        same_way(*arrows[put->second].first, *flight)) {
      arrows[put->second].second += " and finish";
      continue;
    }
    const auto [before, first] =
        last.try_emplace({flight->from_lane, flight->to_lane, flight->kind}, arrows.size());
    if (!first && !flight->carries_data() && same_way(*arrows[before->second].first, *flight))
      continue;
    before->second = arrows.size();
    arrows.emplace_back(flight, flight->text());
  }
  if (arrows.size() > most_flights) {
    const std::size_t all = arrows.size();
    std::erase_if(arrows, [](const auto& arrow) { return !arrow.first->carries_data(); });
    arrows.resize(std::min(arrows.size(), most_flights));
    labels_.text({right_, 10},
                 fmt::format("{} of {} packets, and no handshakes", arrows.size(), all),
                 {.anchor = Lettering::Anchor::end, .colour = Drawing::faint_ink, .backed = true});
  }
  labels_wanted_ = arrows.size() + bands.size() <= most_labelled;
  for (const auto& [message, pieces] : bands) draw_band(pieces);
  for (const auto& [flight, text] : arrows) draw_flight(*flight, text);
}

Drawing SequenceArtist::draw() {
  draw_axis();
  for (const std::size_t lane : excerpt_.lanes) draw_calls(lane);
  draw_flights();
  for (const std::size_t lane : excerpt_.lanes) draw_work(lane);
  draw_waits();
  drawing_.place(labels_, {});
  drawing_.place(legend_.drawing(), {left_, drawing_.height()});
  drawing_.set_height(drawing_.height() + legend_.drawing().height() + 4);
  return std::move(drawing_);
}

}  // namespace

Drawing sequence_chart(const Excerpt& excerpt, Time axis) {
  return SequenceArtist(excerpt, axis, 992).draw();
}

Drawing sequence_film(const Excerpt& excerpt, const std::vector<Time>& frames, double width) {
  SequenceArtist artist(excerpt, {}, width);
  Drawing chart = artist.draw();
  Drawing playhead(0, 0);
  playhead.line({{0, 6}, {0, artist.bottom()}}, {Drawing::ink, 2});
  playhead.circle({0, 6}, 4, Drawing::ink);
  std::vector<Spot> places;
  places.reserve(frames.size());
  for (const Time time : frames) places.push_back({artist.x_of(time), 0});
  // It rests on the last frame, as the rest of a film does.
  places.push_back(places.back());
  chart.move(playhead, places, {0, frames.size()});
  return chart;
}

}  // namespace weft
