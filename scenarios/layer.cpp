#include "scenarios/layer.hpp"

#include "input/documents.hpp"
#include "scenarios/constants.hpp"

namespace weft {
namespace {

constexpr int largest_inline = 4096;
constexpr int smallest_mtu = 256;
constexpr int largest_mtu = 4096;
constexpr int most_queue_pairs = 1024;

Verb verb_in(const Fields& fields) {
  const Yaml verb = fields.word("verb");
  return verb ? static_cast<Verb>(verb.choice({"none", "send", "write", "read"})) : Verb::none;
}

}  // namespace

Fields read_layer(const Yaml& value) {
  const Yaml map = value.is_map() ? value : Yaml::map({{"name", value}}, value.where());
  Fields fields(map, {{}, {"inline", "mtu", "queue_pairs"}, {"name", "verb"}});
  std::vector<std::string_view> layers;
  for (const Builtin& builtin : builtins()) {
    if (builtin.kind == "layer") layers.push_back(builtin.name);
  }
  static_cast<void>(map.require("name").choice(layers));
  const bool has_verb = verb_in(fields) != Verb::none;
  for (const char* key : {"inline", "mtu", "queue_pairs"}) {
    if (const Yaml given = map.find(key); given && !has_verb)
      given.refuse("this bears only on a verb; add 'verb: send', 'write' or 'read'");
  }
  return fields;
}

Layer layer_of(const Fields& fields) {
  return {.name = fields.word("name"), .verb = verb_in(fields)};
}

Layer layer_of(const Fields& fields, Constants& constants) {
  Layer layer = layer_of(fields);
  if (const Expression* size = fields.find("inline"))
    layer.inline_limit = Bytes(constants.integer(*size, "inline", 0, largest_inline));
  if (const Expression* size = fields.find("mtu")) {
    const int mtu = constants.integer(*size, "mtu", 0, largest_mtu);
    if (mtu > 0) layer.mtu = Bytes(constants.integer(*size, "mtu", smallest_mtu, largest_mtu));
  }
  if (const Expression* count = fields.find("queue_pairs"))
    layer.queue_pairs = constants.integer(*count, "queue_pairs", 1, most_queue_pairs);
  return layer;
}

}  // namespace weft
