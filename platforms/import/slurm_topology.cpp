#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "input/files.hpp"
#include "input/suggest.hpp"
#include "input/text.hpp"
#include "platforms/import/hostlist.hpp"
#include "platforms/import/slurm_tree.hpp"

namespace weft {
namespace {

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
    if (same_word(key, "SwitchName") || same_word(key, "BlockName")) {
      line.name = value;
      line.is_block = same_word(key, "BlockName");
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
      if (starts_with_key(statement, "BlockSizes")) continue;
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
           !starts_with_key(statement, "BlockName") && lower.find(" nodes=") == lower.npos &&
           lower.find(" switches=") == lower.npos;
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

bool is_slurm_topology(std::string_view text) {
  return std::ranges::any_of(split(text, '\n'), [](std::string_view line) {
    return starts_with_key(line, "SwitchName") || starts_with_key(line, "BlockName") ||
           included_path(line.substr(0, line.find('#')));
  });
}

FabricSurvey read_slurm_topology(std::string_view text, const std::string& file,
                                 const TreeAssumptions& assume) {
  return survey_tree(SwitchLineReader().read(text, file), assume);
}

}  // namespace

extern const FabricFormat slurm_format{"Slurm's topology.conf", ", which has SwitchName lines",
                                       is_slurm_topology, read_slurm_topology};

}  // namespace weft
