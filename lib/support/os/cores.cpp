#include "support/os/cores.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "support/os/environment.hpp"
#include "support/os/shared_library.hpp"

namespace hipjit {
namespace {

void add_cores_of(pid_t thread, cpu_set_t& cores) {
  cpu_set_t own;
  if (sched_getaffinity(thread, sizeof own, &own) == 0) CPU_OR(&cores, &cores, &own);
}

void add_places_of(const SharedLibrary& openmp, cpu_set_t& cores) {
  auto* const count_places = reinterpret_cast<int (*)()>(openmp.find("omp_get_num_places"));
  auto* const count_cores = reinterpret_cast<int (*)(int)>(openmp.find("omp_get_place_num_procs"));
  auto* const list_cores =
      reinterpret_cast<void (*)(int, int*)>(openmp.find("omp_get_place_proc_ids"));
  if (count_places == nullptr || count_cores == nullptr || list_cores == nullptr) return;
  for (int place = 0, places = count_places(); place < places; ++place) {
    Cores listed(count_cores(place));
    list_cores(place, listed.data());
    for (const int core : listed) CPU_SET(core, &cores);
  }
}

// Asked to bind its threads, OpenMP pins the main one too, even before main() begins. Only its
// list of places then tells which cores the process was given.
void add_openmp_places(cpu_set_t& cores) {
  const bool binds = std::ranges::any_of(
      std::array{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"},
      [](const char* name) { return environment(name).has_value(); });
  if (!binds) return;
  for (const char* name : {"libgomp", "libomp.", "libiomp"}) {
    if (const auto path = loaded_library(name)) add_places_of(SharedLibrary(*path), cores);
  }
}

}  // namespace

Cores process_cores() {
  cpu_set_t cores{};
  add_cores_of(0, cores);
  add_cores_of(getpid(), cores);
  add_openmp_places(cores);
  Cores listed;
  for (int core = 0, count = CPU_COUNT(&cores); std::ssize(listed) < count; ++core) {
    if (CPU_ISSET(core, &cores)) listed.push_back(core);
  }
  return listed;
}

unsigned usable_cores() {
  // There are none only if the machine has more cores than a cpu_set_t.
  const Cores cores = process_cores();
  return cores.empty() ? std::max(1U, std::thread::hardware_concurrency()) : cores.size();
}

void run_on(const Cores& cores) {
  cpu_set_t allowed{};
  for (const int core : cores) CPU_SET(core, &allowed);
  sched_setaffinity(0, sizeof allowed, &allowed);
}

}  // namespace hipjit
