#include "models/simgrid/kernel.hpp"

#include <xbt/log.h>

#include <csignal>
#include <exception>
#include <simgrid/kernel/Timer.hpp>
#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <unordered_map>
#include <utility>

#include "sim/error.hpp"

namespace weft {
namespace {

namespace s4u = simgrid::s4u;
namespace routing = simgrid::kernel::routing;
using simgrid::kernel::timer::Timer;

/// Plain max-min sharing, to the picosecond: SimGrid's defaults imitate TCP on a wide-area network.
/// A TCP-gamma of 0 does not mean "no window".
constexpr std::array settings = {"network/model:CM02", "network/crosstraffic:0",
                                 "network/TCP-gamma:1e18", "surf/precision:1e-12"};

s4u::Engine& start_simgrid() {
  // SimGrid would answer Ctrl-C with a list of its actors.
  const auto on_interrupt = std::signal(SIGINT, SIG_DFL);
  xbt_log_control_set("root.threshold:error");
  static s4u::Engine engine("weft");
  for (const char* setting : settings) s4u::Engine::set_config(setting);
  std::signal(SIGINT, on_interrupt);
  return engine;
}

/// Two hosts, joined by whichever route was chosen last. SimGrid asks for a route only as a
/// transfer starts, so it needs no host for each node and no table of routes.
class ChosenRoute final : public routing::NetZoneImpl {
 public:
  ChosenRoute()
      : NetZoneImpl("routes"), from(create_host("from", {1})), to(create_host("to", {1})) {}

  s4u::Host* from;
  s4u::Host* to;
  std::vector<simgrid::kernel::resource::StandardLinkImpl*> links;

 private:
  void get_local_route(const routing::NetPoint* /*from*/, const routing::NetPoint* /*to*/,
                       routing::Route* into, double* /*latency*/) override {
    into->link_list_ = links;
  }
};

}  // namespace

class SimGridKernel::State {
 public:
  State() {
    cables_->get_impl()->set_network_model(route_->get_network_model());
    s4u::Activity::on_completion_cb([this](const s4u::Activity& comm) { complete(comm); });
  }

  int add_link(Rate rate) {
    const double bandwidth = rate.in_bytes_per_second();
    if (links_used_ == links_.size()) {
      links_.push_back(cables_->create_link(std::to_string(links_.size()), bandwidth)->seal());
    }
    links_[links_used_]->set_bandwidth(bandwidth);
    return static_cast<int>(links_used_++);
  }

  void transfer(std::span<const int> links, Bytes size, Event& done) {
    invariant(size > 0_B, "SimGrid never starts an empty transfer");
    if (transfers_.empty()) {
      resumed_ = {events_->now(), s4u::Engine::get_clock()};
      events_->set_horizon(events_->now());
    }
    route_->links.clear();
    for (const int link : links) {
      route_->links.push_back(links_[static_cast<std::size_t>(link)]->get_impl());
    }
    const s4u::CommPtr comm =
        s4u::Comm::sendto_async(route_->from, route_->to, static_cast<std::uint64_t>(size.count()));
    transfers_.emplace(comm.get(), Transfer{comm, &done});
  }

  void run(EventQueue& events) {
    events_ = &events;
    links_used_ = 0;
    set_timer(s4u::Engine::get_clock(), Time());
    engine_.run();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    invariant(transfers_.empty() && events.empty(), "SimGrid stopped with work left to do");
  }

 private:
  struct Transfer {
    s4u::CommPtr comm;
    Event* done;
  };

  /// One instant on both clocks. SimGrid's is a double that is never reset, so to keep its
  /// precision it stands still while no transfer is under way.
  struct Instant {
    Time time;
    double clock = 0;
  };

  void set_timer(double clock, Time time) {
    timer_ = Timer::set(std::max(clock, s4u::Engine::get_clock()), [this, time] {
      timer_ = nullptr;
      guarded([&] { fire_until(time); });
    });
  }

  void complete(const s4u::Activity& comm) {
    auto transfer = transfers_.extract(&comm);
    if (!transfer) return;
    last_completed_ = transfer.mapped().comm;
    guarded([&] {
      const Time elapsed = Time::seconds(s4u::Engine::get_clock() - resumed_.clock);
      const Time now = std::max(events_->now(), resumed_.time + elapsed);
      events_->schedule(now, *transfer.mapped().done);
      if (transfers_.empty()) events_->set_horizon(Time::limit());
      fire_until(now);
    });
  }

  void fire_until(Time time) {
    if (timer_ != nullptr) std::exchange(timer_, nullptr)->remove();
    while (!events_->empty() &&
           (transfers_.empty() || events_->next_time() <= std::max(time, events_->now()))) {
      events_->fire_next();
    }
    if (events_->empty()) return;
    const Time next = events_->next_time();
    set_timer(resumed_.clock + (next - resumed_.time).in_seconds(), next);
  }

  /// No exception may unwind SimGrid's loop. After one, the transfers left run out unheard.
  template <class Work>
  void guarded(Work work) {
    if (failure_) return;
    try {
      work();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }

  s4u::Engine& engine_ = start_simgrid();
  ChosenRoute* route_ = new ChosenRoute;  // the first zone is the root, and SimGrid's to delete
  /// Outside the root, so SimGrid never seals it and links can be added as they are first used.
  s4u::NetZone* cables_ = s4u::create_empty_zone("cables");
  std::vector<s4u::Link*> links_;  // cannot be deleted, so each run uses them again
  std::size_t links_used_ = 0;

  EventQueue* events_ = nullptr;
  Instant resumed_;
  Timer* timer_ = nullptr;
  std::unordered_map<const s4u::Activity*, Transfer> transfers_;
  s4u::CommPtr last_completed_;  // SimGrid still uses a comm after it has reported it
  std::exception_ptr failure_;
};

SimGridKernel::SimGridKernel() : state_(std::make_unique<State>()) {}

SimGridKernel::~SimGridKernel() = default;

int SimGridKernel::add_link(Rate rate) {
  return state_->add_link(rate);
}

void SimGridKernel::transfer(std::span<const int> links, Bytes size, Event& done) {
  state_->transfer(links, size, done);
}

void SimGridKernel::run(EventQueue& events) {
  state_->run(events);
}

}  // namespace weft

/// SimGrid does not free its engine at exit, which LeakSanitizer would report.
extern "C" const char* __lsan_default_suppressions() {
  return "leak:libsimgrid\n";
}
