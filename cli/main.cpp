#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "cli/command.hpp"

namespace {

/// A large job's events jump about the heap, and on small pages a tenth of its time goes on
/// translating addresses. This is only advice, so a kernel may refuse it.
void ask_for_huge_pages() {
  constexpr int span = 64 << 20;
  mallopt(M_TOP_PAD, span);
  mallopt(M_MMAP_THRESHOLD, span / 2);
  char* const start = static_cast<char*>(sbrk(0));
  void* volatile growth = malloc(span / 4);  // extends the heap
  madvise(start, static_cast<std::size_t>(static_cast<char*>(sbrk(0)) - start), MADV_HUGEPAGE);
  free(growth);
}

}  // namespace

int main(int argc, char** argv) {
  ask_for_huge_pages();
  return static_cast<int>(weft::run_command_line(argc, argv));
}
