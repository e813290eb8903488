#include "platforms/import/import.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <tuple>

#include "input/line_numbers.hpp"
#include "input/text.hpp"
#include "platforms/import/tally.hpp"

namespace weft {

extern const FabricFormat iblinkinfo_format, ibnetdiscover_format, slurm_format, slurm_yaml_format;

namespace {

/// The first that recognises a file has it.
constexpr std::array fabric_formats{&iblinkinfo_format, &ibnetdiscover_format, &slurm_format,
                                    &slurm_yaml_format};

class Importer {
 public:
  Importer(FabricSurvey survey, Location file)
      : survey_(std::move(survey)), file_(std::move(file)) {
    if (survey_.nodes.empty()) throw InputError(file_, "the file lists no nodes; is it cut short?");
    for (const FabricSurvey::Node& node : survey_.nodes) ports_[node.name] = 0;
    for (const FabricCable& cable : survey_.cables) {
      if (cable.from.is_node) ++ports_[cable.from.device];
      if (cable.to.is_node) ++ports_[cable.to.device];
    }
  }

  ImportedFabric result() && {
    result_.notices = survey_.notices;
    result_.notices.insert(result_.notices.end(), survey_.gaps.begin(), survey_.gaps.end());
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
    for (const FabricSurvey::Node& node : survey_.nodes) {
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
    for (const FabricCable& cable : survey_.cables) {
      if (cable.link.empty()) unknown += cable.count;
      if (!cable.link.empty() && cable.from.is_node) ++links[cable.link];
    }
    if (unknown > 0)
      result_.notices.push_back(
          fmt::format("cables of no stated speed, which run at network.link: {}", unknown));
    if (links.empty()) return "";
    std::string link = commonest(links, rate_of);
    set("network.link", word(link));
    return link;
  }

  void warn_of_slow_links() {
    const std::vector<std::string> usual = usual_links(survey_.cables);
    std::map<std::string, std::vector<std::string>> slow;
    for (std::size_t place = 0; place < usual.size(); ++place) {
      const FabricCable& cable = survey_.cables[place];
      const bool remarked = !cable.could_be.empty();
      if (!remarked && usual[place] == cable.link) continue;
      slow[fmt::format("slower than {}: {}, not {}, between {}",
                       remarked ? "both ends support" : "neighbouring links", cable.link,
                       remarked ? cable.could_be : usual[place], cable.to.device)]
          .push_back(cable.from.device);
    }
    for (auto& [group, ends] : slow) {
      ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
      result_.notices.push_back(fmt::format("{} and {}", group, some_of(ends)));
    }
  }

  /// One entry of the graph, for cables that differ only in their ports.
  [[nodiscard]] Yaml entry_for(std::span<const FabricCable> alike,
                               const std::string& usual_link) const {
    const FabricCable& first = alike.front();
    int count = 0;
    std::vector<Yaml> ports;
    for (const FabricCable& cable : alike) {
      count += cable.count;
      if (cable.from.port > 0 && cable.to.port > 0)
        ports.push_back(Yaml::list({number(cable.from.port), number(cable.to.port)}, file_));
    }
    std::vector<Yaml::Entry> entry{
        {"between", Yaml::list({word(first.from.device), word(first.to.device)}, file_), file_}};
    if (count > 1) entry.push_back({"count", number(count), file_});
    if (!first.link.empty() && first.link != usual_link)
      entry.push_back({"link", word(first.link), file_});
    if (std::ssize(ports) == count)
      entry.push_back({"ports", Yaml::list(std::move(ports), file_), file_});
    return Yaml::map(std::move(entry), file_);
  }

  [[nodiscard]] Yaml graph(const std::string& usual_link) const {
    std::vector<Yaml> nodes;
    std::vector<Yaml> switches;
    std::vector<Yaml> cables;
    nodes.reserve(survey_.nodes.size());
    switches.reserve(survey_.switches.size());
    for (const FabricSurvey::Node& node : survey_.nodes) nodes.push_back(word(node.name));
    for (const std::string& name : survey_.switches) switches.push_back(word(name));
    const auto key = [](const FabricCable& cable) {
      return std::tie(cable.from.device, cable.to.device, cable.link);
    };
    for (auto first = survey_.cables.begin(); first != survey_.cables.end();) {
      const auto end = std::find_if(first, survey_.cables.end(), [&](const FabricCable& cable) {
        return key(cable) != key(*first);
      });
      cables.push_back(entry_for({first, end}, usual_link));
      first = end;
    }
    return Yaml::map({{"kind", word("graph"), file_},
                      {"nodes", Yaml::list(std::move(nodes), file_), file_},
                      {"switches", Yaml::list(std::move(switches), file_), file_},
                      {"cables", Yaml::list(std::move(cables), file_), file_}},
                     file_);
  }

  FabricSurvey survey_;
  Location file_;
  std::map<std::string, int> ports_;  // of each node
  ImportedFabric result_;
};

std::string as_written(std::string_view pasted) {
  return without_line_numbers(with_plain_spaces(pasted), [](auto run) {
    // Only iblinkinfo starts lines with a number: a LID, which one more number follows.
    const auto is_lid = [](const NumberedLine& line) {
      const std::vector<std::string_view> words = split_words(line.rest);
      return !words.empty() && words[0].ends_with('[');
    };
    return !run.empty() && (run.size() > 1 || run[0].as_cat_numbers) &&
           std::ranges::none_of(run, is_lid);
  });
}

const FabricFormat* format_of(std::string_view text) {
  const auto found = std::ranges::find_if(
      fabric_formats, [&](const FabricFormat* format) { return format->recognises(text); });
  return found == fabric_formats.end() ? nullptr : *found;
}

FabricSurvey survey_of(std::string_view pasted, const std::string& file,
                       const TreeAssumptions& assume) {
  const std::string text = as_written(pasted);
  if (const FabricFormat* format = format_of(text)) {
    if (!assume.topology.empty() && format != &slurm_yaml_format)
      throw InputError({file}, "only topology.yaml names its topologies; drop --topology");
    return format->read(text, file, assume);
  }
  std::string known;
  for (const FabricFormat* format : fabric_formats) {
    known +=
        fmt::format("{} {}{}", known.empty() ? "neither" : ", nor", format->name, format->signs);
  }
  throw InputError({file}, "this is " + known);
}

}  // namespace

std::string fabric_format_names() {
  std::string names;
  for (const FabricFormat* format : fabric_formats)
    names += fmt::format("{}{}", names.empty() ? "" : ", or ", format->name);
  return names;
}

ImportedFabric import_fabric(std::string_view pasted, const std::string& file,
                             const TreeAssumptions& assume) {
  return Importer(survey_of(pasted, file, assume), {file}).result();
}

bool describes_fabric(std::string_view text) {
  return format_of(as_written(text)) != nullptr;
}

std::vector<FabricCable> read_cables(std::string_view text, const std::string& file,
                                     std::vector<std::string>* gaps) {
  FabricSurvey survey = survey_of(text, file, {.add_root = true});
  if (gaps != nullptr) gaps->insert(gaps->end(), survey.gaps.begin(), survey.gaps.end());
  std::erase_if(survey.cables, [](const FabricCable& cable) { return cable.line == 0; });
  return std::move(survey.cables);
}

}  // namespace weft
