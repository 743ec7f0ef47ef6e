#include "triage/Diagnosis.h"
#include "reports/Text.h"

using namespace llvm;
using namespace regproof::reports;

namespace regproof::triage {

std::string Diagnosis::explanation() const {
  std::string Text;
  for (StringRef Sentence : Verdict)
    Text += printable(Sentence) + "\n";
  for (const Finding &F : Findings)
    Text += "\n" + diagnostic(F) + "\n";
  return Text;
}

std::vector<std::pair<StringRef, std::string>> Diagnosis::files() const {
  return {{"explanation.txt", explanation()},
          {"before.mir", Before},
          {"after.mir", After},
          {"reduced.mir", TestIsMir ? Test : ""},
          {"reduced.ll", TestIsMir ? "" : Test},
          {"report.md", BugReport}};
}

} // namespace regproof::triage
