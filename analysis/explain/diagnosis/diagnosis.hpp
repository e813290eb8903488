#pragma once

#include "analysis/explain/diagnosis/faults.hpp"
#include "analysis/explain/experiment_runner.hpp"

namespace weft {

/// Weighs a sound machine, each single fault and an unknown one against `observations`.
Diagnosis diagnose(const ExperimentRunner& runner, const Observations& observations);

/// Takes in what only the steps of the measured curves show: a default of the library that costs
/// dearly although the model has it too, or a threshold that the model lacks.
void weigh_steps(const std::vector<Finding>& findings, const Observations& observations,
                 Diagnosis& diagnosis);

}  // namespace weft
