#pragma once

#include <string>
#include <vector>

#include "analysis/derive/derived.hpp"
#include "scenarios/result.hpp"

namespace weft {

/// A recording's replay, beside the derived scenario on as many ranks.
struct ReplayGap {
  std::string recording;
  Result recorded;
  Result derived;
};

struct Derivation {
  DerivedScenario scenario;
  std::vector<ReplayGap> gaps;
};

/// From traces of one program, each on another number of ranks. They are replayed on `platform`.
Derivation derive_from_recordings(const std::vector<std::string>& paths,
                                  const std::string& platform);

}  // namespace weft
