#include "scenarios/ranges/circumstances.hpp"

#include <algorithm>
#include <cmath>

#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"
#include "platforms/platform.hpp"
#include "platforms/schema.hpp"
#include "scenarios/result.hpp"
#include "scenarios/shape.hpp"
#include "scenarios/survey.hpp"

namespace weft {
namespace {

std::string part_name(const Platform& platform, std::string_view key) {
  const Yaml name = platform.value(std::string(key)).value;
  return name ? name.dump_line() : "";
}

/// Where both paths are in use the network has at least half, since its messages take longer and
/// the ranks of a node wait for them.
double network_share(const Survey& survey, const Result& result) {
  const RankLoad& load = survey.mean;
  const JobShape& shape = result.shape;
  const std::vector<LinkLoad>& links = result.report.busiest_links;
  const bool uses_links = !links.empty() && links.front().bytes > Bytes();
  if (shape.nodes == 1 || (!uses_links && load.network_messages == 0)) return 0;
  if (shape.ranks == shape.nodes) return 1;
  if (load.effort.collective > load.effort.all / 2 || load.messages == 0) return 0.5;
  return 0.5 + 0.5 * load.network_messages / load.messages;
}

/// The busiest link has its share of the bytes whatever the model says of anything else, unless a
/// collective's algorithm is what put them there.
double link_limit(const FabricParams& fabric, const Survey& survey, const Result& result) {
  const JobReport& report = result.report;
  const Effort& effort = survey.mean.effort;
  if (report.busiest_links.empty() || report.busiest_links.front().busy == Time() ||
      report.bytes == Bytes() || effort.on_gpu > 0 || effort.collective > effort.all / 10) {
    return HUGE_VAL;
  }
  // A link's bytes include headers, which are the model's, so this is rounded up to whole links.
  const LinkLoad& busiest = report.busiest_links.front();
  double links = std::ceil(ratio(report.bytes, busiest.bytes));
  // Each message of a ping-pong holds up both its ranks.
  if (!survey.overlaps && result.threads == 1 && result.shape.ranks == result.shape.nodes)
    links = std::min(links, result.shape.ranks / 2.0 * fabric.rails());
  return links * static_cast<double>(busiest.bytes.count()) / (busiest.busy + Time(1)).in_seconds();
}

}  // namespace

Circumstances circumstances_of(const Platform& platform, const Survey& survey, const Result& result,
                               Time computing) {
  const FabricParams& fabric = platform.params().fabric;
  const JobShape& shape = result.shape;
  const JobReport& report = result.report;
  const Effort& effort = survey.mean.effort;
  const double network = network_share(survey, result);
  const double cores_used = 1.0 * shape.per_node * result.threads / platform.cores_per_node();
  const bool communicates = report.messages > 0 || effort.all > 0;
  const bool on_gpus = effort.share(effort.on_gpu) > 0.5;
  return {.nodes = shape.nodes,
          .per_node = shape.per_node,
          .ranks = shape.ranks,
          .fullness = std::min(1.0, cores_used),
          .communicates = communicates,
          .computing = communicates ? std::min(computing, report.time) : report.time,
          .link_load = report.busiest_links.empty() || report.time == Time()
                           ? 0
                           : std::min(1.0, ratio(report.busiest_links.front().busy, report.time)),
          .most_bytes_a_second = link_limit(fabric, survey, result),
          .longest_message = survey.longest_between_nodes / fabric.link_rate / fabric.rails(),
          .network = network,
          .collective = effort.share(effort.collective),
          .forced = effort.share(effort.forced),
          .assumed = effort.share(effort.assumed),
          .size = effort.usual_size(),
          .call = survey.heaviest.call,
          .algorithm = survey.heaviest.algorithm,
          .crosses_switches = network > 0 && shape.ranks > 2 &&
                              fabric.topology->distance({0, 0}, {shape.nodes - 1, 0}) > 2,
          .computes = computing > Time(),
          .is_disturbed = result.threads > 1 || crowding_notice(shape, 1, platform).has_value(),
          .uses_mpi = platform.has_mpi() && !on_gpus,
          .on_gpus = on_gpus,
          .transport = std::string(platform.params().transport->name),
          .adapter = part_name(platform, keys::adapter),
          .library = part_name(platform, keys::library),
          .processor = part_name(platform, keys::processor),
          .generic_processor = platform.number("nodes.processor.cores") == 0,
          .eager_limit = network > 0 ? platform.params().mpi.network.eager_limit : Bytes(),
          .node_eager_limit = network < 1 ? platform.params().mpi.shm.eager_limit : Bytes(),
          .calibrated = what_is_calibrated(platform, shape, on_gpus)};
}

}  // namespace weft
