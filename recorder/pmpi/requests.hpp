#pragma once

#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "recorder/pmpi/groups.hpp"

namespace weft::pmpi {

enum class Transfer : std::uint8_t { receive, send, sync_send, ready_send, buffered_send };

/// The name of the blocking call in a trace.
const char* verb_of(Transfer transfer);

/// One side of a message, as the program gave it.
struct Message {
  Transfer transfer = Transfer::receive;
  SharedGroup group;
  int peer = MPI_PROC_NULL;
  int tag = 0;
  std::int64_t size = 0;
  int buffer = 0;

  /// What follows the communicator on its line.
  void write(Words& words) const;
};

/// The rank's open requests.
class Requests {
 public:
  explicit Requests(Journal& journal) : journal_(journal) {}

  /// Writes an isend or irecv. With no `place`, nothing will wait for it.
  void post(const Message& message, const MPI_Request* place);
  void prepare(const Message& message, const MPI_Request* place);
  void start(const MPI_Request* place);
  /// Writes them as isends and irecvs, and a wait for all.
  void exchange(const std::vector<Message>& messages);

  /// Writes a collective; with a `place`, only once its request is complete.
  void collective(const Group& group, const Words& words, const MPI_Request* place);

  // `handle` is what was at `place` before the call.
  void cancel(MPI_Request handle, const MPI_Request* place);
  void free(MPI_Request handle, const MPI_Request* place);
  void complete(MPI_Request handle, const MPI_Request* place, const MPI_Status& status);
  /// The program has seen that a request is complete, and still holds it.
  void seen_complete(MPI_Request handle, const MPI_Status& status);
  /// Writes one wait for the requests that a call completed.
  void write_wait();

  /// Settles those that the program abandons at MPI_Finalize.
  void finish();

 private:
  struct Request {
    Message message;
    bool persistent = false;
    bool cancelling = false;
    int id = 0;  // in the file; 0 while there is nothing to wait for
    // Where its line has these.
    std::int64_t verb_at = 0;
    std::int64_t id_at = 0;
    std::int64_t source_at = 0;  // 0 unless it has a wildcard
    // Of a collective.
    int group_id = 0;
    std::int64_t serial = 0;
  };
  struct Deferred {
    std::int64_t serial = 0;
    Words words;
  };
  /// Libraries give one handle to all the requests that are complete at once. Where the program
  /// keeps each then tells them apart, unless it has moved them.
  using Table = std::multimap<std::pair<MPI_Request, const MPI_Request*>, Request>;

  Request& add(const MPI_Request* place);
  Table::iterator find(MPI_Request handle, const MPI_Request* place);
  void write_start(Request& request, bool awaited);
  void settle(Request& request, const MPI_Status& status);
  void write_match(const Request& request, const MPI_Status& status);
  void write_void(Request& request);
  void write_deferred(int group_id, std::int64_t last_serial);
  void release_id(Request& request);

  Journal& journal_;
  Table table_;
  std::vector<int> free_ids_;
  int last_id_ = 0;
  Words completed_;
  std::map<int, std::deque<Deferred>> deferred_;  // by communicator
  std::int64_t last_serial_ = 0;
};

}  // namespace weft::pmpi
