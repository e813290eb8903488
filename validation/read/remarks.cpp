#include "validation/read/remarks.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "input/text.hpp"
#include "scenarios/benchmark.hpp"
#include "validation/read/follower.hpp"

namespace weft::reading {
namespace {

/// A line that holds both pieces.
struct Warning {
  std::string_view phrase;
  std::string_view piece;
  std::string_view other_piece;
};

/// As Open MPI, UCX, MVAPICH and libibverbs word them.
constexpr std::array<Warning, 19> warnings{{
    {"no active port", "no active ports detected"},
    {"no active port", "No active HCAs found"},
    {"fast device not usable", "unable to find any relevant network interfaces"},
    {"fast device not usable", "error initializing an OpenFabrics device"},
    {"fast device not usable", "No OpenFabrics connection schemes"},
    {"fast device not usable", "no userspace device-specific driver found"},
    {"fast device not usable", "No IB device found"},
    {"fast device not usable", "network device", "not available, please use"},
    {"fast device not usable", "transport 'rc", "not available, please use"},
    {"limited registered memory", "registering part of your physical memory"},
    {"limited registered memory", "memlock limits are set too low"},
    {"limited registered memory", "RLIMIT_MEMLOCK is"},
    {"limited registered memory", "Please set max locked memory"},
    {"single copy denied", "restrictive ptrace settings"},
    {"single copy denied", "failed to open the /dev/knem"},
    {"single copy denied", "Read -1, expected", "errno = 1"},
    {"single copy denied", "process_vm_readv", "not permitted"},
    {"oversubscribed", "processes than cpus"},
    {"oversubscribed", "oversubscri", "WARN"},
}};

std::optional<CommandLine> launch_in(std::string_view line) {
  if (!contains(line, "mpirun") && !contains(line, "mpiexec") && !contains(line, "srun "))
    return std::nullopt;
  const auto command = CommandLine::in(line, [](std::string_view name) {
    return name.starts_with("mpirun") || name.starts_with("mpiexec") || name == "srun";
  });
  // The launchers' own messages have no options.
  return contains(line, " -") ? command : std::nullopt;
}

}  // namespace

bool is_launch(std::string_view line) {
  return launch_in(line).has_value();
}

bool introduces_run(std::string_view line) {
  return contains(line, "$ ") || (line.ends_with(':') && !line.starts_with('#')) ||
         ((contains(line, "osu_") || contains(lowercase(line), "imb")) &&
          !benchmark_named_in(line).empty());
}

void add_fact(Labels& facts, const std::string& key, std::string_view value) {
  constexpr std::size_t longest_list = 1000;
  std::string& list = facts[key];
  if (list.size() > longest_list || contains(", " + list + ",", ", " + std::string(value) + ","))
    return;
  list.append(list.empty() ? "" : ", ").append(value);
}

void note_facts(std::string_view line, Labels& facts) {
  for (const Warning& warning : warnings) {
    if (contains(line, warning.piece) && contains(line, warning.other_piece))
      add_fact(facts, "warning", warning.phrase);
  }
  if (contains(line, "libfabric provider:")) facts["provider"] = lowercase(field(line, "provider"));
  if (const auto command = launch_in(line)) {
    const std::string_view hosts = command->value("-H -host --host -hosts --hosts --nodelist");
    if (hosts.find_first_of("$[<") != hosts.npos) return;
    for (const std::string_view host : words_of(hosts, ","))
      add_fact(facts, "hosts", host.substr(0, host.find(':')));
  }
}

std::string benchmark_named_in(std::string_view line) {
  std::set<std::string> names;
  const bool of_imb = contains(line, "IMB");
  for (const std::string_view word : words_of(line, " \t/'\"`*#:;,.()[]")) {
    const std::string name = lowercase(word);
    // A run on a GPU, or of another program that is compared with it.
    if (is_among(name, "d cuda rocm gpu unlike like similar own modified instead than")) return "";
    if (name.starts_with("osu_") || Benchmark::is_builtin(name)) names.insert(name);
    if (of_imb && Benchmark::is_builtin("imb_" + name)) names.insert("imb_" + name);
  }
  return names.size() == 1 && Benchmark::is_builtin(*names.begin()) ? *names.begin() : "";
}

std::optional<Scale> unit_stated_in(std::string_view line) {
  std::string_view before;
  for (const std::string_view word : split_words(line)) {
    const bool is_set_off = word.starts_with('(') || word.starts_with('[') ||
                            before.ends_with(',') || identifier(before) == "in";
    if (is_set_off && word.find_first_of(digits) == word.npos && !contains(word, "'")) {
      if (auto scale = scale_in(word)) return scale;
    }
    before = word;
  }
  return std::nullopt;
}

}  // namespace weft::reading
