// Every call that completes requests is written as a wait for those that it did complete.

#include <algorithm>

#include "recorder/pmpi/recorder.hpp"

namespace weft::pmpi {
namespace {

/// One such call. It notes the handles first, since the library clears them.
class Completion {
 public:
  Completion(int count, MPI_Request* requests)
      : count_(std::max(count, 0)), requests_(requests), handles_(spare_handles_) {
    handles_.assign(requests, requests + count_);
    begin_call(opened_, this);
  }

  /// Writes it as a call that has not returned.
  void operator()() const { recorder.requests.write_awaited(handles_, requests_); }

  /// Those to pass to the library: the program's, unless it has none.
  MPI_Status* statuses(MPI_Status* given) {
    if (given != MPI_STATUS_IGNORE && given != MPI_STATUSES_IGNORE) return statuses_ = given;
    spare_statuses_.resize(handles_.size() + 1);
    return statuses_ = spare_statuses_.data();
  }

  /// The call completed `done` requests: those at `indices`, or else the first.
  int finish(int result, int done, const int* indices = nullptr) {
    const Entry entry(opened_);
    if (result != MPI_SUCCESS) {
      finish_failed();
    } else if (done <= 0) {
      recorder.journal.poll();
    } else {
      for (int i = 0; i < done; ++i) complete(indices != nullptr ? indices[i] : i, statuses_[i]);
    }
    recorder.requests.write_wait();
    return result;
  }

 private:
  void complete(int index, const MPI_Status& status) {
    recorder.requests.complete(handles_[static_cast<std::size_t>(index)], requests_ + index,
                               status);
  }

  void finish_failed() {
    recorder.journal.leave_out("calls that returned an error");
    MPI_Status unknown{};
    unknown.MPI_SOURCE = MPI_ANY_SOURCE;
    for (int i = 0; i < count_; ++i) {
      if (requests_[i] == MPI_REQUEST_NULL) complete(i, unknown);
    }
  }

  static inline thread_local std::vector<MPI_Request> spare_handles_;
  static inline thread_local std::vector<MPI_Status> spare_statuses_;
  OpenCall opened_;
  int count_;
  MPI_Request* requests_;
  std::vector<MPI_Request>& handles_;  // this thread's, for the watch's too
  MPI_Status* statuses_ = nullptr;
};

int wait_one(MPI_Request* request, MPI_Status* status) {
  Completion call(1, request);
  return call.finish(PMPI_Wait(request, call.statuses(status)), 1);
}

int wait_all(int count, MPI_Request* requests, MPI_Status* statuses) {
  Completion call(count, requests);
  return call.finish(PMPI_Waitall(count, requests, call.statuses(statuses)), count);
}

int wait_any(int count, MPI_Request* requests, int* index, MPI_Status* status) {
  Completion call(count, requests);
  const int result = PMPI_Waitany(count, requests, index, call.statuses(status));
  return call.finish(result, *index != MPI_UNDEFINED ? 1 : 0, index);
}

int test_one(MPI_Request* request, int* flag, MPI_Status* status) {
  Completion call(1, request);
  const int result = PMPI_Test(request, flag, call.statuses(status));
  return call.finish(result, *flag != 0 ? 1 : 0);
}

int test_all(int count, MPI_Request* requests, int* flag, MPI_Status* statuses) {
  Completion call(count, requests);
  const int result = PMPI_Testall(count, requests, flag, call.statuses(statuses));
  return call.finish(result, *flag != 0 ? count : 0);
}

int test_any(int count, MPI_Request* requests, int* index, int* flag, MPI_Status* status) {
  Completion call(count, requests);
  const int result = PMPI_Testany(count, requests, index, flag, call.statuses(status));
  return call.finish(result, *flag != 0 && *index != MPI_UNDEFINED ? 1 : 0, index);
}

template <auto Original>
int complete_some(int count, MPI_Request* requests, int* done, int* indices, MPI_Status* statuses) {
  Completion call(count, requests);
  const int result = Original(count, requests, done, indices, call.statuses(statuses));
  return call.finish(result, *done != MPI_UNDEFINED ? *done : 0, indices);
}

void cancel_request(MPI_Request* request) {
  recorder.requests.cancel(*request, request);
}

int free_request(MPI_Request* request) {
  MPI_Request handle = *request;
  return record([&] { return PMPI_Request_free(request); },
                [&] { recorder.requests.free(handle, request); });
}

}  // namespace

void wrap_completion(Hooks& hooks) {
  WEFT_WRAP(Wait, wait_one);
  WEFT_WRAP(Waitall, wait_all);
  WEFT_WRAP(Waitany, wait_any);
  WEFT_WRAP(Waitsome, complete_some<PMPI_Waitsome>);
  WEFT_WRAP(Test, test_one);
  WEFT_WRAP(Testall, test_all);
  WEFT_WRAP(Testany, test_any);
  WEFT_WRAP(Testsome, complete_some<PMPI_Testsome>);
  WEFT_WRAP(Request_free, free_request);
  WEFT_DESCRIBE(Cancel, cancel_request);
}

}  // namespace weft::pmpi
