// Collects a compile's dependencies, and gives their file as text.

#ifndef OFFLOAD_DRIVER_FRONTEND_DEPENDENCYLIST_H
#define OFFLOAD_DRIVER_FRONTEND_DEPENDENCYLIST_H

#include "support/LLVM.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/Utils.h"
#include "llvm/Support/Path.h"

namespace offload {

class DependencyList : public clang::DependencyFileGenerator {
public:
  using DependencyFileGenerator::DependencyFileGenerator;

  /// Takes the place of Clang's writer. Null if there was to be none.
  static std::shared_ptr<DependencyList>
  attach(clang::CompilerInstance &Compiler) {
    clang::DependencyOutputOptions &Options =
        Compiler.getDependencyOutputOpts();
    if (std::exchange(Options.OutputFile, "").empty())
      return nullptr;
    auto List = std::make_shared<DependencyList>(Options);
    Compiler.addDependencyCollector(List);
    return List;
  }

  /// With the targets and the source that \p Compiler has by now. \p First is
  /// the name that its main file had at the start.
  std::string text(const clang::CompilerInstance &Compiler,
                   StringRef First) const {
    using llvm::sys::path::remove_leading_dotslash;
    StringRef Source = Compiler.getFrontendOpts().Inputs.front().getFile();
    DependencyList Final(Compiler.getDependencyOutputOpts());
    for (StringRef Path : getDependencies())
      Final.addDependency(Path == remove_leading_dotslash(First)
                              ? remove_leading_dotslash(Source)
                              : Path);
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    Final.outputDependencyFile(Out);
    return Text;
  }

private:
  void finishedMainFile(clang::DiagnosticsEngine &) override {}
};

} // namespace offload

#endif
