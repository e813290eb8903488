#include "scenarios/ranges/evidence.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/node/placement.hpp"
#include "platforms/fit_record.hpp"
#include "platforms/platform.hpp"
#include "platforms/schema.hpp"

namespace weft {
namespace {

Yaml entry_of(const Yaml& map, std::string_view key) {
  return map.is_map() ? map.find(key) : Yaml();
}

/// The keys of a map, or the items of a list.
std::vector<std::string> names_in(const Yaml& value) {
  std::vector<std::string> names;
  if (value.is_map()) {
    for (const Yaml::Entry& entry : value.entries()) names.push_back(entry.key);
  } else if (value.is_list()) {
    for (const Yaml& item : value.items()) names.push_back(item.text());
  }
  return names;
}

/// The runs of the latest calibration, and of those that it started from.
std::vector<Yaml> runs_in(const Yaml& record) {
  std::vector<Yaml> runs;
  for (const Yaml& part : {record, entry_of(record, "earlier")}) {
    if (const Yaml list = entry_of(part, "measurements"); list.is_list())
      std::ranges::copy(list.items(), std::back_inserter(runs));
  }
  return runs;
}

/// Likewise the keys that they moved.
std::vector<std::string> fitted_keys_in(const Yaml& record) {
  std::vector<std::string> keys = names_in(entry_of(record, "relative_uncertainty"));
  std::ranges::copy(names_in(entry_of(entry_of(record, "earlier"), "keys")),
                    std::back_inserter(keys));
  return keys;
}

bool is_fitted(const ResolvedValue& value) {
  return value.value && value.origin.kind == Origin::Kind::calibration &&
         value.origin.detail == "fitted";
}

int count_in(const Yaml& run, std::string_view key) {
  const Yaml value = entry_of(run, key);
  const std::int64_t given = value ? parse_integer(value.text(), value.where()) : 1;
  return static_cast<int>(std::clamp<std::int64_t>(given, 1, 1 << 30));
}

/// How many sockets hold the first `most` ranks on the node of rank 0.
int sockets_of_first_ranks(const Platform& platform, const JobShape& shape, int most) {
  const Placement placement(shape, platform.params().host);
  std::set<int> sockets;
  for (int rank = 0, found = 0; rank < shape.ranks && found < most; ++rank) {
    if (placement.node_of(rank) != placement.node_of(0)) continue;
    sockets.insert(placement.socket_of(rank));
    ++found;
  }
  return static_cast<int>(sockets.size());
}

/// Whether a run on one node went the way that a job's messages go within theirs.
bool took_same_path(const Yaml& run, const Platform& platform, bool across_sockets) {
  const std::string_view path = node_path_of(platform);
  if (const Yaml measured = entry_of(run, "path")) {
    const int sockets = count_in(run, "sockets");
    return same_word(measured.text(), path) &&
           (across_sockets ? sockets > 1 : sockets < count_in(run, "per_node"));
  }
  // Where the record does not say, only the keys that moved can.
  return path != "loopback" && path != "mapped" &&
         (!across_sockets || is_fitted(platform.value("nodes.memory.cross_socket.latency")));
}

/// Its sizes read "23 from 1 B to 4 MiB".
void add_recorded_run(const Yaml& run, Calibrated& known) {
  const int nodes = count_in(run, "nodes");
  const int per_node = count_in(run, "per_node");
  const Yaml sizes = entry_of(run, "sizes");
  const std::string text = sizes.is_scalar() ? sizes.text() : "";
  const std::size_t from = text.find(" from ");
  const std::size_t to = text.find(" to ", from);
  if (to == std::string::npos) return known.add_run(nodes, per_node, Bytes(), Bytes::limit());
  known.add_run(nodes, per_node, parse_size(text.substr(from + 6, to - from - 6), sizes.where()),
                parse_size(text.substr(to + 4), sizes.where()));
}

bool bears_on_node(const std::string& key) {
  return (is_gpu_key(key) && !key.starts_with("nccl.net.")) || key.starts_with("mpi.shm.") ||
         key.starts_with("nodes.memory.") || key.starts_with("nodes.kernel.");
}

/// Another adapter, library or family of transports takes its fitted values with it. False if none
/// is left.
bool drop_replaced_parts(const Platform& platform, Calibrated& known) {
  bool any_kept = false;
  for (const std::string& key : fitted_keys_in(platform.fitted_to())) {
    const Parameter* parameter = Schema::get().find(key);
    if (parameter == nullptr || (parameter->owner == Owner::library && !platform.has_mpi()))
      continue;
    const ResolvedValue now = platform.value(key);
    if (is_fitted(now) || (now.value && now.origin.kind == Origin::Kind::user)) {
      any_kept = true;
      continue;
    }
    if (!key.starts_with("mpi.shm.")) known.network.fitted = false;
    if (now.value && parameter->owner != Owner::adapter && !parameter->per_transport)
      known.node.fitted = false;
  }
  return any_kept;
}

void find_changes(const Platform& platform, Calibrated& known) {
  const Yaml& record = platform.fitted_to();
  const Yaml hardware = entry_of(record, "hardware");
  for (const std::string& key : names_in(hardware)) {
    const Yaml now = platform.value(key).value;
    if (!now || same_word(now.dump_line(), hardware.find(key).dump_line())) continue;
    known.network.changed = true;
    if (key == keys::processor) known.node.fitted = false;
  }
  // Calibration was free to move these, so whoever has set one has done so since.
  for (const char* list : {"thresholds", "not_measured", "relative_uncertainty"}) {
    for (const std::string& key : names_in(entry_of(record, list))) {
      const ResolvedValue now = platform.value(key);
      if (now.value && now.origin.kind == Origin::Kind::user)
        (bears_on_node(key) ? known.node : known.network).changed = true;
    }
  }
}

Calibrated calibrated_by(const std::vector<Yaml>& runs, const Platform& platform) {
  const Yaml& record = platform.fitted_to();
  if (!record.is_map() || fit_is_outdated(record)) return {};
  Calibrated known;
  for (const Yaml& run : runs) add_recorded_run(run, known);
  const bool any_kept = drop_replaced_parts(platform, known);
  find_changes(platform, known);
  if (!any_kept) return {};
  const Yaml error = record.find("median_error");
  const double fit_error = error ? parse_percent(error.text(), error.where()) / 100 : 0;
  // The values of a failed fit are no better than the catalogue's, and may be much worse.
  if (why_fit_failed(record) || (!known.network.fitted && !known.node.fitted)) known = {};
  known.fit_error = std::max(0.0, fit_error);
  return known;
}

}  // namespace

void Calibrated::add_run(int its_nodes, int its_per_node, Bytes smallest, Bytes largest) {
  PathEvidence& path = its_nodes > 1 ? network : node;
  path.fitted = true;
  path.smallest = std::min(path.smallest, smallest);
  path.largest = std::max(path.largest, largest);
  nodes = std::max(nodes, its_nodes);
  per_node = std::max(per_node, its_per_node);
}

std::string_view node_path_of(const Platform& platform) {
  const ClusterParams& params = platform.params();
  if (params.loopback()) return "loopback";
  if (params.mpi.shm.rendezvous == Rendezvous::copy) return "queue";
  return params.shm.single_copy == SingleCopy::kernel ? "kernel" : "mapped";
}

std::string layer_name(const Platform& platform) {
  return platform.has_mpi() ? "" : platform.value(std::string(keys::library)).value.text();
}

int sockets_used(const Platform& platform, const JobShape& shape) {
  return sockets_of_first_ranks(platform, shape, shape.per_node);
}

Calibrated what_is_calibrated(const Platform& platform, const JobShape& shape, bool on_gpus) {
  // A job that fills one socket before the next has its own errors, for more ranks and full nodes.
  const bool across_sockets =
      sockets_of_first_ranks(platform, shape, std::min(2, shape.per_node)) > 1;
  std::vector<Yaml> runs = runs_in(platform.fitted_to());
  std::erase_if(runs, [&](const Yaml& run) {
    return !on_gpus && count_in(run, "nodes") == 1 &&
           !took_same_path(run, platform, across_sockets);
  });
  // A run on other software leaves the costs of this job's own unknown.
  const auto others =
      std::erase_if(runs, [&, own = on_gpus ? "nccl" : layer_name(platform)](const Yaml& run) {
        const Yaml layer = entry_of(run, "layer");
        return !same_word(layer ? layer.text() : "", own);
      });
  Calibrated known = calibrated_by(runs, platform);
  known.other_software = others > 0 && runs.empty();
  return known;
}

Yaml earlier_record(const Platform& platform, const std::vector<Yaml>& new_runs) {
  const Calibrated known = calibrated_by(runs_in(platform.fitted_to()), platform);
  std::vector<Yaml> runs;
  for (const Yaml& run : runs_in(platform.fitted_to())) {
    Calibrated alone;
    add_recorded_run(run, alone);
    const PathEvidence& path = alone.network.fitted ? known.network : known.node;
    const auto is_same = [&](const Yaml& other) {
      const Yaml digest = entry_of(run, "digest");
      return digest && digest.dump_line() == other.require("digest").text();
    };
    if (path.fitted && !path.changed && std::ranges::none_of(new_runs, is_same))
      runs.push_back(run);
  }
  if (runs.empty()) return {};
  const std::vector<std::string> all = fitted_keys_in(platform.fitted_to());
  std::vector<Yaml> keys;
  for (const std::string& key : std::set(all.begin(), all.end())) {
    if (is_fitted(platform.value(key))) keys.push_back(Yaml::scalar(key));
  }
  return Yaml::map(
      {{"measurements", Yaml::list(std::move(runs))}, {"keys", Yaml::list(std::move(keys))}});
}

}  // namespace weft
