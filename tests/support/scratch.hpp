#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// A temporary folder, removed with its contents, in which to run the built executable.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ + "/" + name; }
  /// Makes any folders in `name`, and returns the file's path.
  std::string write(const std::string& name, std::string_view text);
  [[nodiscard]] std::string read(const std::string& name) const;
  /// Sorted.
  [[nodiscard]] std::vector<std::string> files() const;

  /// Runs a shell command in the folder, with `weft` on its PATH. JSON output can be read back with
  /// Yaml::parse.
  [[nodiscard]] Outcome run(const std::string& command) const;

 private:
  std::string folder_;
};

/// The message of the InputError that `action` throws, or "not refused".
std::string refusal_of(const std::function<void()>& action);

/// For `CHECK(text == Has{"a", "b"})`, which shows the whole text if a piece is missing.
struct Has {
  Has(std::initializer_list<std::string> pieces) : pieces(pieces) {}

  std::vector<std::string> pieces;
};

bool operator==(const std::string& text, const Has& has);
doctest::String toString(const Has& has);

}  // namespace weft
