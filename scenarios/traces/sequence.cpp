#include "scenarios/traces/sequence.hpp"

namespace weft {
namespace {

/// The name of the requests inside a gatherv or scatterv.
constexpr int part_request = 1;

}  // namespace

void SequenceReader::next(const CallStatus& status, Operation& operation) {
  if (taken_ == queued_.size()) {
    queued_.clear();
    taken_ = 0;
    while (queued_.empty()) read_line(status);
  }
  operation = queued_[taken_++];
}

Operation& SequenceReader::add(Call call) {
  return queued_.emplace_back(Operation{.call = call, .line = lines.number()});
}

void SequenceReader::add_compute(double nanoseconds) {
  if (nanoseconds > 0) add(Call::compute).duration = speed_.time_for(nanoseconds, lines);
}

CollectiveCall& SequenceReader::add_collective(Collective kind, const Membership& group, Bytes size,
                                               int root) {
  if (size > Bytes::limit()) lines.refuse("the size passes the limit of 1 TiB");
  return add(Call::collective).collective = {.kind = kind,
                                             .size = size,
                                             .root = root,
                                             .communicator = group.communicator,
                                             .rank = group.rank};
}

/// MPICH's scan exchanges the whole vector with the same partners as this allreduce.
void SequenceReader::add_scan(const Membership& group, Bytes size) {
  add_collective(Collective::allreduce, group, size).algorithm = Algorithm::recursive_doubling;
}

/// Libraries give it the algorithms of allgather, and choose among them by the total.
void SequenceReader::add_allgatherv(const Membership& group, Bytes total) {
  add_collective(Collective::allgather, group, Bytes(ceil_div(total, Bytes(group.size))));
}

void SequenceReader::add_alltoallv(const Membership& group) {
  add_collective(Collective::alltoallv, group, Bytes()).sizes = &sizes;
}

Operation& SequenceReader::add_part(Call call, const Membership& group) {
  Operation& part = add(call);
  part.context = group.context() + 1;
  part.request = part_request;
  return part;
}

// Only the root knows the sizes of these two, so libraries build no tree for them.
void SequenceReader::add_gatherv(const Membership& group, int root, Bytes own) {
  if (group.rank != root) {
    add_part(Call::send, group).send = {.to = group.world_rank(root), .size = own};
    return;
  }
  for (int member = 0; member < group.size; ++member) {
    if (member != root) add_part(Call::irecv, group).receive.from = group.world_rank(member);
  }
  add_part(Call::wait, group);
}

void SequenceReader::add_scatterv(const Membership& group, int root) {
  if (group.rank != root) {
    add_part(Call::recv, group).receive.from = group.world_rank(root);
    return;
  }
  for (int member = 0; member < group.size; ++member) {
    if (member == root) continue;
    add_part(Call::isend, group).send = {.to = group.world_rank(member),
                                         .size = sizes[static_cast<std::size_t>(member)]};
  }
  add_part(Call::wait, group);
}

}  // namespace weft
