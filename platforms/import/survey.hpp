#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// A real fabric, as some tool described it.
struct Survey {
  struct Node {
    std::string name;
    int cards = 0;  // that have a cable
  };
  struct Cable {
    std::string from;  // the node, if it has one
    std::string to;
    std::string link;  // such as "qdr-4x"; "" if the tool does not say
    int count = 1;
  };

  std::vector<Node> nodes;
  std::vector<std::string> switches;
  std::vector<Cable> cables;  // a node's are in the order of its ports
  std::vector<std::string> notices;
};

/// What Slurm's topology.conf leaves unsaid.
struct TreeAssumptions {
  double oversubscription = 1;  // at the leaves
  bool add_root = false;        // above trees that are not joined
};

bool is_ibnetdiscover(std::string_view text);
Survey read_ibnetdiscover(std::string_view text, const std::string& file);

bool is_slurm_topology(std::string_view text);
Survey read_slurm_topology(std::string_view text, const std::string& file, TreeAssumptions assume);

}  // namespace weft
