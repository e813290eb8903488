#include "report/pictures/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "input/json.hpp"
#include "models/cluster_params.hpp"
#include "report/pictures/run_view.hpp"

namespace weft {
namespace {

/// Slices on a track must nest, which rounding both ends in the same way preserves.
std::int64_t nanoseconds_of(Time time) {
  return (time.count() + 500) / 1000;
}

std::string microseconds_text(std::int64_t nanoseconds) {
  return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
}

struct TimelineSlice {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  const char* name = "";
  const char* category = "";
  Json arguments = Json::object();
  /// The phase and id of an arrow that starts or finishes in it.
  std::string arrow;
};

void add_calls_and_work(const History::Lane& lane, Time end, std::vector<TimelineSlice>& slices) {
  for (const History::Call& call : lane.calls) {
    Json arguments = Json::object({{"line", call.line}});
    if (!call.detail.empty()) arguments.add("what", call.detail);
    if (call.end == Time::never()) arguments.add("returned", false);
    slices.push_back({nanoseconds_of(call.begin), nanoseconds_of(std::min(call.end, end)),
                      call.name, "call", std::move(arguments)});
  }
  auto call = lane.calls.begin();
  for (const History::Work& work : lane.work) {
    while (call != lane.calls.end() && call->end <= work.begin) ++call;
    const bool in_call = call != lane.calls.end() && call->begin <= work.begin;
    const bool says_more = !in_call || std::string_view(call->name) != work_name(work.delay);
    const Time until = in_call ? std::min(work.end, call->end) : work.end;
    if (says_more && nanoseconds_of(until) > nanoseconds_of(work.begin))
      slices.push_back(
          {nanoseconds_of(work.begin), nanoseconds_of(until), work_name(work.delay), "work"});
  }
}

/// Perfetto points an arrow from the slice that began first, which would turn it round if the
/// receive was posted early. So each end has a slice of its own, which at 1 ns nests anywhere.
void add_arrow(const History& history, const History::Message& message, std::size_t id,
               std::vector<std::vector<TimelineSlice>>& slices) {
  const bool received = message.received != Time::never();
  const Time arrival = received ? message.received : message.announced;
  const bool arrived = arrival != Time::never();
  const Json arguments = Json::object({{"from", history.lanes[message.from_lane].rank},
                                       {"to", history.lanes[message.to_lane].rank},
                                       {"size", message.size},
                                       {"tag", message.tag},
                                       {"protocol", message.rendezvous ? "rendezvous" : "eager"}});
  const std::int64_t start = nanoseconds_of(message.sent);
  slices[message.from_lane].push_back({start, start + 1, "sent", "message", arguments,
                                       arrived ? fmt::format(R"("ph":"s","id":{})", id) : ""});
  if (!arrived) return;
  const std::int64_t finish = std::max(start + 1, nanoseconds_of(arrival) - 1);
  slices[message.to_lane].push_back({finish, finish + 1, received ? "received" : "arrived",
                                     "message", arguments,
                                     fmt::format(R"("ph":"f","bp":"e","id":{})", id)});
}

std::string track_label(const std::string& track, const char* kind, const std::string& name,
                        std::size_t order) {
  return fmt::format(R"({{"ph":"M","name":"{0}_name",{1},"args":{{"name":{2}}}}},)"
                     "\n"
                     R"({{"ph":"M","name":"{0}_sort_index",{1},"args":{{"sort_index":{3}}}}},)"
                     "\n",
                     kind, track, Json(name).compact(), order);
}

std::string slice_events(const std::string& track, const TimelineSlice& slice) {
  const std::string place = fmt::format(R"({},"ts":{})", track, microseconds_text(slice.begin));
  std::string text =
      fmt::format(R"({{"ph":"X","name":"{}","cat":"{}",{},"dur":{},"args":{}}},)"
                  "\n",
                  slice.name, slice.category, place, microseconds_text(slice.end - slice.begin),
                  slice.arguments.compact());
  if (!slice.arrow.empty())
    text += fmt::format(R"({{{},"name":"message","cat":"message",{}}},)"
                        "\n",
                        slice.arrow, place);
  return text;
}

class Timeline {
 public:
  /// Adds a run, which starts at 0 like any other. `label` tells its nodes from theirs.
  void add(const History& history, const Result& result, const Placement& placement,
           const std::string& label);

  [[nodiscard]] std::string json() const;

 private:
  std::string events_;
  /// The first of each that is not yet used. Perfetto keeps process and thread 0 for the kernel.
  std::size_t process_ = 1;
  std::size_t track_ = 1;
  std::size_t arrow_ = 1;
};

void Timeline::add(const History& history, const Result& result, const Placement& placement,
                   const std::string& label) {
  // Calls that never return are drawn a little past everything else.
  const Time end = history.end + (history.cut_short ? Time() : history.end / 10);
  std::vector<std::vector<TimelineSlice>> slices(history.lanes.size());
  for (std::size_t i = 0; i < slices.size(); ++i)
    add_calls_and_work(history.lanes[i], end, slices[i]);
  for (const History::Message& message : history.messages)
    add_arrow(history, message, arrow_++, slices);

  std::set<int> nodes;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    if (slices[i].empty()) continue;
    const History::Lane& lane = history.lanes[i];
    const int node = placement.node_of(lane.rank);
    const std::size_t process = process_ + static_cast<std::size_t>(node);
    const std::string track = fmt::format(R"("pid":{},"tid":{})", process, track_ + i);
    if (nodes.insert(node).second) {
      events_ +=
          track_label(track, "process",
                      fmt::format("{}{}node {}", label, label.empty() ? "" : ": ", node), process);
    }
    events_ += track_label(track, "thread", lane_name(lane, result.threads), i);
    std::ranges::stable_sort(slices[i], {}, [](const TimelineSlice& slice) {
      return std::pair(slice.begin, -slice.end);
    });
    for (const TimelineSlice& slice : slices[i]) events_ += slice_events(track, slice);
  }
  process_ += static_cast<std::size_t>(placement.nodes());
  track_ += slices.size();
}

std::string Timeline::json() const {
  const std::string_view events(events_.data(), events_.empty() ? 0 : events_.size() - 2);
  return fmt::format("{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{}\n]}}\n", events);
}

}  // namespace

std::string timeline_of(const RunViews& views,
                        const std::function<void(const std::string&)>& warn) {
  // Calls, stretches of work and packets, over all runs: a file of some 50 MB.
  constexpr std::size_t most_timeline_entries = 400'000;
  Timeline timeline;
  for (const RunView& view : views) {
    const Result& result = view.result;
    const History history =
        record_history(view.rerun, {.entries = most_timeline_entries / views.size()});
    const Platform platform = view.rerun.platform_in_force(result.shape.ranks);
    const HostParams& host = platform.params().host;
    timeline.add(history, result, {result.shape, host}, view.label);
    if (!history.cut_short) continue;
    warn(views.size() > 1
             ? "the timeline is full, so it holds only the start of the longer runs; pick one "
               "with --set to see more"
             : fmt::format("the timeline is full, so it holds only the first {} of {}",
                           to_text(history.end), to_text(result.report.time)));
  }
  return timeline.json();
}

}  // namespace weft
