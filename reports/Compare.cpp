#include "reports/Compare.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace regproof::reports {

Expected<KnownFaults> readKnownFaults(StringRef Path) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  StringRef Text = (*File)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  KnownFaults Known;
  size_t Number = 0;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    auto [Fingerprint, Reason] = getToken(Line);
    if (Fingerprint.empty() || Fingerprint.starts_with("#"))
      continue;
    if (Fingerprint.size() != FingerprintLength ||
        !all_of(Fingerprint, isHexDigit) || Reason.trim().empty())
      return createFileError(
          Path, Number,
          createStringError("expected a fingerprint of 16 hexadecimal digits, "
                            "and then the reason why it is accepted"));
    Known[Fingerprint.lower()] = Reason.trim();
  }
  return Known;
}

namespace {

/// The findings of the earlier run that none of this one has matched yet.
/// Functions of one name in two files can share a fingerprint, so a finding is
/// matched in its own file first.
class Unmatched {
public:
  Unmatched(const Report &Earlier, const Report &Now) {
    for (const Finding &F : Earlier.Findings)
      Left.emplace(
          Key{F.Fingerprint, Now.Inputs.contains(F.File) ? F.File : Moved}, &F);
  }

  bool take(const Finding &F) {
    for (const std::string &File : {F.File, Moved})
      if (auto It = Left.find({F.Fingerprint, File}); It != Left.end()) {
        Left.erase(It);
        return true;
      }
    return false;
  }

  auto rest() const { return make_pointee_range(make_second_range(Left)); }

private:
  using Key = std::pair<std::string, std::string>;
  /// Stands for any file that this run has not read under the same name.
  const std::string Moved;
  std::multimap<Key, const Finding *> Left;
};

} // namespace

/// Rates over different functions say nothing about each other.
static std::vector<RateChange> rateChanges(const Report &Earlier,
                                           const Report &Now) {
  std::vector<RateChange> Changes;
  for (const auto &[Target, Sum] : Now.Targets) {
    auto Old = Earlier.Targets.find(Target);
    if (Old == Earlier.Targets.end() || Old->second.Functions != Sum.Functions)
      continue;
    for (const auto &[Pass, After] : Sum.Proofs)
      if (auto It = Old->second.Proofs.find(Pass);
          It != Old->second.Proofs.end() &&
          It->second.Proved * After.total() !=
              After.Proved * It->second.total())
        Changes.push_back({Target, Pass, It->second, After});
  }
  return Changes;
}

void compare(Report &Now, const Report &Earlier, bool EarlierExcuses,
             const KnownFaults &Known) {
  Unmatched Old(Earlier, Now);
  KnownFaults Unseen = Known;
  for (Finding &F : Now.Findings) {
    bool IsOld = Old.take(F);
    Unseen.erase(F.Fingerprint);
    auto Listed = Known.find(F.Fingerprint);
    F.KnownAs = Listed != Known.end()     ? Listed->second
                : IsOld && EarlierExcuses ? "the baseline has it too"
                                          : "";
  }

  Comparison &Result = Now.Compared.emplace();
  for (const Finding &F : Old.rest()) {
    if (!F.isError())
      continue;
    Result.Fixed.push_back(
        {F.Fingerprint,
         F.Pass + " in '" + F.Function + "' of " + F.File + ": " + F.Message});
    Unseen.erase(F.Fingerprint);
  }
  for (const auto &[Fingerprint, Reason] : Unseen)
    Result.Fixed.push_back({Fingerprint, Reason});
  Result.Rates = rateChanges(Earlier, Now);
}

} // namespace regproof::reports
