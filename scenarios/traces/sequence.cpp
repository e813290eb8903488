#include "scenarios/traces/sequence.hpp"

namespace weft {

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

void SequenceReader::read_sizes(std::vector<Bytes>& list, const Membership& group) {
  list.resize(static_cast<std::size_t>(group.size));
  for (Bytes& each : list) each = Bytes(lines.integer("size", 0, Bytes::limit().count()));
}

void SequenceReader::read_details(CollectiveCall& call, const Membership& group) {
  if (call.kind == Collective::alltoallv && lines.accept("from")) {
    read_sizes(received, group);
    call.received = &received;
  }
  if (call.kind == Collective::allgatherv && lines.accept("blocks")) {
    read_sizes(sizes, group);
    call.sizes = &sizes;
  }
  if (lines.accept("element")) {
    call.element = static_cast<std::int32_t>(
        lines.integer("size of an element", 1, std::numeric_limits<std::int32_t>::max()));
  }
  call.in_place = lines.accept("in_place");
  call.nonblocking = lines.accept("nonblocking");
}

CollectiveCall& SequenceReader::add_gatherv(const Membership& group, int root, Bytes own) {
  // Only a member's own size matters to it, and the root takes what comes.
  sizes.assign(static_cast<std::size_t>(group.size), own);
  CollectiveCall& call = add_collective(Collective::gather, group, Bytes(), root);
  call.sizes = &sizes;
  return call;
}

CollectiveCall& SequenceReader::add_scatterv(const Membership& group, int root) {
  if (group.rank != root) sizes.assign(static_cast<std::size_t>(group.size), Bytes());
  CollectiveCall& call = add_collective(Collective::scatter, group, Bytes(), root);
  call.sizes = &sizes;
  return call;
}

}  // namespace weft
