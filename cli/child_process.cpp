#include "cli/child_process.hpp"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iterator>
#include <set>
#include <system_error>
#include <utility>

namespace weft {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

sigset_t set_of(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

class SignalsHeld {
 public:
  explicit SignalsHeld(const sigset_t& held) { pthread_sigmask(SIG_BLOCK, &held, &before); }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }

  sigset_t before{};
};

using Clock = std::chrono::steady_clock;
/// How long a launcher has to end its ranks.
constexpr std::chrono::seconds grace(10);

/// The signal that came before `deadline`, or none.
siginfo_t await_signal(const sigset_t& watched, Clock::time_point deadline) {
  const auto left = std::max(std::chrono::nanoseconds(deadline - Clock::now()).count(), 0L);
  const timespec wait{left / 1'000'000'000, left % 1'000'000'000};
  siginfo_t arrived{};
  sigtimedwait(&watched, &arrived, &wait);
  return arrived;
}

/// A script that is killed leaves its launcher running, which then becomes this process's child.
void end_orphans(const sigset_t& watched) {
  const Clock::time_point deadline = Clock::now() + grace;
  std::set<pid_t> asked;
  do {
    while (waitpid(-1, nullptr, WNOHANG) > 0) continue;
    std::ifstream children("/proc/thread-self/children");
    const std::vector<pid_t> orphans(std::istream_iterator<pid_t>(children), {});
    if (orphans.empty()) return;
    for (const pid_t orphan : orphans) {
      if (asked.insert(orphan).second || Clock::now() >= deadline)
        kill(orphan, Clock::now() < deadline ? SIGTERM : SIGKILL);
    }
    await_signal(watched, std::max(deadline, Clock::now() + grace / 100));
  } while (Clock::now() < deadline + grace);
}

ChildEnd wait_for(pid_t child, const sigset_t& watched, Clock::time_point deadline) {
  ChildEnd end;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    const siginfo_t arrived = await_signal(watched, deadline);
    if (arrived.si_signo != 0 && arrived.si_signo != SIGCHLD) {
      end.was_stopped = true;
      // What the terminal sends reaches the child by itself, and mpirun takes a second Ctrl-C as an
      // order to leave its ranks behind.
      if (arrived.si_code != SI_KERNEL) kill(child, arrived.si_signo);
    } else if (Clock::now() >= deadline) {
      kill(child, std::exchange(end.was_stopped, true) ? SIGKILL : SIGTERM);
      deadline = Clock::now() + grace;
    }
  }
  if (end.was_stopped) end_orphans(watched);
  if (WIFEXITED(status)) end.exit_status = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) end.signal = WTERMSIG(status);
  return end;
}

}  // namespace

std::string ChildEnd::text() const {
  return exit_status ? "exit status " + std::to_string(*exit_status) : strsignal(signal);
}

ChildEnd run_child(std::vector<std::string> words, std::vector<std::string> environment,
                   std::optional<Time> limit) {
  const sigset_t watched = set_of({SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT});
  const sigset_t ignored_here = set_of({SIGPIPE, SIGXFSZ});
  std::signal(SIGCHLD, SIG_DFL);
  const SignalsHeld held(watched);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &held.before);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words.front().c_str(), nullptr, &attributes,
                                 pointers_to(words).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category());
  return wait_for(child, watched,
                  limit ? Clock::now() + std::chrono::nanoseconds(limit->count() / 1000)
                        : Clock::time_point::max());
}

void with_signals_held(const std::function<void()>& work) {
  const SignalsHeld held(set_of({SIGINT, SIGTERM, SIGHUP}));
  work();
}

}  // namespace weft
