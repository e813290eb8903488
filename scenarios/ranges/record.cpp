// Written by scripts/error-record, from validation/errors.jsonl.

#include "scenarios/ranges/record.hpp"

namespace weft {

const ErrorRecord& error_record() {
  // clang-format off
  static const ErrorRecord record{
      .sources = {
          {"any", {0.037, 0.101}},
          {"short_messages", {0.044, 0.265}},
          {"many_pairs", {0.069, 0.188}},
          {"collective", {0.090, 0.286}},
          {"library_choice", {0.109, 0.292}},
          {"assumed_rules", {0.294, 0.373}},
          {"unfitted_network_short", {0.147, 0.414}},
          {"unfitted_network_long", {0.148, 0.181}},
          {"unfitted_node", {0.383, 0.553}},
          {"generic_processor", {0.489, 0.476}},
          {"what_if", {0.084, 0.210}},
          {"full_nodes", {0.111, 0.313}},
          {"more_nodes", {0.049, 0.159}},
          {"more_per_node", {0.061, 0.148}},
          {"other_sizes", {0.275, 0.275}},
          {"larger_job", {0.070, 0.200}},
          {"between_switches", {0.100, 0.250}},
          {"other_fabric", {0.300, 0.300}},
          {"other_library", {0.150, 0.150}},
          {"application", {0.050, 0.350}},
          {"disturbed", {0.400, 0.400}},
      },
      .unlike = 0.824,
      .of_effect = 0.413,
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
