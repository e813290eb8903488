#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "input/files.hpp"
#include "input/suggest.hpp"
#include "input/text.hpp"
#include "platforms/import/hostlist.hpp"
#include "platforms/import/survey.hpp"

namespace weft {
namespace {

/// One line of the file.
struct SwitchLine {
  std::string name;
  std::vector<std::string> nodes;
  std::vector<std::string> children;
  Location where;
};

/// The lines without their comments, each joined to the next if it ends in a backslash.
std::vector<std::pair<std::string, int>> statements(std::string_view text) {
  std::vector<std::pair<std::string, int>> found;
  bool continued = false;
  int number = 0;
  for (std::string_view line : split(text, '\n')) {
    ++number;
    line = line.substr(0, line.find('#'));
    if (!continued) found.emplace_back("", number);
    std::string& statement = found.back().first;
    statement += statement.ends_with(',') || !continued ? std::string(trim(line))
                                                        : " " + std::string(trim(line));
    continued = statement.ends_with('\\');
    if (continued) statement.pop_back();
  }
  return found;
}

bool starts_with_key(std::string_view statement, std::string_view key) {
  return statement.find('=') != statement.npos &&
         same_word(trim(statement.substr(0, statement.find('='))), key);
}

SwitchLine read_line(std::string_view statement, const Location& where) {
  SwitchLine line{.where = where};
  // Slurm allows spaces round "=", so each piece between two is a value and then the next key.
  const std::vector<std::string_view> pieces = split(statement, '=');
  std::string_view key = trim(pieces.front());
  bool has_level = false;
  for (std::size_t place = 1; place < pieces.size(); ++place) {
    std::vector<std::string_view> parts = split_words(pieces[place]);
    const bool last = place + 1 == pieces.size();
    const std::string_view next_key = last || parts.empty() ? "" : parts.back();
    if (!next_key.empty()) parts.pop_back();
    std::string value = join(parts, "");
    std::erase(value, '"');
    const bool spaced = std::any_of(parts.begin(), parts.end() - (parts.empty() ? 0 : 1),
                                    [](std::string_view part) { return !part.ends_with(','); });
    if (spaced)
      throw InputError(where,
                       fmt::format("the value of {} holds a space; part names with commas", key));
    if (same_word(key, "SwitchName")) {
      line.name = value;
    } else if (same_word(key, "Nodes")) {
      line.nodes = expand_hostlist(value, where);
    } else if (same_word(key, "Switches")) {
      line.children = expand_hostlist(value, where);
    } else if (same_word(key, "Level")) {
      has_level = true;
    } else if (!same_word(key, "LinkSpeed")) {  // which has no unit, and which Slurm ignores too
      throw InputError(where,
                       fmt::format("unknown key {}; {}", in_quotes(key),
                                   suggest(key, {"SwitchName", "Nodes", "Switches", "LinkSpeed"})));
    }
    key = next_key;
  }
  if (line.name.empty())
    throw InputError(where, "a line should look like SwitchName=s0 Nodes=n[01-16]");
  // `scontrol show topology` lists all the nodes beneath a switch, not only those cabled to it.
  if (has_level && !line.children.empty()) line.nodes.clear();
  return line;
}

/// The path after "Include"; nothing for any other statement.
std::optional<std::string_view> included_path(std::string_view statement) {
  const std::vector<std::string_view> words = split_words(statement);
  if (words.size() != 2 || !same_word(words[0], "Include")) return std::nullopt;
  return words[1];
}

/// Reads a file and those that it includes.
class SwitchLineReader {
 public:
  std::vector<SwitchLine> read(std::string_view text, const std::string& file) && {
    open_ = {file};
    take(text, file);
    return std::move(lines_);
  }

 private:
  void take(std::string_view text, const std::string& file) {
    for (const auto& [statement, number] : statements(with_plain_spaces(text))) {
      const Location where{file, number};
      if (starts_with_key(statement, "BlockName")) {
        throw InputError(where,
                         "blocks do not say how nodes are cabled; import a topology/tree file, or "
                         "ibnetdiscover's output");
      }
      if (const auto path = included_path(statement)) {
        include(std::string(*path), where);
      } else if (!statement.empty() && !is_preamble(statement, where)) {
        add(read_line(statement, where));
      }
    }
  }

