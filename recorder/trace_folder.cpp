#include "recorder/trace_folder.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "input/file_guard.hpp"
#include "input/files.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

bool is_rank_file(const fs::directory_entry& entry) {
  return entry.is_regular_file() && entry.path().extension() == ".calls" &&
         entry.path().filename().string().starts_with("rank-");
}

void refuse_unless_recording(const std::string& path, bool spares_inputs = true) {
  std::error_code error;
  if (!fs::exists(path, error)) return;
  if (!fs::is_directory(path)) {
    throw InputError(
        fmt::format("'{}' is a file, and a recording is a folder; name another", path));
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
    if (spares_inputs) refuse_if_input(entry.path(), {});
    if (is_rank_file(entry)) continue;
    throw InputError(
        fmt::format("'{}' holds '{}', which is no part of a recording; name a new folder", path,
                    entry.path().filename().string()));
  }
}

void check_written(const std::string& path, const std::error_code& error) {
  if (error) throw IoError(fmt::format("cannot write '{}': {}", path, error.message()));
}

/// So that a link is followed and not replaced, and "run/" has a name to add to.
std::string own_name(const std::string& path) {
  if (path.empty()) throw InputError("the folder's name is empty");
  if (path == standard_input) throw InputError("'-' is standard input; name a folder to write");
  fs::path name = fs::path(path).lexically_normal();
  if (!name.has_filename()) name = name.parent_path();
  std::error_code ignored;
  if (fs::equivalent(name, ".", ignored)) {
    throw InputError("a recording needs a folder of its own; name one, as in -o app.trace");
  }
  return fs::is_symlink(name, ignored) ? fs::weakly_canonical(name) : name;
}

}  // namespace

TraceFolder::TraceFolder(const std::string& path)
    : path_(own_name(path)), partial_(path_ + ".partial") {
  refuse_unless_recording(path_);
  refuse_unless_recording(partial_);
  std::error_code error;
  fs::remove_all(partial_, error);
  if (!error) fs::create_directories(partial_, error);
  check_written(partial_, error);
}

TraceFolder::~TraceFolder() {
  std::error_code ignored;
  fs::remove(partial_, ignored);
}

bool TraceFolder::is_empty() const {
  return fs::is_empty(partial_);
}

void TraceFolder::commit() const {
  // It may have been read since, but only to see whether it is worth keeping.
  refuse_unless_recording(path_, false);
  std::error_code error;
  fs::remove_all(path_, error);
  if (!error) fs::rename(partial_, path_, error);
  check_written(path_, error);
}

}  // namespace weft
