#include "analysis/store/digest.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <fstream>

#include "sim/error.hpp"

namespace weft {

std::string text_digest(std::string_view text) {
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

std::string file_digest(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(std::size_t{1} << 16, '\0');
  std::string digest;
  while (file) {
    file.read(block.data(), static_cast<std::streamsize>(block.size()));
    digest += text_digest({block.data(), static_cast<std::size_t>(file.gcount())});
    digest = text_digest(digest);
  }
  if (!file.eof()) throw IoError(fmt::format("cannot read '{}'", path));
  return digest;
}

}  // namespace weft
