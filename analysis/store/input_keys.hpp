#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "scenarios/scenario.hpp"

namespace weft {

/// Describes all that a simulation's result depends on: the contents of its files, and not their
/// dates. Works out each scenario's and platform's part once. Safe to share between threads.
class InputKeys {
 public:
  /// Takes the arguments of `simulate`. They must outlive this object.
  std::string key(const Platform& platform, const Scenario& scenario, const Point& point,
                  std::uint64_t seed);

 private:
  template <class Make>
  std::string remembered(const void* subject, std::string variant, Make make);

  std::mutex mutex_;
  std::map<std::pair<const void*, std::string>, std::string> digests_;
};

}  // namespace weft
