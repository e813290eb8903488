#pragma once

#include <algorithm>
#include <vector>

#include "models/mpi/operation.hpp"

namespace weft {

/// Reads a thread's calls as if every request were complete at once.
class DryRun {
 public:
  /// Null at the end.
  const Operation* next(StepSource& source) {
    source.next(status_, operation_);
    if (operation_.call == Call::compute) {
      status_.now = std::min(status_.now + operation_.duration, Time::limit());
      if (status_.now == Time::limit()) refuse_time_past_limit();
    }
    // Only a reader that gives its requests one name asks which of them is complete.
    if (operation_.call == Call::isend || operation_.call == Call::irecv) {
      if (operation_.request != name_) open_lines_.clear();
      name_ = operation_.request;
      if (name_ != 0) open_lines_.push_back(operation_.line);
    } else if (operation_.call != Call::compute && !open_lines_.empty()) {
      status_.line = open_lines_.back();
      open_lines_.pop_back();
    }
    return operation_.call == Call::end ? nullptr : &operation_;
  }

  [[nodiscard]] const Operation& last() const { return operation_; }

 private:
  CallStatus status_{.done = true};
  Operation operation_;
  int name_ = 0;
  std::vector<int> open_lines_;
};

inline bool sends(const Operation& operation) {
  return operation.call == Call::send || operation.call == Call::isend ||
         operation.call == Call::sendrecv;
}

inline bool receives(const Operation& operation) {
  return operation.call == Call::recv || operation.call == Call::irecv ||
         operation.call == Call::sendrecv;
}

}  // namespace weft
