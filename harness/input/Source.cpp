#include "harness/input/Source.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regproof::harness {

char InputError::ID;

void InputError::log(raw_ostream &OS) const {
  OS << Is.File << ": " << Is.Message;
}

reports::Problem toProblem(Error E, StringRef File) {
  reports::Problem P{File.str()};
  handleAllErrors(
      std::move(E), [&](const InputError &Input) { P = Input.Is; },
      [&](const ErrorInfoBase &Other) { P.Message = Other.message(); });
  return P;
}

static std::string withUnixNewlines(StringRef Text) {
  std::string Lines;
  Lines.reserve(Text.size());
  for (size_t Return; (Return = Text.find('\r')) != StringRef::npos;) {
    Lines.append(Text.take_front(Return)).push_back('\n');
    Text = Text.drop_front(Return + 1);
    Text.consume_front("\n");
  }
  return Lines.append(Text);
}

Expected<Source> readSource(StringRef Path) {
  Source S{Path.str()};
  if (uint64_t Size = 0; !sys::fs::file_size(Path, Size) && Size > S.MaxBytes)
    return S.error("the file is larger than the limit of 1 GiB");
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return S.error(File.getError().message());

  StringRef Bytes = (*File)->getBuffer();
  if (identify_magic(Bytes) == file_magic::bitcode) {
    S.Is = Source::Bitcode;
    S.Bytes = Bytes;
    return S;
  }

  std::string Converted;
  if (ArrayRef Raw(Bytes.data(), Bytes.size());
      hasUTF16ByteOrderMark(Raw) && convertUTF16ToUTF8String(Raw, Converted))
    Bytes = Converted;
  Bytes.consume_front("\xEF\xBB\xBF");
  if (Bytes.trim().empty())
    return S.error("the file is empty");
  if (Bytes.contains('\0'))
    return S.error("the file is binary, and is not LLVM bitcode");
  S.Bytes = withUnixNewlines(Bytes);
  // Attachments get names like repro.mir.txt, and no line of IR starts so.
  if (Path.ends_with_insensitive(".mir") ||
      StringRef(S.Bytes).starts_with("---") ||
      StringRef(S.Bytes).contains("\n---"))
    S.Is = Source::MIR;
  return S;
}

static bool isInputName(StringRef Path) {
  return is_contained({".ll", ".bc", ".mir"},
                      sys::path::extension(Path).lower());
}

std::vector<std::string> findInputs(ArrayRef<std::string> Paths,
                                    reports::Report &Unlisted) {
  std::vector<reports::Problem> &Problems = Unlisted.Problems;
  std::vector<std::string> Files;
  for (const std::string &Path : Paths) {
    if (!sys::fs::is_directory(Path)) {
      Files.push_back(Path);
      continue;
    }
    size_t First = Files.size();
    std::error_code EC;
    // Links to folders are not followed, since they may form a cycle.
    for (sys::fs::recursive_directory_iterator It(Path, EC, false), End;
         It != End; It.increment(EC)) {
      if (EC)
        break;
      if (!sys::fs::is_directory(It->path())) {
        if (isInputName(It->path()))
          Files.push_back(It->path());
      } else if (sys::fs::is_symlink_file(It->path())) {
        Unlisted.Remarks.insert(
            {It->path(), 0,
             "skipped a link to a folder; name it to have it searched"});
      }
    }
    std::sort(Files.begin() + First, Files.end());
    if (EC)
      Problems.push_back({Path, 0, "cannot list the folder: " + EC.message()});
    else if (Files.size() == First)
      Problems.push_back({Path, 0, "the folder has no .ll, .bc or .mir file"});
  }
  StringSet<> Seen;
  erase_if(Files, [&](StringRef File) { return !Seen.insert(File).second; });
  return Files;
}

} // namespace regproof::harness
