// Written by scripts/error-record, from validation/errors.jsonl.

#include "scenarios/ranges/record.hpp"

namespace weft {

const ErrorRecord& error_record() {
  // clang-format off
  static const ErrorRecord record{
      .sources = {
          {"any", {0.037, 0.108}},
          {"short_messages", {0.045, 0.255}},
          {"many_pairs", {0.069, 0.187}},
          {"collective", {0.088, 0.314}},
          {"library_choice", {0.102, 0.328}},
          {"assumed_rules", {0.275, 0.385}},
          {"unfitted_network_short", {0.147, 0.468}},
          {"unfitted_network_long", {0.142, 0.197}},
          {"unfitted_node", {0.394, 0.730}},
          {"generic_processor", {0.487, 0.438}},
          {"what_if", {0.084, 0.209}},
          {"full_nodes", {0.112, 0.340}},
          {"more_nodes", {0.049, 0.175}},
          {"more_per_node", {0.062, 0.169}},
          {"other_sizes", {0.275, 0.275}},
          {"larger_job", {0.070, 0.200}},
          {"between_switches", {0.100, 0.250}},
          {"other_fabric", {0.300, 0.300}},
          {"other_library", {0.150, 0.150}},
          {"application", {0.050, 0.350}},
          {"disturbed", {0.400, 0.400}},
      },
      .unlike = 0.821,
      .of_effect = 0.413,
      .nodes = 64,
      .ranks = 2048,
      .transports = {
          "infiniband",
          "omni-path",
          "roce",
          "slingshot",
          "tcp",
      },
      .libraries = {
          "cray-mpich-8",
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
