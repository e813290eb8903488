#include "input/file_guard.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <optional>

#include "input/files.hpp"

namespace weft {
namespace {

/// The same for every name of a file: its inode or, until it has one, where it will be.
struct FileIdentity {
  dev_t device = 0;
  ino_t inode = 0;
  std::string future_path;

  auto operator<=>(const FileIdentity&) const = default;
};

/// Nothing for a folder, a device or a pipe, which a write does not replace.
std::optional<FileIdentity> identity_of(const std::string& path) {
  struct stat status {};
  if ((path == standard_input ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0) {
    return FileIdentity{.future_path = destination_of(path)};
  }
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

struct ClaimedOutput {
  std::string path;
  Location named_at;
};

struct FileLedger {
  bool force = false;
  std::map<FileIdentity, std::string> inputs;
  std::map<FileIdentity, ClaimedOutput> outputs;
};

std::mutex ledger_mutex;
std::optional<FileLedger> ledger;

[[noreturn]] void refuse_replacing(const std::string& input, const ClaimedOutput& output) {
  throw InputError(output.named_at,
                   fmt::format("writing '{}' would destroy the input '{}'; choose another name, or "
                               "add --force to replace it",
                               output.path, input_name(input)));
}

}  // namespace

FileGuard::FileGuard(bool force) {
  const std::lock_guard lock(ledger_mutex);
  ledger = FileLedger{force};
}

FileGuard::~FileGuard() {
  const std::lock_guard lock(ledger_mutex);
  ledger.reset();
}

void note_input(const std::string& path) {
  const std::lock_guard lock(ledger_mutex);
  if (!ledger || ledger->force) return;
  const auto file = identity_of(path);
  if (!file || !file->future_path.empty()) return;
  ledger->inputs.emplace(*file, path);
  const auto output = ledger->outputs.find(*file);
  if (output != ledger->outputs.end()) refuse_replacing(path, output->second);
}

void claim_output(const std::string& path, const Location& named_at) {
  if (path == standard_input) {
    throw InputError(named_at, "'-' is standard input; name a file to write, or /dev/stdout");
  }
  refuse_if_input(path, named_at);
  const std::lock_guard lock(ledger_mutex);
  const auto file = ledger ? identity_of(path) : std::nullopt;
  if (!file) return;
  const auto [earlier, is_new] = ledger->outputs.emplace(*file, ClaimedOutput{path, named_at});
  if (is_new) return;
  throw InputError(named_at,
                   fmt::format("'{}' is also where {} writes; give each output a file of its own",
                               path, earlier->second.named_at.text()));
}

void refuse_if_input(const std::string& path, const Location& named_at) {
  const std::lock_guard lock(ledger_mutex);
  const auto file = ledger ? identity_of(path) : std::nullopt;
  if (!file) return;
  const auto input = ledger->inputs.find(*file);
  if (input != ledger->inputs.end()) refuse_replacing(input->second, {path, named_at});
}

}  // namespace weft
