// Yaml from and to text: the only file that knows yaml-cpp.

#include <fmt/core.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#include "input/text.hpp"
#include "input/yaml.hpp"

namespace weft {
namespace {

constexpr std::size_t largest_text = std::size_t{32} << 20;
constexpr std::size_t deepest_nesting = 200;
constexpr std::size_t most_aliased_values = 1'000'000;
constexpr std::size_t longest_flow_line = 72;

[[noreturn]] void refuse_nesting(const Location& where) {
  throw InputError(where, fmt::format("nesting is past the limit of {} levels", deepest_nesting));
}

/// Builds values from the parser's events. An alias shares its anchor's value, but is charged for
/// a copy, since whoever reads the document will walk it.
class Builder final : public YAML::EventHandler {
 public:
  /// With `numbered` off, every value is located at `source` alone.
  Builder(std::string source, bool numbered) : source_(std::move(source)), numbered_(numbered) {}

  [[nodiscard]] const Yaml& root() const { return root_; }
  [[nodiscard]] Location at(const YAML::Mark& mark) const {
    return {source_, numbered_ ? std::max(mark.line, 0) + 1 : 0};
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // The parser marks a missing value at whatever follows it.
    const bool after_key = !open_.empty() && open_.back().is_map && open_.back().values.size() % 2;
    add({Yaml::scalar("", after_key ? open_.back().values.back().where() : at(mark))}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    constexpr std::size_t characters_per_value = 64;
    add({Yaml::scalar(text, at(mark)), 1 + text.size() / characters_per_value}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      throw InputError(at(mark), "an alias inside its own anchor would nest without limit");
    }
    aliased_ += found->second.size;
    if (aliased_ > most_aliased_values) {
      throw InputError(
          at(mark), fmt::format("aliases expand past the limit of {} values", most_aliased_values));
    }
    check_depth(found->second.depth, mark);
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, false);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, true);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Built {
    Yaml value;
    std::size_t size = 1;
    std::size_t depth = 0;
  };

  struct Open {
    Location where;
    YAML::anchor_t anchor;
    bool is_map;
    std::vector<Yaml> values;  // of a map: keys and values in turn
    std::size_t size = 1;
    std::size_t depth = 1;
  };

  void check_depth(std::size_t more, const YAML::Mark& mark) const {
    if (open_.size() + more > deepest_nesting) refuse_nesting(at(mark));
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor, bool is_map) {
    check_depth(1, mark);
    open_.push_back({at(mark), anchor, is_map});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    add({done.is_map ? Yaml::map(pair_up(done.values), done.where)
                     : Yaml::list(std::move(done.values), done.where),
         done.size, done.depth},
        done.anchor);
  }

  void add(const Built& built, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = built;
    if (open_.empty()) {
      if (root_ && built.value.is_blank()) return;
      if (root_ && !root_.is_blank()) {
        built.value.refuse("a second YAML document starts here; keep one in each file");
      }
      root_ = built.value;
      return;
    }
    Open& parent = open_.back();
    parent.values.push_back(built.value);
    parent.size += built.size;
    parent.depth = std::max(parent.depth, built.depth + 1);
  }

  static std::vector<Yaml::Entry> pair_up(const std::vector<Yaml>& values) {
    std::vector<Yaml::Entry> entries;
    std::vector<Yaml> merged;
    std::unordered_set<std::string_view> keys;
    for (std::size_t i = 0; i + 1 < values.size(); i += 2) {
      const std::string& key = values[i].text();
      const Yaml& value = values[i + 1];
      if (!keys.insert(key).second) {
        values[i].refuse(fmt::format("the key {} is given twice; keep one", in_quotes(key)));
      }
      if (key == "<<") {
        merged = value.is_list() ? value.items() : std::vector{value};
      } else {
        entries.push_back({key, value, values[i].where()});
      }
    }
    for (const Yaml& other : merged) {
      for (const auto& entry : other.entries()) {
        if (keys.insert(entry.key).second) entries.push_back(entry);
      }
    }
    return entries;
  }

