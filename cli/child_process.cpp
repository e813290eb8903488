#include "cli/child_process.hpp"

#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <system_error>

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

int wait_for(pid_t child, const sigset_t& watched) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t arrived;
    const int signal = sigwaitinfo(&watched, &arrived);
    // What the terminal sends reaches the child by itself, and mpirun takes a second Ctrl-C as an
    // order to leave its ranks behind.
    if (signal > 0 && signal != SIGCHLD && arrived.si_code != SI_KERNEL) kill(child, signal);
  }
  return status;
}

}  // namespace

std::string ChildEnd::text() const {
  return exit_status ? "exit status " + std::to_string(*exit_status) : strsignal(signal);
}

ChildEnd run_child(std::vector<std::string> words, std::vector<std::string> environment) {
  const sigset_t watched = set_of({SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT});
  const sigset_t ignored_here = set_of({SIGPIPE, SIGXFSZ});
  std::signal(SIGCHLD, SIG_DFL);
  const SignalsHeld held(watched);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &held.before);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words.front().c_str(), nullptr, &attributes,
                                 pointers_to(words).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category());
  const int status = wait_for(child, watched);
  return WIFEXITED(status) ? ChildEnd{WEXITSTATUS(status)} : ChildEnd{.signal = WTERMSIG(status)};
}

void with_signals_held(const std::function<void()>& work) {
  const SignalsHeld held(set_of({SIGINT, SIGTERM, SIGHUP}));
  work();
}

}  // namespace weft
