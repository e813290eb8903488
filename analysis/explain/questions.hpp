#pragma once

#include <string>
#include <vector>

#include "analysis/explain/anomalies.hpp"
#include "analysis/explain/inquiry.hpp"

namespace weft {

/// Runs whose costs differ by this factor are far apart.
inline constexpr double least_gap = 1.2;

/// The runs of a sweep that differ in one key only, in its rising order.
struct Slice {
  std::string key;
  std::string others;  // "per_node=4"
  std::vector<std::size_t> runs;
  bool named = false;  // its values are names, which stay in the order given
};

/// Along each swept key.
std::vector<Slice> slices_of(const ProfiledRuns& runs);

/// The time that a message of `size` bytes takes at `figure`, in any unit.
double time_at(const Figure& figure, double size);

/// `anomaly` is one of the curve of the slice's runs, whose figures were `figures`.
Question question_of(const Anomaly& anomaly, const Slice& slice, bool by_size,
                     const std::vector<Figure>& figures);

/// The slice's steps, dips and inversions, and where it first hangs.
std::vector<Question> questions_in(const Slice& slice, const ProfiledRuns& runs);

/// The slice's slowest run against its fastest, if they are far apart. Along sizes, the two between
/// which the time strays furthest from what their lengths allow, however gradually.
std::optional<Question> widest_gap(const Slice& slice, const ProfiledRuns& runs);

/// What there is to ask about two runs; nothing if they are as good as equal. For sizes, two more
/// runs just outside them give the trend.
std::optional<Question> question_between(const ExperimentRunner& runner, const std::string& key,
                                         const ProfiledRuns& pair);

}  // namespace weft
