#include "analysis/explain/diagnosis/gaps.hpp"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

int side_of(const Residual& residual) {
  return static_cast<int>(residual.is_slow()) - static_cast<int>(residual.is_quick());
}

Gap gap_between(const Residuals& residuals, std::size_t first, std::size_t last) {
  const auto on_curve = [&](std::size_t i) {
    return i < residuals.size() && residuals[i].curve == residuals[first].curve;
  };
  const bool opens = first > 0 && on_curve(first - 1);
  const bool closes = on_curve(last + 1);
  const bool has_fellow = std::ranges::any_of(residuals, [&](const Residual& other) {
    const bool is_outside = &other < &residuals[first] || &other > &residuals[last];
    return is_outside && other.curve == residuals[first].curve && side_of(other) != 0;
  });
  using enum Gap::Shape;
  Gap gap{has_fellow        ? one_of_several
          : opens && closes ? middle
          : opens           ? long_messages
          : closes          ? short_messages
          : first == last   ? lone_point
                            : throughout,
          first, last, first};
  for (std::size_t i = first; i <= last; ++i) {
    if (std::abs(residuals[i].excess()) > std::abs(residuals[gap.worst].excess())) gap.worst = i;
  }
  const double error = residuals[gap.worst].error;
  const double steep = std::max(high_step, std::abs(error) / 2);
  const int side = side_of(residuals[first]);
  gap.factor = std::exp(error);
  gap.abrupt = (opens && side * step_between(residuals[first - 1], residuals[first]) > steep) ||
               (closes && -side * step_between(residuals[last], residuals[last + 1]) > steep);
  return gap;
}

}  // namespace

std::vector<Gap> gaps_in(const Residuals& residuals) {
  std::vector<Gap> gaps;
  for (std::size_t first = 0, end = 0; first < residuals.size(); first = end) {
    const Residual& start = residuals[first];
    while (end < residuals.size() && residuals[end].curve == start.curve &&
           side_of(residuals[end]) == side_of(start)) {
      ++end;
    }
    if (side_of(start) != 0) gaps.push_back(gap_between(residuals, first, end - 1));
  }
  std::ranges::stable_sort(gaps, std::greater(),
                           [&](const Gap& gap) { return std::abs(residuals[gap.worst].excess()); });
  return gaps;
}

}  // namespace weft
