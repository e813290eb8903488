#include "recorder/pmpi/trace_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

namespace weft::pmpi {

void TraceFile::create(std::string path) {
  path_ = std::move(path);
  descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) give_up();
}

void TraceFile::save(std::int64_t tail) {
  // One write, so that the file is whole whenever the rank is killed.
  if (position() < length_) text_.append(static_cast<std::size_t>(length_ - position()), '\n');
  write_at(written_, text_);
  length_ = position();
  written_ = tail;
  text_.clear();
}

void TraceFile::close() {
  save(position());
  if (!is_open()) return;
  if (ftruncate(descriptor_, written_) != 0 || ::close(std::exchange(descriptor_, -1)) != 0)
    give_up();
}

void TraceFile::amend(std::int64_t position, std::string_view text) {
  if (position < written_) return write_at(position, text);
  text_.replace(static_cast<std::size_t>(position - written_), text.size(), text);
}

void TraceFile::write_at(std::int64_t position, std::string_view text) {
  while (descriptor_ >= 0 && !text.empty()) {
    const ssize_t count = pwrite(descriptor_, text.data(), text.size(), position);
    if (count >= 0) {
      position += count;
      text.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno != EINTR) {
      give_up();
    }
  }
}

void TraceFile::give_up() {
  std::fprintf(stderr, "weft: cannot record to %s: %s\n", path_.c_str(),
               errno == EEXIST
                   ? "the command has started a second MPI job, and only the first is kept"
                   : std::strerror(errno));
  if (descriptor_ >= 0) ::close(std::exchange(descriptor_, -1));
}

}  // namespace weft::pmpi
