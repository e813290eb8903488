#include "platforms/transport_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "input/text.hpp"
#include "platforms/link_name.hpp"

namespace weft {
namespace {

/// The rates of Ethernet that no usual InfiniBand link carries, in Gb/s.
constexpr std::array ethernet_only_rates{0.01, 0.1, 1.0, 2.5, 5.0, 10.0, 25.0, 50.0};
/// InfiniBand is sold, and shown by ibstat, at the rate of its signals, which is above its data's.
constexpr std::array<std::pair<double, std::string_view>, 4> signal_rates{
    {{10, "sdr-4x"}, {20, "ddr-4x"}, {40, "qdr-4x"}, {56, "fdr-4x"}}};

constexpr std::string_view bond_key = "network.bonding.mode";
constexpr std::string_view rendezvous_key = "mpi.rendezvous";

double gigabits_of(const Yaml& link) {
  return read_link(link).in_bytes_per_second() * 8 / 1e9;
}

class TransportChoice {
 public:
  explicit TransportChoice(Description& description)
      : description_(description),
        layer_(static_cast<int>(description.layers.size()) - 1),
        link_(description.value_or_default(keys::link)),
        transport_(read_transport(description.value_or_default(keys::transport))) {}

  void settle() {
    const bool new_link = is_new(keys::link);
    const bool new_transport = is_new(keys::transport);
    if (new_transport) {
      description_.transport_is_implied = false;
      give_way_to(transport_);
    }
    if (!new_link && !new_transport && !description_.transport_is_implied) return;
    description_.link_notice.clear();
    if (description_.last(keys::link) == nullptr) return note_default_link();
    const bool open = description_.transport_is_implied || !description_.last(keys::transport);
    if (names_ethernet(link_.text())) {
      settle_ethernet(open, new_link, new_transport);
    } else if (infiniband_rate(link_.text())) {
      settle_infiniband(open || (new_link && !new_transport && replaces_other_link()), new_link);
    } else {
      settle_rate(open, new_transport);
    }
  }

 private:
  [[nodiscard]] bool on_infiniband() const { return transport_->link == LinkLayer::infiniband; }

  [[nodiscard]] bool is_new(std::string_view key) const {
    const Assignment* last = description_.last(key);
    return last != nullptr && last->layer == layer_;
  }

  /// Whether the link before this layer's was not InfiniBand's.
  [[nodiscard]] bool replaces_other_link() const {
    const auto& all = description_.assignments;
    const auto before = std::find_if(all.rbegin(), all.rend(), [&](const Assignment& one) {
      return one.key == keys::link && one.layer < layer_;
    });
    return before != all.rend() && !infiniband_rate(before->value.text());
  }

  [[nodiscard]] bool serves(const Assignment& named, Transport transport) const {
    const auto part = load_part(named.parameter->part_kind, named.value, description_.part_files);
    return part->transports.empty() || can_stand_in(*named.parameter, *part, transport) ||
           allows(part->transports, transport);
  }

  /// Whether the parts that were named for this link can run `transport`. Those named for an
  /// earlier link can give way, but for a library whose own settings are in use.
  [[nodiscard]] bool parts_allow(Transport transport) const {
    const bool has_native_names =
        std::ranges::count(description_.assignments, nullptr, &Assignment::parameter) > 0;
    const int link_layer = description_.last(keys::link)->layer;
    const std::array<std::string_view, 4> parts{keys::adapter, keys::library, keys::provider,
                                                "network.switch"};
    return std::ranges::all_of(parts, [&](std::string_view key) {
      const Assignment* named = description_.last(key);
      return named == nullptr || serves(*named, transport) ||
             (named->layer < link_layer && !(key == keys::library && has_native_names));
    });
  }

  void assign(std::string_view key, std::string_view value) {
    description_.assignments.push_back({&Schema::get().at(key), std::string(key),
                                        Yaml::scalar(std::string(value), link_.where()), layer_});
  }

  void imply(Transport transport) {
    description_.transport_is_implied = true;
    if (transport == transport_) return;
    assign(keys::transport, transport->name);
    give_way_to(transport);
  }

  /// Takes back what earlier layers chose, if `transport` cannot run with it.
  void give_way_to(Transport transport) {
    const auto earlier = [&](std::string_view key) {
      return is_new(key) ? nullptr : description_.last(key);
    };
    const auto drop = [&](std::string_view key, std::string notice) {
      description_.notices.push_back(std::move(notice));
      std::erase_if(description_.assignments, [&](const Assignment& one) {
        // A library's own settings go with it.
        return one.key == key || (key == keys::library && !one.native_name.empty());
      });
    };
    if (const Assignment* library = earlier(keys::library);
        library != nullptr && !serves(*library, transport)) {
      drop(keys::library,
           fmt::format("the library {} does not run {}, so the default takes its place; see {}",
                       library->value.text(), transport->name, keys::library));
    }
    if (const Assignment* way = earlier(rendezvous_key);
        way != nullptr && !transport->rma && !same_word(way->value.text(), "copy")) {
      drop(rendezvous_key,
           fmt::format("{} has no put or get, so a rendezvous goes by copy", transport->title));
    }
    if (earlier(bond_key) != nullptr && is_bonded() && !transport->in_kernel) {
      if (bond_has_switch_for_each_link() && description_.last("network.rails") == nullptr)
        assign("network.rails", "separate");
      drop(bond_key,
           fmt::format("{} runs over no bond, so the ports are MPI rails", transport->title));
    }
  }

