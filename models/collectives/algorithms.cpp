#include "models/collectives/algorithms.hpp"

#include <array>

namespace weft {

const char* name_of(Collective collective) {
  static constexpr std::array<const char*, collective_count> names = {"barrier",
                                                                      "bcast",
                                                                      "reduce",
                                                                      "allreduce",
                                                                      "allgather",
                                                                      "alltoall",
                                                                      "alltoallv",
                                                                      "reduce_scatter",
                                                                      "gather",
                                                                      "scatter",
                                                                      "scan",
                                                                      "exscan",
                                                                      "reduce_scatter_block",
                                                                      "allgatherv"};
  return names.at(static_cast<std::size_t>(collective));
}

std::string name_of(Collective collective, bool nonblocking) {
  return std::string(nonblocking ? "i" : "") + name_of(collective);
}

const char* name_of(Algorithm algorithm) {
  static constexpr std::array names = {"library-choice",
                                       "binary",
                                       "binomial",
                                       "binomial-doubling",
                                       "bruck",
                                       "butterfly",
                                       "chain",
                                       "dissemination",
                                       "double-ring",
                                       "gather-then-bcast",
                                       "in-order-binary",
                                       "k-nomial",
                                       "linear",
                                       "linear-nonblocking",
                                       "linear-sync",
                                       "neighbour-exchange",
                                       "pairwise",
                                       "pipeline",
                                       "rabenseifner",
                                       "recursive-doubling",
                                       "recursive-halving",
                                       "reduce-then-bcast",
                                       "reduce-then-scatter",
                                       "ring",
                                       "scatter-doubling",
                                       "scatter-ring",
                                       "scattered",
                                       "segmented-ring",
                                       "split-binary",
                                       "two-process"};
  return names.at(static_cast<std::size_t>(algorithm));
}

std::optional<Collective> collective_named(std::string_view name) {
  for (std::size_t i = 0; i < collective_count; ++i) {
    if (name == name_of(static_cast<Collective>(i))) return static_cast<Collective>(i);
  }
  return std::nullopt;
}

std::vector<Algorithm> algorithms_of(Collective collective) {
  using enum Algorithm;
  switch (collective) {
    case Collective::barrier:
      return {dissemination, bruck, recursive_doubling, binomial, linear, two_process, double_ring};
    case Collective::bcast:
      return {binomial, binomial_doubling, k_nomial, binary,           split_binary,
              chain,    pipeline,          linear,   scatter_doubling, scatter_ring};
    case Collective::reduce:
      return {binomial, k_nomial, binary, chain, pipeline, linear, rabenseifner, in_order_binary};
    case Collective::allreduce:
      return {recursive_doubling, rabenseifner,     ring, segmented_ring, binomial, linear,
              binomial_doubling,  reduce_then_bcast};
    case Collective::allgather:
    case Collective::allgatherv:
      return {recursive_doubling,
              bruck,
              ring,
              neighbour_exchange,
              two_process,
              linear,
              linear_nonblocking,
              gather_then_bcast};
    case Collective::alltoall:
      return {bruck, pairwise, scattered, linear, linear_sync, two_process};
    case Collective::alltoallv:
      return {pairwise, scattered, linear};
    case Collective::reduce_scatter:
    case Collective::reduce_scatter_block:
      return {recursive_halving,  recursive_doubling, butterfly, pairwise, ring, binomial, linear,
              reduce_then_scatter};
    case Collective::gather:
      return {binomial, linear, linear_sync, linear_nonblocking};
    case Collective::scatter:
      return {binomial, linear, linear_nonblocking};
    case Collective::scan:
    case Collective::exscan:
      return {recursive_doubling, linear};
  }
  return {};
}

std::vector<std::string> algorithm_names(Collective collective) {
  std::vector<std::string> names;
  for (const Algorithm algorithm : algorithms_of(collective))
    names.emplace_back(name_of(algorithm));
  return names;
}

std::optional<Algorithm> algorithm_named(Collective collective, std::string_view name) {
  for (const Algorithm algorithm : algorithms_of(collective)) {
    if (name == name_of(algorithm)) return algorithm;
  }
  return std::nullopt;
}

}  // namespace weft
