#include "triage/reduce/LitTest.h"
#include "harness/input/LLVMOptions.h"
#include "host/Scratch.h"
#include "reports/Text.h"
#include "triage/reduce/Llc.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <ranges>

using namespace llvm;
using namespace regproof::harness;

namespace regproof::triage {

using Lines = std::vector<std::string>;

/// The instructions and lists that llc prints for \p Input under \p How.
static Lines printedBody(const Source &Input, const Recipe &How,
                         const CheckOptions &Base) {
  host::Scratch Work;
  ScopedOptions Set(How.Options);
  CheckOptions Options = optionsFor(How, Base);
  Options.Output = Work / "out.mir";
  Options.Judging = {.OnlyPasses = {"none"}};
  firstError(Input, Options);
  std::string Printed = host::contentsOf(Options.Output);

  Lines Body;
  for (StringRef Line :
       drop_begin(split(StringRef(Printed).split("\nbody:").second, '\n')))
    // FileCheck would read these brackets as its own.
    if (Line.starts_with("   ") && !Line.contains("{{") && !Line.contains("[["))
      Body.push_back(Line.split(" :: ").first.trim().str());
  erase(Body, "");
  return Body;
}

/// Those of \p These that FileCheck would not find in \p Other.
static Lines missingFrom(const Lines &Other, Lines These) {
  erase_if(These, [&](StringRef Line) {
    return any_of(Other, [&](StringRef Each) { return Each.contains(Line); });
  });
  return These;
}

/// A finding spells a line much as llc does, but not quite.
static std::string nearest(const Lines &Choices, StringRef Wanted) {
  return std::ranges::min(Choices, {}, [&](std::string Line) {
    for (Regex Extra("renamable | /\\*[^/]*\\*/"); Extra.match(Line);)
      Line = Extra.sub("", Line);
    return StringRef(Line).edit_distance(Wanted.split(" :: ").first);
  });
}

/// Directives that the input of the passes meets, and their output \p New does
/// not. They are about the change that is nearest to where the fault shows.
static Lines checksAgainst(const Lines &Old, const Lines &New,
                           const reports::Finding &F) {
  Lines Added = missingFrom(Old, New), Removed = missingFrom(New, Old);
  // Once registers are allocated, not even right output has the old lines.
  auto HasVirtual = [](const Lines &Body) {
    return Regex("%[0-9]").match(join(Body, " "));
  };
  bool Allocates = HasVirtual(Old) && !HasVirtual(New);
  // Registers are renamed all along the way to a wrong value.
  auto Weight = [&](const reports::LineChange &C) {
    auto Undefs = [](const std::optional<reports::Excerpt> &Line) {
      return Line ? StringRef(Line->Text).count("undef ") : 0;
    };
    bool IsSeenHere = F.At && C.After && C.After->Position == F.At->Position;
    return std::tuple(C.After.has_value(), IsSeenHere && !F.isFromProver(),
                      Undefs(C.After) > Undefs(C.Before), !IsSeenHere);
  };
  reports::LineChange Worst{F.At, F.At};
  if (!F.Changes.empty())
    Worst = std::ranges::max(std::views::reverse(F.Changes), {}, Weight);
  const std::optional<reports::Excerpt> &Wrong =
      Worst.After ? Worst.After : Worst.Before;
  StringRef Near = Wrong ? StringRef(Wrong->Text) : "";

  if (!Added.empty() &&
      (Allocates || ((Worst.After || Removed.empty()) && Worst.Moved.empty())))
    return {"CHECK-NOT: " + nearest(Added, Near)};
  if (!Removed.empty() && Worst.Moved.empty())
    return {"CHECK: " + nearest(Removed, Near)};
  // Two lines in their old order, or as many of one line as there were.
  auto AreInOrder = [&](const std::string &First, const std::string &Second) {
    auto At = find(New, First);
    return At != New.end() && std::find(At + 1, New.end(), Second) != New.end();
  };
  std::string Blamed = Old.empty() ? "" : nearest(Old, Near);
  Lines Best;
  for (auto [Index, First] : enumerate(Old))
    for (const std::string &Second : drop_begin(Old, Index + 1))
      if ((Best.empty() || First == Blamed || Second == Blamed) &&
          !AreInOrder(First, Second))
        Best = {"CHECK: " + First, "CHECK: " + Second};
  return Best.empty() && !Added.empty()
             ? Lines{"CHECK-NOT: " + nearest(Added, Near)}
             : Best;
}

/// \p How, stopped short of \p Guilty or else of its last pass.
static Recipe beforeThePass(Recipe How, StringRef Guilty) {
  if (!How.Passes.empty()) {
    How.Passes.erase(find(How.Passes, Guilty), How.Passes.end());
    return How.Passes.empty() ? Recipe{{"none"}} : How;
  }
  for (std::string &Option : How.Options)
    if (StringRef Pass = Option; Pass.consume_front("-stop-after="))
      Option = "-stop-before=" + Pass.str();
  return How;
}

std::string litTest(const Reduced &Small, const Recipe &How,
                    const CheckOptions &Base, ArrayRef<std::string> Loads) {
  const reports::Finding &F = Small.Shows;
  bool IsMir = Small.Input.Is == Source::MIR;
  std::vector<std::string> Words = Llc(Small.Input, Base, Loads).arguments(How);

  std::string Text;
  raw_string_ostream OS(Text);
  auto Comment = [&](const Twine &Line) {
    OS << (IsMir ? "# " : "; ") << reports::printable(Line.str()) << '\n';
  };
  Comment("RUN: llc " + reports::shellWords(Words) + " -o - %s | FileCheck %s");
  OS << '\n';
  // A message that held a directive would become part of the test.
  std::string Message = F.Message;
  std::ranges::replace(Message, ':', ',');
  Comment(F.Pass + " (" + name(F.Is) + ") - " + Message);
  if (!Small.IsSteady)
    Comment(UnsteadyRemark);
  OS << '\n';
  bool PrintsMir =
      !How.Passes.empty() || any_of(How.Options, [](StringRef Option) {
        return Option.starts_with("-stop-");
      });
  std::string Name =
      all_of(F.Function, [](char C) { return isAlnum(C) || C == '_'; })
          ? F.Function
          : "{{.+}}";
  Comment("CHECK-LABEL: " + (PrintsMir ? "name: " + Name : Name + ":"));
  if (!stopsLlc(F)) {
    Lines Checks;
    if (PrintsMir && F.Is != reports::Kind::Interval)
      Checks = checksAgainst(
          printedBody(Small.Input, beforeThePass(How, F.Pass), Base),
          printedBody(Small.Input, How, Base), F);
    Comment(
        Checks.empty()
            ? "Neither the verifier nor the printed code shows the fault."
            : "The verifier accepts the wrong output, but these lines do not.");
    for_each(Checks, Comment);
  }
  OS << '\n';

  // What the reducer could not print keeps the comments that it came with.
  for (StringRef Line : split(StringRef(Small.Input.Bytes).rtrim(), '\n'))
    if (!Line.ltrim().starts_with("#") &&
        !(Line.ltrim().starts_with(";") && Line.contains(':')))
      OS << Line << '\n';
  return Text;
}

} // namespace regproof::triage
