#include <algorithm>

#include "recorder/pmpi/recorder.hpp"

namespace weft::pmpi {
namespace {

void write_blocking(const Message& message) {
  if (message.peer == MPI_PROC_NULL) return;
  if (message.transfer == Transfer::buffered_send) return recorder.requests.post(message, nullptr);
  if (message.transfer != Transfer::receive) recorder.journal.carry(message.size);
  TraceFile& file = recorder.journal.begin_line();
  message.write(file.add(verb_of(message.transfer), message.group->id));
  file.end_line();
}

/// What a receive has matched or, until it returns, what it asks for.
Message matched(const void* buffer, int from, int tag, MPI_Comm communicator,
                const MPI_Status& status) {
  if (from == MPI_PROC_NULL) return {};
  const bool has_returned = !recorder.journal.is_saving();
  if (has_returned) recorder.journal.concern(bytes_in(status));
  return message_of(Transfer::receive, buffer, 0, has_returned ? status.MPI_SOURCE : from,
                    has_returned ? status.MPI_TAG : tag, communicator);
}

template <Transfer Kind>
void blocking_send(const void* buffer, MPI_Count count, MPI_Datatype type, int to, int tag,
                   MPI_Comm communicator) {
  write_blocking(message_of(Kind, buffer, bytes_of(count, type), to, tag, communicator));
}

void blocking_receive(void* buffer, MPI_Count, MPI_Datatype, int from, int tag,
                      MPI_Comm communicator, MPI_Status* status) {
  write_blocking(matched(buffer, from, tag, communicator, *status));
}

template <Transfer Kind>
void immediate(const void* buffer, MPI_Count count, MPI_Datatype type, int peer, int tag,
               MPI_Comm communicator, MPI_Request* request) {
  recorder.requests.post(message_of(Kind, buffer, bytes_of(count, type), peer, tag, communicator),
                         request);
}

template <Transfer Kind>
void persistent(const void* buffer, MPI_Count count, MPI_Datatype type, int peer, int tag,
                MPI_Comm communicator, MPI_Request* request) {
  recorder.requests.prepare(
      message_of(Kind, buffer, bytes_of(count, type), peer, tag, communicator), request);
}

/// It waits for the buffered sends, which a replay never does.
void detach_buffer(void*, void*) {}

void start_all(int count, MPI_Request* requests) {
  for (int i = 0; i < count; ++i) recorder.requests.start(requests + i);
}

void start_one(MPI_Request* request) {
  start_all(1, request);
}

void sendrecv(const void* source, MPI_Count count, MPI_Datatype type, int to, int tag, void* target,
              MPI_Count, MPI_Datatype, int from, int from_tag, MPI_Comm communicator,
              MPI_Status* status) {
  const Message out =
      message_of(Transfer::send, source, bytes_of(count, type), to, tag, communicator);
  const Message in = matched(target, from, from_tag, communicator, *status);
  if (out.peer == MPI_PROC_NULL) return write_blocking(in);
  if (in.peer == MPI_PROC_NULL) return write_blocking(out);
  recorder.journal.carry(out.size);
  TraceFile& file = recorder.journal.begin_line();
  out.write(file.add("sendrecv", out.group->id));
  in.write(file);
  file.end_line();
}

void sendrecv_replace(void* buffer, MPI_Count count, MPI_Datatype type, int to, int tag, int from,
                      int from_tag, MPI_Comm communicator, MPI_Status* status) {
  sendrecv(buffer, count, type, to, tag, buffer, count, type, from, from_tag, communicator, status);
}

void write_probe(const Message& message) {
  if (message.peer == MPI_PROC_NULL) return;
  // A message that a matching probe holds is still queued in a replay, and would be found again.
  const auto held = std::ranges::find_if(recorder.probed, [&](const auto& entry) {
    const Message& other = entry.second;
    return other.group == message.group && other.peer == message.peer && other.tag == message.tag;
  });
  if (held != recorder.probed.end() && !recorder.journal.is_saving())
    recorder.requests.post(recorder.probed.extract(held).mapped(), nullptr);
  TraceFile& file = recorder.journal.begin_line();
  message.write_envelope(file.add("probe", message.group->id));
  file.end_line();
}

void probe(int from, int tag, MPI_Comm communicator, MPI_Status* status) {
  write_probe(matched(nullptr, from, tag, communicator, *status));
}

/// The one that succeeds stands for the wait of the loop round it, as a test does.
void iprobe(int from, int tag, MPI_Comm communicator, int* found, MPI_Status* status) {
  if (*found == 0) return recorder.journal.poll();
  probe(from, tag, communicator, status);
}

void get_status(MPI_Request request, int* done, MPI_Status* status) {
  if (*done == 0) return recorder.journal.poll();
  recorder.requests.seen_complete(request, *status);
}

void matching_probe(int from, int tag, MPI_Comm communicator, MPI_Message* handle,
                    MPI_Status* status) {
  if (from == MPI_PROC_NULL) return;
  const Message message = matched(nullptr, from, tag, communicator, *status);
  write_probe(message);
  if (!recorder.journal.is_saving()) recorder.probed[*handle] = message;
}

void matching_iprobe(int from, int tag, MPI_Comm communicator, int* found, MPI_Message* handle,
                     MPI_Status* status) {
  if (*found == 0) return recorder.journal.poll();
  matching_probe(from, tag, communicator, handle, status);
}

Message take_probed(MPI_Message handle, const void* buffer) {
  auto entry = recorder.probed.extract(handle);
  Message message = entry.empty() ? Message() : std::move(entry.mapped());
  message.buffer = buffer_number(buffer);
  return message;
}

template <auto Original, class Count>
int mrecv(void* buffer, Count count, MPI_Datatype type, MPI_Message* message, MPI_Status* status) {
  MPI_Message handle = *message;
  return record([&] { return Original(buffer, count, type, message, status); },
                [&] { write_blocking(take_probed(handle, buffer)); });
}

template <auto Original, class Count>
int imrecv(void* buffer, Count count, MPI_Datatype type, MPI_Message* message,
           MPI_Request* request) {
  MPI_Message handle = *message;
  return record([&] { return Original(buffer, count, type, message, request); },
                [&] { recorder.requests.post(take_probed(handle, buffer), request); });
}

}  // namespace

Message message_of(Transfer transfer, const void* buffer, std::int64_t size, int peer, int tag,
                   MPI_Comm communicator) {
  const SharedGroup& group = recorder.groups[communicator];
  if (!group->is_foreign) return {transfer, group, peer, tag, size, buffer_number(buffer)};
  recorder.journal.leave_out("calls that reach another job");
  return {};
}

void wrap_point_to_point(Hooks& hooks) {
  using enum Transfer;
  WEFT_BOTH_COUNTS(WEFT_BLOCKING, Send, blocking_send<send>);
  WEFT_BOTH_COUNTS(WEFT_BLOCKING, Rsend, blocking_send<ready_send>);
  WEFT_BOTH_COUNTS(WEFT_BLOCKING, Ssend, blocking_send<sync_send>);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Bsend, blocking_send<buffered_send>);
  WEFT_BOTH_COUNTS(WEFT_BLOCKING, Recv, blocking_receive);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Isend, immediate<send>);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Irsend, immediate<ready_send>);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Issend, immediate<sync_send>);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Ibsend, immediate<buffered_send>);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Irecv, immediate<receive>);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Send_init, persistent<send>);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Rsend_init, persistent<ready_send>);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Ssend_init, persistent<sync_send>);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Bsend_init, persistent<buffered_send>);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Recv_init, persistent<receive>);
  WEFT_BOTH_COUNTS(WEFT_BLOCKING, Sendrecv, sendrecv);
  WEFT_BOTH_COUNTS(WEFT_BLOCKING, Sendrecv_replace, sendrecv_replace);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Buffer_detach, detach_buffer);
  WEFT_DESCRIBE(Start, start_one);
  WEFT_DESCRIBE(Startall, start_all);
  WEFT_BLOCKING(Probe, probe);
  WEFT_DESCRIBE(Iprobe, iprobe);
  WEFT_DESCRIBE(Request_get_status, get_status);
  WEFT_BLOCKING(Mprobe, matching_probe);
  WEFT_DESCRIBE(Improbe, matching_iprobe);
  WEFT_WRAP(Mrecv, mrecv<PMPI_Mrecv>);
  WEFT_WRAP(Imrecv, imrecv<PMPI_Imrecv>);
#if MPI_VERSION >= 4
  WEFT_WRAP(Mrecv_c, mrecv<PMPI_Mrecv_c>);
  WEFT_WRAP(Imrecv_c, imrecv<PMPI_Imrecv_c>);
#endif
}

}  // namespace weft::pmpi
