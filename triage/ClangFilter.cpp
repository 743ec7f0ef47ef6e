#include "triage/ClangFilter.h"
#include "harness/input/Machine.h"
#include "harness/input/OptionFilter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::triage {

/// Follow `-f` or `-fno-`.
constexpr StringLiteral CodeSwitches =
    "PIC PIE access-control addrsig aligned-allocation approx-func asm "
    "asm-blocks associative-math assume-sane-operator-new async-exceptions "
    "asynchronous-unwind-tables blocks builtin cf-protection char8_t common "
    "coroutines cx-fortran-rules cx-limited-range cxx-exceptions data-sections "
    "declspec delayed-template-parsing delete-null-pointer-checks "
    "deprecated-macro digraphs direct-access-external-data "
    "dollars-in-identifiers dwarf-exceptions dwarf2-cfi-asm elide-constructors "
    "emulated-tls enable-matrix exceptions experimental-isel "
    "experimental-library extend-variable-liveness fast-math finite-loops "
    "finite-math-only fixed-point freestanding function-sections global-isel "
    "gnu-keywords gnu89-inline half-no-semantic-interposition honor-infinities "
    "honor-nans hosted inline inline-functions inline-hint-functions "
    "instrument-functions instrument-functions-after-inlining jump-tables "
    "loop-interchange math-errno merge-all-constants merge-functions "
    "ms-compatibility ms-extensions ms-volatile "
    "native-half-arguments-and-returns native-half-type new-infallible "
    "omit-frame-pointer operator-names optimize-sibling-calls pack-struct "
    "patchable-function-entry pcc-struct-return permissive pic pie plt "
    "pointer-tbaa protect-parens ptrauth-auth-traps ptrauth-calls "
    "ptrauth-indirect-gotos ptrauth-intrinsics ptrauth-returns reciprocal-math "
    "reg-struct-return ropi rounding-math rtti rtti-data rwpi "
    "sanitize-address-use-after-scope seh-exceptions semantic-interposition "
    "short-enums short-wchar signed-char signed-wchar signed-zeros "
    "sized-deallocation sjlj-exceptions skip-odr-check-in-gmf slp-vectorize "
    "split-machine-functions split-stack stack-clash-protection "
    "stack-protector stack-protector-all stack-protector-strong "
    "standalone-debug strict-aliasing strict-enums strict-float-cast-overflow "
    "strict-overflow strict-return strict-vtable-pointers threadsafe-statics "
    "trapping-math trapv tree-slp-vectorize tree-vectorize trigraphs "
    "unique-section-names unroll-loops unsafe-math-optimizations unsigned-char "
    "unwind-tables use-cxa-atexit use-init-array vectorize "
    "visibility-inlines-hidden wchar wrapv wrapv-pointer xray-instrument "
    "zero-initialized-in-bss";

/// Follow `-f` or `-fno-`, and take `=value`.
constexpr StringLiteral CodeSettings =
    "align-functions align-loops bfloat16-excess-precision bracket-depth "
    "cf-protection clang-abi-compat complex-arithmetic constexpr-depth "
    "constexpr-steps denormal-fp-math denormal-fp-math-f32 excess-precision "
    "extend-variable-liveness float16-excess-precision fp-contract "
    "fp-eval-method fp-exception-behavior fp-model gnuc-version "
    "lax-vector-conversions max-type-align ms-compatibility-version "
    "msc-version pack-struct patchable-function-entry "
    "patchable-function-entry-offset sanitize sanitize-merge sanitize-recover "
    "sanitize-trap strict-flex-arrays template-depth tls-model "
    "trivial-auto-var-init unwind-tables veclib visibility wchar-type "
    "zero-call-used-regs";

