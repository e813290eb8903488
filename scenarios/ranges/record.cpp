// Written by scripts/error-record, from validation/errors.jsonl.

#include "scenarios/ranges/record.hpp"

namespace weft {

const ErrorRecord& error_record() {
  // clang-format off
  static const ErrorRecord record{
      .sources = {
          {"any", 0.137},
          {"many_pairs", 0.083},
          {"collective", 0.249},
          {"library_choice", 0.220},
          {"assumed_rules", 0.300},
          {"unfitted_network_short", 0.243},
          {"unfitted_network_long", 0.094},
          {"unfitted_node", 0.903},
          {"what_if", 0.113},
          {"full_nodes", 0.205},
          {"more_nodes", 0.199},
          {"more_per_node", 0.082},
          {"other_sizes", 0.250},
          {"larger_job", 0.150},
          {"between_switches", 0.150},
          {"other_fabric", 0.300},
          {"other_library", 0.150},
          {"application", 0.300},
          {"disturbed", 0.400},
      },
      .quicker = 0.284,
      .slower = 1.545,
      .other_parts = 0.920,
      .other_algorithm = 0.661,
      .of_effect = 1.482,
      .nodes = 64,
      .ranks = 768,
      .transports = {
          "infiniband",
          "omni-path",
          "roce",
          "tcp",
      },
      .libraries = {
          "intel-mpi-2018",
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
