#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <new>

#include "cli/command.hpp"

namespace {

/// How much the heap grows at a time.
constexpr int heap_step = 64 << 20;

/// A large job's events jump about the heap, and on small pages much of its time goes on
/// translating addresses. This is only advice, so a kernel may refuse it.
void ask_for_huge_pages(const void* from, std::size_t size) {
  const std::size_t offset =
      reinterpret_cast<std::uintptr_t>(from) % static_cast<std::size_t>(getpagesize());
  madvise(const_cast<char*>(static_cast<const char*>(from)) - offset, size, MADV_HUGEPAGE);
}

}  // namespace

/// Advice does not carry over to what a heap grows by, or to other threads' heaps. A growing job
/// keeps asking for large blocks, so each renews it for the heap beyond.
void* operator new(std::size_t size) {
  constexpr std::size_t large = 64 << 10;
  void* const block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  if (size >= large) ask_for_huge_pages(block, size + heap_step);
  return block;
}
void operator delete(void* block) noexcept {
  std::free(block);
}
void operator delete(void* block, std::size_t /*size*/) noexcept {
  std::free(block);
}

int main(int argc, char** argv) {
  mallopt(M_TOP_PAD, heap_step);
  mallopt(M_MMAP_THRESHOLD, heap_step / 2);
  return static_cast<int>(weft::run_command_line(argc, argv));
}
