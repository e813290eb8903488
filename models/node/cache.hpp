#pragma once

#include <vector>

#include "models/node/buffer.hpp"
#include "sim/flat_map.hpp"

namespace weft {

/// One last-level cache: the buffers that its cores have touched, in order of their last use.
class Cache {
 public:
  /// A buffer further back than this counts as evicted.
  static constexpr int most_tracked = 512;

  /// Returns the share of `owner`'s buffer that was not in a cache of `capacity`.
  double touch(int owner, Buffer buffer, Bytes capacity);

 private:
  struct Name {
    int owner = -1;
    std::int32_t buffer = 0;

    friend bool operator==(Name, Name) = default;
  };
  struct Names {
    using Key = Name;
    static constexpr Key vacant{-1, 0};
    static std::uint32_t hash(Key key) {
      return static_cast<std::uint32_t>(key.owner) + (static_cast<std::uint32_t>(key.buffer) << 24);
    }
  };
  struct Use {
    Name name;
    Bytes extent;  // 0 once it is struck out
  };

  [[nodiscard]] double miss_share(std::size_t use, Bytes extent, Bytes capacity) const;
  void strike_out(Use& use);
  void close_gaps();

  /// Oldest first. A buffer that is used again is struck out and appended, which moves no other.
  std::vector<Use> uses_;
  FlatMap<std::uint32_t, Names> last_use_;
  std::size_t oldest_ = 0;  // all before it are struck out
  bool evicted_ = false;    // so that `last_use_` lists buffers that are gone
  // Of those not struck out.
  int count_ = 0;
  Bytes total_;
};

}  // namespace weft