/// Follow `-m` or `-mno-`, as the name of any subtarget feature may.
constexpr StringLiteral MachineSwitches =
    "16 32 64 80387 align-double apxf arm branch-target-enforce "
    "branches-within-32B-boundaries cmse constructor-aliases enable-no-infs "
    "enable-no-nans execute-only fentry fix-cortex-a53-835769 fp-ret-in-387 "
    "general-regs-only global-merge guarded-control-stack hard-float "
    "implicit-float incremental-linker-compatible indirect-branch-cs-prefix "
    "long-calls long-double-128 long-double-64 long-double-80 lvi-cfi "
    "lvi-hardening ms-bitfields omit-leaf-frame-pointer outline "
    "outline-atomics pure-code reassociate red-zone relax-all restrict-it "
    "retpoline retpoline-external-thunk rtd seses skip-rax-setup soft-float "
    "speculative-load-hardening sse4 stack-arg-probe stackrealign strict-align "
    "thumb tls-direct-seg-refs unaligned-access vzeroupper x32";

/// Follow `-m`, and take `=value`.
constexpr StringLiteral MachineSettings =
    "abi apx-features arch asm branch-protection cmodel code-model cpu "
    "float-abi fpmath fpu frame-chain frame-pointer function-return harden-sls "
    "implicit-it ios-version-min large-data-threshold macos-version-min "
    "macosx-version-min prefer-vector-width recip regparm sign-return-address "
    "sign-return-address-key stack-alignment stack-probe-size "
    "stack-protector-guard stack-protector-guard-offset "
    "stack-protector-guard-reg sve-vector-bits tls-dialect tls-size tp tune "
    "vscale-max vscale-min";

constexpr StringLiteral OtherSwitches =
    "-O -O0 -O1 -O2 -O3 -O4 -Ofast -Og -Os -Oz -ansi -cfguard "
    "-disable-O0-optnone -disable-llvm-optzns -disable-llvm-passes "
    "-disable-red-zone -discard-value-names -g -g0 -g1 -g2 -g3 -gcodeview "
    "-gdwarf -gdwarf-2 -gdwarf-3 -gdwarf-4 -gdwarf-5 -ggdb -gkey-instructions "
    "-gline-tables-only -no-enable-noundef-analysis -nostdinc -nostdinc++ "
    "-nostdlibinc -pic-is-pie -pthread -relaxed-aliasing -static-define "
    "-vectorize-loops -vectorize-slp";

constexpr StringLiteral OtherSettings =
    "--std --target -complex-range -debug-info-kind -debugger-tuning "
    "-dwarf-version -exception-model -stack-protector-buffer-size -std -stdlib "
    "-triple";

/// Take the next word.
constexpr StringLiteral SettingsApart =
    "-arch -fbracket-depth -fconstexpr-depth -fconstexpr-steps "
    "-ftemplate-depth -function-alignment -meabi -mfloat-abi -mfpmath "
    "-mregparm -mrelocation-model -mthread-model -pic-level -stack-protector "
    "-stack-protector-buffer-size -target -target-abi -target-cpu -triple "
    "-tune-cpu";

/// Others make clang look for devices, or run other programs.
constexpr StringLiteral Languages[] = {"c", "c++", "cpp-output",
                                       "c++-cpp-output"};
/// Take any text, joined or apart. The source could do as much with #define and
/// #include.
constexpr StringLiteral PreprocessorFlags[] = {
    "-D",       "-U",       "-I",        "-isystem",   "-iquote",  "-idirafter",
    "-include", "-imacros", "-isysroot", "--sysroot=", "--sysroot"};

static bool lists(StringRef Names, StringRef Name) {
  return is_contained(split(Names, ' '), Name);
}

/// The driver hands a value on as a word of its own, which the frontend would
/// take for a response file if it began with `@`.
static bool isInertText(StringRef Value) {
  return !Value.empty() && !Value.starts_with("@") && !Value.starts_with("-");
}

static bool isKnownSwitch(StringRef Word) {
  static const Regex Family(
      "^-f(no-builtin-[_a-zA-Z0-9]+|(fixed|call-saved)-[a-z]+[0-9]+)$");
  if (lists(OtherSwitches, Word) || Family.match(Word))
    return true;
  if (Word.consume_front("-fno-") || Word.consume_front("-f"))
    return lists(CodeSwitches, Word);
  return (Word.consume_front("-mno-") || Word.consume_front("-m")) &&
         (lists(MachineSwitches, Word) || isSubtargetFeature(Word));
}

