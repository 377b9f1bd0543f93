// Notes what this process asks the C library about files and the environment,
// so that another can tell whether it would get the same answers.

#ifndef OFFLOAD_DRIVER_CACHE_PROBES_H
#define OFFLOAD_DRIVER_CACHE_PROBES_H

#include "support/Digest.h"
#include "llvm/ADT/StringSet.h"

namespace offload {

struct Probe {
  enum Kind : uint8_t {
    Status,
    Content,
    Listing,
    RealPath,
    Variable
  } Of = Status;
  /// A path, or a variable's name.
  std::string Name;
  Digest Answer;
  /// Whether any later change would show in the answer.
  bool IsSettled = true;

  bool holds() const;
  friend auto fieldsOf(Probe &P) {
    return std::tie(P.Of, P.Name, P.Answer, P.IsSettled);
  }
};

/// Only one may live at a time.
class ProbeLog {
public:
  /// It leaves out what is in the \p Ignored folders.
  explicit ProbeLog(Strings Ignored);
  ProbeLog(const ProbeLog &) = delete;
  ~ProbeLog();

  /// Ends the log. Empty if the same answers would not prove the same course,
  /// as when another program has run.
  std::optional<std::vector<Probe>> take();

  // FileWatch.cpp calls these for the thread's log, if it has one.
  static void notice(Probe::Kind Of, const char *Name);
  /// A file that is new, and so no input.
  static void noticeCreation(const char *Path);
  /// Any other change to the file system.
  static void noticeChange(const char *Path);

private:
  bool ignores(StringRef Path) const;

  Strings Ignored;
  std::vector<Probe> Probes;
  llvm::StringSet<> Seen, Created;
  long FaultsOfChildren;
  bool IsComplete = true;
};

} // namespace offload

#endif
