// weft_fuzzer --parser=NAME CORPUS [libFuzzer's options]. The samples are added to the corpus.

#include <fmt/format.h>

#include "framework/parallel/comm.hpp"
#include "framework/parallel/warning.hpp"
#include "io/files.hpp"
#include "tests/fuzz/mutate.hpp"
#include "tests/fuzz/parsers.hpp"

namespace {
const weft::fuzz::Parser* parser = nullptr;
}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) {
  using namespace weft;
  // Open MPI would take the signal of a crash, on which libFuzzer saves the input.
  setenv("OMPI_MCA_opal_signal", "", 1);
  static const MpiSession session;
  send_warnings_to([](const std::string&) {});
  const std::string name = *count > 2 ? std::string((*words)[1]).erase(0, sizeof "--parser") : "";
  if (!fuzz::parsers().contains(name)) {
    for (const auto& known : fuzz::parsers()) fmt::print("{}\n", known.first);
    std::exit(name.empty() ? 0 : 2);
  }
  parser = &fuzz::parsers().at(name);
  if (const std::filesystem::path corpus = (*words)[2]; is_directory(corpus)) {
    int number = 0;
    for (const std::string& sample : fuzz::samples_for(name))
      write_file(corpus / fmt::format("sample-{}", number++), sample);
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  if (seed % 3 == 0) return LLVMFuzzerMutate(data, size, most);
  std::mt19937 random(seed);
  return weft::fuzz::mutate({data, data + size}, random).copy(reinterpret_cast<char*>(data), most);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  parser->accepts({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
