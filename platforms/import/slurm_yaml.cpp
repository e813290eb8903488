#include <fmt/core.h>

#include <algorithm>

#include "input/text.hpp"
#include "platforms/import/hostlist.hpp"
#include "platforms/import/slurm_tree.hpp"

namespace weft {
namespace {

bool is_default(const Yaml& topology) {
  const Yaml flag = topology.find("cluster_default");
  return flag && flag.choice({"false", "true", "no", "yes", "off", "on"}) % 2 == 1;
}

const std::string& topology_name(const Yaml& topology) {
  return topology.require("topology").text();
}

/// The one asked for, or the cluster's default. Only a tree describes switches, so if the default
/// is of another kind and there is just one tree, that tree.
Yaml chosen(const std::vector<Yaml>& all, const std::string& asked) {
  if (!asked.empty()) {
    std::vector<std::string_view> names(all.size());
    std::ranges::transform(all, names.begin(), topology_name);
    return all[Yaml::scalar(asked, {"--topology"}).choice(names)];
  }
  const auto is_tree = [](const Yaml& topology) {
    return static_cast<bool>(topology.find("tree"));
  };
  const auto marked = std::ranges::find_if(all, is_default);
  const Yaml& usual = marked == all.end() ? all.front() : *marked;
  if (is_tree(usual) || std::ranges::count_if(all, is_tree) != 1) return usual;
  return *std::ranges::find_if(all, is_tree);
}

std::vector<SwitchLine> lines_of(const Yaml& topology) {
  const Yaml tree = topology.find("tree");
  const Yaml block = topology.find("block");
  if (!tree && !block) {
    topology.refuse(fmt::format(
        "{} has no tree or block, so it does not say how nodes are cabled; choose another with "
        "--topology, import the output of iblinkinfo, or write network.topology in a platform",
        in_quotes(topology_name(topology))));
  }
  std::size_t count = 0;
  const auto names_in = [&](const Yaml& hostlists) {
    std::vector<std::string> names;
    if (!hostlists) return names;
    for (const Yaml& list : hostlists.is_list() ? hostlists.items() : std::vector{hostlists}) {
      std::string text = list.text();
      std::erase(text, ' ');
      for (std::string& name : expand_hostlist(text, list.where())) {
        if (++count > most_host_names)
          list.refuse(fmt::format("the file is past the limit of {} names", most_host_names));
        names.push_back(std::move(name));
      }
    }
    return names;
  };
  std::vector<SwitchLine> lines;
  for (const Yaml& entry : (tree ? tree.require("switches") : block.require("blocks")).items()) {
    const std::string_view kind = tree ? "switch" : "block";
    entry.allow_only({kind, "nodes", "children"});
    const Yaml name = entry.require(kind);
    if (name.is_blank()) name.refuse(fmt::format("a {} needs a name", kind));
    lines.push_back({name.text(), names_in(entry.find("nodes")), names_in(entry.find("children")),
                     entry.where(), !tree});
  }
  return lines;
}

bool is_slurm_yaml(std::string_view text) {
  return std::ranges::any_of(split(text, '\n'), [](std::string_view line) {
    const std::vector<std::string_view> words = split_words(line);
    if (words.size() < 2) return false;
    return same_word(words[0], "cluster_default:") ||
           (words[0] == "-" && (same_word(words[1], "topology:") ||
                                same_word(words[1], "switch:") || same_word(words[1], "block:")));
  });
}

FabricSurvey read_slurm_yaml(std::string_view text, const std::string& file,
                             const TreeAssumptions& assume) {
  const Yaml document = Yaml::parse(text, file);
  if (!document.is_list() || document.items().empty())
    document.refuse("topology.yaml is a list, each item of which starts like '- topology: NAME'");
  const Yaml topology = chosen(document.items(), assume.topology);
  FabricSurvey survey = survey_tree(lines_of(topology), assume);
  if (document.items().size() > 1 && assume.topology.empty()) {
    survey.notices.push_back(fmt::format(
        "of {} topologies, {} is taken, which is {}the cluster's default; --topology names another",
        document.items().size(), in_quotes(topology_name(topology)),
        is_default(topology) ? "" : "not "));
  }
  return survey;
}

}  // namespace

extern const FabricFormat slurm_yaml_format{
    "Slurm's topology.yaml", ", a list of '- topology:' items", is_slurm_yaml, read_slurm_yaml};

}  // namespace weft
