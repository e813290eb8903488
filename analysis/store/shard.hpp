#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "input/yaml.hpp"

namespace weft {

/// One of several processes that share out a list of work, with no word passing between them.
struct Shard {
  int index = 0;  // from 0
  int count = 1;

  [[nodiscard]] bool takes(std::size_t item) const {
    return item % static_cast<std::size_t>(count) == static_cast<std::size_t>(index);
  }
};

/// The value of an environment variable, or null.
using Environment = std::function<const char*(const char*)>;

/// "I/N", where N/N is 0/N so that I may count from 0 or from 1; or "auto", for this process's
/// place in a Slurm job array, under srun or mpirun, or in both.
Shard read_shard(const Yaml& value, const Environment& environment);

}  // namespace weft
