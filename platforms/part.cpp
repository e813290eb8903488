#include "platforms/part.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <tuple>

#include "input/documents.hpp"
#include "input/text.hpp"
#include "platforms/link_name.hpp"

namespace weft {
namespace {

Yaml load_part_document(const std::string& kind, const Yaml& reference, PartFiles& files) {
  const auto known = files.find(reference.text());
  if (known != files.end() && !is_builtin(reference.where())) return known->second;
  Yaml document = load_document(reference.text(), {kind}, reference.where());
  if (!is_builtin(document.where())) files.emplace(reference.text(), document);
  return document;
}

std::shared_ptr<const Part> read_part(const std::string& kind, const std::string& name,
                                      const Yaml& last, PartFiles& files) {
  auto part = std::make_shared<Part>(Part{.name = name});
  const auto load = [&](const Yaml& parent) { return load_part_document(kind, parent, files); };
  for (const Yaml& document : with_ancestors(last, load)) {
    document.allow_only(
        {"format", "description", "extends", "transports", "suits", "values", "names"});
    if (const Yaml names = document.find("transports")) part->transports = read_transports(names);
    for (Group& group : read_groups(document.find("values"), kind + " " + name)) {
      part->groups.push_back(std::move(group));
    }
    read_native_names(document.find("names"), part->names);
  }
  return part;
}

/// Lower is better: a match by name, then the slowest that keeps up, then the fastest.
using Fit = std::tuple<bool, bool, double>;

std::optional<Fit> fit_of(const Yaml& suits, Transport transport, std::string_view generation,
                          Rate rate) {
  suits.allow_only({"transports", "links", "up_to"});
  if (!allows(read_transports(suits.find("transports")), transport)) return std::nullopt;
  const bool named = std::ranges::any_of(one_or_more(suits.find("links")), [&](const Yaml& link) {
    return same_word(link.text(), generation);
  });
  if (suits.find("links") && !suits.find("up_to"))
    return named ? std::optional(Fit{}) : std::nullopt;
  const Yaml up_to = suits.require("up_to");
  const Rate top = parse_rate(up_to.text(), up_to.where());
  return Fit{!named, top < rate, top.in_bytes_per_second() * (top < rate ? -1 : 1)};
}

}  // namespace

std::shared_ptr<const Part> load_part(const std::string& kind, const Yaml& reference,
                                      PartFiles& files) {
  if (reference.is_blank()) reference.refuse(fmt::format("name the {} here", kind));
  const Yaml document = load_part_document(kind, reference, files);
  if (!is_builtin(document.where())) return read_part(kind, reference.text(), document, files);

  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const Part>> read;
  const std::lock_guard lock(mutex);
  auto& part = read[document.where().file];
  if (!part) part = read_part(kind, document_name(document), document, files);
  return part;
}

std::string suited_part(const std::string& kind, Transport transport, const Yaml& link) {
  ClusterParams params;
  params.transport = transport;
  Schema::get().at(keys::link).assign(link, params);
  const auto generation = infiniband_generation(link.text());

  std::string name;
  std::optional<Fit> best;
  for (const auto& builtin : builtins()) {
    if (builtin.kind != kind) continue;
    for (const Yaml& suits : one_or_more(load_builtin(builtin).find("suits"))) {
      const auto fit = fit_of(suits, transport, generation, params.fabric.link_rate);
      if (fit && (!best || fit < best)) {
        best = fit;
        name = builtin.name;
      }
    }
  }
  return name;
}

std::vector<Yaml> with_ancestors(const Yaml& document,
                                 const std::function<Yaml(const Yaml& reference)>& load) {
  constexpr std::size_t longest_chain = 32;
  std::vector<Yaml> chain = {document};
  while (const Yaml reference = chain.back().find("extends")) {
    const Yaml parent = load(reference);
    const std::string place = parent.where().text();
    if (std::ranges::any_of(chain, [&](const Yaml& one) { return one.where().text() == place; })) {
      reference.refuse(fmt::format("'extends' goes round in a loop, back to {}; remove one of them",
                                   parent.where().file));
    }
    if (chain.size() == longest_chain) {
      reference.refuse(
          fmt::format("'extends' is past the limit of {} files in a row; is there a "
                      "loop?",
                      longest_chain));
    }
    chain.push_back(parent);
  }
  std::ranges::reverse(chain);
  return chain;
}

}  // namespace weft
