#include "report/pictures/link_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

namespace weft {
namespace {

constexpr double map_width = 992;
constexpr double row_pitch = 120;
constexpr std::size_t most_in_row = 32;
constexpr std::size_t most_rows = 5;
constexpr std::size_t most_bundles = 400;
/// More cables than this between two places are drawn as the busiest of them.
constexpr std::size_t most_side_by_side = 4;

struct LoadClass {
  double below;
  Pen pen;
  const char* name;
};

// Darker and thicker with the load, so that they can be told apart in grey too.
constexpr std::array<LoadClass, 5> load_classes = {{{0.1, {"#c3ccd8", 1}, "under 10%"},
                                                    {0.3, {"#7fb8de", 1.4}, "10-30%"},
                                                    {0.6, {"#e6a532", 1.9}, "30-60%"},
                                                    {0.85, {"#d55e00", 2.4}, "60-85%"},
                                                    {HUGE_VAL, {"#8e1111", 3}, "over 85%"}}};

/// A device, or several neighbours in a long row.
struct MapPlace {
  std::size_t row = 0;
  int first = 0;
  int last = 0;
  int count = 0;
  Spot spot;
  double room = 0;  // across
};

/// The cables between two places, the busiest first.
struct CableBundle {
  std::size_t a = 0;
  std::size_t b = 0;
  std::vector<const LinkLoad*> cables;
};

class LinkMapper {
 public:
  LinkMapper(const Wiring& wiring, const std::vector<LinkLoad>& links, Time duration);
  Drawing draw();

 private:
  void find_cables(const std::vector<LinkLoad>& links);
  [[nodiscard]] std::vector<std::vector<int>> rows_of_devices() const;
  void arrange();
  void draw_bundle(const CableBundle& bundle);
  void draw_place(const MapPlace& place);

  const Wiring& wiring_;
  Time duration_;
  std::vector<std::pair<int, const LinkLoad*>> cables_;  // by a port of each; the busiest first
  std::vector<MapPlace> places_;
  std::unordered_map<int, std::size_t> place_of_;  // by device
  std::vector<CableBundle> bundles_;
  /// The first and the last switch in each row whose name has no room.
  std::map<std::size_t, std::pair<const MapPlace*, const MapPlace*>> unnamed_rows_;
  double headroom_ = 28;  // for arcs above the top row
  Drawing drawing_{map_width, 0};
};

LinkMapper::LinkMapper(const Wiring& wiring, const std::vector<LinkLoad>& links, Time duration)
    : wiring_(wiring), duration_(std::max(duration, Time(1))) {
  find_cables(links);
  arrange();
}

void LinkMapper::find_cables(const std::vector<LinkLoad>& links) {
  std::unordered_map<std::string, int> ports;
  for (int port = 0; port < wiring_.ports(); ++port) {
    if (wiring_.peer(port) != Wiring::unplugged) ports.emplace(wiring_.port_name(port), port);
  }
  std::set<int> seen;
  for (const LinkLoad& link : links) {
    const int port = ports.at(link.from);
    if (seen.insert(std::min(port, wiring_.peer(port))).second) cables_.emplace_back(port, &link);
  }
}

std::vector<std::vector<int>> LinkMapper::rows_of_devices() const {
  // A switch's row is its distance from the nearest node, in use or not.
  std::vector<std::size_t> distance(static_cast<std::size_t>(wiring_.devices()), SIZE_MAX);
  std::vector<int> queue;
  const auto visit = [&](int device, std::size_t steps) {
    if (device == Wiring::unplugged || distance[static_cast<std::size_t>(device)] <= steps) return;
    distance[static_cast<std::size_t>(device)] = steps;
    queue.push_back(device);
  };
  for (int node = 0; node < wiring_.nodes(); ++node) visit(node, 0);
  // NOLINTNEXTLINE(modernize-loop-convert): the queue grows as it is read
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const int device = queue[i];
    for (int port = wiring_.first_port(device); port < wiring_.end_port(device); ++port)
      visit(wiring_.neighbour(port), distance[static_cast<std::size_t>(device)] + 1);
  }
  std::set<int> used;
  for (const auto& [port, load] : cables_)
    used.insert({wiring_.owner(port), wiring_.neighbour(port)});
  std::vector<std::vector<int>> rows;
  for (const int device : used) {
    const std::size_t row = std::min(distance[static_cast<std::size_t>(device)], most_rows - 1);
    rows.resize(std::max(rows.size(), row + 1));
    rows[row].push_back(device);
  }
  return rows;
}

void LinkMapper::arrange() {
  const std::vector<std::vector<int>> rows = rows_of_devices();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::size_t count = rows[row].size();
    const std::size_t each = (count + most_in_row - 1) / most_in_row;
    for (std::size_t i = 0; i < count; ++i) {
      if (i % each == 0) {
        const std::size_t across = (count + each - 1) / each;
        const std::size_t column = i / each;
        const double room = (map_width - 32) / static_cast<double>(across);
        places_.push_back({.row = row,
                           .first = rows[row][i],
                           .spot = {16 + room * (static_cast<double>(column) + 0.5),
                                    row_pitch * static_cast<double>(rows.size() - 1 - row)},
                           .room = room});
      }
      places_.back().last = rows[row][i];
      ++places_.back().count;
      place_of_[rows[row][i]] = places_.size() - 1;
    }
  }
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> bundle_of;
  for (const auto& [port, load] : cables_) {
    const auto [a, b] =
        std::minmax(place_of_.at(wiring_.owner(port)), place_of_.at(wiring_.neighbour(port)));
    const auto [entry, is_new] = bundle_of.try_emplace({a, b}, bundles_.size());
    if (is_new) bundles_.push_back({a, b});
    bundles_[entry->second].cables.push_back(load);
    if (places_[a].row + 1 == rows.size()) headroom_ = row_pitch;
  }
  for (MapPlace& place : places_) place.spot.y += headroom_;
}

