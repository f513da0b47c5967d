#include "solvers/linear/petsc.hpp"

#include <stdexcept>

#include "solvers/linear/petsc_options.hpp"

namespace weft {
namespace {

std::vector<std::string>& user_options() {
  static std::vector<std::string> words;
  return words;
}

std::string& last_error() {
  static std::string message;
  return message;
}

PetscErrorCode note_error(MPI_Comm, int, const char*, const char*, PetscErrorCode code,
                          PetscErrorType type, const char* message, void*) {
  if (type == PETSC_ERROR_INITIAL && message != nullptr) last_error() = message;
  return code;
}

bool has_option(const char* name) {
  PetscBool found = PETSC_FALSE;
  check(PetscOptionsHasName(nullptr, nullptr, name, &found));
  return found == PETSC_TRUE;
}

}  // namespace

void set_petsc_options(const std::vector<std::string>& words) { user_options() = words; }

std::vector<std::string> unused_petsc_options() {
  if (PetscInitializeCalled == PETSC_FALSE) return {};
  PetscInt count = 0;
  char **names = nullptr, **values = nullptr;
  check(PetscOptionsLeftGet(nullptr, &count, &names, &values));
  std::vector<std::string> unused(names, names + count);
  check(PetscOptionsLeftRestore(nullptr, &count, &names, &values));
  return unused;
}

void start_petsc() {
  if (PetscInitializeCalled == PETSC_TRUE) return;
  // PETSc keeps these pointers for life.
  static std::vector<std::string> words{"weft", "-no_signal_handler"};
  words.insert(words.end(), user_options().begin(), user_options().end());
  static std::vector<char*> arguments(words.size() + 1);
  for (std::size_t k = 0; k < words.size(); ++k) arguments[k] = words[k].data();
  int count = static_cast<int>(words.size());
  char** pointer = arguments.data();
  check(PetscInitialize(&count, &pointer, nullptr, nullptr));
  check(PetscPushErrorHandler(note_error, nullptr));
  MpiSession::at_end([] { PetscFinalize(); });
}

bool user_chose_solver() {
  return std::ranges::any_of(user_options(),
                             [](const std::string& word) {
                               return word.starts_with("-pc_") || word.starts_with("-ksp_");
                             }) ||
         has_option("-pc_type") || has_option("-ksp_type");
}

void check(PetscErrorCode code) {
  if (code != 0) throw std::runtime_error("PETSc: " + last_error());
}

void set_limits(KSP ksp, double tolerance, int most_iterations) {
  PetscInt iterations = most_iterations;
  check(PetscOptionsGetReal(nullptr, nullptr, "-ksp_rtol", &tolerance, nullptr));
  check(PetscOptionsGetInt(nullptr, nullptr, "-ksp_max_it", &iterations, nullptr));
  check(KSPSetTolerances(ksp, tolerance, PETSC_DEFAULT, PETSC_DEFAULT, iterations));
}

SolveReport solve_with(KSP ksp, const Comm& comm, std::span<const Vec3> rhs,
                       std::span<Vec3> solution) {
  Mat matrix = nullptr;
  PetscInt rows = 0, total = 0, block = 1;
  check(KSPGetOperators(ksp, &matrix, nullptr));
  check(MatGetLocalSize(matrix, &rows, nullptr));
  check(MatGetSize(matrix, &total, nullptr));
  check(MatGetBlockSize(matrix, &block));
  const auto wrap = [&](const Vec3* values, OwnedVec& vector) {
    const auto* entries = reinterpret_cast<const double*>(values);
    check(comm.size() == 1
              ? VecCreateSeqWithArray(comm.handle(), block, rows, entries, vector.renew())
              : VecCreateMPIWithArray(comm.handle(), block, rows, total, entries, vector.renew()));
  };
  OwnedVec b, x;
  wrap(rhs.data(), b);
  wrap(solution.data(), x);
  check(KSPSolve(ksp, b, x));
  KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
  PetscInt iterations = 0;
  check(KSPGetConvergedReason(ksp, &reason));
  check(KSPGetIterationNumber(ksp, &iterations));
  return {reason > 0, static_cast<int>(iterations)};
}

}  // namespace weft
