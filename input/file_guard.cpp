#include "input/file_guard.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "input/files.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

struct ClaimedOutput {
  std::string path;
  Location named_at;
  std::string destination;  // which tells outputs apart until they exist
};

struct FileLedger {
  bool force = false;
  FileGuard::Shield shield = nullptr;
  std::set<std::string> inputs;
  std::vector<ClaimedOutput> outputs;
};

std::mutex ledger_mutex;
std::optional<FileLedger> ledger;

/// A write replaces only a regular file: not a folder, a device or a pipe.
bool would_replace(const std::string& output, const std::string& other) {
  std::error_code absent;
  return fs::is_regular_file(output, absent) &&
         fs::equivalent(output, other == standard_input ? "/dev/stdin" : other, absent);
}

void spare_input(const std::string& input, const ClaimedOutput& output) {
  if (!would_replace(output.path, input)) return;
  throw InputError(output.named_at,
                   fmt::format("writing '{}' would destroy the input '{}'; choose another name, or "
                               "add --force to replace it",
                               output.path, input_name(input)));
}

}  // namespace

FileGuard::FileGuard(bool force, Shield shield) {
  const std::lock_guard lock(ledger_mutex);
  ledger = FileLedger{force, shield};
}

FileGuard::~FileGuard() {
  const std::lock_guard lock(ledger_mutex);
  ledger.reset();
}

void note_input(const std::string& path) {
  const std::lock_guard lock(ledger_mutex);
  if (!ledger || ledger->force) return;
  ledger->inputs.insert(path);
  for (const ClaimedOutput& output : ledger->outputs) spare_input(path, output);
}

void claim_output(const std::string& path, const Location& named_at) {
  if (path == standard_input) {
    throw InputError(named_at, "'-' is standard input; name a file to write, or /dev/stdout");
  }
  refuse_if_input(path, named_at);
  const std::lock_guard lock(ledger_mutex);
  if (!ledger) return;
  std::error_code absent;
  const std::string destination = destination_of(path);
  const bool exists = fs::exists(path, absent);
  for (const ClaimedOutput& earlier : ledger->outputs) {
    if (exists ? would_replace(path, earlier.path) : destination == earlier.destination) {
      throw InputError(
          named_at, fmt::format("'{}' is also where {} writes; give each output a file of its own",
                                path, earlier.named_at.text()));
    }
  }
  ledger->outputs.push_back({path, named_at, destination});
}

void refuse_if_input(const std::string& path, const Location& named_at) {
  const std::lock_guard lock(ledger_mutex);
  if (!ledger || !is_file(path)) return;
  for (const std::string& input : ledger->inputs) spare_input(input, {path, named_at});
}

void shielded(const std::function<void()>& write) {
  std::unique_lock lock(ledger_mutex);
  const FileGuard::Shield shield = ledger ? ledger->shield : nullptr;
  lock.unlock();
  shield != nullptr ? shield(write) : write();
}

}  // namespace weft