  /// What comes before the first switch may be a title or a shell's prompt, but no damaged line.
  [[nodiscard]] bool is_preamble(std::string_view statement, const Location& where) const {
    if (same_word(statement.substr(0, statement.find_first_of(" \t=:")), "Include")) {
      throw InputError(where, "'Include' takes a space and then one path, with no space in it");
    }
    const std::string lower = lowercase(statement);
    return lines_.empty() && !starts_with_key(statement, "SwitchName") &&
           lower.find(" nodes=") == lower.npos && lower.find(" switches=") == lower.npos;
  }

  void add(SwitchLine line) {
    names_ += line.nodes.size() + line.children.size();
    if (names_ > most_host_names) {
      throw InputError(line.where,
                       fmt::format("the file is past the limit of {} names", most_host_names));
    }
    lines_.push_back(std::move(line));
  }

  void include(const std::string& name, const Location& where) {
    constexpr std::size_t deepest = 32;
    constexpr int most_includes = 10'000;
    if (name.find_first_of("*%") != std::string::npos) {
      throw InputError(
          where,
          fmt::format("{} is a pattern; name each file in an Include of its own", in_quotes(name)));
    }
    // As in Slurm, every relative path starts from the first file's folder.
    const std::string path =
        resolve_path(name == standard_input ? "./-" : name, {open_.front(), 1});
    if (std::ranges::count(open_, destination_of(path), destination_of) > 0) {
      throw InputError(where, fmt::format("'Include' goes round in a loop, back to {}", path));
    }
    if (open_.size() > deepest || ++includes_ > most_includes) {
      throw InputError(where, fmt::format("'Include' is past the limit of {} files, nested {} deep",
                                          most_includes, deepest));
    }
    open_.push_back(path);
    take(read_text(path, where), path);
    open_.pop_back();
  }

  std::vector<std::string> open_;  // the files being read, outermost first
  std::vector<SwitchLine> lines_;
  std::size_t names_ = 0;
  int includes_ = 0;
};

/// Works out cables for a tree that says only which switches are joined.
class TreeSurveyor {
 public:
  TreeSurveyor(std::vector<SwitchLine> lines, TreeAssumptions assume)
      : lines_(std::move(lines)), assume_(assume) {}

  Survey survey() && {
    number_switches();
    join_switches();
    join_trees();
    add_nodes();
    add_trunks();
    return std::move(survey_);
  }

 private:
  void number_switches() {
    for (const SwitchLine& line : lines_) {
      if (!numbers_.emplace(line.name, numbers_.size()).second) {
        throw InputError(line.where, fmt::format("the switch {} is defined twice; join its lines",
                                                 in_quotes(line.name)));
      }
      survey_.switches.push_back(line.name);
    }
  }

  void join(std::size_t one, std::size_t other) {
    neighbours_[one].insert(other);
    neighbours_[other].insert(one);
  }

  void join_switches() {
    neighbours_.resize(lines_.size());
    for (std::size_t parent = 0; parent < lines_.size(); ++parent) {
      for (const std::string& child : lines_[parent].children) {
        const auto found = numbers_.find(child);
        if (found == numbers_.end()) {
          throw InputError(
              lines_[parent].where,
              fmt::format("no line defines the switch {}; add a SwitchName line for it",
                          in_quotes(child)));
        }
        if (found->second != parent) join(parent, found->second);
      }
    }
  }

  /// The switches that can be reached from those in `order`, nearest first. Sets their `heights`.
  std::vector<std::size_t> spread(std::vector<std::size_t> order, std::vector<int>& heights) const {
    for (const std::size_t start : order) heights[start] = 0;
    for (std::size_t done = 0; done < order.size(); ++done) {
      for (const std::size_t next : neighbours_[order[done]]) {
        if (heights[next] >= 0) continue;
        heights[next] = heights[order[done]] + 1;
        order.push_back(next);
      }
    }
    return order;
  }

  std::vector<std::size_t> from_leaves_up(std::vector<int>& heights) const {
    std::vector<std::size_t> leaves;
    for (std::size_t number = 0; number < lines_.size(); ++number) {
      if (!lines_[number].nodes.empty()) leaves.push_back(number);
    }
    heights.assign(lines_.size(), -1);
    return spread(leaves, heights);
  }

