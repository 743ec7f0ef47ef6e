#include "fuzz/causes/Bug.h"
#include "host/Scratch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regproof::fuzz {

FiledBug::FiledBug(const Folder &Out, StringRef FirstTest)
    : FirstTest(FirstTest),
      Details((Out.details() + "/" + sys::path::stem(FirstTest)).str()) {}

std::vector<std::string> FiledBug::variants() const { return testsIn(Details); }

unsigned FiledBug::rankOfVariant(StringRef Path) {
  unsigned Rank = NeedsExotic;
  to_integer(sys::path::filename(Path).split('-').first, Rank);
  return Rank;
}

bool FiledBug::has(StringRef Test) const {
  return Test == FirstTest || Test.starts_with(Details + "/");
}

std::string FiledBug::reportPath(StringRef Test) const {
  return (Details + "/" +
          (Test == FirstTest ? "report" : sys::path::stem(Test)) + ".md")
      .str();
}

std::optional<KnownCause> FiledBug::cause() const {
  std::optional<RootCause> Root = expectedToOptional(
      json::parse<RootCause>(host::contentsOf(Details + "/cause.json")));
  if (!Root)
    return std::nullopt;
  KnownCause Known{std::move(*Root)};
  for (StringRef Path : filesIn(Details + "/seen"))
    Known.Symptoms.insert(json::fixUTF8(sys::path::filename(Path)));
  return Known;
}

static std::string markOfTest(FindingRank Rank, const reports::Finding &F) {
  return "test-" + utostr(Rank) + "-" + symptomOf(F);
}

bool FiledBug::hasLike(FindingRank Rank, const reports::Finding &F) const {
  return any_of(seq_inclusive<unsigned>(WrongCodeFromIR, Rank),
                [&](unsigned Each) {
                  return sys::fs::exists(Details + "/seen/" +
                                         markOfTest(FindingRank(Each), F));
                });
}

Error FiledBug::noteSymptom(StringRef Symptom) const {
  std::string Seen = Details + "/seen";
  if (std::error_code EC = sys::fs::create_directories(Seen))
    return createFileError(Seen, EC);
  return Symptom.empty() ? Error::success()
                         : addFile(Seen + "/" + Symptom, Symptom);
}

Error FiledBug::noteTest(FindingRank Rank, const reports::Finding &F,
                         const RootCause &Root) const {
  if (Error E = noteSymptom(markOfTest(Rank, F)))
    return E;
  if (Error E =
          noteSymptom((Rank <= OtherFromIR ? FromIR.str() : "") + symptomOf(F)))
    return E;
  return addFile(Details + "/cause.json",
                 formatv("{0:2}\n", toJSON(Root)).str());
}

Error FiledBug::addVariant(FindingRank Rank, StringRef Extension,
                           StringRef Test) const {
  for (unsigned Number = variants().size() + 1;; ++Number)
    if (std::string Path = formatv("{0}/{1}-{2:d3}{3}", Details, unsigned(Rank),
                                   Number, Extension);
        !sys::fs::exists(Path))
      return addFile(Path, Test);
}

} // namespace regproof::fuzz