static bool isKnownSetting(StringRef Name, StringRef Value) {
  // -mcpu=help prints.
  if (!isPlainValue(Value) || Value == "help")
    return false;
  if (lists(OtherSettings, Name))
    return true;
  if (Name.consume_front("-fno-") || Name.consume_front("-f"))
    return lists(CodeSettings, Name);
  return Name.consume_front("-m") && lists(MachineSettings, Name);
}

static bool isKnownWord(StringRef Word) {
  for (StringRef Flag : PreprocessorFlags)
    if (Word.starts_with(Flag))
      return isInertText(Word.drop_front(Flag.size()));
  if (Word.consume_front("-mllvm="))
    return classifyOption(Word) == OptionUse::ChoosesCode;
  if (Word.starts_with("-x"))
    return is_contained(Languages, Word.drop_front(2));
  auto [Name, Value] = Word.split('=');
  return Name == Word ? isKnownSwitch(Word) : isKnownSetting(Name, Value);
}

static bool isKnownPair(StringRef Flag, StringRef Value, bool InFrontend) {
  if (Flag == "-mllvm")
    return classifyOption(Value) == OptionUse::ChoosesCode;
  if (Flag == "-x")
    return is_contained(Languages, Value);
  if (Flag == "-target-feature")
    return InFrontend &&
           (Value.consume_front("+") || Value.consume_front("-")) &&
           isPlainValue(Value) && !Value.contains("help");
  if (is_contained(PreprocessorFlags, Flag))
    return isInertText(Value);
  return lists(SettingsApart, Flag) && isPlainValue(Value) && Value != "help";
}

/// How many of the first \p Words make a known flag; 0 if none do.
static size_t knownLength(ArrayRef<std::string> Words, bool InFrontend) {
  if (!InFrontend && Words.size() >= 2 && Words[0] == "-Xclang") {
    if (Words.size() >= 4 && Words[2] == "-Xclang" &&
        isKnownPair(Words[1], Words[3], /*InFrontend=*/true))
      return 4;
    return isKnownWord(Words[1]) ? 2 : 0;
  }
  if (Words.size() >= 2 && isKnownPair(Words[0], Words[1], InFrontend))
    return 2;
  return isKnownWord(Words[0]);
}

/// How many of the first \p Words are likely to make one flag. This shapes only
/// the list for the user: no word is kept unless it is known by itself.
static size_t likelyLength(ArrayRef<std::string> Words) {
  StringRef Flag = Words[0];
  if (Words.size() == 1 || !Flag.starts_with("-") || Flag.contains('='))
    return 1;
  if (Flag.starts_with("-X") || Flag == "-mllvm" || Flag == "-o")
    return 2;
  // The input tends to come last.
  return Words.size() > 2 && isInertText(Words[1]) && Words[1] != "%s" ? 2 : 1;
}

/// Whether \p Flag is the input, or says what to make of it.
static bool isReplaced(ArrayRef<std::string> Flag) {
  StringRef First = Flag.front();
  if (First == "-o")
    return is_contained({"-", "/dev/null"}, Flag.back());
  return is_contained({"-c", "-S", "-emit-obj", "-emit-llvm", "-emit-llvm-bc"},
                      First) ||
         (isInertText(First) && !isUnexpanded(First));
}

FilteredFlags filterClangFlags(const Command &Clang) {
  FilteredFlags Out;
  ArrayRef Words = Clang.Words;
  bool InFrontend = isFrontendCommand(Clang);
  if (InFrontend) {
    Out.Kept.Words.push_back(Words.front());
    Words = Words.drop_front();
  }
  while (!Words.empty()) {
    size_t Known = knownLength(Words, InFrontend);
    ArrayRef Flag = Words.take_front(Known ? Known : likelyLength(Words));
    Words = Words.drop_front(Flag.size());
    if (Known)
      append_range(Out.Kept.Words, Flag);
    else if (!isReplaced(Flag))
      Out.Dropped.push_back(join(Flag, " "));
  }
  return Out;
}

} // namespace regproof::triage
