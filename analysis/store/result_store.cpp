#include "analysis/store/result_store.hpp"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "analysis/store/digest.hpp"
#include "input/files.hpp"

namespace weft {

ResultStore::ResultStore(std::string folder, const std::string& build, const std::string& engine,
                         const Location& named_at)
    : folder_(std::move(folder)),
      heading_(fmt::format("format: 1\nprogram: {}\nengine: {}\n", build, engine)) {
  make_folder(folder_, named_at);
}

std::string ResultStore::path_of(const std::string& key) const {
  return fmt::format("{}/{}.point", folder_, text_digest(heading_ + key));
}

std::string ResultStore::contents(const std::string& key, const std::string& record) const {
  return fmt::format("{}{}checksum: {}\n\n{}", heading_, key, text_digest(record), record);
}

std::optional<std::string> ResultStore::find(const std::string& key) const {
  std::ostringstream bytes;
  bytes << std::ifstream(path_of(key), std::ios::binary).rdbuf();
  const std::string text = std::move(bytes).str();
  std::string record = text.substr(std::min(text.size(), contents(key, "").size()));
  if (text != contents(key, record)) return std::nullopt;
  return record;
}

void ResultStore::keep(const std::string& key, const std::string& record) {
  write_text(path_of(key), contents(key, record));
}

}  // namespace weft
