#include "tests/models/network/rig.hpp"

#include <doctest/doctest.h>

#include <algorithm>

namespace weft {

FabricParams round_figures(Layout layout, Multipath multipath) {
  return {.link_rate = Rate::bytes_per_second(1e9),
          .cable_delay = 10_ns,
          .switch_latency = 100_ns,
          .switch_buffer = 32_KiB,
          .routing = multipath == Multipath::by_load ? Routing::adaptive : Routing::automatic,
          .topology = std::make_shared<Topology>(std::move(layout), multipath)};
}

Rig::Rig(const FabricParams& params) : cluster_{.fabric = params} {
  const int nodes = params.topology->wiring().nodes();
  fabric_ = native_engine().make_fabric({cluster_.fabric, nodes, events_, nullptr, 1});
  fabric_->attach(*this);
  senders_.resize(static_cast<std::size_t>(nodes));
  for (Sender& sender : senders_) sender.rig = this;
}

Rig::Flow& Rig::add_flow(int from, int to) {
  Flow& flow = flows_.emplace_back();
  flow.rig = this;
  flow.from = {from};
  flow.to = {to};
  flow.number = static_cast<std::uint32_t>(flows_.size() - 1);
  return flow;
}

const Rig::Flow& Rig::stream(int from, int to, Bytes size, Time start) {
  Flow& flow = add_flow(from, to);
  flow.size = size;
  events_.schedule(start, flow);
  return flow;
}

const Rig::Flow& Rig::train(int from, int to, Bytes size, Time start, const Flow* of) {
  Flow& flow = of != nullptr ? flows_[of->number] : add_flow(from, to);
  flow.size += size;
  send(flow, size, start);
  return flow;
}

Time Rig::run() {
  native_engine().run(events_);
  return std::ranges::max(flows_, {}, &Flow::finished).finished;
}

void Rig::Flow::fire() {
  Sender& sender = rig->senders_[static_cast<std::size_t>(from.node)];
  sender.turn.push(*this);
  if (!sender.busy) sender.fire();
}

void Rig::Sender::fire() {
  busy = !turn.empty();
  if (!busy) return;
  Flow& flow = turn.pop();
  if (!turn.empty()) flow.length.observe(true);
  const bool apart = rig->fabric_->needs_packets(flow.from, flow.to);
  const int packets = apart ? 1 : flow.length.packets(rig->cluster_.fabric, mtu);
  const Bytes size = std::min(flow.size - flow.sent, mtu * packets);
  if (flow.sent + size < flow.size) turn.push(flow);
  rig->send(flow, size, rig->events_.now());
}

void Rig::send(Flow& flow, Bytes size, Time start) {
  Cargo& cargo = cargo_.take();
  cargo.owner = &flow;
  cargo.offset = flow.sent;
  cargo.from = flow.from;
  cargo.to = flow.to;
  cargo.flow = flow.number;
  cargo.size = size;
  cargo.packet = std::min(size, mtu);
  cargo.at = {start, start};
  flow.sent += size;
  fabric_->send(cargo);
}

void Rig::departed(Train& train, Time free_at) {
  Sender& sender = senders_[static_cast<std::size_t>(train.from.node)];
  if (sender.busy) events_.schedule(free_at, sender);
}

Time Rig::arrived(Train& train) {
  auto& cargo = static_cast<Cargo&>(train);
  Flow& flow = *cargo.owner;
  if (cargo.offset != flow.received || train.at.tail < flow.finished) flow.in_order = false;
  flow.received += train.size;
  flow.finished = train.at.tail;
  flow.contended = flow.contended || train.contended;
  flow.length.observe(train.contended);
  cargo_.give_back(cargo);
  return flow.finished;
}

void Rig::dropped(Train& train) {
  auto& cargo = static_cast<Cargo&>(train);
  cargo.owner->lost += train.size;
  cargo.owner->length.observe(train.contended);
  cargo_.give_back(cargo);
}

TEST_CASE("trains double on a clear path, up to 256 KiB, and fall back when it is shared") {
  FabricParams fabric{.link_rate = Rate::bytes_per_second(1e9), .switch_buffer = 128_KiB - 1_B};
  TrainLength length;
  for (const int packets : {4, 8, 16, 32, 64, 128, 128}) {
    for (int train = 0; train < 8; ++train) {
      CHECK(length.packets(fabric, 2_KiB) == packets);
      length.observe(false);
    }
  }
  fabric.cable_delay = 17_us;  // a round trip takes over a quarter of the credits
  CHECK(length.packets(fabric, 2_KiB) == 4);
  fabric.cable_delay = 16_us;
  CHECK(length.packets(fabric, 2_KiB) == 128);
  length.observe(true);
  CHECK(length.packets(fabric, 2_KiB) == 4);
  CHECK(length.packets(fabric, 9000_B) == 1);
  CHECK(length.packets({.link_rate = fabric.link_rate, .switch_buffer = 128_KiB}, 2_KiB) == 8);
}

}  // namespace weft
