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

CollectiveCall& SequenceReader::add_alltoallv(const Membership& group) {
  CollectiveCall& call = add_collective(Collective::alltoallv, group, Bytes());
  call.sizes = &sizes;
  return call;
}

void SequenceReader::read_details(CollectiveCall& call, const Membership& group) {
  if (call.kind == Collective::alltoallv && lines.accept("from")) {
    received.resize(static_cast<std::size_t>(group.size));
    for (Bytes& each : received) each = Bytes(lines.integer("size", 0, Bytes::limit().count()));
    call.received = &received;
  }
  if (lines.accept("element")) {
    call.element = static_cast<std::int32_t>(
        lines.integer("size of an element", 1, std::numeric_limits<std::int32_t>::max()));
  }
  call.in_place = lines.accept("in_place");
  call.nonblocking = lines.accept("nonblocking");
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
