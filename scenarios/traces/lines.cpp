#include "scenarios/traces/lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <span>
#include <system_error>
#include <utility>

#include "input/read_whole.hpp"
#include "input/text.hpp"
#include "scenarios/traces/temporary_file.hpp"

namespace weft {
namespace {

/// Enough for an alltoallv on a million ranks.
constexpr std::size_t line_limit = std::size_t{32} << 20;

bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

std::string_view first_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if(text, is_blank)};
}

/// Returns how much of `space` it has filled.
std::int64_t read_at(const std::string& path, std::int64_t offset, std::span<char> space) {
  std::error_code ignored;
  // Opening one would wait for a writer.
  if (offset == 0 && std::filesystem::is_fifo(path, ignored))
    throw InputError(
        fmt::format("'{}' is a pipe, but a trace is read many times; save it to a file", path));
  std::ifstream file;
  file.rdbuf()->pubsetbuf(nullptr, 0);
  file.open(path, std::ios::binary);
  if (file.seekg(offset).read(space.data(), std::ssize(space)) || file.eof()) return file.gcount();
  throw InputError(
      fmt::format("cannot read '{}': {}", path, std::generic_category().message(errno)));
}

}  // namespace

std::size_t buffer_share(int users) {
  constexpr std::size_t budget = std::size_t{16} << 20;
  return std::clamp<std::size_t>(budget / static_cast<std::size_t>(users), 256, 16384);
}

Lines::Lines(std::string path, Extent extent, int readers)
    : path_(std::move(path)),
      block_(buffer_share(readers)),
      offset_(extent.begin),
      end_(extent.end),
      number_(extent.lines_before) {}

bool Lines::refill() {
  buffer_.erase(0, std::exchange(unread_, 0));
  const std::size_t kept = buffer_.size();
  if (kept >= line_limit) {
    throw InputError({path_, number_ + 1},
                     fmt::format("the line passes the limit of {} MiB", line_limit >> 20));
  }
  // A line that outgrows the block doubles it, so that it is searched only a few times.
  const std::size_t room = kept < block_ / 2 ? block_ - kept : kept;
  const std::size_t wanted = std::min(room, static_cast<std::size_t>(end_ - offset_));
  if (wanted == 0) return false;
  buffer_.resize(kept + wanted);
  const std::span space = std::span(buffer_).subspan(kept);
  const std::int64_t count =
      copy_ != nullptr ? copy_->read(offset_, space) : read_at(path_, offset_, space);
  buffer_.resize(kept + static_cast<std::size_t>(count));
  if (offset_ == 0 && buffer_.starts_with("\xEF\xBB\xBF")) unread_ = 3;
  offset_ += count;
  if (count == 0) end_ = offset_;
  return count > 0;
}

bool Lines::next_line() {
  std::size_t end = buffer_.find('\n', unread_);
  while (end == std::string::npos && refill()) end = buffer_.find('\n', unread_);
  if (unread_ == buffer_.size()) return false;
  if (number_ == std::numeric_limits<int>::max()) {
    refuse(fmt::format("the file passes the limit of {} lines", number_));
  }
  ++number_;
  whole_ = end != std::string::npos;
  rest_ = std::string_view(buffer_).substr(unread_, end - unread_);
  unread_ = whole_ ? end + 1 : buffer_.size();
  if (rest_.find('\0') != std::string_view::npos) {
    refuse("this is not UTF-8 text; if it is UTF-16, binary or compressed, save it as UTF-8");
  }
  rest_ = trim(rest_);
  if (rest_.find('\r') != std::string_view::npos) {
    refuse("lines end in a carriage return alone; save the file with LF or CRLF line ends");
  }
  return true;
}

bool Lines::next() {
  while (next_line()) {
    if (copy_ != nullptr) number_ = index("line number", std::numeric_limits<int>::max());
    if (!rest_.empty() && rest_.front() != '#') return true;
  }
  rest_ = {};
  return false;
}

Extent Lines::from_here() const {
  return {offset_ - (buffer_.data() + buffer_.size() - rest_.data()), end_, number_ - 1};
}

int Lines::words_left() const {
  int count = 0;
  bool in_word = false;
  for (const char c : rest_) {
    count += static_cast<int>(!in_word && !is_blank(c));
    in_word = !is_blank(c);
  }
  return count;
}

void Lines::skip(std::size_t characters) {
  rest_.remove_prefix(characters);
  while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
}

std::string_view Lines::word(std::string_view what) {
  if (rest_.empty()) refuse(fmt::format("the line ends before the {}", what));
  const std::string_view taken = first_word(rest_);
  skip(taken.size());
  return taken;
}

bool Lines::accept(std::string_view expected) {
  if (!same_word(first_word(rest_), expected)) return false;
  skip(expected.size());
  return true;
}

std::int64_t Lines::integer(std::string_view what, std::int64_t least, std::int64_t most,
                            char unit) {
  const std::string_view text = word(what);
  const bool has_unit = unit != 0 && same_word(text.substr(text.size() - 1), {&unit, 1});
  const std::string_view digits = text.substr(0, text.size() - (has_unit ? 1 : 0));
  std::int64_t value = 0;
  if (!read_whole(digits, value)) {
    double real = 0;
    if (!read_whole(digits, real) || real != std::floor(real)) {
      refuse(fmt::format("the {} is {}, but must be a whole number", what, in_quotes(text)));
    }
    value = static_cast<std::int64_t>(std::clamp(real, -9e18, 9e18));
  }
  if (value < least)
    refuse(fmt::format("the {} is {}, but must be at least {}", what, text, least));
  if (value > most) refuse(fmt::format("the {} is {}, past the limit of {}", what, text, most));
  return value;
}

int Lines::index(std::string_view what, int count) {
  return static_cast<int>(integer(what, 0, count - 1));
}

double Lines::amount(std::string_view what) {
  const std::string_view text = word(what);
  double value = 0;
  if (!read_whole(text, value) || !std::isfinite(value) || value < 0) {
    refuse(fmt::format("the {} is {}, but must be a number from 0 up", what, in_quotes(text)));
  }
  return value;
}

void Lines::finish() const {
  if (!rest_.empty()) refuse(fmt::format("unexpected {} at the end of the line", in_quotes(rest_)));
}

Location Lines::where() const {
  return {path_, number_};
}

void Lines::refuse(const std::string& message) const {
  const bool may_be_cut = !whole_ && rest_.empty();
  throw InputError(where(), message + (may_be_cut ? "; the file may be truncated here" : ""));
}

}  // namespace weft
