#include "triage/OutFolder.h"
#include "host/Scratch.h"
#include "reports/Output.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regproof::triage {

static std::string ledgerPath(StringRef Folder) {
  return (Folder + "/.regproof-triage").str();
}

static std::string ledgerEntry(StringRef Name, StringRef Text) {
  return (utohexstr(xxh3_64bits(Text), /*LowerCase=*/true, 16) + " " + Name +
          "\n")
      .str();
}

std::vector<std::string> diagnosisPaths(StringRef Folder) {
  std::vector<std::string> Paths;
  for (const auto &File : Diagnosis().files())
    Paths.push_back((Folder + "/" + File.first).str());
  return Paths;
}

Error clearFolder(StringRef Folder) {
  if (std::error_code EC = sys::fs::create_directories(Folder))
    return createFileError(Folder, EC);
  if (Error E = reports::checkWritable(ledgerPath(Folder)))
    return E;
  std::string Ledger = host::contentsOf(ledgerPath(Folder));
  std::vector<std::string> Paths = diagnosisPaths(Folder), Foreign;
  for (StringRef Path : Paths) {
    sys::fs::file_status Status;
    if (!sys::fs::status(Path, Status, /*Follow=*/false) &&
        !(sys::fs::is_regular_file(Status) &&
          StringRef(Ledger).contains(
              ledgerEntry(Path.rsplit('/').second, host::contentsOf(Path)))))
      Foreign.push_back(Path.str());
  }
  if (!Foreign.empty())
    return createStringError(
        "triage would overwrite what it did not write, or what has been edited "
        "since: " +
        join(Foreign, ", ") + "; move that away, or give --out another folder");
  Paths.push_back(ledgerPath(Folder));
  for (const std::string &Path : Paths)
    if (std::error_code EC = sys::fs::remove(Path))
      return createFileError(Path, EC);
  return Error::success();
}

Error writeDiagnosis(const Diagnosis &D, StringRef Folder) {
  // Reducing takes long enough for someone to have put a file there.
  if (Error E = clearFolder(Folder))
    return E;
  auto Files = D.files();
  erase_if(Files, [](const auto &File) { return File.second.empty(); });
  // The ledger goes first, so that a kill leaves no file that seems foreign.
  std::string Ledger;
  for (const auto &[Name, Text] : Files)
    Ledger += ledgerEntry(Name, Text);
  if (Error E = reports::writeFile(ledgerPath(Folder), Ledger))
    return E;
  for (const auto &[Name, Text] : Files)
    if (Error E = reports::writeFile(Folder + "/" + Name, Text))
      return E;
  return Error::success();
}

} // namespace regproof::triage
