#include "triage/Diagnosis.h"
#include "reports/Text.h"
#include "reports/render/Markdown.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;
using namespace regproof::reports;

namespace regproof::triage {

static std::string verdictOf(const Diagnosis &D) {
  std::string Text;
  for (StringRef Sentence : D.Verdict)
    Text += printable(Sentence) + "\n";
  return Text;
}

std::string Diagnosis::explanation() const {
  std::string Text = verdictOf(*this);
  for (const Finding &F : Findings)
    Text += "\n" + diagnostic(F) + "\n";
  return Text;
}

static std::string bugReport(const Diagnosis &D) {
  if (D.Test.empty())
    return "";
  // Where the file lay on this machine is nothing to a bug tracker.
  Finding F = D.InTest;
  F.File = D.testName();
  F.Line = 0;
  F.Replay.clear();
  F.Fingerprint.clear();
  StringRef Run =
      StringRef(D.Test).split("RUN: ").second.split(" -o - %s").first;

  std::string Text;
  raw_string_ostream(Text) << "# " << codeSpan(F.Pass) << " on " << F.Target
                           << ": " << name(F.Is)
                           << "\n\nSeen with LLVM " LLVM_VERSION_STRING
                              ".\n\n## To reproduce\n\n"
                           << codeBlock((Run + " -o - " + D.testName()).str(),
                                        "sh")
                           << "where " << codeSpan(D.testName()) << " is:\n\n"
                           << codeBlock(D.Test, D.TestIsMir ? "yaml" : "llvm")
                           << "## What goes wrong\n\n"
                           << codeBlock(diagnostic(F))
                           << "## In the original\n\n"
                           << codeBlock(verdictOf(D));
  return Text;
}

std::vector<std::pair<StringRef, std::string>> Diagnosis::files() const {
  return {{"explanation.txt", explanation()},
          {"before.mir", Before},
          {"after.mir", After},
          {"reduced.mir", TestIsMir ? Test : ""},
          {"reduced.ll", TestIsMir ? "" : Test},
          {"report.md", bugReport(*this)}};
}

} // namespace regproof::triage
