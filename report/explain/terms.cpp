#include "report/explain/terms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "input/text.hpp"

namespace weft {

std::string percent_text(double share) {
  const double percent = std::abs(share) < 0.0005 ? 0 : 100 * share;
  return fmt::format("{:.{}f}%", percent, std::abs(percent) < 9.95 ? 1 : 0);
}

Cell share_cell(std::optional<double> share, const char* sign) {
  return share ? Cell(*share, (*share >= 0.0005 ? sign : "") + percent_text(*share)) : Cell();
}

std::string memory_text(Bytes size) {
  const auto count = static_cast<double>(size.count());
  if (count < 1e3) return fmt::format("{} B", size.count());
  const int step = std::min(4, static_cast<int>(std::log10(count * 1.001) / 3));
  const double scaled = count / std::pow(1e3, step);
  return fmt::format("{:.{}f} {}B", scaled, scaled < 10 ? 1 : 0, " kMGT"[step]);
}

std::string list_text(const std::vector<std::string>& items, const char* last_word) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  std::vector<std::string_view> first = views_of(items);
  first.pop_back();
  return fmt::format("{} {} {}", join(first, ", "), last_word, items.back());
}

std::string sentences_text(std::vector<std::string> sentences) {
  std::erase(sentences, "");
  return join(views_of(sentences), " ");
}

std::string to_text(const Figure& figure) {
  if (figure.hung) return figure.killed ? "out of memory" : "a hang";
  const double value = figure.value;
  if (figure.unit == "s") return to_text(Time::seconds(value));
  const int decimals = value >= 1000 ? 0 : value >= 100 ? 1 : value >= 1 ? 2 : 4;
  return fmt::format("{:.{}f} {}", value, decimals, figure.unit == "1/s" ? "/s" : figure.unit);
}

std::string figure_name(const Figure& figure) {
  if (!figure.name.starts_with("per_")) return figure.name;
  return fmt::format("{} per {}", figure.is_rate ? "rate" : "time", figure.name.substr(4));
}

std::string curve_label(const ProfiledRun& run) {
  return run.label.substr(0, run.label.rfind(','));
}

std::string_view meaning_of(PathPart part, bool on_gpus) {
  if (on_gpus) {
    if (part == PathPart::overhead) return "launching kernels, signalling and the proxy threads";
    if (part == PathPart::copy) return "the channels' threads moving data";
    if (part == PathPart::memory) return "writing to the memory of the node's other GPUs";
    if (part == PathPart::bus) return "crossing PCIe";
  }
  constexpr std::array meanings = {
      "the program's own computing",
      "the library's and the kernel's work on a core",
      "copying data on a core",
      "the arithmetic of reductions",
      "registering the program's buffers with the adapter",
      "growing the pool of pinned buffers",
      "waiting for memory or another core's cache",
      "being kept off a core",
      "passing through the adapters",
      "crossing the adapter's bus",
      "crossing links and switches",
      "waiting behind other traffic in the fabric",
      "waiting to send again what was refused or lost",
      "asking the receiver and waiting for its answer",
      "waiting for credits to come back",
  };
  static_assert(meanings.size() == path_part_count);
  return meanings.at(static_cast<std::size_t>(part));
}

std::string limit_text(const Bottleneck& limit) {
  const std::string part = limit.part.empty() ? "" : " (" + limit.part + ")";
  switch (limit.kind) {
    case ResourceKind::cpu:
      return limit.computing ? "the cores, with the program's own computing" : "the cores";
    case ResourceKind::memory:
      return "the node's memory";
    case ResourceKind::bus:
      return "the adapter's bus" + part;
    case ResourceKind::adapter:
      return "the adapter" + part;
    case ResourceKind::gpu:
      return "the GPUs' kernels" + part +
             (limit.computing ? ", with the program's own computing" : "");
    case ResourceKind::gpu_link:
      return "the links between a node's GPUs" + part;
    case ResourceKind::link:
      break;
  }
  return (limit.queueing ? "shared links" : "the link") + part;
}

std::string method_text(const Breakdown& breakdown) {
  if (breakdown.on_gpus()) return breakdown.gpu_call()->algorithm;
  const auto call = std::ranges::max_element(breakdown.algorithms, {}, &AlgorithmUse::largest);
  const auto use = std::ranges::max_element(breakdown.protocols, {}, [](const ProtocolUse& one) {
    return std::tuple(one.largest.count(), !one.on_node, one.rendezvous);
  });
  if (use == breakdown.protocols.end()) return "";
  // A barrier, or a short reduction beside longer messages, is seldom what a program is about.
  if (call == breakdown.algorithms.end() || (call->largest * call->ranks < use->largest))
    return use->protocol;
  return fmt::format("{} ({})", call->algorithm, use->rendezvous ? "rendezvous" : "eager");
}

std::string link_text(const Ends& link) {
  return link.from + " -> " + link.to;
}

std::vector<std::string> assignments_of(const std::vector<Setting>& settings) {
  std::vector<std::string> texts;
  texts.reserve(settings.size());
  for (const Setting& setting : settings)
    texts.push_back(setting.key + "=" + setting.value.dump_line());
  return texts;
}

std::string setting_name(const std::string& key, const std::string& native_name) {
  return native_name.empty() ? key : fmt::format("{} ({})", native_name, key);
}

std::string move_text(const Experiment& experiment) {
  if (experiment.to == "[]") return "emptied";
  if (experiment.from.empty() || experiment.from.starts_with('{')) return "set to " + experiment.to;
  return fmt::format("moved from {} to {}", experiment.from, experiment.to);
}

std::string change_text(const Experiment& experiment) {
  return setting_name(experiment.key, experiment.native_name) + " " + move_text(experiment);
}

}  // namespace weft
