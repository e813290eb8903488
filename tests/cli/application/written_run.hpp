#pragma once

#include <fmt/core.h>

#include "input/yaml.hpp"
#include "tests/support/scratch.hpp"

namespace weft {

/// A folder for recordings that are written by a formula.
struct RunDesk : Scratch {
  /// `calls_of` gives a rank's lines, with its last but `end`.
  template <class Calls>
  std::string record(const std::string& name, int ranks, Calls calls_of) {
    std::string folder = fmt::format("{}-{}", name, ranks);
    for (int rank = 0; rank < ranks; ++rank) {
      write(fmt::format("{}/rank-{}.calls", folder, rank),
            fmt::format("format: 1\nrank: {}\nranks: {}\n{}\nend\n", rank, ranks,
                        calls_of(rank, ranks)));
    }
    return folder;
  }

  [[nodiscard]] Yaml ask(const std::string& command, int status = 0) const {
    const Outcome outcome = run(fmt::format("weft {} --format json", command));
    REQUIRE_MESSAGE(outcome.status == status, outcome.err);
    return Yaml::parse(outcome.out, "answer");
  }
};

inline double figure_at(const Yaml& object, const char* key) {
  return std::stod(object.require(key).text());
}

}  // namespace weft