  /// Slurm lets a file hold several trees, and then runs no job across them.
  void join_trees() {
    std::vector<int> heights;
    const std::vector<std::size_t> order = from_leaves_up(heights);
    std::vector<int> reached(lines_.size(), -1);
    std::vector<std::size_t> tops;
    std::vector<std::size_t> leaves;
    for (std::size_t place = order.size(); place-- > 0;) {
      if (reached[order[place]] >= 0) continue;
      tops.push_back(order[place]);
      const std::vector<std::size_t> tree = spread({order[place]}, reached);
      leaves.push_back(
          *std::ranges::find_if(tree, [&](std::size_t at) { return heights[at] == 0; }));
    }
    if (tops.size() < 2 || are_rails()) return;
    if (!assume_.add_root) {
      const SwitchLine& one = lines_[leaves.back()];
      const SwitchLine& other = lines_[leaves[leaves.size() - 2]];
      throw InputError(
          other.where,
          fmt::format("the fabric is disconnected: it has {} trees, and {} on {} cannot reach {} "
                      "on {}; add the "
                      "switches that join them, or pass --add-root to assume one",
                      tops.size(), other.nodes.front(), other.name, one.nodes.front(), one.name));
    }
    std::string name = "assumed-root";
    while (numbers_.contains(name)) name += "_";
    survey_.switches.push_back(name);
    survey_.notices.push_back(
        fmt::format("the switch {} is added above {} trees", name, tops.size()));
    lines_.push_back({name});
    neighbours_.emplace_back();
    for (const std::size_t top : tops) join(top, lines_.size() - 1);
  }

  /// Whether every node is listed more than once, as where each rail has a tree of its own.
  [[nodiscard]] bool are_rails() const {
    std::map<std::string_view, int> listings;
    for (const SwitchLine& line : lines_) {
      for (const std::string& node : line.nodes) ++listings[node];
    }
    return std::ranges::all_of(listings, [](const auto& listing) { return listing.second > 1; });
  }

  void add_nodes() {
    std::map<std::string_view, std::size_t> places;
    for (const SwitchLine& line : lines_) {
      std::set<std::string_view> listed;
      for (const std::string& node : line.nodes) {
        if (numbers_.contains(node)) {
          throw InputError(line.where,
                           fmt::format("{} is a switch; list it under Switches", in_quotes(node)));
        }
        if (!listed.insert(node).second) continue;
        const auto [place, fresh] = places.emplace(node, survey_.nodes.size());
        if (fresh) survey_.nodes.push_back({node});
        ++survey_.nodes[place->second].cards;
        survey_.cables.push_back({node, line.name});
      }
    }
  }

  /// Each switch gets as many cables up as come to it from below, shared among its parents.
  void add_trunks() {
    std::vector<int> heights;
    std::vector<double> below(lines_.size());
    const std::size_t node_cables = survey_.cables.size();
    for (const std::size_t at : from_leaves_up(heights)) {
      below[at] += static_cast<double>(lines_[at].nodes.size()) / assume_.oversubscription;
      const auto is_parent = [&](std::size_t other) {
        return std::pair(heights[other], other) > std::pair(heights[at], at);
      };
      const auto parents = static_cast<double>(std::ranges::count_if(neighbours_[at], is_parent));
      for (const std::size_t other : neighbours_[at]) {
        if (!is_parent(other)) continue;
        const auto count = static_cast<int>(std::ceil(below[at] / parents));
        if (heights[other] > heights[at]) below[other] += below[at] / parents;
        survey_.cables.push_back({lines_[at].name, lines_[other].name, "", count});
      }
    }
    if (survey_.cables.size() == node_cables) return;
    survey_.notices.push_back(fmt::format(
        "topology.conf does not count the cables between switches, so a {:g}:1 tree is assumed; "
        "--oversubscription sets another",
        assume_.oversubscription));
  }

  std::vector<SwitchLine> lines_;
  TreeAssumptions assume_;
  std::map<std::string, std::size_t> numbers_;
  std::vector<std::set<std::size_t>> neighbours_;
  Survey survey_;
};

bool is_slurm_topology(std::string_view text) {
  return std::ranges::any_of(split(text, '\n'), [](std::string_view line) {
    return starts_with_key(line, "SwitchName") || starts_with_key(line, "BlockName") ||
           included_path(line.substr(0, line.find('#')));
  });
}

Survey read_slurm_topology(std::string_view text, const std::string& file, TreeAssumptions assume) {
  return TreeSurveyor(SwitchLineReader().read(text, file), assume).survey();
}

}  // namespace

extern const FabricFormat slurm_format{"Slurm's topology.conf", ", which has SwitchName lines",
                                       is_slurm_topology, read_slurm_topology};

}  // namespace weft
