#include "platforms/layer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/documents.hpp"
#include "input/text.hpp"
#include "platforms/selection.hpp"
#include "platforms/transport_choice.hpp"

namespace weft {
namespace {

/// A library's own name for a key of the network, such as a socket buffer, sets it for MPI alone.
bool is_of_library(const Assignment& one) {
  return one.key.starts_with("mpi.") || !one.native_name.empty();
}

/// Every platform names a library, so only a setting made for this run is worth a word.
void notice_idle_settings(Description& description, const std::string& layer) {
  for (const Assignment& one : description.assignments) {
    const Origin& origin = description.layers[static_cast<std::size_t>(one.layer)];
    if (!is_of_library(one) || origin.from != "setting") continue;
    description.notices.push_back(
        fmt::format("{} has no effect, since this runs on {} and not on MPI",
                    one.native_name.empty() ? one.key : one.native_name, layer));
  }
}

/// Any network carries the kernel's TCP, but no other transport that is not its own.
void choose_transport(Description& description, const Part& layer, Transport own,
                      const Yaml& name) {
  if (allows(layer.transports, own)) return;
  const Transport first = layer.transports.front();
  if (!first->in_kernel) {
    std::vector<std::string_view> titles;
    for (const Transport transport : layer.transports) titles.push_back(transport->title);
    throw InputError(fmt::format(
        "this runs on {}, which needs {}, but {} runs {}; choose another "
        "platform, or set {}",
        layer.name, join(titles, " or "), description.name, own->title, keys::transport));
  }
  const Yaml value = Yaml::scalar(std::string(first->name), name.where());
  description.add_layer({{std::string(keys::transport), value, name.where()}}, {.from = "layer"});
  settle_transport(description);
  description.notices.push_back(
      fmt::format("this runs on {}, so it uses {} on the links of {}, and not the {} of its MPI",
                  layer.name, first->title, description.name, own->title));
}

}  // namespace

void Layer::apply(ClusterParams& params) const {
  ProtocolParams& protocol = params.mpi.network;
  VerbsParams& verbs = params.verbs;
  if (inline_limit) verbs.inline_limit = *inline_limit;
  if (mtu) verbs.mtu = params.rdma.mtu = *mtu;
  protocol.queue_pairs = queue_pairs;
  if (verb == Verb::none) return;
  if (params.transport->kin != "verbs") {
    throw InputError(
        fmt::format("this posts verbs, which need InfiniBand or RoCE and not {}; "
                    "choose another platform, or set {}",
                    params.transport->title, keys::transport));
  }
  protocol.verb = verb;
  // One work request, whatever the size. A read is a get whose buffer was offered beforehand.
  protocol.header = protocol.counted_header = protocol.blocking_eager_limit = Bytes();
  protocol.fragment = protocol.direct_fragment = Bytes::limit();
  protocol.eager_limit = verb == Verb::read ? Bytes() : Bytes::limit();
  protocol.rendezvous = Rendezvous::get;
  protocol.rendezvous_overhead = Time();
  protocol.holds_unexpected = true;
  verbs.zero_copy_from = verbs.blocking_zero_copy_from = verbs.inline_limit + 1_B;
  verbs.window = 0;
}

Description on_layer(Description description, const Selection& selection, const Yaml& name) {
  const auto layer = load_part("layer", builtin_reference(name.text()), description.part_files);
  // A provider may have been what chose the adapter.
  description.pin(keys::adapter, selection.name(keys::adapter));
  notice_idle_settings(description, layer->name);
  std::erase_if(description.assignments, is_of_library);
  for (auto* groups : {&description.values, &description.fitted}) {
    for (PinnedGroup& pinned : *groups) std::erase_if(pinned.group.assignments, is_of_library);
  }
  description.in_place_of_library = layer;
  choose_transport(description, *layer, selection.transport, name);
  return description;
}

}  // namespace weft
