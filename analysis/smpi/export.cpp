#include "analysis/smpi/export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/explain/platform_values.hpp"
#include "input/quantity.hpp"
#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/network/link_figures.hpp"

namespace weft {
namespace {

/// SimGrid's XML cannot route by destination, so beyond one switch it lists every pair of nodes.
constexpr int routed_node_limit = 1024;
/// Headers alone leave a stream more than this share of a link. Below it, the host is the limit.
constexpr double least_wire_efficiency = 0.9;

/// The platform's links as SMPI is to see them. It has one route between two hosts, so a link of
/// the first rail stands for all rails; and it has no host model, so a node's link includes the
/// host's latency and the limit of its bus.
class SmpiLinks {
 public:
  SmpiLinks(const Platform& platform, const std::vector<CurvePoint>& curves)
      : fabric_(platform.params().fabric),
        wiring_(fabric_.topology->wiring()),
        rails_(fabric_.topology->copies()) {
    const Yaml rails = value_in(platform, "network.topology").find("rails");
    if (rails && parse_flag(rails.text(), rails.where())) rails_ = fabric_.rails();
    const CurvePoint& smallest = curves.front();
    const Rate peak = peak_rate(curves);
    if (wiring_.nodes() == 1) {
      reference_ = {smallest.between_nodes, peak};
      return;
    }
    const std::vector<int> links = route(0, 1);
    const Time in_fabric = route_latency(fabric_, static_cast<int>(links.size()));
    in_hosts_ = std::max(Time(1), smallest.between_nodes - smallest.in_stream - in_fabric);
    if (peak < slowest_of(links).scaled(least_wire_efficiency)) host_limit_ = peak;
    reference_ = {in_fabric + in_hosts_, slowest_of(links)};
  }

  [[nodiscard]] std::vector<int> route(int from, int to) const {
    return fabric_.topology->route({from, 0}, {to, 0});
  }

  [[nodiscard]] SmpiPath path(int link) const {
    const Rate rate = link_rate(fabric_, link);
    const bool from_node = wiring_.is_node(wiring_.owner(link));
    const Time latency = fabric_.cable_delay + (from_node ? in_hosts_ : fabric_.switch_latency);
    const int end = from_node ? wiring_.owner(link) : wiring_.neighbour(link);
    if (!wiring_.is_node(end)) return {latency, rate.scaled(rails_)};
    return {latency, std::min(rate.scaled(wiring_.port_count(end)), host_limit_)};
  }

  /// The route that the curves were sampled on.
  [[nodiscard]] const SmpiPath& reference() const { return reference_; }

 private:
  static Rate peak_rate(const std::vector<CurvePoint>& curves) {
    double peak = 0;
    for (const CurvePoint& point : curves) {
      peak = std::max(peak, static_cast<double>(point.size.count()) / point.in_stream.in_seconds());
    }
    return Rate::bytes_per_second(peak);
  }

  [[nodiscard]] Rate slowest_of(const std::vector<int>& links) const {
    Rate slowest;
    for (const int link : links) slowest = std::min(slowest, path(link).bandwidth);
    return slowest;
  }

