#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/mpi/job_report.hpp"
#include "scenarios/scenario.hpp"

namespace weft {

/// What the run of `simulate` that gave `report` left to the seed, such as "the bond's hash".
/// Empty if every seed gives the same result.
std::vector<std::string> random_draws(const Platform& platform, const Scenario& scenario,
                                      const Point& point, const JobReport& report);

/// The seed of a run's `draw`th repeat, and `seed` for 0. Neighbouring seeds share no repeats.
std::uint64_t seed_of_draw(std::uint64_t seed, std::size_t draw);

}  // namespace weft
