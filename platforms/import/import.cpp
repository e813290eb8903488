#include "platforms/import/import.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "input/line_numbers.hpp"
#include "input/text.hpp"
#include "platforms/link_name.hpp"

namespace weft {

extern const FabricFormat ibnetdiscover_format, slurm_format;

namespace {

/// The first that recognises a file has it.
constexpr std::array fabric_formats{&ibnetdiscover_format, &slurm_format};

template <class T>
using Tally = std::map<T, int>;

/// Of values that are equally common, the one with the greatest `worth`.
template <class T, class Worth = std::identity>
T commonest(const Tally<T>& tally, Worth worth = {}) {
  return std::ranges::max_element(
             tally, {},
             [&](const auto& entry) { return std::pair(entry.second, worth(entry.first)); })
      ->first;
}

Rate rate_of(const std::string& link) {
  return infiniband_rate(link).value_or(Rate());
}

class Importer {
 public:
  Importer(Survey survey, Location file) : survey_(std::move(survey)), file_(std::move(file)) {
    if (survey_.nodes.empty()) throw InputError(file_, "the file lists no nodes; is it cut short?");
    for (const Survey::Node& node : survey_.nodes) ports_[node.name] = 0;
    for (const Survey::Cable& cable : survey_.cables) {
      if (is_node(cable.from)) ++ports_[cable.from];
      if (is_node(cable.to)) ++ports_[cable.to];
    }
  }

  ImportedFabric result() && {
    result_.notices = survey_.notices;
    set("nodes.count", number(static_cast<int>(survey_.nodes.size())));
    set_rails();
    const std::string link = set_link();
    warn_of_slow_links();
    set("network.topology", graph(link));
    // These name cables of the fabric that is being replaced.
    set("network.degraded", Yaml::list({}, file_));
    set("network.failed", Yaml::list({}, file_));
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_node(const std::string& name) const { return ports_.contains(name); }
  [[nodiscard]] Yaml word(std::string text) const { return Yaml::scalar(std::move(text), file_); }
  [[nodiscard]] Yaml number(int count) const { return word(std::to_string(count)); }
  void set(std::string key, Yaml value) {
    result_.settings.push_back({std::move(key), std::move(value)});
  }

  /// A platform's nodes are all alike, so they take the commonest count of cards and ports.
  void set_rails() {
    Tally<std::pair<int, int>> kinds;
    for (const auto& [name, cards] : survey_.nodes) ++kinds[{std::max(1, ports_[name]), cards}];
    const auto [rails, cards] = commonest(kinds);
    const int adapters = rails % cards == 0 ? cards : rails;
    set("network.adapters", number(adapters));
    set("network.ports", number(rails / adapters));
    std::vector<std::string> fewer;
    std::vector<std::string> more;
    for (const Survey::Node& node : survey_.nodes) {
      if (ports_[node.name] != rails)
        (ports_[node.name] < rails ? fewer : more).push_back(node.name);
    }
    if (!fewer.empty()) {
      result_.notices.push_back(
          fmt::format("the usual node has {} cables; on those with fewer, rails share one: {}",
                      rails, some_of(fewer)));
    }
    if (!more.empty()) {
      result_.notices.push_back(
          fmt::format("nodes with more cables than the usual {} leave the rest idle: {}", rails,
                      some_of(more)));
    }
  }

  /// Makes the nodes' commonest link the platform's, and returns it; "" if no link is known.
  std::string set_link() {
    Tally<std::string> links;
    int unknown = 0;
    for (const Survey::Cable& cable : survey_.cables) {
      if (cable.link.empty()) unknown += cable.count;
      if (!cable.link.empty() && is_node(cable.from)) ++links[cable.link];
    }
    if (unknown > 0)
      result_.notices.push_back(
          fmt::format("cables of no stated speed, which run at network.link: {}", unknown));
    if (links.empty()) return "";
    std::string link = commonest(links, rate_of);
    set("network.link", word(link));
    return link;
  }

  /// A cable's neighbours are those of its kind (to a node, or between switches) on its switch, and
  /// in the whole fabric.
  void warn_of_slow_links() {
    std::map<std::pair<bool, std::string>, Tally<std::string>> neighbours;
    const auto places = [&](const Survey::Cable& cable) {
      const bool to_node = is_node(cable.from);
      return std::set<std::pair<bool, std::string>>{
          {to_node, ""}, {to_node, cable.to}, {to_node, to_node ? "" : cable.from}};
    };
    for (const Survey::Cable& cable : survey_.cables) {
      if (cable.link.empty()) continue;
      for (const auto& place : places(cable)) neighbours[place][cable.link] += cable.count;
    }
    std::map<std::tuple<std::string, std::string, std::string>, std::vector<std::string>> slow;
    for (const Survey::Cable& cable : survey_.cables) {
      if (cable.link.empty()) continue;
      std::string usual = cable.link;
      for (const auto& place : places(cable)) {
        usual = std::ranges::max(usual, commonest(neighbours[place], rate_of), {}, rate_of);
      }
      if (usual != cable.link) slow[{cable.to, cable.link, usual}].push_back(cable.from);
    }
    for (const auto& [group, ends] : slow) {
      const auto& [at, link, usual] = group;
      result_.notices.push_back(
          fmt::format("slower than neighbouring links: {}, not {}, between {} and {}", link, usual,
                      at, some_of(ends)));
    }
  }

  [[nodiscard]] Yaml graph(const std::string& usual_link) const {
    std::vector<Yaml> nodes;
    std::vector<Yaml> switches;
    std::vector<Yaml> cables;
    nodes.reserve(survey_.nodes.size());
    switches.reserve(survey_.switches.size());
    for (const Survey::Node& node : survey_.nodes) nodes.push_back(word(node.name));
    for (const std::string& name : survey_.switches) switches.push_back(word(name));
    for (const auto& [from, to, link, count] : survey_.cables) {
      std::vector<Yaml::Entry> cable{{"between", Yaml::list({word(from), word(to)}, file_), file_}};
      if (count > 1) cable.push_back({"count", number(count), file_});
      if (!link.empty() && link != usual_link) cable.push_back({"link", word(link), file_});
      cables.push_back(Yaml::map(std::move(cable), file_));
    }
    return Yaml::map({{"kind", word("graph"), file_},
                      {"nodes", Yaml::list(std::move(nodes), file_), file_},
                      {"switches", Yaml::list(std::move(switches), file_), file_},
                      {"cables", Yaml::list(std::move(cables), file_), file_}},
                     file_);
  }

  Survey survey_;
  Location file_;
  std::map<std::string, int> ports_;  // of each node
  ImportedFabric result_;
};

}  // namespace

std::string fabric_format_names() {
  std::string names;
  for (const FabricFormat* format : fabric_formats)
    names += fmt::format("{}{}", names.empty() ? "" : ", or ", format->name);
  return names;
}

ImportedFabric import_fabric(std::string_view pasted, const std::string& file,
                             TreeAssumptions assume) {
  // No line of any format starts with a number.
  const std::string text = without_line_numbers(with_plain_spaces(pasted), [](auto run) {
    return !run.empty() && (run.size() > 1 || run[0].as_cat_numbers);
  });
  std::string known;
  for (const FabricFormat* format : fabric_formats) {
    if (format->recognises(text))
      return Importer(format->read(text, file, assume), {file}).result();
    known +=
        fmt::format("{} {}{}", known.empty() ? "neither" : ", nor", format->name, format->signs);
  }
  throw InputError({file}, "this is " + known);
}

}  // namespace weft
