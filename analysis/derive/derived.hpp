#pragma once

#include <string>
#include <vector>

namespace weft {

/// A scenario that was worked out from an application's recordings or profiles, as lines of YAML.
struct DerivedScenario {
  struct Parameter {
    std::string name;
    std::string value;
    std::string remark;  // for a comment beside it
    /// Whether the input does not tell it. The remark then says what was assumed.
    bool is_assumed = false;
  };

  /// What it was derived from, on one line.
  std::string description;
  int ranks = 0;     // of the largest input
  int per_node = 0;  // there; 0 if that is not known
  /// Sentences on what was found, and on what could not be modelled, with its share.
  std::vector<std::string> findings;
  std::vector<Parameter> parameters;
  /// The factor by which each doubling of the ranks widens the ranges. Assumed, as are its parts.
  double doubt = 1;
  /// Its least where no second run shows how the program scales. Assumed.
  static constexpr double doubt_of_one_run = 1.25;
  /// The share of the computing that more ranks may shrink or not, for all that the inputs tell.
  double unsure_share = 0;
  /// An expression: the factor by which the ranges are widened.
  std::string uncertainty;
  /// Each "NAME: {color: ...}".
  std::vector<std::string> communicators;
  /// The items of `program`, indented from 0.
  std::vector<std::string> program;

  /// Widens the ranges by `factor` on the input's ranks, and more with each doubling from there.
  void add_doubt(double factor);
  /// The file, with the findings as comments and each assumption marked.
  [[nodiscard]] std::string text(const std::string& platform) const;
};

/// The fewest ranks to a node that share `ranks` out evenly over nodes of `platform`.
int sharing_on(const std::string& platform, int ranks, int at_least = 1);

}  // namespace weft
