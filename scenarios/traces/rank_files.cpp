#include "scenarios/traces/rank_files.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "input/files.hpp"
#include "scenarios/shape.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

/// smpirun writes paths from its working folder, which is seldom ours.
std::string listed_file(const Lines& index) {
  const fs::path listed = index.rest();
  const fs::path folder = fs::path(index.where().file).parent_path();
  for (const fs::path& path :
       {folder / listed, folder / listed.parent_path().filename() / listed.filename(), listed}) {
    if (is_file(path)) return path;
  }
  index.refuse(fmt::format("there is no file '{}'; keep the ranks' files beside their index",
                           (folder / listed).string()));
}

bool is_action(const Lines& lines) {
  const std::string_view line = lines.rest();
  const std::size_t after_digits = line.find_first_not_of("0123456789");
  return after_digits > 0 && after_digits == line.find_first_of(" \t");
}

/// Calls `visit(rank, line)`, with the line as it is to stand in the copy.
template <class Visit>
void for_each_action(const std::string& path, Visit visit) {
  for (Lines lines(path); lines.next();) {
    const std::string numbered = fmt::format("{} {}\n", lines.number(), lines.rest());
    visit(static_cast<std::size_t>(lines.index("rank", rank_limit)), numbered);
  }
}

}  // namespace

RankFiles::RankFiles(const std::string& path) {
  Lines first(path);
  if (!first.next()) first.refuse("the trace is empty");
  if (is_action(first)) {
    files_ = {path};
  } else {
    read_index(first);
  }
  if (files_.size() == 1) regroup();
}

void RankFiles::read_index(Lines& index) {
  do {
    if (files_.size() == rank_limit) {
      index.refuse(fmt::format("the trace passes the limit of {} ranks", rank_limit));
    }
    files_.push_back(listed_file(index));
  } while (index.next());
}

void RankFiles::regroup() {
  std::vector<std::int64_t> lengths;
  for_each_action(files_[0], [&](std::size_t rank, const std::string& line) {
    if (rank >= lengths.size()) lengths.resize(rank + 1);
    lengths[rank] += std::ssize(line);
  });
  if (lengths.empty()) throw InputError({files_[0]}, "the trace is empty");
  std::int64_t offset = 0;
  for (const std::int64_t length : lengths) {
    extents_.push_back({offset, offset});
    offset += length;
  }

  copy_ = std::make_unique<TemporaryFile>();
  std::vector<std::string> buffers(lengths.size());
  const auto flush = [&](std::size_t rank) {
    std::string& text = buffers[rank];
    copy_->write(extents_[rank].end, text);
    extents_[rank].end += std::ssize(text);
    text.clear();
  };
  for_each_action(files_[0], [&](std::size_t rank, const std::string& line) {
    if ((buffers.at(rank) += line).size() >= buffer_share(ranks())) flush(rank);
  });
  for (std::size_t rank = 0; rank < buffers.size(); ++rank) flush(rank);
}

int RankFiles::ranks() const {
  return static_cast<int>(copy_ ? extents_.size() : files_.size());
}

const std::string& RankFiles::file(int rank) const {
  return files_[copy_ ? 0 : static_cast<std::size_t>(rank)];
}

Lines RankFiles::lines(int rank) const {
  if (!copy_) return Lines(file(rank), {}, ranks());
  Lines lines(file(rank), extents_[static_cast<std::size_t>(rank)], ranks());
  lines.read_from(*copy_);
  return lines;
}

}  // namespace weft
