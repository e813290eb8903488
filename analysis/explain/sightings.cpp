#include "analysis/explain/sightings.hpp"

#include <algorithm>
#include <cmath>

#include "scenarios/definition.hpp"

namespace weft {
namespace {

/// Beside a step or a dip, a gap must be this wide to be worth the reader's time.
constexpr double least_further_gap = 1.5;

double log_gap(const ProfiledRuns& runs, std::size_t one, std::size_t other) {
  return std::abs(std::log(runs[one].cost() / runs[other].cost()));
}

void sort_by_excess(std::vector<Sighting>& sightings) {
  std::ranges::stable_sort(sightings, std::greater(),
                           [](const Sighting& one) { return one.question.excess; });
}

/// A run that stands out along several keys is asked about once, and by size if it can be, since
/// most is known about how time should follow that.
void add_anomalies(std::vector<Sighting> anomalies, std::size_t runs,
                   std::vector<Sighting>& sightings) {
  std::ranges::stable_sort(anomalies, std::greater(), [](const Sighting& one) {
    return std::pair(one.question.by_size, one.question.excess);
  });
  std::vector<bool> asked(runs);
  for (const Sighting& earlier : sightings) asked[earlier.question.slow] = true;
  std::erase_if(anomalies, [&](const Sighting& one) {
    const bool again = asked[one.question.slow];
    asked[one.question.slow] = true;
    return again;
  });
  sort_by_excess(anomalies);
  sightings.insert(sightings.end(), anomalies.begin(), anomalies.end());
}

/// For each key, the widest gap in either direction.
void add_gaps(std::vector<Sighting> gaps, const ProfiledRuns& runs,
              std::vector<Sighting>& sightings) {
  const double least = sightings.empty() ? least_gap : least_further_gap;
  const auto first_gap = std::ssize(sightings);
  sort_by_excess(gaps);
  for (const Sighting& gap : gaps) {
    const Question& question = gap.question;
    const auto wider = std::find_if(sightings.begin() + first_gap, sightings.end(), [&](auto& one) {
      const Question& other = one.question;
      return other.key == question.key &&
             (other.slow < other.reference) == (question.slow < question.reference);
    });
    if (wider == sightings.end()) {
      if (question.excess >= least) sightings.push_back(gap);
    } else if (same_place(wider->question, question, runs)) {
      wider->alike.push_back(gap);
    }
  }
  // That more computing takes longer is the least news.
  std::stable_partition(sightings.begin() + first_gap, sightings.end(), [&](const Sighting& one) {
    const Question& question = one.question;
    const Definition& definition = runs[question.slow].subject.scenario.definition();
    return !definition.is_parameter(question.key) ||
           shares_in_question(question, runs).largest() != PathPart::compute;
  });
}

}  // namespace

Views views_by_metric(const ProfiledRuns& runs) {
  Views views{runs};
  const std::size_t metrics = runs.front().subject.scenario.definition().metrics.size();
  for (std::size_t metric = 1; metric < metrics; ++metric) {
    if (auto view = judged_by(runs, metric); !view.empty()) views.push_back(std::move(view));
  }
  return views;
}

bool is_news(const Question& question, std::size_t view, const Views& views) {
  if (view == 0) return true;
  if (question.kind == Question::Kind::hang) return false;
  const double own = question.kind == Question::Kind::difference
                         ? log_gap(views[view], question.slow, question.reference)
                         : std::log(question.excess);
  for (std::size_t earlier = 0; earlier < view; ++earlier) {
    if (log_gap(views[earlier], question.slow, question.reference) >= own / 2) return false;
  }
  return own >= std::log(least_gap);
}

bool same_place(const Question& a, const Question& b, const ProfiledRuns& runs) {
  const auto x = [&](std::size_t run) { return runs[run].subject.point.find(a.key).dump_line(); };
  return a.key == b.key && a.kind == b.kind && x(a.slow) == x(b.slow) &&
         x(a.reference) == x(b.reference);
}

std::vector<Sighting> sightings_in(const std::vector<Slice>& slices, const Views& views) {
  std::vector<Sighting> sightings;
  for (std::size_t view = 0; view < views.size(); ++view) {
    const ProfiledRuns& runs = views[view];
    std::vector<Sighting> anomalies;
    std::vector<Sighting> gaps;
    for (std::size_t i = 0; i < slices.size(); ++i) {
      double accounted_for = 0;
      for (Question& question : questions_in(slices[i], runs)) {
        if (question.kind != Question::Kind::hang) accounted_for += std::log(question.excess);
        if (is_news(question, view, views)) anomalies.push_back({std::move(question), i, view});
      }
      const auto gap = widest_gap(slices[i], runs);
      if (gap && accounted_for < std::log(gap->excess) / 2 && is_news(*gap, view, views))
        gaps.push_back({*gap, i, view, true});
    }
    add_anomalies(std::move(anomalies), runs.size(), sightings);
    add_gaps(std::move(gaps), runs, sightings);
  }
  return sightings;
}

std::vector<MetricChange> changes_in_other_metrics(const ProfiledRuns& runs) {
  std::vector<MetricChange> changes;
  for (const MetricDefinition& metric : runs[0].subject.scenario.definition().metrics) {
    if (std::abs(metric.time_power) == 1) continue;
    std::vector<std::pair<double, std::size_t>> values;
    for (std::size_t run = 0; run < runs.size(); ++run) {
      if (const auto value = metric_in(runs[run].result(), metric.name))
        values.emplace_back(*value, run);
    }
    if (values.empty()) continue;
    const auto [least, most] = std::ranges::minmax(values);
    const double change = least.first > 0 ? std::log(most.first / least.first) : HUGE_VAL;
    if (most.first == least.first || change < std::log(least_further_gap) ||
        log_gap(runs, least.second, most.second) >= change / 2) {
      continue;
    }
    changes.push_back({metric.name, metric.unit, least, most});
  }
  return changes;
}

}  // namespace weft
