#include "triage/reduce/BugReport.h"
#include "reports/Text.h"
#include "reports/render/Markdown.h"
#include "triage/reduce/LitTest.h"
#include "triage/reduce/Llc.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace regproof::reports;

namespace regproof::triage {

static StringRef complaintAbout(Kind Is) {
  switch (Is) {
  case Kind::Miscompile:
  case Kind::Unproved:
    return "miscompiles";
  case Kind::KillFlag:
    return "leaves a wrong kill flag";
  case Kind::DeadFlag:
    return "leaves a wrong dead flag";
  case Kind::LiveIn:
    return "leaves a wrong live-in list";
  case Kind::UndefinedRead:
    return "leaves a read of an undefined register";
  case Kind::Interval:
    return "leaves wrong live ranges";
  case Kind::LiveRegs:
    return "leaves code whose live registers are miscomputed";
  case Kind::Verifier:
    return "fails the machine verifier";
  case Kind::Crash:
    return "crashes";
  case Kind::Hang:
    return "does not terminate";
  }
  llvm_unreachable("unknown kind");
}

/// What a maintainer needs of llc's \p Log: no dump of the function, no address
/// and no path of this machine.
static std::string gistOf(StringRef Log) {
  constexpr unsigned MostLines = 40;
  const Regex Address(" \\(?0x[0-9a-f]{8,}\\)?"), Folder("([ (])/[^ ]*/");
  size_t Complaint = Log.find("*** Bad machine code");
  // The verifier's own stack is always the same.
  if (Complaint != StringRef::npos)
    Log = Log.drop_front(Complaint).split("\nPLEASE").first;
  SmallVector<std::string> Lines;
  for (StringRef Line : split(Log.trim(), '\n'))
    if (!Line.starts_with("PLEASE") && !Line.contains("Program arguments") &&
        Lines.size() < MostLines)
      Lines.push_back(Folder.sub("\\1", Address.sub("", Line)));
  return join(Lines, "\n");
}

static std::string changesOf(const Finding &F) {
  std::string Text;
  for (const LineChange &C : F.Changes) {
    if (C.Before)
      Text += "- " + C.Before->Text + "  ; " + C.Before->Block + "\n";
    if (C.After)
      Text += "+ " + C.After->Text + "  ; " + C.After->Block +
              (C.Moved.empty() ? "" : ", moved " + C.Moved) + "\n";
  }
  return Text;
}

/// The message and the notes, but none on how regproof came to its verdict.
static std::string evidenceOf(const Finding &F) {
  const Regex Ours("proof|prover|^before:|no difference|^not run|^run alone"),
      Sides("(both|the two) sides");
  auto Plain = [&](StringRef Words, const std::optional<Excerpt> &At) {
    return printable(Sides.sub("the input and the output", Words)) + "\n" +
           (At ? "    " + printable(At->Text) + "\n" : "");
  };
  std::string Text = Plain(F.Message, F.At);
  for (const Note &N : F.Notes)
    if (!Ours.match(N.Message))
      Text += Plain(N.Message, N.At);
  return Text;
}

std::string bugReport(const WrittenTest &Test,
                      const std::optional<ShowingIR> &IR,
                      const harness::CheckOptions &Base,
                      ArrayRef<std::string> Loads) {
  const Finding &F = Test.Small.Shows;
  const harness::Source &Input = Test.Small.Input;
  std::string Text;
  raw_string_ostream OS(Text);
  auto Show = [&](const harness::Source &Code, const harness::Recipe &How,
                  ArrayRef<std::string> Needs, StringRef Name,
                  StringRef Contents) {
    OS << codeBlock("llc " + shellWords(Llc(Code, Base, Needs).arguments(How)) +
                        " -o - " + Name.str(),
                    "sh")
       << "where " << codeSpan(Name) << " is:\n\n"
       << codeBlock(Contents,
                    Code.Is == harness::Source::MIR ? "yaml" : "llvm");
  };
  OS << "# [" << F.Target << "] " << codeSpan(F.Pass) << ' '
     << complaintAbout(F.Is)
     << "\n\nSeen with LLVM " LLVM_VERSION_STRING ".\n\n## To reproduce\n\n";
  Show(Input, Test.How, Loads, Test.Name, Test.Text);

  OS << "## What goes wrong\n\n" << codeBlock(evidenceOf(F));
  if (!F.Changes.empty())
    OS << "The pass makes these changes"
       << (F.ChangedLines > F.Changes.size() ? ", among others" : "") << ":\n\n"
       << codeBlock(changesOf(F), "diff");
  if (!stopsLlc(F))
    OS << "`-verify-machineinstrs` accepts the result.\n\n";
  else if (!Test.Small.IsSteady)
    OS << UnsteadyRemark << "\n\n";
  else if (F.Is != Kind::Hang)
    if (std::optional<std::string> Log =
            Llc(Input, Base, Loads)
                .lastWords(Input, Test.How, /*Symbolizes=*/F.isDeath()))
      OS << "llc prints:\n\n" << codeBlock(gistOf(*Log));

  if (IR) {
    OS << "## From IR\n\n";
    Show(IR->Code, IR->How, IR->Loads, "input.ll", IR->Code.Bytes);
  }
  return StringRef(Text).rtrim().str() + "\n";
}

} // namespace regproof::triage
