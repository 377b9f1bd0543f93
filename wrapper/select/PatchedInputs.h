// Copies of the user's files, with some objects changed, that the host linker
// reads in their place.

#ifndef OFFLOAD_WRAPPER_SELECT_PATCHEDINPUTS_H
#define OFFLOAD_WRAPPER_SELECT_PATCHEDINPUTS_H

#include "wrapper/inputs/InputScan.h"

namespace offload {

class PatchedInputs {
public:
  /// The copies go into folders that start with \p Stem.
  PatchedInputs(const LinkLine &Line, ArrayRef<FatObject> FatObjects,
                const Twine &Stem);

  /// \p File is an index into the line's files. The linker scripts that name it
  /// are replaced too.
  void add(size_t File);
  const std::set<size_t> &files() const { return Replaced; }

  /// The line's arguments, with the copies in them. \p Extra goes just before
  /// the file with the index \p Before.
  Strings arguments(ArrayRef<std::string> Extra = {}, size_t Before = 0) const;

  /// Where the linker finds \p Object.
  InputObject placeOf(const FatObject &Object) const;

  /// Writes the copies, with the bytes that the fat objects have now.
  Error write(ScannedInputs &Inputs) const;

private:
  bool replaces(size_t File) const {
    return Replaced.contains(Line.Files[File].First);
  }
  std::string pathOf(size_t File) const;
  Error writeCopy(size_t File, ScannedInputs &Inputs) const;
  std::string rewriteScript(size_t File, StringRef Text) const;

  const LinkLine &Line;
  std::string Stem;
  std::set<size_t> Replaced;
  /// Libraries that are named by their paths in place of -l.
  std::set<size_t> Pinned;
};

} // namespace offload

#endif
