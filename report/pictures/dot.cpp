#include "report/pictures/dot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"

namespace weft {
namespace {

/// With more nodes than this, those that are cabled alike are drawn as one box.
constexpr int most_nodes_drawn_singly = 16;

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (c == '"' || c == '\\') safe += '\\';
    safe += c == '&' ? "&amp;" : std::string(1, c);
  }
  return safe;
}

std::string in_gigabits(Rate rate) {
  return fmt::format("{:.4g} Gb/s", rate.in_bytes_per_second() * 8 / 1e9);
}

class DotDrawing {
 public:
  explicit DotDrawing(const FabricParams& fabric)
      : wiring_(fabric.topology->wiring()), usual_rate_(fabric.link_rate) {
    group_nodes();
    measure_heights();
    bundle_cables();
  }

  [[nodiscard]] std::string text(const std::string& title) const {
    return fmt::format(
        "graph fabric {{\n"
        "  graph [{}, outputorder=edgesfirst,\n"
        "         fontname=Helvetica, labelloc=t, label=\"{}\\n{}\\n \"];\n"
        "  node [shape=box, style=filled, fontname=Helvetica, fontsize=10, height=0.3];\n"
        "  edge [color=gray60, fontname=Helvetica, fontsize=10];\n"
        "{}{}}}\n",
        layout(), escaped(title), legend(), devices(), cables());
  }

 private:
  /// Cables that are drawn as one line.
  struct Bundle {
    int lower;
    int upper;
    Rate rate;
    bool failed;

    auto operator<=>(const Bundle&) const = default;
  };

  [[nodiscard]] Rate rate(int port) const { return wiring_.rate(port).value_or(usual_rate_); }
  /// Links between switches have all of a port's lanes.
  [[nodiscard]] Rate usual_rate(const Bundle& bundle) const {
    return wiring_.is_node(bundle.lower) ? usual_rate_ : usual_rate_.scaled(wiring_.split());
  }
  [[nodiscard]] int height(int device) const { return heights_[static_cast<std::size_t>(device)]; }
  [[nodiscard]] int box(int device) const {
    return wiring_.is_node(device) ? boxes_[static_cast<std::size_t>(device)] : device;
  }

  void group_nodes() {
    std::map<std::vector<std::pair<int, Rate>>, int> firsts;
    for (int node = 0; node < wiring_.nodes(); ++node) {
      std::vector<std::pair<int, Rate>> cabling;
      for (int port = wiring_.first_port(node); port < wiring_.end_port(node); ++port) {
        cabling.emplace_back(wiring_.neighbour(port), rate(port));
      }
      const int first = firsts.emplace(cabling, node).first->second;
      boxes_.push_back(wiring_.nodes() > most_nodes_drawn_singly ? first : node);
      members_[boxes_.back()].push_back(node);
    }
  }

