#include "reports/Known.h"
#include "reports/Fingerprint.h"
#include "reports/Output.h"
#include "reports/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace regproof::reports {

namespace {
struct ListLine {
  std::string Text;
  /// Empty for a comment or a blank line.
  std::string Fingerprint, Reason;
};
} // namespace

static Expected<std::vector<ListLine>> readList(StringRef Path) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  StringRef Rest = (*File)->getBuffer();
  std::string Converted;
  if (ArrayRef Raw(Rest.data(), Rest.size());
      hasUTF16ByteOrderMark(Raw) && convertUTF16ToUTF8String(Raw, Converted))
    Rest = Converted;
  Rest.consume_front("\xEF\xBB\xBF");

  std::vector<ListLine> Lines;
  while (!Rest.empty()) {
    StringRef Text = Rest.substr(0, Rest.find_first_of("\r\n"));
    Rest = Rest.drop_front(Text.size());
    Rest.consume_front("\r");
    Rest.consume_front("\n");
    ListLine &Line = Lines.emplace_back(ListLine{Text.str()});
    auto [Fingerprint, Reason] = getToken(Text);
    if (Fingerprint.empty() || Fingerprint.starts_with("#"))
      continue;
    if (Fingerprint.size() != FingerprintLength ||
        !all_of(Fingerprint, isHexDigit) || Reason.trim().empty())
      return createFileError(
          Path, Lines.size(),
          createStringError("expected a fingerprint of 16 hexadecimal digits, "
                            "and then the reason why it is accepted"));
    Line.Fingerprint = Fingerprint.lower();
    Line.Reason = Reason.trim();
  }
  return Lines;
}

/// The errors of \p Now whose coarse fingerprint \p Line has, by fingerprint.
static std::map<StringRef, const Finding *> coarseMatches(const ListLine &Line,
                                                          const Report &Now) {
  std::map<StringRef, const Finding *> Matches;
  for (const Finding &F : Now.Findings)
    if (F.isError() && !hasOnlyCoarseFingerprint(F) &&
        F.CoarseFingerprint == Line.Fingerprint)
      Matches.emplace(F.Fingerprint, &F);
  return Matches;
}

Expected<KnownFaults> readKnownFaults(StringRef Path, Report &Now) {
  Expected<std::vector<ListLine>> Lines = readList(Path);
  if (!Lines)
    return Lines.takeError();
  KnownFaults Known;
  for (auto [Index, Line] : enumerate(*Lines)) {
    if (Line.Fingerprint.empty())
      continue;
    auto Matches = coarseMatches(Line, Now);
    if (Matches.size() > 1)
      return createFileError(
          Path, Index + 1,
          createStringError(
              "this fingerprint of regproof 0.1 fits " + Twine(Matches.size()) +
              " different faults; run 'regproof report' on the same reports "
              "with --known and --upgrade-known, which gives each its own "
              "line, and delete those that you do not accept"));
    if (Matches.empty()) {
      Known[Line.Fingerprint] = Line.Reason;
      continue;
    }
    const Finding &Only = *Matches.begin()->second;
    Known[Only.Fingerprint] = Line.Reason;
    Now.Remarks.insert(
        {Path.str(), unsigned(Index + 1),
         "this fingerprint of regproof 0.1 excuses an error of " + Only.File +
             ", but would excuse others in any function '" + Only.Function +
             "'; --upgrade-known ties it to this one"});
  }
  return Known;
}

Expected<unsigned> upgradeKnownFaults(StringRef Path, const Report &Now) {
  Expected<std::vector<ListLine>> Lines = readList(Path);
  if (!Lines)
    return Lines.takeError();
  std::string Text;
  unsigned Replaced = 0;
  for (const ListLine &Line : *Lines) {
    auto Matches = coarseMatches(Line, Now);
    Replaced += !Matches.empty();
    if (Matches.empty())
      Text += Line.Text + "\n";
    for (const Finding *F : make_second_range(Matches)) {
      if (Matches.size() > 1)
        Text += printable("# In " + F->File + ": " + F->Message) + "\n";
      Text += F->Fingerprint + " " + Line.Reason + "\n";
    }
  }
  if (Replaced)
    if (Error E = writeFile(Path, Text))
      return E;
  return Replaced;
}

} // namespace regproof::reports
