#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/error.hpp"

namespace weft {

/// An immutable YAML value that knows where it was written. Cheap to copy and safe to share between
/// threads. Asking for the wrong kind of value throws an InputError at its location.
class Yaml {
 public:
  struct Entry;

  /// A value that is absent.
  Yaml();
  /// Refuses bad syntax, repeated keys, and nesting or alias expansion past the limits.
  static Yaml parse(std::string_view text, const std::string& file);
  /// A value typed on a command line: a list or map if it starts like one, else a scalar.
  static Yaml argument(const std::string& text, const Location& where);
  static Yaml scalar(std::string text, Location where = {});
  static Yaml list(std::vector<Yaml> items, Location where = {});
  static Yaml map(std::vector<Entry> entries, Location where = {});

  /// False if absent. A key with nothing after it is present, as an empty scalar.
  explicit operator bool() const;
  [[nodiscard]] bool is_scalar() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_map() const;
  /// A scalar with no text.
  [[nodiscard]] bool is_blank() const;
  [[nodiscard]] const Location& where() const;

  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] const std::vector<Yaml>& items() const;
  /// In the order written.
  [[nodiscard]] const std::vector<Entry>& entries() const;

  /// The key as written here or, failing that, in another letter case; else absent.
  [[nodiscard]] Yaml find(std::string_view key) const;
  [[nodiscard]] Yaml require(std::string_view key) const;
  /// Refuses any other key, and suggests the nearest of these.
  void allow_only(const std::vector<std::string_view>& keys) const;
  /// The index of the scalar among `choices`, in any letter case; else refuses with a suggestion.
  [[nodiscard]] std::size_t choice(const std::vector<std::string_view>& choices) const;

  [[noreturn]] void refuse(const std::string& message) const;

  /// As YAML text that parses back to the same value.
  [[nodiscard]] std::string dump() const;
  /// The same on one line; a scalar is its bare text.
  [[nodiscard]] std::string dump_line() const;

 private:
  struct Node;
  explicit Yaml(Node node);
  [[nodiscard]] const Node& node() const;
  [[noreturn]] void refuse_kind(const char* expected) const;

  std::shared_ptr<const Node> node_;
};

struct Yaml::Entry {
  std::string key;
  Yaml value;
  Location where;  // of the key
};

}  // namespace weft
