#include "recorder/source_lines.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

namespace weft {

void add_source_lines(const std::string& folder, const SourceFinder& find) {
  constexpr std::uintmax_t longest_tail = 1 << 20;
  std::map<std::string, std::string> known;  // by the line that gives the place
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::fstream file(entry.path());
    const std::uintmax_t length = std::min(entry.file_size(), longest_tail);
    const auto start = static_cast<std::streamoff>(entry.file_size() - length);
    std::string tail(length, 0);
    file.seekg(start).read(tail.data(), std::ssize(tail));
    const std::size_t code = tail.rfind("\ncode: ");
    const std::size_t end = tail.rfind("\nend\n");
    if (code == std::string::npos || end == std::string::npos) continue;
    const auto [source, is_new] =
        known.try_emplace(tail.substr(code, tail.find('\n', code + 1) - code));
    if (is_new) {
      std::istringstream words(source->first);
      std::string binary;
      std::uint64_t place = 0;
      std::getline(words >> binary >> place >> std::ws, binary);
      source->second = find(binary, place);
    }
    if (source->second.empty()) continue;
    file.seekp(start + static_cast<std::streamoff>(end))
        << "\nsource: " << source->second << "\nend\n";
  }
}

}  // namespace weft
