#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/explain/experiment_runner.hpp"

namespace weft {

/// A change of one setting that might make a run faster.
struct Suspect {
  /// How good an answer it makes if it works, the best first.
  enum class Standing : std::uint8_t {
    given,     // the very key in which the two runs differ
    switched,  // the two runs are on either side of it, or have different values for it
    altered,   // a setting that someone has moved from the catalogue's value
    setting,
    hardware,
    bundle,  // a whole library or platform, which says least
  };

  std::string key;
  /// The first has the new value; the others keep all else as it was.
  std::vector<Setting> settings;
  Mechanism mechanism;
  Standing standing = Standing::setting;
  /// From 0 to 1: how strongly the critical path points to it.
  double evidence = 0;

  /// What its effect is multiplied by when causes are ranked.
  [[nodiscard]] double weight() const;
  /// With nothing filled in that needs a repeat.
  [[nodiscard]] Experiment experiment(const ProfiledRun& before) const;
};

inline Mechanism mechanism_of(const std::string& key) {
  return {Mechanism::Kind::declared, {key}};
}

/// What could speed `slow` up, with hardware made `factor` times better.
std::vector<Suspect> remedies_for(const ProfiledRun& slow, const PartShares& shares, double factor);

/// What makes `slow` behave as `reference` does: the thresholds between them, the algorithms that
/// they chose, and the values in which their platforms differ. They differ in `key`.
std::vector<Suspect> switches_between(const ProfiledRun& slow, const ProfiledRun& reference,
                                      const std::string& key, const PartShares& shares);

/// Settings that keep each collective to the algorithm that `profiled` ran, if it ran only one.
std::vector<Setting> algorithms_in_use(const ProfiledRun& profiled);

/// The algorithms and protocols that could run NCCL's `call`.
std::vector<std::array<std::string, 2>> nccl_choices(const AlgorithmUse& call,
                                                     const ProfiledRun& profiled);
/// Sets what `choice` has otherwise than `call`, which must be something.
Suspect forcing(const std::array<std::string, 2>& choice, const AlgorithmUse& call);

/// The least round eager limit under which a message of `size` is eager.
Bytes eager_limit_for(Bytes size, const Platform& platform, bool on_node);
/// Sets an eager limit, and keeps a higher one for blocking sends, which it would otherwise drop.
std::vector<Setting> eager_settings(const std::string& key, Bytes limit, const Platform& platform);

/// Whether `key` can have any effect on the channels that `profiled` used.
bool concerns(const std::string& key, const ProfiledRun& profiled);
double evidence_for(const std::vector<PathPart>& signs, const PartShares& shares);

}  // namespace weft
