// The library that `weft record` preloads. It lands in launchers and shells too, and cannot know
// which MPI library the program uses, so it depends on none, nor on the C++ runtime. At MPI_Init it
// loads the recorder that fits the library, and from then on forwards to that.
//
// It takes over the PMPI_ names as well, since those are what Open MPI's Fortran bindings call.

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "recorder/pmpi/functions.hpp"
#include "recorder/variables.hpp"

// Handles are pointers in one library and integers in another, but every argument of these
// functions travels as one word, and none has more than 13. Those that a caller did not pass are
// handed on unread.
using Word = std::uintptr_t;
#define WEFT_PARAMETERS                                                                           \
  Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l, \
      Word m
#define WEFT_ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m

namespace weft::pmpi {
namespace {

#define WEFT_NAME(name) "PMPI_" #name,
constexpr std::array<const char*, function_count> profiling_names = {WEFT_MPI_FUNCTIONS(WEFT_NAME)};

const char* public_name(std::size_t function) {
  return profiling_names[function] + 1;
}

void* library = nullptr;
std::array<void*, function_count> originals;
Hooks hooks;
/// Calls made inside a call are the recorder's or the library's own.
[[gnu::tls_model("initial-exec")]] thread_local bool inside = false;
[[gnu::tls_model("initial-exec")]] thread_local Site site;

/// Asks every loaded object, as an interpreter loads MPI where a plain dlsym does not look. The
/// library is made global, so that the recorder finds it too.
void* find_library() {
  link_map* object = nullptr;
  dlinfo(dlopen(nullptr, RTLD_LAZY), RTLD_DI_LINKMAP, &object);
  for (; object != nullptr; object = object->l_next) {
    void* handle = dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) continue;
    void* symbol = dlsym(handle, "PMPI_Comm_rank");
    dlclose(handle);
    Dl_info owner;
    if (symbol == nullptr || dladdr(symbol, &owner) == 0) continue;
    return dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
  }
  return nullptr;
}

void find_originals() {
  library = find_library();
  for (std::size_t function = 0; function < function_count; ++function) {
    // The stubs with which a serial program stands in for MPI have no PMPI_ names.
    originals[function] = library != nullptr ? dlsym(library, profiling_names[function])
                                             : dlsym(RTLD_NEXT, public_name(function));
  }
}

/// MVAPICH, Intel MPI and Cray MPI share MPICH's binary interface.
const char* binary_interface() {
  if (library == nullptr) return nullptr;
  if (dlsym(library, "ompi_mpi_comm_world") != nullptr) return "openmpi";
  return dlsym(library, "MPIR_Dup_fn") != nullptr ? "mpich" : nullptr;
}

void load_recorder() {
  if (std::getenv(record_folder_variable) == nullptr) return;
  const char* interface = binary_interface();
  if (interface == nullptr) {
    std::fputs("weft: cannot record: this is neither Open MPI nor an MPICH\n", stderr);
    return;
  }
  Dl_info self;
  dladdr(&hooks, &self);
  std::array<char, PATH_MAX> path;
  const auto stem = static_cast<int>(std::strlen(self.dli_fname) - std::strlen(".so"));
  std::snprintf(path.data(), path.size(), "%.*s-%s.so", stem, self.dli_fname, interface);
  void* recorder = dlopen(path.data(), RTLD_LAZY);
  if (recorder == nullptr) {
    std::fprintf(stderr, "weft: cannot record: %s; install lib%s-dev and build Weft again\n",
                 dlerror(), interface);
    return;
  }
  hooks.site = [] { return site; };
  reinterpret_cast<void (*)(Hooks*)>(dlsym(recorder, "weft_install"))(&hooks);
}

[[gnu::noinline]] int forward(WEFT_PARAMETERS, Function function, const void* caller) {
  using Target = int (*)(WEFT_PARAMETERS);
  if (inside) return reinterpret_cast<Target>(originals[function])(WEFT_ARGUMENTS);

  static pthread_once_t found = PTHREAD_ONCE_INIT;
  pthread_once(&found, find_originals);
  if (originals[function] == nullptr) {
    std::fprintf(stderr, "weft: the program's MPI library has no %s\n", public_name(function));
    std::abort();
  }
  if (function == Init || function == Init_thread) load_recorder();
  void* wrapper = hooks.wrappers[function];
  const bool is_left_out = wrapper == nullptr && hooks.leave_out != nullptr;
  site = {public_name(function), caller};
  if (is_left_out) hooks.leave_out();
  inside = true;
  const int result =
      reinterpret_cast<Target>(wrapper != nullptr ? wrapper : originals[function])(WEFT_ARGUMENTS);
  if (is_left_out) hooks.resume();
  inside = false;
  return result;
}

}  // namespace
}  // namespace weft::pmpi

#define WEFT_ENTRY(name)                                                                       \
  extern "C" int MPI_##name(WEFT_PARAMETERS) {                                                 \
    return weft::pmpi::forward(WEFT_ARGUMENTS, weft::pmpi::name, __builtin_return_address(0)); \
  }                                                                                            \
  extern "C" [[gnu::alias("MPI_" #name)]] int PMPI_##name(WEFT_PARAMETERS);
WEFT_MPI_FUNCTIONS(WEFT_ENTRY)
