#pragma once

#include <thread>
#include <vector>

#include "recorder/pmpi/functions.hpp"

namespace weft::pmpi {

/// A call that has not returned.
struct OpenCall {
  Site site;
  std::int64_t begin = 0;
  /// Writes it from its arguments alone, and changes nothing else. Null if it cannot be.
  void (*describe)(const void* closure) = nullptr;
  const void* closure = nullptr;
};

/// Keeps the rank's file whole, with the call that the rank is stuck in, however the job ends.
/// Launchers kill with signals that cannot be caught, so a thread looks now and then.
class Watch {
 public:
  void start(Site (*site)());

  /// Takes the recorder's lock.
  void open(OpenCall& call);
  /// Needs it.
  void close(const OpenCall& call) { std::erase(open_, &call); }

 private:
  [[noreturn]] void run();
  void look(std::int64_t now);
  void save(const OpenCall* call, std::int64_t waited);
  [[nodiscard]] bool is_in_bindings(const void* code) const;

  Site (*site_)() = nullptr;
  std::vector<std::pair<std::uintptr_t, std::uintptr_t>> bindings_;  // where their code is
  std::vector<const OpenCall*> open_;
  Site last_;
  std::thread::id last_thread_;
  bool has_threads_ = false;  // that make calls, or may
  std::int64_t calls_ = 0;
  // At the last look.
  std::int64_t calls_seen_ = 0;
  std::int64_t progress_seen_ = -1;
  std::int64_t still_since_ = 0;
};

}  // namespace weft::pmpi
