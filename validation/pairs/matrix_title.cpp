#include "validation/pairs/matrix_title.hpp"

#include <bit>
#include <regex>

#include "input/text.hpp"
#include "scenarios/benchmark.hpp"

namespace weft {

void MatrixTitle::read(std::string_view line) {
  constexpr std::size_t longest_title = 300;
  // "100 Gb/s" is the link's rate and "under 2 us" a limit; neither is the figures' unit.
  static const std::regex quantity(
      R"(\b\d[\d.]* ?([kmgt]i?(b|bits?|bytes?)(/s(ec)?|ps)|[num]s(ec)?)\b)", std::regex::icase);
  static const std::regex message(
      R"((?:^|[^\w.,])(\d{1,3}(?:,\d{3})+|\d{1,8})[ -]?(?:([kKM])i?B|([kKM])|B|[bB]ytes?)(?![\w/]))");
  static const std::regex name(R"([a-z]+(_[a-z]+)+)");
  static const std::regex both_ways(R"(\bbi-?(directional|dir|bw)\b)");
  const std::string text =
      std::regex_replace(std::string(line.substr(0, longest_title)), quantity, " ");
  if (!scale) scale = reading::scale_in(text);

  const std::string lower = lowercase(text);
  for (std::sregex_iterator word(lower.begin(), lower.end(), name), end; word != end; ++word) {
    if (benchmark.empty() && Benchmark::is_builtin(word->str())) benchmark = word->str();
  }
  if (benchmark.empty() && std::regex_search(lower, both_ways)) benchmark = "osu_bibw";

  std::smatch found;
  if (size || !std::regex_search(text, found, message)) return;
  const std::string prefix = found.str(2) + found.str(3);
  size = reading::size_in(found.str(1), prefix.empty() ? 1 : prefix == "M" ? 1 << 20 : 1 << 10);
  // A node's memory, or a cable of "3M", is no message.
  if (size &&
      (*size == 0_B || *size > 64_MiB ||
       (found[3].matched && !std::has_single_bit(std::strtoul(found.str(1).c_str(), nullptr, 10)))))
    size.reset();
}

}  // namespace weft
