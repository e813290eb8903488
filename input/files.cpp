#include "input/files.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <random>

#include "input/file_guard.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_file = std::size_t{256} << 20;

std::string last_error() {
  return std::generic_category().message(errno);
}

void normalise(std::string& text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::size_t kept = 0;
  bool after_return = false;
  for (auto i = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0; i < text.size();
       ++i) {
    const char c = text[i];
    if (c != '\n' || !after_return) text[kept++] = c == '\r' ? '\n' : c;
    after_return = c == '\r';
  }
  text.resize(kept);
}

/// Leaves the reason for a failure in errno.
bool write_in_place(const std::string& path, std::string_view text) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) return false;
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  return std::fclose(file) == 0 && written;
}

std::string read_once(const std::string& path, const Location& named_at) {
  const auto unreadable = [&](const std::string& why) {
    return InputError(named_at, fmt::format("cannot read '{}': {}", input_name(path), why));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      path == standard_input ? stdin : std::fopen(path.c_str(), "rb"),
      [](std::FILE* opened) { return opened == stdin ? 0 : std::fclose(opened); });
  if (!file) throw unreadable(last_error());

  std::string text;
  std::array<char, 1 << 16> block{};
  while (const auto count = std::fread(block.data(), 1, block.size(), file.get())) {
    const std::string_view piece(block.data(), count);
    if (piece.find('\0') != std::string_view::npos) {
      throw unreadable("it is not UTF-8 text; if it is UTF-16 or compressed, save it as UTF-8");
    }
    if (text.size() + count > largest_file) {
      throw unreadable(fmt::format("it is past the limit of {} MiB", largest_file >> 20));
    }
    text += piece;
  }
  if (std::ferror(file.get()) != 0) throw unreadable(last_error());
  normalise(text);
  return text;
}

}  // namespace

std::string input_name(const std::string& path) {
  return path == standard_input ? "stdin" : path;
}

std::string read_text(const std::string& path, const Location& named_at) {
  note_input(path);
  std::error_code ignored;
  if (path != standard_input && !fs::is_fifo(path, ignored)) return read_once(path, named_at);
  // A pipe belongs to the whole process, and gives its text only once.
  static std::mutex mutex;
  static std::map<std::string, std::string> drained;
  const std::lock_guard lock(mutex);
  if (!drained.contains(path)) drained.emplace(path, read_once(path, named_at));
  return drained.at(path);
}

bool is_file(const std::string& path) {
  if (path == standard_input) return true;
  std::error_code ignored;
  const auto status = fs::status(path, ignored);
  return fs::exists(status) && !fs::is_directory(status);
}

std::string resolve_path(const std::string& path, const Location& named_at) {
  std::error_code ignored;
  if (named_at.line == 0 || path == standard_input || fs::is_fifo(named_at.file, ignored))
    return path;
  return (fs::path(named_at.file).parent_path() / path).string();
}

void make_folder(const std::string& path, const Location& named_at) {
  if (path.empty() || is_file(path)) {
    throw InputError(named_at,
                     fmt::format("'{}' is not a folder; name a folder, new or old", path));
  }
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw IoError(fmt::format("cannot make the folder '{}': {}", path, error.message()));
}

void require_place_for(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    throw IoError(fmt::format("cannot write '{}': it is a folder; name a file", path));
  }
  if (folder.empty() || fs::is_directory(folder, ignored)) return;
  throw IoError(fmt::format("cannot write '{}': there is no folder '{}'", path, folder.string()));
}

std::string destination_of(const std::string& path) {
  constexpr int most_links = 40;  // as in Linux
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  for (int links = 0; links < most_links && fs::is_symlink(target, error); ++links) {
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  const fs::path plain = fs::weakly_canonical(target, error);
  return error ? path : plain.string();
}

void write_text(const std::string& path, std::string_view text) {
  refuse_if_input(path, {});
  const auto unwritable = [&] {
    return IoError(fmt::format("cannot write '{}': {}", path, last_error()));
  };
  std::error_code error;
  const auto status = fs::status(path, error);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    // A device or a pipe is written to, not replaced.
    if (!write_in_place(path, text)) throw unwritable();
    return;
  }

  const std::string target = destination_of(path);
  const std::string temporary = fmt::format("{}.{:08x}.part", target, std::random_device()());
  shielded([&] {
    if (write_in_place(temporary, text) && std::rename(temporary.c_str(), target.c_str()) == 0)
      return;
    const int cause = errno;
    fs::remove(temporary, error);
    errno = cause;
    throw unwritable();
  });
}

}  // namespace weft
