#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

#include "cli/command.hpp"
#include "cli/machine.hpp"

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

/// One event can take gigabytes, so the memory is watched here and not only between events.
void admit(std::size_t size) {
  constexpr std::size_t worth_telling = 256 << 10;
  constexpr std::size_t absurd = std::size_t{1} << 56;
  static constinit weft::MemoryGuard guard;
  static constinit thread_local std::size_t untold = 0;
  untold += size;
  if (untold < worth_telling) return;
  guard.admit(weft::Bytes(static_cast<std::int64_t>(std::min(std::exchange(untold, 0), absurd))));
}

}  // namespace

/// Advice does not carry over to what a heap grows by, or to other threads' heaps. A growing job
/// keeps asking for large blocks, so each renews it for the heap beyond.
void* operator new(std::size_t size) {
  constexpr std::size_t large = 64 << 10;
  admit(size);
  void* const block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  if (size >= large) ask_for_huge_pages(block, size + heap_step);
  return block;
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  admit(size);
  void* block = nullptr;
  if (posix_memalign(&block, static_cast<std::size_t>(alignment), size) != 0)
    throw std::bad_alloc();
  return block;
}
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(block);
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
