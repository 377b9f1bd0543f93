// What one input of a device link defines, and what each definition refers to.
// A link is split by these alone, so it need not read code that has not
// changed.

#ifndef OFFLOAD_WRAPPER_PARTITION_SUMMARY_H
#define OFFLOAD_WRAPPER_PARTITION_SUMMARY_H

#include "support/LLVM.h"
#include <tuple>

namespace llvm {
class GlobalValue;
class LLVMContext;
class Module;
} // namespace llvm

namespace offload {

enum Trait : uint32_t {
  Defined = 1 << 0,
  Local = 1 << 1,
  /// Another definition may replace it, or it may stay undefined.
  Weak = 1 << 2,
  Hidden = 1 << 3,
  /// Whoever uses it has a definition, so it need not be exported.
  Omittable = 1 << 4,
  /// It is marked to be kept, even if nothing refers to it.
  Used = 1 << 5,
  /// A function, or an alias of one.
  Code = 1 << 6,
  Kernel = 1 << 7,
  NeverInlined = 1 << 8,
  AlwaysInlined = 1 << 9,
  /// It calls through a pointer, or calls code that is not bitcode.
  CallsUnknown = 1 << 10,
  /// LDS, or shared memory: each launch has an instance of its own.
  PerLaunch = 1 << 11,
  /// A string literal whose address may be observed.
  Literal = 1 << 12,
  /// A constant whose value the optimizer may put in place of a load.
  Foldable = 1 << 13,
  /// A variable that is written, or whose address is compared or handed on.
  NotJustRead = 1 << 14,
  /// A list of constructors or destructors.
  Startup = 1 << 15,
  /// A variable that the optimizer must see defined wherever it is used.
  Immovable = 1 << 16,
  Alias = 1 << 17,
  /// Its module drops it if nothing there uses it.
  Discardable = 1 << 18,
  /// What replaces it may behave otherwise.
  Interposable = 1 << 19,
};

struct Global {
  std::string Name;
  uint32_t Traits = 0;
  /// Its instructions, or the words of its value.
  uint32_t Weight = 0;
  /// The globals that it calls, and those that it refers to in another way.
  std::vector<uint32_t> Calls, Mentions;
};

struct Summary {
  bool IsBitcode = false, HasDebugInfo = false;
  /// What it has that only the whole program can handle, or empty.
  std::string Obstacle;
  /// A module with its flags and nothing else, as text.
  std::string Flags;
  /// Those that its functions are for.
  Strings Processors;
  /// Words in its inline assembly, which is inert unless one names a symbol.
  Strings AssemblyWords;
  std::vector<Global> Globals;
};

inline auto fieldsOf(Global &G) {
  return std::tie(G.Name, G.Traits, G.Weight, G.Calls, G.Mentions);
}
inline auto fieldsOf(Summary &S) {
  return std::tie(S.IsBitcode, S.HasDebugInfo, S.Obstacle, S.Flags,
                  S.Processors, S.AssemblyWords, S.Globals);
}

/// Of bitcode, or of an object, whose globals then refer to nothing.
Expected<Summary> summarize(StringRef Bytes);

/// Named metadata that lists the globals of an excerpt.
inline constexpr llvm::StringLiteral ExcerptList = "offload.excerpt";

/// Bitcode whose functions are not loaded yet, with its globals in the order of
/// its summary, or of that list.
struct LazyModule {
  std::unique_ptr<llvm::Module> IR;
  std::vector<llvm::GlobalValue *> Globals;

  static Expected<LazyModule> open(StringRef Bytes, llvm::LLVMContext &Context);
  /// Loads all of its functions.
  Expected<Summary> summarize() const;
};

} // namespace offload

#endif
