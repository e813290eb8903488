#include "recorder/pmpi/groups.hpp"

#include <algorithm>
#include <numeric>

namespace weft::pmpi {
namespace {

std::vector<int> members_of(MPI_Comm handle, int (*group_of)(MPI_Comm, MPI_Group*)) {
  MPI_Group group;
  group_of(handle, &group);
  std::vector<int> ranks = world_ranks(group);
  PMPI_Group_free(&group);
  return ranks;
}

/// Each run is a first member, a count and a stride.
Words in_runs(const std::vector<int>& members) {
  Words runs;
  for (auto first = members.begin(); first != members.end();) {
    auto end = first + 1;
    const int stride = end == members.end() ? 1 : *end - *first;
    while (end != members.end() && *end - *(end - 1) == stride) ++end;
    runs.add(*first, end - first, stride);
    first = end;
  }
  return runs;
}

}  // namespace

std::vector<int> world_ranks(MPI_Group group) {
  MPI_Group world;
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  int size = 0;
  PMPI_Group_size(group, &size);
  std::vector<int> own(static_cast<std::size_t>(size));
  std::vector<int> ranks(own.size());
  std::iota(own.begin(), own.end(), 0);
  PMPI_Group_translate_ranks(group, size, own.data(), world, ranks.data());
  PMPI_Group_free(&world);
  return ranks;
}

void Groups::start() {
  Group world;
  PMPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &world.size);
  world_ = std::make_shared<Group>(world);
}

const SharedGroup& Groups::operator[](MPI_Comm handle) {
  if (handle == MPI_COMM_WORLD) return world_;
  const auto found = known_.find(handle);
  return found != known_.end() ? found->second : declare(handle, handle);
}

const SharedGroup& Groups::declare(MPI_Comm handle, MPI_Comm like) {
  // The watch's thread may not ask the library.
  return journal_.is_saving() ? unknown_ : known_[handle] = make(like);
}

SharedGroup Groups::make(MPI_Comm like) {
  int is_inter = 0;
  PMPI_Comm_test_inter(like, &is_inter);
  std::vector<int> members = members_of(like, PMPI_Comm_group);
  Group group{.id = ++last_id_, .is_inter = is_inter != 0, .peers = members};
  if (group.is_inter) {
    // Both sides must name the same members in the same order.
    group.peers = members_of(like, PMPI_Comm_remote_group);
    members.insert(members.end(), group.peers.begin(), group.peers.end());
    std::sort(members.begin(), members.end());
  }
  group.size = static_cast<int>(members.size());
  group.rank =
      static_cast<int>(std::find(members.begin(), members.end(), world_->rank) - members.begin());
  group.is_foreign = std::count(members.begin(), members.end(), MPI_UNDEFINED) > 0;
  if (!group.is_foreign) {
    const Words runs = in_runs(members);
    journal_.line("comm", group.id, copies_[runs.text()]++, group.rank, runs);
  }
  return std::make_shared<Group>(std::move(group));
}

}  // namespace weft::pmpi
