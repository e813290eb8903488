#pragma once

#include <vector>

#include "analysis/explain/questions.hpp"

namespace weft {

/// A sweep's runs, judged by each metric that can be: first by the figure that they are known by.
using Views = std::vector<ProfiledRuns>;

Views views_by_metric(const ProfiledRuns& runs);

/// Something to ask about, and the slice of the sweep and the metric that show it.
struct Sighting {
  Question question;
  std::size_t slice = 0;
  std::size_t view = 0;
  bool is_gap = false;  // between runs that need not be neighbours
  /// Where else the same shows between the same two values of its key.
  std::vector<Sighting> alike;
};

/// For each view in turn, its steps, dips and inversions and then the large changes that those do
/// not account for, each kind with the strongest first. None repeats what an earlier view shows.
std::vector<Sighting> sightings_in(const std::vector<Slice>& slices, const Views& views);

/// Whether a `view`th metric differs much between the question's runs, and no earlier one does so.
bool is_news(const Question& question, std::size_t view, const Views& views);

/// Whether two questions are about the same two values of one key.
bool same_place(const Question& a, const Question& b, const ProfiledRuns& runs);

std::vector<MetricChange> changes_in_other_metrics(const ProfiledRuns& runs);

}  // namespace weft
