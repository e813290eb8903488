#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/error.hpp"

namespace weft {

class Scenario;

/// An integer parameter, or a count of the job's shape, to be searched for the start of a hang.
struct Variation {
  std::string key;
  std::int64_t least = 0;
  /// Without one, the search goes on until runs grow too long.
  std::optional<std::int64_t> most;
  Location where;

  [[nodiscard]] bool counts_the_job() const {
    return key == "ranks" || key == "nodes" || key == "per_node" || key == "threads";
  }
};

/// What the program did on the platform at one value.
enum class Fate : std::uint8_t { finishes, hangs, refused };

/// The values that a search has tried.
struct TriedValues {
  std::map<std::int64_t, Fate> fates;

  /// In order.
  [[nodiscard]] std::vector<std::int64_t> with(Fate fate) const;
  [[nodiscard]] std::optional<std::int64_t> least_hanging() const;
  /// Of those that were not refused. There must be one for `least`.
  [[nodiscard]] std::int64_t least() const;
  [[nodiscard]] std::optional<std::int64_t> greatest() const;
  /// Whether nothing above a value that hangs was seen to finish.
  [[nodiscard]] bool has_threshold() const;
};

struct Attempt {
  Fate fate = Fate::finishes;
  std::uint64_t work = 0;  // in events
  /// A search with no upper end should go no higher.
  bool too_long = false;
};

/// Tries a range of up to 512 values in full. Of a wider one it tries the first values, those round
/// the powers of two and round the scenario's own numbers, and then closes in on the least that
/// hangs.
TriedValues search_values(const Variation& variation, std::int64_t given, const Scenario& scenario,
                          const std::function<Attempt(std::int64_t)>& attempt);

}  // namespace weft
