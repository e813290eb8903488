#pragma once

#include "models/collectives/script.hpp"

namespace weft {

// Building blocks that move data down from rank 0, or up to it.

/// A method's width is the radix of `k_nomial` and `k_ary`, and the number of chains of `chain`.
enum class TreeShape : std::uint8_t {
  binomial,
  binomial_doubling,
  k_nomial,
  k_ary,
  binary,
  in_order_binary,
  chain,
  pipeline,
  linear
};

/// Sends `data` down a tree, a segment at a time.
void tree_bcast(Script& s, TreeShape shape, const Method& method, Span data);

/// Sends each half of the task's data down one side of a binary tree; then the sides swap halves.
void split_binary_bcast(Script& s);

/// Reduces every rank's `input` up a tree into the root's buffer `output`.
void tree_reduce(Script& s, TreeShape shape, const Method& method, Span input, std::int32_t output);

/// The same for the task, up a tree that keeps the order of the ranks and ends at the last of them.
void in_order_reduce(Script& s);

// On one node: data goes through the cells of a shared buffer, and flags along a k-nomial tree.

/// The root writes each segment once, and all the others read it there.
void shared_bcast(Script& s, const Method& method, Span data);
/// Each rank adds its children's cells to its own.
void shared_reduce(Script& s, const Method& method, Span input, std::int32_t output);
/// Every rank lays out the task's input and sums one slice of all of them. Then the root, or every
/// rank, collects the slices.
void sliced_reduce(Script& s, bool for_all);

/// How many ranks there are in the caller's subtree of the binomial tree: itself and the next ones.
int binomial_subtree(const Script& s);

/// Each rank gets the blocks of its subtree. Rank r's is number r + `shift` of the caller's
/// `blocks`.
void binomial_scatter(Script& s, const Blocks& blocks, int shift);
void binomial_gather(Script& s, const Blocks& blocks, int shift);

/// The root sends the other ranks their `blocks`, `width` at a time; each takes its own in `own`.
/// Or the reverse.
void linear_scatter(Script& s, const Blocks& blocks, Span own, int width);
void linear_gather(Script& s, Span own, const Blocks& blocks, int width);

/// The root asks each rank in turn for its block, and goes on once the first segment has come.
/// The rest follows in a second message, even if nothing is left.
void synchronised_gather(Script& s);

}  // namespace weft
