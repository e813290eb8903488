#include "platforms/import/hostlist.hpp"

#include <fmt/core.h>

#include <cstdint>

#include "input/read_whole.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

constexpr std::size_t longest_name = 255;

void check_count(std::uint64_t count, const Location& where) {
  if (count <= most_host_names) return;
  throw InputError(where, fmt::format("the list is past the limit of {} names", most_host_names));
}

/// The numbers in "01-16,20", each as wide as the start of its range.
std::vector<std::string> expand_ranges(std::string_view ranges, const Location& where) {
  std::vector<std::string> numbers;
  for (const std::string_view range : split(ranges, ',')) {
    const auto refuse = [&] {
      throw InputError(where,
                       fmt::format("{} is not a rising range such as 01-16", in_quotes(range)));
    };
    const auto number = [&](std::string_view digits) {
      std::uint32_t value = 0;
      if (!read_whole(digits, value) || digits.size() > longest_name) refuse();
      return std::uint64_t{value};
    };
    const std::vector<std::string_view> ends = split(range, '-');
    const std::uint64_t first = number(ends.front());
    const std::uint64_t last = number(ends.back());
    if (ends.size() > 2 || last < first) refuse();
    check_count(numbers.size() + last - first + 1, where);
    for (std::uint64_t each = first; each <= last; ++each) {
      numbers.push_back(fmt::format("{:0{}}", each, ends.front().size()));
    }
  }
  return numbers;
}

/// Every one of `stems` followed by every one of `endings`.
std::vector<std::string> extended(const std::vector<std::string>& stems,
                                  const std::vector<std::string>& endings, const Location& where) {
  check_count(stems.size() * endings.size(), where);
  if (stems.back().size() + endings.back().size() > longest_name) {
    throw InputError(where, fmt::format("a name is past the limit of {} characters", longest_name));
  }
  std::vector<std::string> names;
  for (const std::string& stem : stems) {
    for (const std::string& ending : endings) names.push_back(stem + ending);
  }
  return names;
}

}  // namespace

std::vector<std::string> expand_hostlist(std::string_view list, const Location& where) {
  std::vector<std::string> names;
  std::vector<std::string> stems{""};
  for (std::string_view rest = list;;) {
    const std::size_t mark = rest.find_first_of("[],");
    stems = extended(stems, {std::string(rest.substr(0, mark))}, where);
    if (mark == rest.npos || rest[mark] == ',') {
      if (!stems.front().empty()) names.insert(names.end(), stems.begin(), stems.end());
      check_count(names.size(), where);
      if (mark == rest.npos) return names;
      stems = {""};
      rest.remove_prefix(mark + 1);
      continue;
    }
    const std::size_t close = rest.find(']');
    if (close == mark || close == rest.npos) {
      throw InputError(
          where,
          fmt::format("the brackets in {} do not match; write it like n[01-16,20], without spaces",
                      in_quotes(list)));
    }
    stems = extended(stems, expand_ranges(rest.substr(mark + 1, close - mark - 1), where), where);
    rest.remove_prefix(close + 1);
  }
}

}  // namespace weft
