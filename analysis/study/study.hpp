#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/study/bill.hpp"
#include "scenarios/scenario.hpp"

namespace weft {

struct StudyWorkload {
  std::string name;
  Scenario scenario;
  double weight = 1;  // the weights of a study add up to 1
  /// Whether the problem stays the same as ranks are added, if the study says. A scenario's own
  /// `scaling` parameter has the last word.
  std::optional<bool> strong;
  std::vector<Setting> settings;
  Location where;
  /// The candidate on whose processor its computing was taken to have been timed, if any.
  std::string anchored_on;
  /// Whether it was given a rank on every core, for want of a `per_node`.
  bool fills_nodes = false;
  /// Whether its `scaling` is a guess of `weft derive`, which the study leaves standing.
  bool scaling_is_guessed = false;
};

/// A network that could be bought, in any size.
struct Candidate {
  std::string name;
  std::string description;
  bool has_own_platform = false;
  Platform base;
  /// To be applied to `base` together with a number of nodes.
  std::vector<Setting> changes;
  /// For each workload, all its overrides but `nodes`.
  std::vector<std::vector<Setting>> overrides;
  /// The keys of its own `set` that the command line replaces.
  std::vector<std::string> replaced_keys;
  /// Rising. Empty if the budget alone is to choose.
  std::vector<int> sizes;
  PartFigures prices;
  PartFigures power;
  double cost_of_a_watt = 0;  // over the study's years
  Location where;

  /// The price and the electricity. Nothing if there is no price.
  [[nodiscard]] std::optional<double> cost_of(const Bill& bill) const;
};

/// What the command line changes in a study. Any may be absent.
struct StudyOverrides {
  /// Top-level keys of the file, which also replace a candidate's own `nodes` and `per_node`.
  std::vector<Yaml::Entry> keys;
  /// Platform keys for every candidate, and parameters for every workload that has them.
  std::vector<Setting> settings;
};

/// A parsed and checked study file.
struct Study {
  std::string name;
  std::string about;
  std::string currency;
  std::string prices_from;
  Yaml document;
  double years = 0;
  double electricity = 0;  // for a kWh
  std::vector<StudyWorkload> workloads;
  std::vector<Candidate> candidates;

  std::optional<double> budget;
  Location budget_where;
  /// Of the fat trees that a budget search tries: a leaf's links down for each one up.
  std::vector<int> oversubscriptions{1, 2, 4};
  int max_nodes = 0;  // in any search
  /// Whether a workload lays its ranks out with `dims`.
  bool has_grid = false;

  /// How many times each run is repeated with uncertain values moved.
  int samples = 12;
  /// One standard deviation, relative, of a value that could be calibrated and was not.
  double catalogue_uncertainty = 0.25;

  static Study load(const std::string& name_or_path, const StudyOverrides& overrides = {});

  /// What a search may try in place of `nodes`. A grid of 71 is a line, whose ranks have fewer
  /// neighbours: that is another problem, and not the same one on more nodes.
  [[nodiscard]] int size_to_try(int nodes) const;
};

/// The largest count up to `nodes` with no prime factor above 7.
int round_node_count(int nodes);

/// `workload` as `candidate` runs it on so many nodes.
Point point_of(const Study& study, const Candidate& candidate, std::size_t workload, int nodes);

}  // namespace weft
