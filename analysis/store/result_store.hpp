#pragma once

#include <optional>
#include <string>

#include "sim/error.hpp"

namespace weft {

/// A folder with a file for each finished simulation, which any number of threads and processes may
/// share. It serves a record only to the executable and engine that made it.
class ResultStore {
 public:
  /// Makes the folder if need be. `build` tells this executable from any other.
  ResultStore(std::string folder, const std::string& build, const std::string& engine,
              const Location& named_at);

  /// Nothing if there is none, or if its file is damaged.
  [[nodiscard]] std::optional<std::string> find(const std::string& key) const;
  void keep(const std::string& key, const std::string& record);

 private:
  [[nodiscard]] std::string path_of(const std::string& key) const;
  [[nodiscard]] std::string contents(const std::string& key, const std::string& record) const;

  std::string folder_;
  std::string heading_;
};

}  // namespace weft
