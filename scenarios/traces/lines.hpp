#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "sim/error.hpp"

namespace weft {

class TemporaryFile;

/// A stretch of a file.
struct Extent {
  std::int64_t begin = 0;
  std::int64_t end = std::numeric_limits<std::int64_t>::max();
  int lines_before = 0;
};

/// Reads a file of any length a line at a time, and the line a word at a time. The file is open
/// only while the buffer is filled, so there may be a reader for each of a million ranks.
class Lines {
 public:
  /// `readers` is how many there will be at once; they share a fixed budget of memory.
  explicit Lines(std::string path, Extent extent = {}, int readers = 1);
  Lines(Lines&&) = default;  // only before the first line

  /// Reads `copy` in place of the file. Each of its lines starts with the number that it had there.
  void read_from(const TemporaryFile& copy) { copy_ = &copy; }

  /// Moves to the next line that is neither blank nor a # comment. False at the end.
  bool next();
  /// What is left of the line, trimmed.
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] int words_left() const;
  [[nodiscard]] int number() const { return number_; }
  /// Whether the line has its line end.
  [[nodiscard]] bool whole() const { return whole_; }
  /// From what is left of this line to the end.
  [[nodiscard]] Extent from_here() const;

  // Each takes something from the line, and refuses if it is missing or wrong, calling it `what`.
  std::string_view word(std::string_view what);
  /// May be written as 1e6, and may end in `unit`.
  std::int64_t integer(std::string_view what, std::int64_t least, std::int64_t most, char unit = 0);
  int index(std::string_view what, int count);
  /// Finite and not negative.
  double amount(std::string_view what);

  /// Takes the next word if it is `expected`, in any letter case.
  bool accept(std::string_view expected);
  void skip(std::size_t characters);
  void skip_rest() { skip(rest_.size()); }
  /// Refuses anything that is left.
  void finish() const;

  [[nodiscard]] Location where() const;
  [[noreturn]] void refuse(const std::string& message) const;

 private:
  bool next_line();
  bool refill();

  std::string path_;
  const TemporaryFile* copy_ = nullptr;
  std::string buffer_;
  std::size_t block_;
  std::size_t unread_ = 0;  // in the buffer
  std::int64_t offset_;     // in the file, of the buffer's end
  std::int64_t end_;
  std::string_view rest_;
  int number_;
  bool whole_ = true;
};

/// How many bytes each of `users` may buffer.
std::size_t buffer_share(int users);

}  // namespace weft
