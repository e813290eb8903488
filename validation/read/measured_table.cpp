#include "validation/read/measured_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/text.hpp"
#include "validation/read/cells.hpp"

namespace weft {

std::string labels_text(const Labels& labels) {
  std::string text;
  for (const auto& [name, value] : labels) {
    text += fmt::format("{}{}={}", text.empty() ? "" : ", ", name, value);
  }
  return text;
}

bool names_cluster(std::string_view column) {
  static constexpr std::array names{"cluster",   "system",  "machine", "platform",
                                    "site",      "network", "fabric",  "interconnect",
                                    "transport", "mpi",     "library"};
  return std::ranges::count(names, column) > 0;
}

std::string MeasuredTable::label() const {
  return benchmark + (ranks ? fmt::format(" on {} ranks", *ranks) : "") +
         (conditions.empty() ? "" : ", with " + labels_text(conditions));
}

bool MeasuredTable::agrees_with(const Labels& wanted) const {
  return std::ranges::all_of(wanted, [&](const auto& label) {
    const auto own = conditions.find(reading::identifier(label.first));
    return own == conditions.end() || own->second == label.second;
  });
}

}  // namespace weft
