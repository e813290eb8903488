#include "input/suggest.hpp"

#include <algorithm>
#include <numeric>

#include "input/text.hpp"

namespace weft {
namespace {

constexpr std::size_t most_listed = 40;

/// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string_view> nearest(std::string_view word,
                                        const std::vector<std::string_view>& known) {
  constexpr std::size_t longest_word = 200;
  if (word.size() > longest_word) return std::nullopt;
  const std::string typed = lowercase(word);
  std::optional<std::string_view> best;
  std::size_t least = std::clamp<std::size_t>(word.size() / 3, 1, 3) + 1;
  for (const auto candidate : known) {
    const auto distance = edit_distance(typed, lowercase(candidate));
    if (distance < least && distance < word.size()) {
      least = distance;
      best = candidate;
    }
  }
  if (best || word.size() < 3) return best;

  const auto holds_word = [&](std::string_view candidate) {
    return lowercase(candidate).find(typed) != std::string::npos;
  };
  if (std::ranges::count_if(known, holds_word) != 1) return std::nullopt;
  return *std::ranges::find_if(known, holds_word);
}

std::string suggest(std::string_view word, const std::vector<std::string_view>& known) {
  if (const auto near = nearest(word, known)) return "did you mean " + in_quotes(*near) + "?";
  if (known.empty()) return "none is expected here";
  auto listed = known;
  if (listed.size() > most_listed) {
    listed.resize(most_listed);
    listed.emplace_back("...");
  }
  return "expected one of: " + join(listed, ", ");
}

std::string either_of(std::vector<std::string_view> choices) {
  const std::string last(choices.back());
  choices.pop_back();
  return choices.empty() ? last : join(choices, ", ") + " or " + last;
}

}  // namespace weft
