#include "recorder/pmpi/watch.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <pthread.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "recorder/pmpi/recorder.hpp"

namespace weft::pmpi {
namespace {

/// As addr2line wants it: the place in its file of the instruction that made the call.
void write_code(TraceFile& file, const void* returns_to) {
  Dl_info unused;
  link_map* object = nullptr;
  if (dladdr1(returns_to, &unused, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0) return;
  std::error_code error;
  const std::string path =
      std::filesystem::canonical(*object->l_name != 0 ? object->l_name : "/proc/self/exe", error);
  if (error || path.find('\n') != std::string::npos) return;
  const auto place = reinterpret_cast<std::uintptr_t>(returns_to) - object->l_addr - 1;
  file.add("code:", static_cast<std::int64_t>(place), path);
  file.end_line();
}

}  // namespace

void Watch::start(Site (*site)()) {
  site_ = site;
  int level = MPI_THREAD_SINGLE;
  PMPI_Query_thread(&level);
  has_threads_ = level == MPI_THREAD_MULTIPLE;
  const auto note_bindings = [](dl_phdr_info* object, std::size_t, void* watch) {
    if (!std::filesystem::path(object->dlpi_name).filename().string().starts_with("libmpi"))
      return 0;
    for (int i = 0; i < object->dlpi_phnum; ++i) {
      const auto& segment = object->dlpi_phdr[i];
      const std::uintptr_t first = object->dlpi_addr + segment.p_vaddr;
      if ((segment.p_flags & PF_X) != 0)
        static_cast<Watch*>(watch)->bindings_.emplace_back(first, first + segment.p_memsz);
    }
    return 0;
  };
  dl_iterate_phdr(note_bindings, this);
  // The program's signals are for its own threads.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread([this] { run(); }).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

bool Watch::is_in_bindings(const void* code) const {
  const auto address = reinterpret_cast<std::uintptr_t>(code);
  return std::ranges::any_of(
      bindings_, [&](const auto& span) { return address >= span.first && address < span.second; });
}

void Watch::open(OpenCall& call) {
  if (site_ == nullptr) return;
  call.site = site_();
  // Fortran calls through MPI's own bindings. Unwinding is slow, so it is kept for them.
  if (is_in_bindings(call.site.caller)) {
    std::array<void*, 12> frames;
    auto* const end = frames.begin() + backtrace(frames.data(), frames.size());
    auto* const own = std::find_if(std::find(frames.begin(), end, call.site.caller), end,
                                   [&](const void* code) { return !is_in_bindings(code); });
    if (own != end) call.site.caller = *own;
  }
  const std::scoped_lock lock(recorder.mutex);
  const std::thread::id self = std::this_thread::get_id();
  has_threads_ = has_threads_ || (calls_ > 0 && last_thread_ != self);
  last_thread_ = self;
  open_.push_back(&call);
  last_ = call.site;
  ++calls_;
}

void Watch::run() {
  const std::int64_t started = Clock::read(CLOCK_MONOTONIC);
  for (std::int64_t now = started;; now = Clock::read(CLOCK_MONOTONIC)) {
    look(now);
    // Seldom, once the run is long: all the ranks write to one file system.
    std::this_thread::sleep_for(std::chrono::nanoseconds(
        std::clamp<std::int64_t>((now - started) / 16, 50'000'000, 2'000'000'000)));
  }
}

void Watch::look(std::int64_t now) {
  const std::scoped_lock lock(recorder.mutex);
  Journal& journal = recorder.journal;
  if (!journal.file().is_open()) return;
  const bool has_called = std::exchange(calls_seen_, calls_) != calls_;
  if (std::exchange(progress_seen_, journal.progress()) != journal.progress()) {
    still_since_ = now;
    return journal.save();
  }
  if (has_called ? !journal.polls() : open_.empty()) return journal.save();
  save(has_called ? nullptr : open_.front(), now - still_since_);
}

/// With no `call`, the rank polls.
void Watch::save(const OpenCall* call, std::int64_t waited) {
  Journal& journal = recorder.journal;
  journal.save(call != nullptr ? call->begin : 0, [&](TraceFile& file) {
    if (call != nullptr && call->describe != nullptr) call->describe(call->closure);
    const Site& site = call != nullptr ? call->site : last_;
    file.add(call != nullptr ? "in:" : "polling:", site.function, waited);
    file.end_line();
    write_code(file, site.caller);
    if (!has_threads_) return;
    file.add("threads");
    file.end_line();
  });
}

}  // namespace weft::pmpi
