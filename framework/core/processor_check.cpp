// By default weft is compiled for the processor that builds it, and a cluster's other nodes may be
// older. This check ends the process there with a message, in place of an illegal instruction.
//
// It is a library of its own, which the loader starts before all others. Even other projects'
// libraries may run weft's code as they start, since they share its copies of inline functions.

#ifdef __x86_64__

#include <unistd.h>

#include <cstdio>

namespace weft {
namespace {

// The compiler defines a macro such as __AVX2__ as 1 if it may use that extension. Otherwise the
// macro's name stands for itself, and so does not begin with the digit.
#define WEFT_TEXT(value) #value
#define WEFT_REQUIRE(macro, extension) \
  if (WEFT_TEXT(macro)[0] == '1' && !__builtin_cpu_supports(extension)) missing = extension

/// It is compiled for the first x86-64 processors, and calls no inline function.
[[gnu::constructor, gnu::target("arch=x86-64")]] void check_processor() {
  __builtin_cpu_init();
  // Every x86-64 processor has this, so the compiler's runtime does not know this one's maker.
  if (!__builtin_cpu_supports("sse2")) return;

  const char* missing = nullptr;
  // The oldest extensions come last, since the message names the last one that is missing.
  WEFT_REQUIRE(__AVX512FP16__, "avx512fp16");
  WEFT_REQUIRE(__AVX512BF16__, "avx512bf16");
  WEFT_REQUIRE(__AVX512VPOPCNTDQ__, "avx512vpopcntdq");
  WEFT_REQUIRE(__AVX512BITALG__, "avx512bitalg");
  WEFT_REQUIRE(__AVX512VNNI__, "avx512vnni");
  WEFT_REQUIRE(__AVX512VBMI2__, "avx512vbmi2");
  WEFT_REQUIRE(__AVX512VBMI__, "avx512vbmi");
  WEFT_REQUIRE(__AVX512IFMA__, "avx512ifma");
  WEFT_REQUIRE(__AVX512CD__, "avx512cd");
  WEFT_REQUIRE(__AVX512DQ__, "avx512dq");
  WEFT_REQUIRE(__AVX512BW__, "avx512bw");
  WEFT_REQUIRE(__AVX512VL__, "avx512vl");
  WEFT_REQUIRE(__AVX512F__, "avx512f");
  WEFT_REQUIRE(__AVXVNNI__, "avxvnni");
  WEFT_REQUIRE(__GFNI__, "gfni");
  WEFT_REQUIRE(__XOP__, "xop");
  WEFT_REQUIRE(__FMA4__, "fma4");
  WEFT_REQUIRE(__SSE4A__, "sse4a");
  WEFT_REQUIRE(__MOVBE__, "movbe");
  WEFT_REQUIRE(__LZCNT__, "lzcnt");
  WEFT_REQUIRE(__BMI2__, "bmi2");
  WEFT_REQUIRE(__BMI__, "bmi");
  WEFT_REQUIRE(__F16C__, "f16c");
  WEFT_REQUIRE(__FMA__, "fma");
  WEFT_REQUIRE(__AVX2__, "avx2");
  WEFT_REQUIRE(__AVX__, "avx");
  WEFT_REQUIRE(__POPCNT__, "popcnt");
  WEFT_REQUIRE(__SSE4_2__, "sse4.2");
  if (missing == nullptr) return;

  dprintf(STDERR_FILENO,
          "weft: this build is for another processor, and needs the instructions %s, which "
          "this one lacks; build weft on this kind of node, or with './bootstrap build "
          "--portable'\n",
          missing);
  _exit(2);
}

}  // namespace
}  // namespace weft

#endif
