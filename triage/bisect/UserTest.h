// The user's command, which tells whether a build of their program behaves.

#ifndef REGPROOF_TRIAGE_BISECT_USERTEST_H
#define REGPROOF_TRIAGE_BISECT_USERTEST_H

#include "host/Shell.h"
#include "llvm/Support/Error.h"
#include <map>

namespace regproof::triage {

class UserTest {
public:
  /// \p Linker is a command that makes a program of the object file, which
  /// becomes its first argument. If it is empty, the test gets the object.
  UserTest(llvm::StringRef Command, std::vector<std::string> Linker,
           double Seconds);

  /// Runs it once for each distinct \p Object.
  llvm::Expected<bool> fails(llvm::StringRef Object) {
    return runOften(Object, 1, 1);
  }
  /// Runs it several times, and is an error if the results differ.
  llvm::Expected<bool> failsSteadily(llvm::StringRef Object) {
    return runOften(Object, 3, 12);
  }

  /// Of the last run that failed.
  const host::ShellResult &lastFailure() const { return LastFailure; }
  bool getsProgram() const { return !Linker.empty(); }

private:
  struct Trials {
    unsigned Count = 0;
    bool Failed = false;
  };

  /// \returns the bytes of the file that the command gets.
  llvm::Expected<std::string> link(llvm::StringRef Object) const;
  llvm::Expected<bool> run(llvm::StringRef File);
  /// Goes beyond \p Least runs only while they are quick.
  llvm::Expected<bool> runOften(llvm::StringRef Object, unsigned Least,
                                unsigned Most);

  std::string Command;
  std::vector<std::string> Linker;
  const double MostSeconds;
  /// The longest that it has taken to pass; 0 until it has.
  double Usual = 0;
  /// By the hash of the object.
  std::map<uint64_t, Trials> Results;
  host::ShellResult LastFailure;
};

} // namespace regproof::triage

#endif