void LinkMapper::draw_bundle(const CableBundle& bundle) {
  const MapPlace& a = places_[bundle.a];
  const MapPlace& b = places_[bundle.b];
  const bool apart = bundle.cables.size() <= most_side_by_side && a.count == 1 && b.count == 1 &&
                     bundles_.size() * most_side_by_side <= most_bundles;
  const std::size_t drawn = apart ? bundle.cables.size() : 1;
  for (std::size_t i = 0; i < drawn; ++i) {
    const LinkLoad& link = *bundle.cables[i];
    const double share = ratio(link.busy, duration_);
    const Pen& pen = std::ranges::upper_bound(load_classes, share, {}, &LoadClass::below)->pen;
    std::string tip = fmt::format("{} -> {}: busy {:.1f}%", link.from, link.to, 100 * share);
    if (drawn < bundle.cables.size()) tip += fmt::format("; the most of {}", bundle.cables.size());
    const double shift = 2 * static_cast<double>(i) - static_cast<double>(drawn - 1);
    if (a.row == b.row) {
      const double lift = 40 + (row_pitch * 1.4) * std::abs(a.spot.x - b.spot.x) / map_width;
      drawing_.curve(a.spot, {(a.spot.x + b.spot.x) / 2, a.spot.y - lift - 7 * shift}, b.spot, pen,
                     tip);
    } else if (drawn == 1) {
      drawing_.line({a.spot, b.spot}, pen, tip);
    } else {
      drawing_.line({{a.spot.x, a.spot.y + 3 * shift}, {b.spot.x, b.spot.y + 3 * shift}}, pen, tip);
    }
  }
}

void LinkMapper::draw_place(const MapPlace& place) {
  const std::string first = wiring_.name(place.first);
  const std::string name =
      place.count == 1 ? first : fmt::format("{} to {}", first, wiring_.name(place.last));
  const std::string short_name =
      place.count == 1 ? first : fmt::format("{} +{}", first, place.count - 1);
  const double wanted = Drawing::text_width(short_name, 11) + 10;
  const bool fits = wanted <= place.room - 4;
  const Spot size{fits ? wanted : std::min(place.room - 6, 22.0), 20};
  drawing_.box({place.spot.x - size.x / 2, place.spot.y - size.y / 2}, size,
               place.row == 0 ? "#fff" : "#eef3f9", {Drawing::faint_ink}, name);
  if (fits) return drawing_.text(place.spot, short_name, {Lettering::Anchor::middle, 11});
  if (place.row > 0) {
    unnamed_rows_.try_emplace(place.row, &place, &place).first->second.second = &place;
    return;
  }
  drawing_.text({place.spot.x, place.spot.y + 16}, Drawing::fit(short_name, 10, 84),
                {.anchor = Lettering::Anchor::end, .size = 10, .angle = -70});
  drawing_.set_height(
      std::max(drawing_.height(), place.spot.y + 24 + std::min(wanted * 0.8, 84.0)));
}

Drawing LinkMapper::draw() {
  if (places_.empty()) return drawing_;
  drawing_.set_height(places_.front().spot.y + 24);
  // The busiest are drawn last, on top.
  std::size_t drawn = 0;
  for (std::size_t i = bundles_.size(); i-- > 0;) {
    if (i >= most_bundles && places_[bundles_[i].a].row > 0) continue;
    draw_bundle(bundles_[i]);
    ++drawn;
  }
  for (const MapPlace& place : places_) draw_place(place);
  for (const auto& [row, ends] : unnamed_rows_) {
    drawing_.text(
        {16, ends.first->spot.y - 19},
        fmt::format("{} to {}", wiring_.name(ends.first->first), wiring_.name(ends.second->last)),
        {.size = 11, .backed = true});
  }
  Legend legend(map_width - 200);
  for (const LoadClass& load : load_classes) legend.add(load.name, Legend::Symbol::line, load.pen);
  const double top = drawing_.height();
  drawing_.text({16, top + 10}, "Busy for this share of the run:");
  drawing_.place(legend.drawing(), {196, top});
  if (drawn < bundles_.size()) {
    drawing_.text({map_width - 16, top + 10},
                  fmt::format("The busiest {} of {} lines", drawn, bundles_.size()),
                  {Lettering::Anchor::end, 12, Drawing::faint_ink});
  }
  drawing_.set_height(top + 24);
  return std::move(drawing_);
}

}  // namespace

Drawing link_map(const Wiring& wiring, const std::vector<LinkLoad>& links, Time duration) {
  return LinkMapper(wiring, links, duration).draw();
}

}  // namespace weft
