#include "scenarios/ranges/record.hpp"
namespace weft {
const ErrorRecord& error_record() {
  static const ErrorRecord record{.sources = {{"any", 0.08},
                                              {"many_pairs", 0.15},
                                              {"collective", 0.2},
                                              {"library_choice", 0.2},
                                              {"assumed_rules", 0.3},
                                              {"unfitted_network_short", 0.4},
                                              {"unfitted_network_long", 0.2},
                                              {"unfitted_node", 0.4},
                                              {"what_if", 0.15},
                                              {"full_nodes", 0.2},
                                              {"more_nodes", 0.1},
                                              {"more_per_node", 0.1},
                                              {"other_sizes", 0.25},
                                              {"larger_job", 0.15},
                                              {"between_switches", 0.15},
                                              {"other_fabric", 0.3},
                                              {"other_library", 0.15},
                                              {"application", 0.3},
                                              {"disturbed", 0.4}},
                                  .other_parts = .7,
                                  .other_algorithm = .8,
                                  .of_effect = .4,
                                  .nodes = 64,
                                  .ranks = 2048,
                                  .transports = {"infiniband", "roce", "tcp"},
                                  .libraries = {"openmpi-4.0"}};
  return record;
}
}  // namespace weft
