#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scenarios/traces/lines.hpp"
#include "scenarios/traces/temporary_file.hpp"

namespace weft {

/// Finds each rank's lines in a SimGrid trace, where every line starts with its rank: in the files
/// that an index lists, or all in one file.
class RankFiles {
 public:
  explicit RankFiles(const std::string& path);

  [[nodiscard]] int ranks() const;
  [[nodiscard]] const std::string& file(int rank) const;
  [[nodiscard]] Lines lines(int rank) const;

 private:
  void read_index(Lines& index);
  void regroup();

  std::vector<std::string> files_;  // one for each rank, or one for all
  /// Of a file for all: a copy sorted by rank, so that no reader has to pass the others' lines.
  std::unique_ptr<TemporaryFile> copy_;
  std::vector<Extent> extents_;
};

}  // namespace weft
