#include "reports/Json.h"
#include "reports/Text.h"
#include "reports/render/Render.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regproof::reports {

namespace {
struct TestCase {
  std::string Class;
  std::string Name;
  /// `failure`, `error` or `skipped`; empty if it passed.
  StringRef Outcome;
  std::string Message;
  std::string Details;
};
} // namespace

/// XML has no way to write control characters, bytes that are not UTF-8, or
/// U+FFFE and U+FFFF.
static std::string escaped(StringRef Text) {
  std::string Safe;
  raw_string_ostream OS(Safe);
  ListSeparator Newline("\n");
  for (StringRef Line : split(Text, '\n'))
    printHTMLEscaped(*jsonText(printable(Line)).getAsString(), OS << Newline);
  for (StringRef Forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})
    for (size_t At = 0; (At = Safe.find(Forbidden, At)) != Safe.npos;)
      Safe[At + 2] = '\xBD';
  return Safe;
}

static std::vector<TestCase> casesOf(const Report &R) {
  std::vector<TestCase> Cases;
  for (const auto &[Target, Sum] : R.Targets) {
    Cases.push_back(
        {Target, "checked", "", "", counted(Sum.Functions, "function")});
    for (const auto &[Pass, T] : Sum.Proofs)
      if (!T.Refuted)
        Cases.push_back({Target, Pass, "", "",
                         formatv("{0} of {1} changed steps proved",
                                 T.changedAndProved(), T.changed())});
  }
  for (const Finding &F : R.Findings)
    if (F.isError())
      Cases.push_back({F.Target + "." + F.Pass,
                       F.Function + " in " + F.File + " " + F.Fingerprint,
                       F.isNewError() ? "failure" : "skipped",
                       F.isNewError() ? F.Message : "known: " + F.KnownAs,
                       diagnostic(F)});
    else if (F.IsDemanded)
      Cases.push_back({F.Target + "." + F.Pass,
                       F.Function + " in " + F.File + " " + F.Fingerprint,
                       "skipped", F.Message, diagnostic(F)});
  if (R.Compared)
    for (const RateChange &C : R.Compared->Rates)
      if (C.fell())
        Cases.push_back(
            {C.Target + "." + C.Pass, "proved rate", "failure", describe(C)});
  for (const Problem &P : R.Problems)
    Cases.push_back({"input", P.File, "error", P.Message});
  if (!R.totals().Functions && R.Problems.empty())
    Cases.push_back({"input", "all", "error", "nothing was checked"});
  return Cases;
}

void writeJUnit(const Report &R, raw_ostream &OS) {
  std::vector<TestCase> Cases = casesOf(R);
  auto Count = [&](StringRef Outcome) {
    return count_if(Cases, [&](auto &C) { return C.Outcome == Outcome; });
  };
  std::string Counts = formatv(
      R"(name="regproof" tests="{0}" failures="{1}" errors="{2}" skipped="{3}")",
      Cases.size(), Count("failure"), Count("error"), Count("skipped"));
  OS << R"(<?xml version="1.0" encoding="UTF-8"?>)" << '\n'
     << "<testsuites " << Counts << ">\n<testsuite " << Counts << ">\n";
  for (const TestCase &C : Cases) {
    OS << formatv(R"(<testcase classname="{0}" name="{1}">)", escaped(C.Class),
                  escaped(C.Name));
    if (C.Outcome.empty())
      OS << "<system-out>" << escaped(C.Details) << "</system-out>";
    else
      OS << formatv(R"(<{0} message="{1}">{2}</{0}>)", C.Outcome,
                    escaped(C.Message), escaped(C.Details));
    OS << "</testcase>\n";
  }
  OS << "</testsuite>\n</testsuites>\n";
}

} // namespace regproof::reports
