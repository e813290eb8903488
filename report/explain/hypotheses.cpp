#include <fmt/args.h>

#include <algorithm>

#include "report/explain/diagnosis.hpp"

namespace weft {
namespace {

/// Numbers in braces stand for the names that a hypothesis is told with.
struct Telling {
  Hypothesis hypothesis;
  const char* what;
  /// The run or command that tells it from the others.
  const char* confirm;
};

constexpr const char* sees_hosts =
    "Run `hostname` in the benchmark's place, with the same launch line, and see which nodes "
    "answer.";
constexpr const char* sees_cores =
    "Run `grep Cpus_allowed_list /proc/self/status` in the benchmark's place, with the same launch "
    "line, and hold each rank's cores against `lscpu -e`.";
constexpr const char* sees_tcp =
    "Read `ip -s link` before and after the run: under RDMA no interface counts its bytes. "
    "If the fabric is sound, a tool beneath MPI (`ib_write_bw`, `fi_pingpong`) will be at full "
    "speed.";
constexpr const char* sees_adapter =
    "Read the card's counters before and after the run (`ethtool -S`, `perfquery -x`), and rerun "
    "with the library held to shared memory, as by `UCX_TLS=sm,self`, `--mca btl self,vader` or "
    "`I_MPI_FABRICS=shm`.";
constexpr const char* moves_threshold =
    "Rerun with the library's eager limit doubled or halved: the step moves with it.";
constexpr const char* forces_algorithm =
    "Rerun with each of the library's algorithms forced in turn: the slow sizes go with one.";

constexpr const char* sees_nccl_sockets =
    "Rerun with `NCCL_DEBUG=INFO`: it prints `Using network Socket`, and under `NET/Socket` the "
    "interface. Check `NCCL_IB_DISABLE`, `NCCL_NET`, and that `ibv_devinfo` lists the adapters "
    "inside the job or its container.";
constexpr const char* forces_nccl_choice =
    "Rerun with `NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=ENV,TUNING`, which prints what is forced and "
    "each "
    "size's choice. Then force `NCCL_ALGO` and `NCCL_PROTO` in turn: the slow sizes go with one.";

const Telling& telling_of(Hypothesis hypothesis) {
  using enum Hypothesis;
  static const std::vector<Telling> tellings = {
      {far_card,
       "The process is bound far from the card, so its data crosses between sockets or dies.",
       "Rerun under `numactl -N N -m N`, where N is the card's `numa_node` in "
       "`/sys/class/infiniband/*/device` or `/sys/class/net/*/device`. Only this cause follows the "
       "binding."},
      {across_sockets, "Neighbouring ranks are on different sockets.", sees_cores},
      {one_node, "The ranks are on one node, and talk through shared memory.", sees_hosts},
      {two_nodes, "The ranks are on two nodes, and talk over the network.", sees_hosts},
      {dealt_round_nodes, "Ranks are dealt round the nodes, and do not fill each in turn.",
       sees_hosts},
      {shared_core, "Ranks share a core, and wait for each other's turn.", sees_cores},
      {sleeping_waits, "Waiting ranks sleep, or their cores do to save power, and must be woken.",
       "Watch `top` during the run, where a rank that spins shows 100%, and rerun under `tuned-adm "
       "profile latency-performance`."},
      {tcp_over_fabric, "The library has fallen back to TCP over the fabric's own link.", sees_tcp},
      {tcp_over_ethernet, "The library has fallen back to TCP, as on Ethernet of {0}.", sees_tcp},
      {other_interface, "The traffic takes another interface, of {0}.",
       "Read `ip -s link` before and after the run to see which interface counts its bytes, or ask "
       "`ip route get` with the peer's address."},
      {rdma_for_tcp, "The library used RDMA, on a link such as {0}, and not TCP.",
       "Read `ip -s link` before and after the run: under RDMA no interface counts its bytes."},
      {no_offload, "The card's offload `{0}` is off, so a core handles every frame.",
       "`ethtool -k` on both nodes shows it."},
      {slow_interrupts, "The card holds its interrupts back, by about {0}.",
       "`ethtool -c` shows `rx-usecs`; rerun with that at 0."},
      {socket_buffers, "The socket buffers hold about {0}, which is too little to fill the link.",
       "Read `ss -tmi` during the run (`rb` and `tb`), and `sysctl net.ipv4.tcp_rmem "
       "net.ipv4.tcp_wmem`. If only MPI is slow, the library fixes them itself. Several streams "
       "together (`iperf3 -P 8`) are not held back."},
      {through_adapter, "Shared memory is not in use: ranks of one node talk through the card.",
       sees_adapter},
      {long_through_adapter, "Long messages leave shared memory, and go through the card.",
       sees_adapter},
      {through_loopback, "Shared memory is not in use: ranks of one node talk by TCP.",
       "Read `ip -s link show lo` before and after the run, and check that `/dev/shm` has room."},
      {no_single_copy,
       "Long messages are copied twice, since the kernel's single copy is not in use.",
       "Run a rank under `strace -c -e process_vm_readv`: the calls fail or are missing. "
       "Containers "
       "and `kernel.yama.ptrace_scope` forbid them."},
      {eager_limit, "The eager limit lies between {0} and {1}.", moves_threshold},
      {no_registration_cache,
       "The registration cache is off, so each transfer pins its pages anew.",
       "Rerun with the cache on, and check that `ulimit -l` is unlimited inside the job. "
       "A tool beneath MPI registers once, and will be at full speed."},
      {copied_rendezvous,
       "Long messages are copied through the library's buffers, and not registered.",
       "Check that `ulimit -l` is unlimited inside the job, and look in its environment for a "
       "forced "
       "protocol. A tool beneath MPI will be at full speed."},
      {algorithm, "The library runs {0} as {1}{2}, or by an algorithm that costs as much.",
       forces_algorithm},
      {fewer_rails, "The traffic takes {0} of a node's {1} rails.",
       "Check that `ibstat` has every port active, and read each port's counters (`perfquery -x`) "
       "before and after the run."},
      {one_bond_link,
       "The traffic takes {0} of the bond's {1} links, as when flows hash alike or a link is down.",
       "Read `ip -s link` for each of the bond's links before and after the run, and "
       "`/proc/net/bonding/*` for their state and the hash policy."},
      {shared_uplinks, "Routes collide between two switches: the flows get the rate of {0} links.",
       "Rerun between nodes on one switch, and then with other partners: only this cause depends "
       "on "
       "who talks to whom. `ibtracert` shows each route."},
      {small_mtu, "The MTU is {0}.", "`{1}` on both nodes shows it; a switch may lower it too."},
      {link_rate, "A link on the path runs at the rate of {0}.",
       "`{1}` shows the rate of each node's own link; for those between switches, ask the "
       "switches."},
      {one_link_rate, "One node's link, which need not be node 1's, runs at the rate of {0}.",
       "Measure the nodes in pairs ('weft accept --plan'): only one node's pairs are slow."},
      {slot, "The card's slot runs at the rate of {0}.",
       "`lspci -vv`, as root, shows the card's speed and width under `LnkSta`."},
      {no_gpudirect,
       "GPUDirect RDMA is not in use: data between nodes is staged in the hosts' memory.",
       "Rerun with `NCCL_DEBUG=INFO`: the `via NET` lines lack `GDRDMA`. Check "
       "`NCCL_NET_GDR_LEVEL`, `lsmod | grep nvidia_peermem` (unless DMA-BUF is used), and that "
       "`nvidia-smi topo -m` has PIX or PXB between each GPU and its adapter. `ib_write_bw` is at "
       "full speed; if the driver is at fault, it fails with `--use_cuda=0`."},
      {fewer_adapters, "NCCL uses {0} of a node's {1} adapters.",
       "Rerun with `NCCL_DEBUG=INFO`: each node's `NET/IB : Using` line lists its adapters, and "
       "one node that lacks some slows all. Check `NCCL_IB_HCA`, and that `ibstat` has every port "
       "active."},
      {sockets_on_fabric, "NCCL has fallen back to sockets over the fabric's own links.",
       sees_nccl_sockets},
      {sockets_on_ethernet, "NCCL has fallen back to sockets, as on Ethernet of {0}.",
       sees_nccl_sockets},
      {no_p2p,
       "A node's GPUs do not reach each other directly, and talk through the host's memory.",
       "Rerun on one node with `NCCL_DEBUG=INFO`: it is slow there too, and its channels go `via "
       "SHM` and not `via P2P`. Check `NCCL_P2P_DISABLE`, `nvidia-smi topo -m` and `nvidia-smi "
       "nvlink -s`."},
      {nccl_choice, "NCCL runs {0}{1}, or a choice that costs as much.", forces_nccl_choice},
      {few_channels, "NCCL is held to about {0} of its channels.",
       "Rerun with `NCCL_DEBUG=INFO`, which counts the `coll channels`. Check `NCCL_MAX_NCHANNELS` "
       "and `NCCL_MAX_CTAS`, also in `/etc/nccl.conf`."},
      {costly_nccl_choice,
       "NCCL changes algorithm or protocol between {0} and {1}, as it is made to, and that costs "
       "{2} times.",
       forces_nccl_choice},
      {unknown_nccl_choice,
       "NCCL may change algorithm or protocol between {0} and {1}, where the error steps by {2} "
       "times. No choice of the model's gives such a step.",
       forces_nccl_choice},
      {costly_threshold,
       "The library changes protocol between {0} and {1}, as it is set to, and that costs {2} "
       "times.",
       moves_threshold},
      {costly_algorithm,
       "The library changes algorithm between {0} and {1}, as it is set to, and that costs {2} "
       "times.",
       forces_algorithm},
      {unknown_threshold,
       "A protocol changes between {0} and {1}, where the error steps by {2} times. No threshold "
       "of the model's gives such a step.",
       "Look for a threshold of that size among the library's settings (`ucx_info -f`, `ompi_info "
       "--all`), and move it: the step moves too."},
      {unknown_algorithm,
       "The algorithm changes between {0} and {1}, where the error steps by {2} times. None of the "
       "model's gives such a step.",
       forces_algorithm},
  };
  return *std::ranges::find(tellings, hypothesis, &Telling::hypothesis);
}

std::string told_with(const char* pattern, const std::vector<std::string>& names) {
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (const std::string& name : names) arguments.push_back(name);
  return fmt::vformat(pattern, arguments);
}

}  // namespace

std::string hypothesis_text(const Mechanism& mechanism) {
  return told_with(telling_of(mechanism.hypothesis).what, mechanism.names);
}

std::string confirmation_text(const PossibleCause& cause) {
  std::string text =
      told_with(telling_of(cause.hypothesis()).confirm, cause.experiment.mechanism.names);
  if (!cause.undo.empty()) text += fmt::format(" The setting to try is `{}`.", cause.undo);
  return text;
}

}  // namespace weft