  const FabricParams& fabric_;
  const Wiring& wiring_;
  int rails_;  // that have links of their own between switches
  Time in_hosts_;
  Rate host_limit_;
  SmpiPath reference_;
};

/// Padded, because without a host file smpirun takes the hosts in alphabetical order.
std::string host_id(int node, int nodes) {
  return fmt::format("node{:0{}}", node, std::to_string(nodes - 1).size());
}

std::string prop(std::string_view id, std::string_view value) {
  return fmt::format(R"(<prop id="{}" value="{}"/>)", id, escape_markup(value));
}

std::string figures(const SmpiPath& path) {
  return fmt::format(R"(bandwidth="{:.7g}Bps" latency="{:.7g}s")",
                     path.bandwidth.in_bytes_per_second(), path.latency.in_seconds());
}

/// An entry of SMPI's applies to sizes above its own.
std::string factor_table(const SmpiFit& fit, double SmpiFactor::*factor) {
  std::vector<std::string> entries;
  entries.reserve(fit.factors.size());
  for (const SmpiFactor& one : fit.factors) {
    const Bytes above = one.from + smpi_envelope - 1_B;
    entries.push_back(fmt::format("{}:{:.5g}", above.count(), one.*factor));
  }
  return join(views_of(entries), ";");
}

std::string config(const ClusterParams& cluster, const SmpiFit& fit) {
  const std::string rendezvous_from =
      std::to_string(std::max(0_B, cluster.mpi.network.largest_eager(true) + 1_B).count());
  const std::vector<std::pair<std::string_view, std::string>> settings = {
      {"smpi/lat-factor", factor_table(fit, &SmpiFactor::latency)},
      {"smpi/bw-factor", factor_table(fit, &SmpiFactor::bandwidth)},
      {"smpi/async-small-thresh", rendezvous_from},
      {"smpi/send-is-detached-thresh", rendezvous_from},
      // SMPI's own algorithms are naive. These come nearest to those of the catalogue's libraries.
      {"smpi/coll-selector", "mpich"},
      {"smpi/alltoall", "ompi"},
      {"smpi/allgather", "ompi"},
      {"network/crosstraffic", "0"},
      {"network/TCP-gamma", "1e18"},
      {"smpi/wtime", "1e-9"},
      {"smpi/simulate-computation", "no"},
      {"smpi/host-speed", "1Gf"}};
  std::string text = "<config>\n";
  for (const auto& [key, value] : settings) text += "  " + prop(key, value) + "\n";
  return text + "</config>\n";
}

std::string hop(std::string_view link) {
  return fmt::format(R"(<link_ctn id="{}"/>)", link);
}

std::string route(std::string_view from, std::string_view to, std::string_view hops) {
  return fmt::format("<route src=\"{}\" dst=\"{}\" symmetrical=\"NO\">{}</route>\n", from, to,
                     hops);
}

/// The routes of a zone, and the links that they name.
struct Routes {
  std::string text;
  std::set<int> links;
};

Routes full_routes(const SmpiLinks& links, int nodes) {
  Routes routes;
  for (int from = 0; from < nodes; ++from) {
    for (int to = 0; to < nodes; ++to) {
      if (from == to) continue;
      std::string hops;
      for (const int link : links.route(from, to)) {
        hops += hop(std::to_string(link));
        routes.links.insert(link);
      }
      routes.text += route(host_id(from, nodes), host_id(to, nodes), hops);
    }
  }
  return routes;
}

Routes star_routes(const Wiring& wiring, int nodes) {
  Routes routes;
  for (int node = 0; node < nodes; ++node) {
    const int up = wiring.endpoint({node, 0});
    routes.text += fmt::format(R"(<host_link id="{}" up="{}" down="{}"/>)"
                               "\n",
                               host_id(node, nodes), up, wiring.peer(up));
    routes.links.insert({up, wiring.peer(up)});
  }
  return routes;
}

bool is_star(const Topology& topology) {
  return topology.wiring().switches() == topology.copies();
}

std::string zone(const Platform& platform, int nodes, const SmpiLinks& links, const SmpiFit& fit) {
  const Topology& topology = *platform.params().fabric.topology;
  const Wiring& wiring = topology.wiring();
  const bool star = is_star(topology);
  const Routes routes = star ? star_routes(wiring, nodes) : full_routes(links, nodes);
  std::string text = fmt::format("<zone id=\"weft\" routing=\"{}\">\n{}\n",
                                 star ? "Cluster" : "Full", prop("platform", platform.name()));
  for (int node = 0; node < nodes; ++node) {
    text +=
        fmt::format("<host id=\"{}\" speed=\"1Gf\" core=\"{}\">{}</host>\n", host_id(node, nodes),
                    platform.cores_per_node(), prop("name", wiring.name(node)));
  }
  for (const int link : routes.links) {
    text += fmt::format("<link id=\"{}\" {}>{}</link>\n", link, figures(links.path(link)),
                        prop("name", wiring.path_name({link})));
  }
  // Every message has the whole of a fat pipe, so one serves all nodes.
  text +=
      fmt::format("<link id=\"memory\" {} sharing_policy=\"FATPIPE\"/>\n", figures(fit.loopback));
  text += routes.text;
  for (int node = 0; node < nodes; ++node) {
    text += route(host_id(node, nodes), host_id(node, nodes), hop("memory"));
  }
  return text + "</zone>\n";
}

}  // namespace

SmpiExport export_to_smpi(const Platform& platform, const SmpiOptions& options) {
  const int nodes = options.nodes;
  const ClusterParams& cluster = platform.params();
  if (nodes > platform.nodes()) {
    throw InputError({"--nodes"}, fmt::format("the platform has only {} nodes", platform.nodes()));
  }
  if (nodes > routed_node_limit && !is_star(*cluster.fabric.topology)) {
    throw InputError(fmt::format(
        "SimGrid's XML needs a route for each pair of nodes, and {0} nodes are past the limit of "
        "{1}; export the first of them with --nodes {1}",
        nodes, routed_node_limit));
  }
  const std::vector<CurvePoint> curves = sample_curves(platform, options.jobs);
  const SmpiLinks links(platform, curves);
  SmpiExport result{.fit = fit_factors(curves, links.reference(), options.match)};
  result.platform =
      "<?xml version=\"1.0\"?>\n"
      "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
      "<platform version=\"4.1\">\n" +
      config(cluster, result.fit) + zone(platform, nodes, links, result.fit) + "</platform>\n";
  for (int node = 0; node < nodes; ++node) {
    result.hosts += fmt::format("{}:{}\n", host_id(node, nodes), options.per_node);
  }
  return result;
}

}  // namespace weft
