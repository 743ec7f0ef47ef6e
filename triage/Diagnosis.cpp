#include "triage/Diagnosis.h"
#include "reports/Formats.h"
#include "reports/Output.h"
#include "reports/Text.h"
#include "reports/render/Markdown.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace regproof::reports;

namespace regproof::triage {

static std::string verdictOf(const Diagnosis &D) {
  std::string Text;
  for (StringRef Sentence : D.Verdict)
    Text += printable(Sentence) + "\n";
  return Text;
}

static std::string explanation(const Diagnosis &D) {
  std::string Text = verdictOf(D);
  for (const Finding &F : D.Findings)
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

static std::vector<std::pair<StringRef, std::string>>
filesOf(const Diagnosis &D) {
  return {{ExplanationName, explanation(D)},
          {"before.mir", D.Before},
          {"after.mir", D.After},
          {"reduced.mir", D.TestIsMir ? D.Test : ""},
          {"reduced.ll", D.TestIsMir ? "" : D.Test},
          {"report.md", bugReport(D)}};
}

bool isInTheWay(StringRef Path, StringRef Folder) {
  return any_of(filesOf({}), [&](const auto &File) {
    return sys::fs::equivalent(Path, Folder + "/" + File.first);
  });
}

Error writeDiagnosis(const Diagnosis &D, StringRef Folder) {
  for (const auto &[Name, Text] : filesOf(D)) {
    std::string Path = (Folder + "/" + Name).str();
    if (!Text.empty()) {
      if (Error E = writeFile(Path, Text))
        return E;
    } else if (std::error_code EC = sys::fs::remove(Path)) {
      return createFileError(Path, EC);
    }
  }
  return Error::success();
}

} // namespace regproof::triage
