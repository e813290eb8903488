#pragma once

#include <mpi.h>

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "recorder/pmpi/journal.hpp"

namespace weft::pmpi {

/// A communicator as this rank sees it.
struct Group {
  int id = 0;
  int rank = 0;
  int size = 0;
  bool is_inter = false;
  /// Whether it reaches a process of another job.
  bool is_foreign = false;
  /// The world rank of each peer; empty for the world.
  std::vector<int> peers;

  [[nodiscard]] int world_rank(int peer) const {
    return peers.empty() ? peer : peers[static_cast<std::size_t>(peer)];
  }
};

std::vector<int> world_ranks(MPI_Group group);

/// Shared, as a request may outlive its communicator.
using SharedGroup = std::shared_ptr<const Group>;

/// The rank's communicators. The recorder never communicates, so the members of one agree on which
/// it is by counting how many they have made before with the same members.
class Groups {
 public:
  explicit Groups(Journal& journal) : journal_(journal) {}

  void start();
  const SharedGroup& operator[](MPI_Comm handle);
  /// `handle` has the members of `like`, and may not be usable yet.
  const SharedGroup& declare(MPI_Comm handle, MPI_Comm like);
  /// One with the members of `like`, and no handle.
  SharedGroup make(MPI_Comm like);
  void forget(MPI_Comm handle) { known_.erase(handle); }

 private:
  Journal& journal_;
  SharedGroup world_;
  SharedGroup unknown_ = std::make_shared<Group>(Group{.is_foreign = true});
  std::unordered_map<MPI_Comm, SharedGroup> known_;
  std::map<std::string, int> copies_;  // by members
  int last_id_ = 0;
};

}  // namespace weft::pmpi
