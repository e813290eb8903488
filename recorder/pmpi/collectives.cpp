// Each function describes a collective and its non-blocking form, which adds a request. It reads
// only the arguments that MPI calls significant on this rank: the others may hold anything.

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

#include "recorder/pmpi/recorder.hpp"

namespace weft::pmpi {
namespace {

using Address = const void*;

/// Of a block that this rank gives.
std::int64_t carried(MPI_Count count, MPI_Datatype type) {
  return recorder.journal.carry(bytes_of(count, type));
}

template <class Arguments>
void write(const char* verb, MPI_Comm communicator, MPI_Request* request, Arguments arguments) {
  const Group* group = collective_group(communicator);
  if (group == nullptr) return;
  Words words;
  arguments(words.add(verb, group->id), *group);
  if (request != nullptr) words.add("nonblocking");
  recorder.requests.collective(words, request);
}

/// Libraries do not share a vector out among more ranks than it has elements.
void add_vector(Words& words, MPI_Count count, MPI_Datatype type) {
  const std::int64_t size = carried(count, type);
  words.add(size);
  if (size > 0 && size / count <= std::numeric_limits<std::int32_t>::max())
    words.add("element", size / count);
}

void write_sized(const char* verb, MPI_Comm communicator, MPI_Request* request, MPI_Count count,
                 MPI_Datatype type) {
  write(verb, communicator, request,
        [&](Words& words, const Group&) { words.add(carried(count, type)); });
}

template <class Count>
MPI_Count total_of(const Count* counts, const Group& group) {
  return std::accumulate(counts, counts + group.size, MPI_Count{0});
}

template <class Count>
void add_sizes(Words& words, const Count* counts, MPI_Datatype type, const Group& group,
               decltype(&carried) size_of = carried) {
  for (int member = 0; member < group.size; ++member) words.add(size_of(counts[member], type));
}

void barrier(MPI_Comm communicator, MPI_Request* request = nullptr) {
  write("barrier", communicator, request, [](Words&, const Group&) {});
}

void bcast(Address, MPI_Count count, MPI_Datatype type, int root, MPI_Comm communicator,
           MPI_Request* request = nullptr) {
  write("bcast", communicator, request,
        [&](Words& words, const Group&) { words.add(root, carried(count, type)); });
}

void reduce(Address, Address, MPI_Count count, MPI_Datatype type, MPI_Op, int root,
            MPI_Comm communicator, MPI_Request* request = nullptr) {
  write("reduce", communicator, request,
        [&](Words& words, const Group&) { add_vector(words.add(root), count, type); });
}

void allreduce(Address source, Address, MPI_Count count, MPI_Datatype type, MPI_Op,
               MPI_Comm communicator, MPI_Request* request = nullptr) {
  write("allreduce", communicator, request, [&](Words& words, const Group&) {
    add_vector(words, count, type);
    // Only the rules for the non-blocking form ask.
    if (source == MPI_IN_PLACE && request != nullptr) words.add("in_place");
  });
}

void exscan(Address, Address, MPI_Count count, MPI_Datatype type, MPI_Op, MPI_Comm communicator,
            MPI_Request* request = nullptr) {
  write_sized("exscan", communicator, request, count, type);
}

void scan(Address, Address, MPI_Count count, MPI_Datatype type, MPI_Op, MPI_Comm communicator,
          MPI_Request* request = nullptr) {
  write_sized("scan", communicator, request, count, type);
}

template <class Count>
void reduce_scatter(Address, Address, const Count* counts, MPI_Datatype type, MPI_Op,
                    MPI_Comm communicator, MPI_Request* request = nullptr) {
  write("reduce_scatter", communicator, request, [&](Words& words, const Group& group) {
    add_vector(words, total_of(counts, group), type);
  });
}

void reduce_scatter_block(Address, Address, MPI_Count count, MPI_Datatype type, MPI_Op,
                          MPI_Comm communicator, MPI_Request* request = nullptr) {
  write("reduce_scatter_block", communicator, request,
        [&](Words& words, const Group&) { add_vector(words, count, type); });
}

void gather(Address, MPI_Count sent, MPI_Datatype send_type, Address, MPI_Count received,
            MPI_Datatype receive_type, int root, MPI_Comm communicator,
            MPI_Request* request = nullptr) {
  write("gather", communicator, request, [&](Words& words, const Group& group) {
    words.add(root,
              group.rank == root ? carried(received, receive_type) : carried(sent, send_type));
  });
}

void scatter(Address, MPI_Count sent, MPI_Datatype send_type, Address, MPI_Count received,
             MPI_Datatype receive_type, int root, MPI_Comm communicator,
             MPI_Request* request = nullptr) {
  write("scatter", communicator, request, [&](Words& words, const Group& group) {
    words.add(root,
              group.rank == root ? carried(sent, send_type) : carried(received, receive_type));
  });
}

void gatherv(Address, MPI_Count sent, MPI_Datatype type, Address, Address, Address, MPI_Datatype,
             int root, MPI_Comm communicator, MPI_Request* request = nullptr) {
  write("gatherv", communicator, request, [&](Words& words, const Group& group) {
    words.add(root, group.rank == root ? 0 : carried(sent, type));
  });
}

template <class Count>
void scatterv(Address, const Count* counts, Address, MPI_Datatype type, Address, MPI_Count,
              MPI_Datatype, int root, MPI_Comm communicator, MPI_Request* request = nullptr) {
  write("scatterv", communicator, request, [&](Words& words, const Group& group) {
    words.add(root);
    if (group.rank == root) add_sizes(words, counts, type, group);
  });
}

void allgather(Address, MPI_Count, MPI_Datatype, Address, MPI_Count count, MPI_Datatype type,
               MPI_Comm communicator, MPI_Request* request = nullptr) {
  write_sized("allgather", communicator, request, count, type);
}

template <class Count>
void allgatherv(Address, MPI_Count, MPI_Datatype, Address, const Count* counts, Address,
                MPI_Datatype type, MPI_Comm communicator, MPI_Request* request = nullptr) {
  write("allgatherv", communicator, request, [&](Words& words, const Group& group) {
    carried(counts[group.rank], type);
    words.add(bytes_of(total_of(counts, group), type));
    if (std::count(counts, counts + group.size, counts[0]) < group.size)
      add_sizes(words.add("blocks"), counts, type, group, bytes_of);
  });
}

void alltoall(Address, MPI_Count, MPI_Datatype, Address, MPI_Count count, MPI_Datatype type,
              MPI_Comm communicator, MPI_Request* request = nullptr) {
  write_sized("alltoall", communicator, request, count, type);
}

template <class Count>
void alltoallv(Address source, const Count* sent, Address, MPI_Datatype send_type, Address,
               const Count* received, Address, MPI_Datatype receive_type, MPI_Comm communicator,
               MPI_Request* request = nullptr) {
  const bool in_place = source == MPI_IN_PLACE;
  write("alltoallv", communicator, request, [&](Words& words, const Group& group) {
    add_sizes(words, in_place ? received : sent, in_place ? receive_type : send_type, group);
    add_sizes(words.add("from"), received, receive_type, group, bytes_of);
  });
}

template <class Count>
void alltoallw(Address source, const Count* sent, Address, const MPI_Datatype* send_types, Address,
               const Count* received, Address, const MPI_Datatype* receive_types,
               MPI_Comm communicator, MPI_Request* request = nullptr) {
  write("alltoallv", communicator, request, [&](Words& words, const Group& group) {
    for (int i = 0; i < group.size; ++i) {
      words.add(source == MPI_IN_PLACE ? carried(received[i], receive_types[i])
                                       : carried(sent[i], send_types[i]));
    }
    words.add("from");
    for (int i = 0; i < group.size; ++i) words.add(bytes_of(received[i], receive_types[i]));
  });
}

struct Neighbours {
  std::vector<int> from;
  std::vector<int> to;
};

Neighbours neighbours_in(MPI_Comm communicator, int rank) {
  int topology = 0;
  int in = 0;
  int out = 0;
  PMPI_Topo_test(communicator, &topology);
  if (topology == MPI_DIST_GRAPH) {
    int weighted = 0;
    PMPI_Dist_graph_neighbors_count(communicator, &in, &out, &weighted);
    Neighbours found{std::vector<int>(static_cast<std::size_t>(in)),
                     std::vector<int>(static_cast<std::size_t>(out))};
    std::vector<int> weights(found.from.size() + found.to.size() + 1);
    PMPI_Dist_graph_neighbors(communicator, in, found.from.data(), weights.data(), out,
                              found.to.data(), weights.data() + in);
    return found;
  }
  std::vector<int> both;
  if (topology == MPI_GRAPH) {
    PMPI_Graph_neighbors_count(communicator, rank, &out);
    both.resize(static_cast<std::size_t>(out));
    PMPI_Graph_neighbors(communicator, rank, out, both.data());
  } else {
    int dimensions = 0;
    PMPI_Cartdim_get(communicator, &dimensions);
    for (int dimension = 0; dimension < dimensions; ++dimension) {
      PMPI_Cart_shift(communicator, dimension, 1, &in, &out);
      both.insert(both.end(), {in, out});
    }
  }
  return {both, both};
}

/// Libraries post a receive and a send for each neighbour, and wait for all.
template <class SizeOf>
void write_neighbourhood(Address source, Address target, MPI_Comm communicator, SizeOf size_of) {
  constexpr int tag = std::numeric_limits<int>::max();
  const Group* group = collective_group(communicator);
  if (group == nullptr) return;
  const Neighbours neighbours = neighbours_in(communicator, group->rank);
  std::vector<Message> messages;
  for (const int from : neighbours.from) {
    messages.push_back(message_of(Transfer::receive, target, 0, from, tag, communicator));
  }
  for (std::size_t i = 0; i < neighbours.to.size(); ++i) {
    messages.push_back(
        message_of(Transfer::send, source, size_of(i), neighbours.to[i], tag, communicator));
  }
  recorder.requests.exchange(messages);
}

/// For those that send every neighbour as much, however they receive it.
template <class... Rest>
void neighbour_blocks(Address source, MPI_Count count, MPI_Datatype type, Address target,
                      Rest... rest) {
  write_neighbourhood(source, target, std::get<sizeof...(rest) - 1>(std::tuple(rest...)),
                      [&](std::size_t) { return bytes_of(count, type); });
}

template <class Count>
void neighbour_alltoallv(Address source, const Count* counts, Address, MPI_Datatype type,
                         Address target, Address, Address, MPI_Datatype, MPI_Comm communicator) {
  write_neighbourhood(source, target, communicator,
                      [&](std::size_t i) { return bytes_of(counts[i], type); });
}

template <class Count>
void neighbour_alltoallw(Address source, const Count* counts, Address, const MPI_Datatype* types,
                         Address target, Address, Address, Address, MPI_Comm communicator) {
  write_neighbourhood(source, target, communicator,
                      [&](std::size_t i) { return bytes_of(counts[i], types[i]); });
}

}  // namespace

const Group* collective_group(MPI_Comm communicator) {
  const Group& group = *recorder.groups[communicator];
  if (!group.is_foreign && !group.is_inter) return &group;
  recorder.journal.leave_out(group.is_foreign ? "calls that reach another job"
                                              : "collectives on intercommunicators");
  return nullptr;
}

#define WEFT_DESCRIBE_BOTH(name, immediate, describe) \
  WEFT_BOTH_COUNTS(WEFT_BLOCKING, name, describe);    \
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, immediate, describe)