  [[nodiscard]] bool is_bonded() const {
    const Assignment* bond = description_.last(bond_key);
    return bond != nullptr && !same_word(bond->value.text(), "none");
  }

  [[nodiscard]] bool bond_has_switch_for_each_link() const {
    const Assignment* switches = description_.last("network.bonding.switches");
    return switches != nullptr ? same_word(switches->value.text(), "per-link")
                               : same_word(description_.last(bond_key)->value.text(), "balance-rr");
  }

  void imply_ethernet(Transport transport) {
    imply(transport);
    description_.link_notice =
        fmt::format("the link {} is simulated as Ethernet, with MPI over {}{}; to choose, set {}",
                    link_.text(), transport->title,
                    transport->in_kernel ? "" : ", as the other keys suggest", keys::transport);
  }

  void settle_ethernet(bool open, bool new_link, bool new_transport) {
    if (!open && !on_infiniband()) return;
    if (!new_transport) {
      return imply_ethernet(parts_allow(tcp_) ? tcp_ : roce_);
    }
    // InfiniBand in place of Ethernet, at the same rate.
    if (!new_link) return assign(keys::link, fmt::format("{:g}Gb/s", gigabits_of(link_)));
    // A file must open, and InfiniBand's transport on Ethernet is RoCE.
    if (link_.where().line > 0) return imply_ethernet(roce_);
    link_.refuse(fmt::format("{} is Ethernet, so {} is tcp or roce; or name a link such as edr-4x",
                             link_.text(), keys::transport));
  }

  void settle_infiniband(bool may_change, bool new_link) {
    if (on_infiniband()) return;
    if (may_change && !is_bonded() && parts_allow(infiniband_)) {
      imply(infiniband_);
      description_.link_notice =
          fmt::format("the link {} is simulated as InfiniBand; to keep {}, set {} as well",
                      link_.text(), transport_->name, keys::transport);
    } else if (transport_->link == LinkLayer::own) {
      description_.link_notice =
          fmt::format("{} is simulated at {:g}Gb/s, the rate of {}; to choose, set {} to a rate",
                      transport_->title, gigabits_of(link_), link_.text(), keys::link);
    } else if (transport_->in_kernel) {
      description_.link_notice = fmt::format("{} on {} is simulated as IP over InfiniBand",
                                             transport_->name, link_.text());
    } else if (new_link) {
      description_.link_notice = fmt::format("{} on {} is simulated as Ethernet of {:g}Gb/s",
                                             transport_->name, link_.text(), gigabits_of(link_));
    }
  }

  void settle_rate(bool open, bool new_transport) {
    const double rate = gigabits_of(link_);
    const auto is = [&](double known) { return std::abs(rate / known - 1) < 1e-9; };
    const bool of_ethernet = std::ranges::any_of(ethernet_only_rates, is);
    const bool has_ethernet = open && !on_infiniband();
    if (open && (of_ethernet || has_ethernet) && parts_allow(tcp_)) {
      return imply_ethernet(tcp_);
    }
    if (has_ethernet) return imply_ethernet(roce_);
    if (!on_infiniband()) return;
    std::string& notice = description_.link_notice;
    if (open || (of_ethernet && !new_transport)) {
      notice =
          fmt::format("the link {} is simulated as InfiniBand; for Ethernet, set {} to tcp or roce",
                      link_.text(), keys::transport);
    }
    for (const auto& [signal, name] : signal_rates) {
      if (!is(signal) || !is_new(keys::link)) continue;
      notice += fmt::format(
          "{}{} is taken as the rate of data; the InfiniBand sold at that rate is {}, "
          "which carries {:.3g}Gb/s",
          notice.empty() ? "" : ". ", link_.text(), name,
          gigabits_of(Yaml::scalar(std::string(name))));
    }
  }

  void note_default_link() {
    if (on_infiniband()) return;
    if (!transport_->usual_link.empty()) {
      assign(keys::link, transport_->usual_link);
      description_.link_notice = fmt::format("no {} is given, so {} runs at {}", keys::link,
                                             transport_->title, transport_->usual_link);
      return;
    }
    description_.link_notice =
        fmt::format("no {} is given, so this Ethernet runs at {:g}Gb/s, the rate of the default {}",
                    keys::link, gigabits_of(link_), link_.text());
  }

  Description& description_;
  int layer_;
  Yaml link_;
  Transport transport_;
  // What a link implies where no transport is named.
  const Transport infiniband_ = Transport::named("infiniband");
  const Transport roce_ = Transport::named("roce");
  const Transport tcp_ = Transport::named("tcp");
};

}  // namespace

bool can_stand_in(const Parameter& parameter, const Part& part, Transport transport) {
  const Transport own = part.transports.front();
  return parameter.key == keys::library ? own->family == transport->family
                                        : own->kin == transport->kin;
}

void settle_transport(Description& description) {
  TransportChoice(description).settle();
}

}  // namespace weft
