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

/// The reader of one tool's description. import.cpp lists them.
struct FabricFormat {
  std::string_view name;
  std::string_view signs;  // follows the name, where a file is of no format
  bool (*recognises)(std::string_view text) = nullptr;
  Survey (*read)(std::string_view text, const std::string& file, TreeAssumptions assume) = nullptr;
};

}  // namespace weft
