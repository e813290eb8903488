#include "cli/machine.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <fstream>
#include <new>
#include <optional>

#include "cli/output.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

constexpr Bytes no_limit(std::int64_t{1} << 60);

/// The number after the word `key`, or with no key the first word; in `unit`s.
std::optional<Bytes> figure_in(const std::string& path, std::string_view key, Bytes unit) {
  std::ifstream file(path);
  std::string word;
  while (word != key && file >> word) {
  }
  std::int64_t count = 0;
  if (!(file >> count)) return std::nullopt;
  return unit * count;
}

Bytes kilobytes_in(const std::string& path, std::string_view key, Bytes otherwise = {}) {
  return figure_in(path, key, 1_KiB).value_or(otherwise);
}

void tighten(MemoryLimit& limit, Bytes most, Bytes used, const char* source) {
  limit.free = std::min(limit.free, std::max(Bytes(), most - used));
  if (most >= limit.most) return;
  limit.most = most;
  limit.source = source;
}

/// A group's limit binds all those below it. Files in its cache can be dropped, and are no use.
void heed_groups(MemoryLimit& limit, const std::string& mount, std::string group, bool is_v2,
                 Bytes swap) {
  for (;; group.resize(group.rfind('/'))) {
    const std::string folder = mount + group + "/memory.";
    if (const auto most = figure_in(folder + (is_v2 ? "max" : "limit_in_bytes"), "", 1_B);
        most && *most < no_limit) {
      const Bytes own_swap = std::min(swap, figure_in(folder + "swap.max", "", 1_B).value_or(swap));
      const Bytes used =
          figure_in(folder + "stat", is_v2 ? "anon" : "total_rss", 1_B).value_or(0_B);
      tighten(limit, *most + own_swap, used, "this process's control group allows");
    }
    if (group.find('/') == std::string::npos) return;
  }
}

MemoryLimit process_memory() {
  MemoryLimit limit = system_memory();
  const auto heed = [&](auto resource, const char* in_use, const char* source) {
    rlimit own{};
    if (getrlimit(resource, &own) != 0 || own.rlim_cur >= static_cast<rlim_t>(no_limit.count()))
      return;
    tighten(limit, Bytes(static_cast<std::int64_t>(own.rlim_cur)),
            kilobytes_in("/proc/self/status", in_use), source);
  };
  heed(RLIMIT_AS, "VmRSS:", "ulimit -v allows");
  heed(RLIMIT_DATA, "RssAnon:", "ulimit -d allows");
  return limit;
}

/// How much the process may grow after it has taken `wanted`; below 0 if it should not take that.
Bytes room_after(Bytes wanted, const std::string& root) {
  // A small process is not what fills the machine, and stopping it would be no help.
  constexpr Bytes small = 64_MiB;
  const Bytes own = kilobytes_in(root + "/proc/self/status", "RssAnon:") + wanted;
  if (own < small) return small;
  const MemoryLimit limit = system_memory(root);
  const Bytes room = limit.free - wanted - std::clamp(limit.most / 50, 32_MiB, 256_MiB);
  return std::max(room, limit.most / 8 - own);
}

/// Memory can fill with no allocation here: others take it, or an old block comes into use.
bool is_nearly_full() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds interval(50);
  static std::atomic<Clock::time_point> next_look = Clock::now() + interval;
  const Clock::time_point now = Clock::now();
  if (now < next_look.load()) return false;
  next_look = now + interval;
  return room_after(0_B, "") < 0_B;
}

}  // namespace

MemoryLimit system_memory(const std::string& root) {
  const std::string meminfo = root + "/proc/meminfo";
  const Bytes swap = kilobytes_in(meminfo, "SwapTotal:");
  MemoryLimit limit{
      kilobytes_in(meminfo, "MemTotal:", no_limit) + swap,
      kilobytes_in(meminfo, "MemAvailable:", no_limit) + kilobytes_in(meminfo, "SwapFree:"),
      "this machine has"};
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string_view> fields = split(line, ':');
    if (fields.size() < 3 || !(fields[1].empty() || fields[1] == "memory")) continue;
    heed_groups(limit, root + "/sys/fs/cgroup/" + std::string(fields[1]), std::string(fields[2]),
                fields[1].empty(), swap);
  }
  return limit;
}

void MemoryGuard::admit(Bytes size) {
  constexpr Bytes least_step = 4_MiB;
  if (until_next_look_.fetch_sub(size.count()) > size.count()) return;
  // Looking allocates too, and so do unwinding and the message.
  until_next_look_ = least_step.count();
  if (std::uncaught_exceptions() > 0) return;
  const Bytes room = room_after(size, root_);
  if (room < 0_B) throw std::bad_alloc();
  until_next_look_ = std::clamp(room / 4, least_step, 64_MiB).count();
}

Supervisor& process_supervisor() {
  static Supervisor one({process_memory(), notice, is_nearly_full, [] { malloc_trim(0); }});
  return one;
}

}  // namespace weft
