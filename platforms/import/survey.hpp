#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "platforms/import/cables.hpp"

namespace weft {

/// A real fabric, as some tool described it.
struct FabricSurvey {
  struct Node {
    std::string name;
    int cards = 0;  // that have a cable
  };

  std::vector<Node> nodes;
  std::vector<std::string> switches;
  std::vector<FabricCable> cables;  // a node's are in the order of its ports
  std::vector<std::string> notices;
  std::vector<std::string> gaps;  // parts that may be faulty or missing
};

/// What Slurm's files leave unsaid.
struct TreeAssumptions {
  double oversubscription = 1;  // at the leaves
  bool add_root = false;        // above trees that are not joined
  std::string topology;         // which of several; "" for the default
};

/// The reader of one tool's description. import.cpp lists them.
struct FabricFormat {
  std::string_view name;
  std::string_view signs;  // follows the name, where a file is of no format
  bool (*recognises)(std::string_view text) = nullptr;
  FabricSurvey (*read)(std::string_view text, const std::string& file,
                       const TreeAssumptions& assume) = nullptr;
};

}  // namespace weft