  void measure_heights() {
    heights_.assign(static_cast<std::size_t>(wiring_.devices()), 0);
    std::vector<int> order(static_cast<std::size_t>(wiring_.nodes()));
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t done = 0; done < order.size(); ++done) {
      for (int port = wiring_.first_port(order[done]); port < wiring_.end_port(order[done]);
           ++port) {
        const int next = wiring_.neighbour(port);
        if (next < wiring_.nodes() || height(next) > 0) continue;
        heights_[static_cast<std::size_t>(next)] = height(order[done]) + 1;
        order.push_back(next);
      }
    }
  }

  /// Whether most cables between switches join two levels, so that rows show the structure.
  [[nodiscard]] bool is_tree() const {
    int balance = 0;
    for (int port = wiring_.endpoints(); port < wiring_.ports(); ++port) {
      const int far = wiring_.neighbour(port);
      if (far >= wiring_.nodes()) balance += height(far) == height(wiring_.owner(port)) ? -1 : 1;
    }
    return balance >= 0;
  }

  [[nodiscard]] std::string devices() const {
    std::string lines;
    for (const auto& [first, nodes] : members_) {
      std::string label = escaped(wiring_.name(first));
      if (nodes.size() > 1) {
        label = fmt::format("{} nodes\\n{} ...\\n{}", nodes.size(), label,
                            escaped(wiring_.name(nodes.back())));
      }
      lines += fmt::format("  d{} [label=\"{}\", fillcolor=white];\n", first, label);
    }
    for (int device = wiring_.nodes(); device < wiring_.devices(); ++device) {
      lines += fmt::format("  d{} [label=\"{}\", fillcolor=lightblue];\n", device,
                           escaped(wiring_.name(device)));
    }
    return lines;
  }

  [[nodiscard]] std::string layout() const {
    if (!is_tree()) return "layout=neato, overlap=false, sep=\"+8\"";
    // Wide trees need their rows further apart for the cables to be told apart.
    return fmt::format("layout=dot, rankdir=BT, ranksep={:.1f}, splines=line",
                       0.8 + std::min(8.0, wiring_.switches() / 12.0));
  }

  [[nodiscard]] std::string legend() const {
    std::string text = fmt::format(
        "nodes: {}, switches: {}, cables: {}\\nunless marked, links are {}", wiring_.nodes(),
        wiring_.switches(), wiring_.cables(), in_gigabits(usual_rate_));
    if (wiring_.split() > 1) {
      text += fmt::format(" to nodes, {} to a splitter cable,\\nand {} between switches",
                          wiring_.split(), in_gigabits(usual_rate_.scaled(wiring_.split())));
    }
    if (usual_trunk_ > 1)
      text += fmt::format(" and a line between switches is {} cables", usual_trunk_);
    return text;
  }

  void bundle_cables() {
    const auto add = [&](int port, int peer, bool failed) {
      int lower = box(wiring_.owner(port));
      int upper = box(wiring_.owner(peer));
      if (std::pair(height(lower), lower) > std::pair(height(upper), upper))
        std::swap(lower, upper);
      ++bundles_[{lower, upper, rate(port), failed}];
    };
    for (int port = 0; port < wiring_.ports(); ++port) {
      if (wiring_.peer(port) > port) add(port, wiring_.peer(port), false);
    }
    for (const auto& [port, peer] : wiring_.failed_cables()) add(port, peer, true);
    std::map<int, int> trunks;
    for (const auto& [bundle, count] : bundles_) {
      if (!wiring_.is_node(bundle.lower) && ++trunks[count] > trunks[usual_trunk_])
        usual_trunk_ = count;
    }
  }

  [[nodiscard]] std::string cables() const {
    std::string lines;
    for (const auto& [bundle, count] : bundles_) {
      lines +=
          fmt::format("  d{} -- d{} [{}];\n", bundle.lower, bundle.upper, style(bundle, count));
    }
    return lines;
  }

  [[nodiscard]] std::string label(const Bundle& bundle, int count) const {
    if (bundle.failed) return fmt::format("{} failed", count);
    const int usual = wiring_.is_node(bundle.lower)
                          ? static_cast<int>(members_.at(bundle.lower).size())
                          : usual_trunk_;
    std::vector<std::string> remarks;
    if (count != usual) remarks.push_back(fmt::format("{} cable{}", count, count == 1 ? "" : "s"));
    if (bundle.rate != usual_rate(bundle)) remarks.push_back(in_gigabits(bundle.rate));
    return join(views_of(remarks), ", ");
  }

  [[nodiscard]] std::string style(const Bundle& bundle, int count) const {
    std::string style = fmt::format("penwidth={:.2g}", std::min(4.0, std::sqrt(count)));
    if (bundle.failed) style += ", style=dashed";
    if (bundle.failed || bundle.rate < usual_rate(bundle)) style += ", color=red, fontcolor=red";
    if (height(bundle.lower) == height(bundle.upper)) style += ", constraint=false";
    const std::string text = label(bundle, count);
    return text.empty() ? style : fmt::format("{}, xlabel=\" {} \"", style, text);
  }

  const Wiring& wiring_;
  Rate usual_rate_;
  std::vector<int> boxes_;  // for each node, the first of those drawn with it
  std::map<int, std::vector<int>> members_;
  std::vector<int> heights_;  // in cables from the nearest node
  std::map<Bundle, int> bundles_;
  int usual_trunk_ = 1;  // the commonest count of cables between two switches
};

}  // namespace

std::string to_dot(const Platform& platform) {
  return DotDrawing(platform.params().fabric).text(platform.name());
}

}  // namespace weft
