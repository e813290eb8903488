#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <set>

#include "input/documents.hpp"
#include "input/suggest.hpp"
#include "input/text.hpp"
#include "models/nccl/group.hpp"
#include "platforms/parameters/key_section.hpp"
#include "platforms/schema.hpp"

namespace weft {
namespace {

std::vector<std::string> pci_distances() {
  return {"loc", "pix", "pxb", "phb", "sys"};
}

void declare_gpu(Declarations& d, GpuParams& gpus) {
  const KeySection s{d, "nodes.gpus."};
  s.add(gpus.count, "count", "0", {.max = "16"}, "GPUs in a node.");
  d.part("gpu", {.key = std::string(keys::gpu), .help = "The GPU."});
  s.add(gpus.most, "most", "16", {"1", "16"}, "The most of them that one node can join.");
  s.add(gpus.least_release, "least_nccl", "0", {}, "The oldest `nccl.release` that runs on them.");
  s.add(gpus.flops, "flops", "1e14", {"1e9", "1e18"}, "Its dense peak in 16-bit numbers.");
  s.add(gpus.links, "nvlink.links", "0", {.max = "72"}, "NVLinks of a GPU; with 0 they use PCIe.");
  s.add(gpus.link_rate, "nvlink.rate", "25GB/s", {"1GB/s", "1000GB/s"}, "Of one, each way.",
        {.mechanism = "The links between a node's GPUs are full.",
         .remedies = {{.signs = {PathPart::memory}, .rank = 30}}});
  s.add(gpus.link_efficiency, "nvlink.efficiency", "0.82", {"0.1", "1"},
        "The share of that, or of PCIe, that is left for data.", {.spread = 1.12});
  s.add(gpus.hop, "nvlink.latency", "450ns", {"10ns", "100us"},
        "Until a write is seen by another GPU of the node.", {.spread = 1.6});
  s.add(gpus.switched_from, "nvswitch.from", "0", {},
        "So many GPUs or more are joined by NVSwitch, and fewer directly; 0 is never.");
  s.add(gpus.nvls_efficiency, "nvswitch.reduction", "0", {.max = "1"},
        "The share of the links' rate at which it reduces (NVLS); 0 if it cannot.",
        {.spread = 1.15});
  s.add(gpus.nvls_latency, "nvswitch.latency", "16us", {"100ns", "1ms"},
        "What a reduction in it takes besides.", {.spread = 2});
  s.add(gpus.pcie_rate, "pcie.rate", "31.5GB/s", {"1GB/s", "1000GB/s"},
        "Between a GPU and its host, each way.");
  s.add(gpus.per_pcie_switch, "pcie.shared_by", "1", {"1", "16"},
        "The GPUs under one PCIe switch, which share its link to the host.");
  s.choice(
      gpus.adapter_distance, "pcie.adapter", "pxb", pci_distances(),
      "How far a GPU's adapter is: under its PCIe switch (pxb), or beyond the processor (phb).");
}

/// A list such as `Ring,Tree` or `^LL128`.
Allowed read_allowed(const Yaml& value, const std::vector<std::string_view>& names) {
  std::string_view list = trim(value.text());
  if (list.empty() || same_word(list, "all")) return {};
  if (list.find(':') != std::string_view::npos)
    value.refuse("Weft takes one list for all collectives; write only the names, as in Ring,Tree");
  const bool excludes = list.starts_with('^');
  if (excludes) list.remove_prefix(1);
  unsigned named = 0;
  for (std::string_view word : split(list, ',')) {
    word = trim(word);
    if (lowercase(word).starts_with("collnet")) word = "CollNet";
    if (same_word(word, "PAT") && names.size() > nccl_protocol_names.size()) {
      if (excludes) continue;
      value.refuse("Weft does not model PAT; leave it out");
    }
    named |= 1U << Yaml::scalar(std::string(word), value.where()).choice(names);
  }
  if (excludes && named + 1 == 1U << names.size())
    value.refuse("this leaves nothing; exclude fewer");
  return {excludes ? ~named : named};
}

/// NCCL_IB_HCA names adapters, or with a bare prefix such as mlx5 all of them.
int read_adapter_count(const Yaml& value) {
  const std::string& text = value.text();
  if (same_word(text, "all")) return 0;
  if (text.find_first_not_of("0123456789") == std::string::npos) {
    const std::int64_t count = parse_integer(text, value.where());
    if (count == 0) value.refuse("NCCL needs an adapter; for sockets, set NCCL_IB_DISABLE=1");
    return static_cast<int>(std::min<std::int64_t>(count, 1024));
  }
  const auto listed = split(text, ',');
  const std::set<std::string_view> names(listed.begin(), listed.end());
  const bool are_whole = std::ranges::none_of(names, [](std::string_view name) {
    return name.find_first_of("0123456789") == name.npos || name.ends_with('_') ||
           (name.starts_with("mlx") && name.size() == 4);
  });
  // Those that are excluded are mostly for storage, and no part of the platform.
  if (text.starts_with('^') || (!are_whole && names.size() > 1))
    value.refuse(
        "Weft cannot tell how many of the platform's adapters this leaves; give their number");
  return are_whole ? static_cast<int>(names.size()) : 0;
}

struct TunerRow {
  const char* key;
  const char* help;
  TunerTables::Row& figures;
};

std::vector<TunerRow> rows_of(TunerTables& t) {
  return {{"ring_base", "For LL, LL128 and Simple, in us.", t.ring.base},
          {"ring_nvlink", "Likewise, of a hop.", t.ring.nvlink},
          {"ring_pcie", "Likewise.", t.ring.pcie},
          {"ring_network", "Likewise.", t.ring.network},
          {"ring_floor", "Likewise, the least for a local hop in a job of several nodes.",
           t.ring_floor},
          {"tree_base", "As for rings.", t.tree.base},
          {"tree_nvlink", "Likewise.", t.tree.nvlink},
          {"tree_pcie", "Likewise.", t.tree.pcie},
          {"tree_network", "Likewise.", t.tree.network},
          {"nvls", "A local hop, and a network hop of CollNet and of NVLSTree.", t.nvls},
          {"ring_share", "Each protocol's share of the paths' rate.", t.ring_share},
          {"paths", "The paths through a node, the GB/s of each, and of a path to the NVSwitch.",
           t.paths},
          {"ll_cap", "In GB/s, for one node, two, and more.", t.ll_cap},
          {"ring_ll128_cap", "Likewise, of a path.", t.ring_ll128_cap},
          {"tree_ll128_cap", "Likewise.", t.tree_ll128_cap},
          {"tree_cap", "Likewise.", t.tree_cap}};
}

void declare_tuner(Declarations& d) {
  TunerTables blank;
  Spec spec{.key = "nccl.tuner",
            .help = "The rows of three figures by which the library chooses. They time nothing."};
  for (const TunerRow& row : rows_of(blank)) spec.fields.push_back({row.key, row.help});
  d.structured(std::move(spec), [](const Yaml& value, ClusterParams& params) {
    const std::vector<TunerRow> rows = rows_of(params.nccl.tuner);
    std::vector<std::string_view> keys(rows.size());
    std::ranges::transform(rows, keys.begin(), &TunerRow::key);
    value.allow_only(keys);
    for (const TunerRow& row : rows) {
      const Yaml figures = value.require(row.key);
      if (!figures.is_list() || figures.items().size() != 3)
        figures.refuse("write a list of three figures");
      std::ranges::transform(figures.items(), row.figures.begin(), [](const Yaml& one) {
        const double figure = parse_number(one.text(), one.where());
        if (!(figure >= 0 && figure <= 1e4)) one.refuse("a figure here is from 0 to 10000");
        return figure;
      });
    }
    if (params.nccl.tuner.paths[0] < 1 || params.nccl.tuner.paths[0] > 32)
      value.require("paths").refuse("there are from 1 to 32 paths");
  });
}

void declare_proxy(Declarations& d, NcclParams::Net& net) {
  const KeySection s{.d = d, .prefix = "nccl.net.", .traffic = Traffic::network};
  s.add(net.latency, "latency", "3us", {"10ns", "1ms"},
        "What the two proxy threads add to a slice between nodes.",
        {.spread = 2,
         .mechanism = "Between nodes each slice passes through a thread on each host.",
         .group = ResourceGroup::library_speed});
  s.add(net.request_time, "request_time", "400ns", {"1ns", "1ms"},
        "What a slice of one channel takes of its proxy.",
        {.spread = 2.5, .group = ResourceGroup::library_speed});
  s.add(net.scan_rate, "scan_rate", "12GB/s", {"10MB/s", "1000GB/s"},
        "At which a proxy reads the flags of LL.", {.spread = 4});
  s.add(net.far_scan_rate, "far_scan_rate", "4GB/s", {"10MB/s", "1000GB/s"},
        "The same where adapters are beyond the processor, and the GPU sends by another's.",
        {.spread = 4});
  s.add(net.efficiency, "efficiency", "0.97", {"0.1", "1"},
        "The share of an adapter's rate that it can use.", {.spread = 1.1});
  s.add(net.fork_efficiency, "fork_efficiency", "0.8", {"0.1", "1"},
        "The share of that which a tree keeps where it forks, on more than two nodes.",
        {.source = "NCCL's own caps for trees fall by 13% to 46% past two nodes (graph/tuning.cc)",
         .spread = 1.2});
  s.add(net.eager_limit, "eager_limit", "4KiB", {}, "Longer slices pay `handshake`.",
        {.mechanism = "The network plugin sends longer slices by rendezvous.",
         .remedies = {{.times = 16, .signs = {PathPart::overhead}}}});
  s.add(net.handshake, "handshake", "0", {.max = "1ms"},
        "The rendezvous of a plugin that sends by libfabric.", {.spread = 2.5});
  s.add(net.flush, "flush", "0", {.max = "1ms"},
        "The read that makes sure of a Simple slice in a GPU's memory.", {.spread = 2});
  s.choice(
      net.gdr_level, "gdr_level", "pxb", pci_distances(),
      "The farthest adapter that uses GPUDirect RDMA; `loc` stages all through the host.",
      {.mechanism = "Without GPUDirect RDMA, data between nodes is staged in the hosts' memory.",
       .remedies = {{.to = "sys", .signs = {PathPart::bus}, .rank = 5}}});
  d.structured({.key = "nccl.net.adapters",
                .fallback = "all",
                .help = "How many of a node's ports it uses, or their names.",
                .mechanism = "Some of a node's adapters are idle.",
                .remedies = {{.to = "all"}},
                .traffic = Traffic::network},
               [](const Yaml& value, ClusterParams& params) {
                 params.nccl.net.adapters = read_adapter_count(value);
               });
  s.add(net.queue_pairs, "queue_pairs", "1", {"1", "128"}, "For each channel's connection.",
        {.mechanism = "Switches hash few flows onto their uplinks, and some collide.",
         .remedies = {{.times = 4, .signs = {PathPart::queueing}, .rank = 10}}});
  s.add(
      net.sockets, "sockets", "false", {}, "Whether it uses TCP although it could use RDMA.",
      {.mechanism = "Proxy threads copy the data through sockets.", .remedies = {{.to = "false"}}});
  s.add(net.socket_rate, "socket_rate", "2.5GB/s", {"10MB/s", "100GB/s"},
        "At which a proxy feeds its sockets.", {.spread = 2.5});
  s.add(net.socket_latency, "socket_latency", "25us", {"1us", "10ms"},
        "What the two kernels add to a slice.", {.spread = 2.5});
}

void declare_nccl(Declarations& d, NcclParams& nccl) {
  const KeySection s{d, "nccl."};
  d.part("nccl", {.key = std::string(keys::nccl),
                  .help = "Such as 2.21.5; if not given, one of the GPU's day."});
  s.add(nccl.release, "release", "0", {}, "The second number of the version that describes it.");
  s.add(nccl.launch, "launch", "5us", {"100ns", "1ms"}, "What queueing a kernel takes of the host.",
        {.spread = 4,
         .mechanism = "The host takes longer to queue a call than the GPU to run it.",
         .group = ResourceGroup::library_speed});
  s.add(nccl.kernel_start, "kernel_start", "5us", {"100ns", "1ms"},
        "From one kernel's end to the next one's first step.",
        {.spread = 1.8, .group = ResourceGroup::library_speed});
  s.add(nccl.channel_start, "channel_start", "150ns", {"1ns", "100us"},
        "What each channel adds to that.", {.spread = 3});
  constexpr std::array steps{"150ns", "2us", "2.5us"};
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const std::string name = lowercase(nccl_protocol_names[index]);
    s.add(nccl.protocols[index].step, name + ".step", steps[index], {"1ns", "1ms"},
          "What a step takes to begin and to signal.",
          {.spread = 2, .group = ResourceGroup::library_speed});
    s.add(nccl.protocols[index].channel_rate, name + ".channel_rate", "10GB/s",
          {"100MB/s", "1000GB/s"}, "At which one channel's threads move data.",
          {.spread = 1.4, .group = ResourceGroup::copy_rate});
  }
  s.add(nccl.tree_share, "tree_share", "0.55", {"0.1", "1"},
        "The share of that for each direction of a tree.", {.spread = 1.3});
  s.add(nccl.tree_overlaps, "tree_overlaps", "true", {},
        "Whether a tree spreads while it reduces in every protocol, and not in LL128 alone.");
  s.add(nccl.tree_shrinks, "tree_shrinks", "false", {},
        "Whether a tree gives short messages fewer threads in LL, and shorter chunks in Simple.");
  s.add(nccl.buffer, "buffer", "4MiB", {"64KiB", "1GiB"},
        "The eight slots of a Simple connection.");
  s.add(nccl.least_on_a_channel, "least_on_a_channel", "0", {},
        "A shorter share takes fewer channels.");
  s.add(nccl.p2p_chunk, "p2p_chunk", "128KiB", {"4KiB", "1GiB"},
        "The slice of a send in a job of several nodes.");
  s.add(nccl.p2p_channels, "p2p_channels", "2", {"1", "64"}, "The channels of such a send.",
        {.mechanism = "Too few channels cannot fill the links.",
         .remedies = {{.times = 4, .signs = {PathPart::copy}}}});
  s.add(nccl.least_channels, "min_channels", "1", {.max = "64"}, "The fewest of a communicator.");
  s.add(nccl.most_channels, "max_channels", "32", {"1", "64"}, "The most.",
        {.mechanism = "Too few channels cannot fill the links.", .remedies = {{.to = "32"}}});
  d.structured({.key = "nccl.algorithms",
                .fallback = "all",
                .help = "Those allowed for allreduce, of Ring, Tree, NVLS, NVLSTree and CollNet; "
                        "after `^`, those that are not."},
               [](const Yaml& value, ClusterParams& params) {
                 params.nccl.algorithms = read_allowed(
                     value, {nccl_algorithm_names.begin(), nccl_algorithm_names.end()});
               });
  d.structured(
      {.key = "nccl.protocols", .fallback = "all", .help = "Likewise, of LL, LL128 and Simple."},
      [](const Yaml& value, ClusterParams& params) {
        params.nccl.allowed_protocols =
            read_allowed(value, {nccl_protocol_names.begin(), nccl_protocol_names.end()});
      });
  s.add(
      nccl.p2p, "p2p", "true", {}, "Whether a node's GPUs reach each other directly.",
      {.mechanism = "A node's GPUs talk through the host's memory.", .remedies = {{.to = "true"}}});
  s.add(nccl.pxn, "pxn", "true", {},
        "Whether a send leaves by the adapter on its receiver's rail.");
  s.add(nccl.nvls, "nvls", "true", {}, "Whether it reduces in the NVSwitch where it can.");
  s.add(nccl.collnet, "collnet", "false", {}, "Whether it may reduce in the network's switches.");
  declare_proxy(d, nccl.net);
  declare_tuner(d);
}

void check_gpu_node(ClusterParams& params, Provenance& provenance) {
  const GpuParams& gpus = params.gpus;
  const NcclParams& nccl = params.nccl;
  const Yaml model = provenance.written(keys::gpu);
  const auto refuse_if = [&](bool cannot_be, const std::vector<std::string_view>& keys,
                             const std::string& why) {
    if (cannot_be) provenance.refuse(keys, why);
  };
  if (!model) {
    refuse_if(gpus.count > 0, {"nodes.gpus.count"},
              "the GPUs need a model, as in gpus: {count: 8, model: h100-sxm}");
    refuse_if(provenance.is_set(keys::nccl), {keys::nccl},
              "NCCL needs GPUs; add nodes.gpus, as in {count: 8, model: h100-sxm}");
    return;
  }
  refuse_if(
      gpus.count == 0, {keys::gpu, "nodes.gpus.count"},
      "the nodes need a count of GPUs of at least 1, as in gpus: {count: 8, model: h100-sxm}");
  refuse_if(!provenance.written(keys::nccl), {keys::gpu}, "give nccl.version, such as 2.21");
  refuse_if(gpus.count > gpus.most, {"nodes.gpus.count", keys::gpu},
            fmt::format("a node joins at most {} of {}, not {}; use more nodes", gpus.most,
                        model.text(), gpus.count));
  refuse_if(nccl.release < gpus.least_release, {keys::nccl, keys::gpu},
            fmt::format("this NCCL is older than {}; name 2.{} or later", model.text(),
                        gpus.least_release));
  refuse_if(nccl.least_channels > nccl.most_channels, {"nccl.min_channels", "nccl.max_channels"},
            fmt::format("the fewest channels, {}, are more than the most, {}", nccl.least_channels,
                        nccl.most_channels));
  if (nccl.net.adapters > params.fabric.rails()) {
    provenance.notice(
        fmt::format("nccl.net.adapters names {} adapters, but a node has {}; NCCL uses those",
                    nccl.net.adapters, params.fabric.rails()));
  }
  using enum NcclAlgorithm;
  const Allowed& allowed = nccl.algorithms;
  if (allowed.has(ring) || allowed.has(tree)) return;
  const bool has_nvls = GpuPaths(params).nvls && (allowed.has(nvls) || allowed.has(nvls_tree));
  const bool has_collnet = allowed.has(collnet) && nccl.collnet && params.fabric.switch_reduces;
  refuse_if(
      !has_nvls && !has_collnet, {"nccl.algorithms"},
      allowed.has(collnet)
          ? "CollNet needs NCCL_COLLNET_ENABLE=1 and switches that reduce (network.switch.reduces)"
          : "NVLS needs NCCL 2.17, and H100 or later on an NVSwitch; allow Ring or Tree");
}

}  // namespace

Yaml nccl_part_for(const Yaml& version) {
  const std::string& text = version.text();
  if (text.empty() || std::isdigit(static_cast<unsigned char>(text[0])) == 0) return version;
  const auto release_in = [](std::string_view name) {
    int release = 0;
    if (name.starts_with("2."))
      std::from_chars(name.data() + 2, name.data() + name.size(), release);
    return release;
  };
  constexpr int latest_release = 40;
  int nearest = 0;
  for (const Builtin& builtin : builtins()) {
    const int release = builtin.kind == "nccl" ? release_in(builtin.name.substr(5)) : 0;
    if (release <= release_in(text)) nearest = std::max(nearest, release);
  }
  if (nearest == 0 || release_in(text) > latest_release)
    version.refuse(fmt::format(
        "Weft knows NCCL from 2.8 on, and no version {}; write one such as 2.21", in_quotes(text)));
  return builtin_reference(fmt::format("nccl-2.{}", nearest));
}

void declare_gpus(Declarations& d, ClusterParams& params) {
  declare_gpu(d, params.gpus);
  declare_nccl(d, params.nccl);
  d.derive(check_gpu_node);
}

}  // namespace weft
