#include "analysis/dot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "models/cluster_params.hpp"
#include "models/fabric/topology.hpp"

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

class Drawing {
 public:
  explicit Drawing(const FabricParams& fabric)
      : wiring_(fabric.topology->wiring()), usual_rate_(fabric.link_rate) {
    group_nodes();
    measure_heights();
  }

  [[nodiscard]] std::string text(const std::string& title) const {
    return fmt::format(
        "graph fabric {{\n"
        "  graph [{}, fontname=Helvetica, labelloc=t, outputorder=edgesfirst,\n"
        "         label=\"{}\\nnodes: {}, switches: {}, cables: {}; links {} unless marked\"];\n"
        "  node [shape=box, style=filled, fontname=Helvetica, fontsize=10, height=0.3];\n"
        "  edge [color=gray55, fontname=Helvetica, fontsize=9];\n"
        "{}{}}}\n",
        is_tree() ? "layout=dot, rankdir=BT, ranksep=1.2, nodesep=0.15, splines=line"
                  : "layout=neato, overlap=false, sep=\"+8\"",
        escaped(title), wiring_.nodes(), wiring_.switches(), wiring_.cables(),
        in_gigabits(usual_rate_), devices(), cables());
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

  [[nodiscard]] std::string cables() const {
    std::map<Bundle, int> bundles;
    const auto add = [&](int port, int peer, bool failed) {
      int lower = box(wiring_.owner(port));
      int upper = box(wiring_.owner(peer));
      if (std::pair(height(lower), lower) > std::pair(height(upper), upper))
        std::swap(lower, upper);
      ++bundles[{lower, upper, rate(port), failed}];
    };
    for (int port = 0; port < wiring_.ports(); ++port) {
      if (wiring_.peer(port) > port) add(port, wiring_.peer(port), false);
    }
    for (const auto& [port, peer] : wiring_.failed_cables()) add(port, peer, true);
    std::string lines;
    for (const auto& [bundle, count] : bundles) {
      lines +=
          fmt::format("  d{} -- d{} [{}];\n", bundle.lower, bundle.upper, style(bundle, count));
    }
    return lines;
  }

  [[nodiscard]] std::string style(const Bundle& bundle, int count) const {
    std::string label = count > 1 ? fmt::format("{}x ", count) : "";
    std::string style = fmt::format("penwidth={:.2g}", std::min(4.0, std::sqrt(count)));
    if (bundle.failed) {
      label += "failed";
      style += ", style=dashed";
    } else if (bundle.rate != usual_rate_) {
      label += in_gigabits(bundle.rate);
    }
    if (bundle.failed || bundle.rate < usual_rate_) style += ", color=red, fontcolor=red";
    if (height(bundle.lower) == height(bundle.upper)) style += ", constraint=false";
    if (!label.empty()) style += fmt::format(", label=\"{}\"", label);
    return style;
  }

  const Wiring& wiring_;
  Rate usual_rate_;
  std::vector<int> boxes_;  // for each node, the first of those drawn with it
  std::map<int, std::vector<int>> members_;
  std::vector<int> heights_;  // in cables from the nearest node
};

}  // namespace

std::string to_dot(const Platform& platform) {
  return Drawing(platform.params().fabric).text(platform.name());
}

}  // namespace weft
