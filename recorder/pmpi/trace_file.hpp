#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

namespace weft::pmpi {

/// Text in which a space follows each word.
class Words {
 public:
  template <class... Values>
  Words& add(const Values&... values) {
    (append(values), ...);
    return *this;
  }
  void clear() { text_.clear(); }
  [[nodiscard]] const std::string& text() const { return text_; }

 protected:
  std::string text_;

 private:
  void append(const Words& words) { text_ += words.text_; }
  void append(std::string_view word) { (text_ += word) += ' '; }
  void append(std::int64_t number) {
    std::array<char, 24> digits;
    char* end = std::to_chars(digits.begin(), digits.end() - 1, number).ptr;
    *end++ = ' ';
    text_.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
  }
};

/// One rank's file. If it cannot be written it says so once, and the program goes on unrecorded.
class TraceFile : public Words {
 public:
  void create(std::string path);
  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  void end_line() { text_.back() = '\n'; }
  /// Writes what is held. What follows the position `tail` will be written over.
  void save(std::int64_t tail);
  void close();

  /// Where the next word will stand.
  [[nodiscard]] std::int64_t position() const { return written_ + std::ssize(text_); }
  /// Replaces part of an earlier line, once it is known what became of its request.
  void amend(std::int64_t position, std::string_view text);

 private:
  void write_at(std::int64_t position, std::string_view text);
  void give_up();

  std::string path_;
  int descriptor_ = -1;
  std::int64_t written_ = 0;
  std::int64_t length_ = 0;  // with the tail
};

}  // namespace weft::pmpi