  std::string source_;
  bool numbered_;
  Yaml root_;
  std::vector<Open> open_;
  std::unordered_map<YAML::anchor_t, Built> anchors_;
  std::size_t aliased_ = 0;
};

/// Refuses what yaml-cpp would misread, describe badly, or take gigabytes to refuse.
void check_lines(std::string_view text, const std::string& file) {
  // Brackets in comments and quotes count too, so this is far looser than the limit on nesting.
  constexpr std::ptrdiff_t most_open_brackets = 10'000;
  std::ptrdiff_t open_brackets = 0;
  Location where{file};
  for (const auto line : split(text, '\n')) {
    ++where.line;
    const auto content = trim(line);
    // A tab counts as no indentation at all, which would quietly move a key to another map.
    if (line.starts_with('\t') && !content.empty() && !content.starts_with('#')) {
      throw InputError(where, "YAML cannot be indented with tabs; use spaces");
    }
    if (line.starts_with("```")) {
      throw InputError(where, "this is a Markdown fence, not YAML; remove the lines with ```");
    }
    for (const char c : line) {
      open_brackets +=
          static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
      if (open_brackets > most_open_brackets) refuse_nesting(where);
    }
  }
}

Yaml build(std::string_view text, Builder& builder) {
  const Location start = builder.at({});
  if (text.size() > largest_text) {
    throw InputError(start, fmt::format("YAML is past the limit of {} MiB", largest_text >> 20));
  }
  std::istringstream stream{with_plain_spaces(text)};
  try {
    YAML::Parser parser(stream);
    // At a stray comma the parser finds empty documents for ever.
    constexpr int most_documents = 8;
    for (int count = 0; parser.HandleNextDocument(builder); ++count) {
      if (count == most_documents) throw InputError(start, "not valid YAML: a stray comma or ---");
    }
  } catch (const YAML::Exception& error) {
    throw InputError(builder.at(error.mark),
                     fmt::format("not valid YAML: {}; check the indentation and brackets up to "
                                 "here, and quote any value that holds ': '",
                                 error.msg));
  }
  return builder.root() ? builder.root() : Yaml::scalar("", start);
}

/// Whether a list or map holds only scalars, and few enough for one line.
bool fits_one_line(const Yaml& value) {
  std::size_t length = 0;
  const auto fits = [&](const Yaml& child, std::size_t key_length) {
    return child.is_scalar() &&
           (length += key_length + child.text().size() + 2) < longest_flow_line;
  };
  if (value.is_list()) {
    return std::ranges::all_of(value.items(), [&](const Yaml& item) { return fits(item, 0); });
  }
  return std::ranges::all_of(value.entries(), [&](const Yaml::Entry& entry) {
    return fits(entry.value, entry.key.size() + 2);
  });
}

void emit(const Yaml& value, YAML::Emitter& out, bool top) {
  if (!value.is_list() && !value.is_map()) {
    out << (value ? value.text() : "");
    return;
  }
  if (!top && fits_one_line(value)) out << YAML::Flow;
  if (value.is_list()) {
    out << YAML::BeginSeq;
    for (const Yaml& item : value.items()) emit(item, out, false);
    out << YAML::EndSeq;
    return;
  }
  out << YAML::BeginMap;
  for (const auto& entry : value.entries()) {
    out << YAML::Key << entry.key << YAML::Value;
    emit(entry.value, out, false);
  }
  out << YAML::EndMap;
}

}  // namespace

Yaml Yaml::parse(std::string_view text, const std::string& file) {
  Builder builder(file, true);
  if (text.size() <= largest_text) check_lines(text, file);
  return build(text, builder);
}

Yaml Yaml::argument(const std::string& text, const Location& where) {
  const auto value = trim(text);
  if (!value.starts_with('[') && !value.starts_with('{')) return scalar(std::string(value), where);
  Builder builder(where.text(), false);
  return build(value, builder);
}

std::string Yaml::dump() const {
  YAML::Emitter out;
  emit(*this, out, true);
  return std::string(out.c_str()) + "\n";
}

std::string Yaml::dump_line() const {
  if (is_scalar()) return text();
  YAML::Emitter out;
  out << YAML::Flow;
  emit(*this, out, true);
  return out.c_str();
}

}  // namespace weft