void wrap_collectives(Hooks& hooks) {
  WEFT_BLOCKING(Barrier, barrier);
  WEFT_DESCRIBE(Ibarrier, barrier);
  WEFT_DESCRIBE_BOTH(Bcast, Ibcast, bcast);
  WEFT_DESCRIBE_BOTH(Reduce, Ireduce, reduce);
  WEFT_DESCRIBE_BOTH(Allreduce, Iallreduce, allreduce);
  WEFT_DESCRIBE_BOTH(Scan, Iscan, scan);
  WEFT_DESCRIBE_BOTH(Exscan, Iexscan, exscan);
  WEFT_DESCRIBE_BOTH(Reduce_scatter, Ireduce_scatter, reduce_scatter);
  WEFT_DESCRIBE_BOTH(Reduce_scatter_block, Ireduce_scatter_block, reduce_scatter_block);
  WEFT_DESCRIBE_BOTH(Gather, Igather, gather);
  WEFT_DESCRIBE_BOTH(Gatherv, Igatherv, gatherv);
  WEFT_DESCRIBE_BOTH(Scatter, Iscatter, scatter);
  WEFT_DESCRIBE_BOTH(Scatterv, Iscatterv, scatterv);
  WEFT_DESCRIBE_BOTH(Allgather, Iallgather, allgather);
  WEFT_DESCRIBE_BOTH(Allgatherv, Iallgatherv, allgatherv);
  WEFT_DESCRIBE_BOTH(Alltoall, Ialltoall, alltoall);
  WEFT_DESCRIBE_BOTH(Alltoallv, Ialltoallv, alltoallv);
  WEFT_DESCRIBE_BOTH(Alltoallw, Ialltoallw, alltoallw);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Neighbor_allgather, neighbour_blocks);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Neighbor_allgatherv, neighbour_blocks);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Neighbor_alltoall, neighbour_blocks);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Neighbor_alltoallv, neighbour_alltoallv);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Neighbor_alltoallw, neighbour_alltoallw);
}

}  // namespace weft::pmpi
