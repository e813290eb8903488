// Written by scripts/error-record, from validation/errors.jsonl.

#include "scenarios/ranges/record.hpp"

namespace weft {

const ErrorRecord& error_record() {
  // clang-format off
  static const ErrorRecord record{
      .sources = {
          {"any", {0.035, 0.112}},
          {"short_messages", {0.043, 0.252}},
          {"many_pairs", {0.065, 0.189}},
          {"collective", {0.100, 0.255}},
          {"library_choice", {0.095, 0.284}},
          {"assumed_rules", {0.265, 0.354}},
          {"unfitted_network_short", {0.147, 0.452}},
          {"unfitted_network_long", {0.137, 0.189}},
          {"unfitted_node", {0.351, 0.587}},
          {"generic_processor", {0.488, 0.472}},
          {"what_if", {0.083, 0.209}},
          {"full_nodes", {0.093, 0.316}},
          {"more_nodes", {0.046, 0.162}},
          {"more_per_node", {0.044, 0.163}},
          {"other_sizes", {0.275, 0.275}},
          {"larger_job", {0.070, 0.200}},
          {"between_switches", {0.100, 0.250}},
          {"other_fabric", {0.300, 0.300}},
          {"other_library", {0.150, 0.150}},
          {"application", {0.050, 0.350}},
          {"disturbed", {0.400, 0.400}},
      },
      .unlike = 0.840,
      .of_effect = 0.441,
      .nodes = 64,
      .ranks = 2048,
      .transports = {
          "efa",
          "infiniband",
          "omni-path",
          "roce",
          "slingshot",
          "tcp",
      },
      .libraries = {
          "cray-mpich-8",
          "intel-mpi-2018",
          "intel-mpi-2019",
          "mpich-3",
          "mvapich-0.9.7",
          "openmpi-1.6",
          "openmpi-4.0",
          "openmpi-4.0-ucx",
          "openmpi-4.1",
          "openmpi-4.1-ucx",
      },
  };
  // clang-format on
  return record;
}

}  // namespace weft
