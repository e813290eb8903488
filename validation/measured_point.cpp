#include "validation/measured_point.hpp"

#include <algorithm>
#include <cmath>

#include "validation/statistics.hpp"

namespace weft {

std::vector<MeasuredPoint> combine_repeats(std::vector<MeasuredPoint> points) {
  std::ranges::stable_sort(points, {}, &MeasuredPoint::size);
  std::vector<MeasuredPoint> combined;
  for (auto point = points.begin(); point != points.end();) {
    const Bytes size = point->size;
    std::vector<double> values;
    for (; point != points.end() && point->size == size; ++point) values.push_back(point->value);
    const double middle = median(values);
    for (double& value : values) value = std::abs(std::log(value / middle));
    combined.push_back({size, middle, robust_deviation(values)});
  }
  return combined;
}

double relative_error(double predicted, double measured) {
  return std::max(predicted / measured, measured / predicted) - 1;
}

}  // namespace weft
