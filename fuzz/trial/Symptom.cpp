#include "fuzz/trial/Symptom.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regproof::fuzz {

StringRef familyOf(StringRef Opcode) {
  Opcode.consume_front("MVE_");
  Opcode.consume_front("Pseudo");
  return Opcode.drop_until(isUpper).take_while(isUpper);
}

bool isBookkeeping(StringRef Opcode) {
  return is_contained({"COPY", "IMPLICIT_DEF", "KILL"}, Opcode);
}

std::string symptomOf(const reports::Finding &F) {
  std::set<StringRef> Details;
  if (F.isDeath()) {
    Details = {F.Cause};
  } else if (F.Is == reports::Kind::Miscompile) {
    // Which event sees a wrong value is chance.
    for (StringRef Word : split(F.Cause, ' '))
      if (Word.consume_front("+") && !isBookkeeping(Word))
        Details.insert(familyOf(Word));
  } else {
    Details = {F.Rule};
  }
  return utohexstr(
      xxh3_64bits(join_items('\n', name(F.Is), F.Pass, join(Details, " "))),
      /*LowerCase=*/true, 16);
}

json::Value toJSON(const RootCause &C) {
  json::Array Needs;
  for (unsigned Id : seq(C.Needs.size()))
    if (C.Needs[Id])
      Needs.push_back(triage::traitName(Id));
  return json::Object{{"key", json::fixUTF8(C.Key)},
                      {"needs", std::move(Needs)},
                      {"opcodes", C.Opcodes}};
}

json::Value toJSON(const KnownCause &C) {
  return json::Object{{"root", C.Root}, {"symptoms", json::Array(C.Symptoms)}};
}

bool fromJSON(const json::Value &V, RootCause &C, json::Path P) {
  json::ObjectMapper O(V, P);
  std::vector<std::string> Needs;
  if (!O || !O.map("key", C.Key) || !O.map("needs", Needs))
    return false;
  for (unsigned Id : seq(C.Needs.size()))
    C.Needs[Id] = is_contained(Needs, triage::traitName(Id));
  return O.map("opcodes", C.Opcodes);
}

bool fromJSON(const json::Value &V, KnownCause &C, json::Path P) {
  json::ObjectMapper O(V, P);
  std::vector<std::string> Symptoms;
  if (!O || !O.map("root", C.Root) || !O.map("symptoms", Symptoms))
    return false;
  C.Symptoms = {Symptoms.begin(), Symptoms.end()};
  return true;
}

} // namespace regproof::fuzz
