#include "framework/parallel/mpi_defaults.hpp"

#include <cstdlib>
#include <string_view>

namespace weft {
namespace {

/// Only `mpirun` says so before MPI has started.
bool are_all_ranks_on_this_host() {
  const char *const all = std::getenv("OMPI_COMM_WORLD_SIZE"), *const here = std::getenv(
                                                                   "OMPI_COMM_WORLD_LOCAL_SIZE");
  return all != nullptr && here != nullptr && std::string_view(all) == here;
}

}  // namespace

bool is_launched_alone() {
  return std::getenv("PMIX_RANK") == nullptr && std::getenv("PMI_RANK") == nullptr;
}

MpiDefaults::MpiDefaults() {
  // Open MPI would otherwise start a daemon for a lone process, which weft never uses.
  add("OMPI_MCA_ess_singleton_isolated", "1");
  // A halo's message is mostly larger than the usual limit of 4 kB. Above the limit, a message
  // through shared memory waits for its receiver, and so cannot travel while that one works.
  add("OMPI_MCA_btl_vader_eager_limit", "32768");
  if (is_launched_alone()) {
    // All lone processes would share one session folder, and one that ends could remove it while
    // another is starting, which would abort.
    add("OMPI_MCA_orte_create_session_dirs", "0");
  } else if (are_all_ranks_on_this_host()) {
    add("OMPI_MCA_btl", "self,vader");
  } else {
    return;
  }
  // One host needs no fast network, and the search for one takes 0.2 s.
  add("OMPI_MCA_pml", "ob1");
}

MpiDefaults::~MpiDefaults() {
  for (const char* const variable : added_) unsetenv(variable);
}

void MpiDefaults::add(const char* variable, const char* value) {
  if (std::getenv(variable) != nullptr) return;
  setenv(variable, value, 0);
  added_.push_back(variable);
}

}  // namespace weft
