#include "driver/frontend/sharing/ArchWatch.h"
#include "driver/frontend/SourceWatch.h"
#include "clang/Lex/LexDiagnostic.h"
#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace offload {
namespace {

/// A directive's tokens, from its name on.
using Directive = SmallVector<Token, 16>;

class ArchWatch : public PPCallbacks {
public:
  ArchWatch(Preprocessor &PP, const llvm::StringSet<> &Names, ArchTrail &Trail)
      : PP(PP), Sources(PP.getSourceManager()), Trail(Trail) {
    for (StringRef Name : Names.keys())
      Watched.insert(PP.getIdentifierInfo(Name));
    for (const auto &[Name, Words] : Trail.Derived)
      Watched.insert(PP.getIdentifierInfo(Name));
    PP.setTokenWatcher([this](const Token &Each) {
      if (isWatched(Each))
        use(*Each.getIdentifierInfo(), Each.getLocation());
    });
  }

  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *Args) override;
  void PragmaDirective(SourceLocation Where, PragmaIntroducerKind) override;
  void MacroDefined(const Token &Name, const MacroDirective *New) override;
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    if (isNews(Name))
      Trail.Script += "#undef " + PP.getSpelling(Name) + "\n";
  }

  void If(SourceLocation Where, SourceRange,
          ConditionValueKind Value) override {
    condition(Where, Value == CVK_True);
  }
  void Elif(SourceLocation Where, SourceRange, ConditionValueKind Value,
            SourceLocation) override {
    if (Value != CVK_NotEvaluated)
      condition(Where, Value == CVK_True);
  }
  void Ifdef(SourceLocation Where, const Token &Name,
             const MacroDefinition &Macro) override {
    if (isWatched(Name))
      condition(Where, bool(Macro));
  }
  void Ifndef(SourceLocation Where, const Token &Name,
              const MacroDefinition &Macro) override {
    if (isWatched(Name))
      condition(Where, !Macro);
  }
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;
  void Elifdef(SourceLocation Where, const Token &Name,
               const MacroDefinition &Macro) override {
    Ifdef(Where, Name, Macro);
  }
  void Elifndef(SourceLocation Where, const Token &Name,
                const MacroDefinition &Macro) override {
    Ifndef(Where, Name, Macro);
  }

private:
  bool isWatched(const Token &Each) const {
    return Each.is(tok::identifier) &&
           Watched.contains(Each.getIdentifierInfo());
  }
  bool isInScript(SourceLocation Where) const {
    return Copied.isValid() && Copied.fullyContains(Where);
  }
  /// Whether a directive changes a watched macro in a way that the script has
  /// yet to follow.
  bool isNews(const Token &Name) {
    Checked.erase(Name.getIdentifierInfo());
    return isWatched(Name) && !isInScript(Name.getLocation()) &&
           Sources.getFileID(Name.getLocation()) != PP.getPredefinesFileID();
  }
  std::string place(SourceLocation Where) const;
  std::string spell(ArrayRef<Token> Tokens) const;
  std::string definitionOf(const IdentifierInfo &Name) const;
  void cannotFollow(SourceLocation Where) {
    Trail.Uses.emplace("", place(Where));
  }
  void use(const IdentifierInfo &Name, SourceLocation Where);
  void derive(const IdentifierInfo &Name, ArrayRef<Token> Body);
  Directive readDirective(Lexer &Raw) const;
  std::vector<Directive> readMacroGroup(Lexer &Raw,
                                        const Directive &First) const;
  bool defineReachable(ArrayRef<Directive> Lines);
  void condition(SourceLocation Where, bool Value);

  Preprocessor &PP;
  const SourceManager &Sources;
  ArchTrail &Trail;
  llvm::DenseSet<const IdentifierInfo *> Watched;
  /// Those that the script has compared since they last changed.
  llvm::DenseSet<const IdentifierInfo *> Checked;
  /// For each push_macro, the definition, unless the script has pushed it too.
  llvm::StringMap<std::vector<std::optional<std::string>>> Pushed;
  /// The last group of directives that went into the script whole.
  SourceRange Copied;
  /// Whether the condition being read has met a watched name in a macro.
  bool ConditionIsWatched = false;
};

} // namespace

static StringRef nameOf(const Directive &Line) {
  const IdentifierInfo *Name =
      Line.empty() ? nullptr : Line[0].getIdentifierInfo();
  return Name ? Name->getName() : "";
}

std::string ArchWatch::place(SourceLocation Where) const {
  PresumedLoc Place = Sources.getPresumedLoc(Where);
  if (Place.isInvalid())
    return "the command line";
  std::string Text =
      Place.getFilename() + (":" + llvm::utostr(Place.getLine()));
  // It goes into the script.
  llvm::erase_if(Text,
                 [](char C) { return StringRef("\"\\\r\n").contains(C); });
  return Text;
}

std::string ArchWatch::spell(ArrayRef<Token> Tokens) const {
  std::string Text;
  for (const Token &Each : Tokens)
    Text += (Each.hasLeadingSpace() ? " " : "") + PP.getSpelling(Each);
  return Text + "\n";
}

/// Empty if it is no macro.
std::string ArchWatch::definitionOf(const IdentifierInfo &Name) const {
  const MacroInfo *Info = PP.getMacroInfo(&Name);
  if (!Info)
    return "";
  std::string Text = ("#define " + Name.getName()).str();
  if (Info->isFunctionLike()) {
    Strings Parameters;
    for (const IdentifierInfo *Each : Info->params())
      Parameters.emplace_back(Each->isStr("__VA_ARGS__") ? ""
                                                         : Each->getName());
    Text +=
        "(" + llvm::join(Parameters, ",") + (Info->isVariadic() ? "...)" : ")");
  }
  return Text + " " + spell(Info->tokens());
}

void ArchWatch::use(const IdentifierInfo &Name, SourceLocation Where) {
  if (!Checked.insert(&Name).second)
    return;
  Trail.Uses.emplace(Name.getName(), place(Where));
  // To define a macro again is an error unless the definition is the same.
  std::string Definition = definitionOf(Name);
  Trail.Script += ((Definition.empty() ? "#ifdef " : "#ifndef ") +
                   Name.getName() + "\n#error \"" + Name.getName() +
                   " is used at " + place(Where) + "\"\n#endif\n" + Definition)
                      .str();
}

/// Watches \p Name from now on, and adds to what it can expand to.
void ArchWatch::derive(const IdentifierInfo &Name, ArrayRef<Token> Body) {
  std::set<std::string> &Words = Trail.Derived[Name.getName().str()];
  auto Add = [&](ArrayRef<Token> Tokens) {
    for (const Token &Each : Tokens)
      if (Each.getIdentifierInfo() || Each.is(tok::hashhash))
        Words.insert(Each.is(tok::hashhash) ? "##" : PP.getSpelling(Each));
  };
  Add(Body);
  Checked.erase(&Name);
  if (!Watched.insert(&Name).second)
    return;
  Trail.Script +=
      ("#undef " + Name.getName() + "\n" + definitionOf(Name)).str();
  if (const MacroInfo *Info = PP.getMacroInfo(&Name))
    Add(Info->tokens());
}

void ArchWatch::MacroDefined(const Token &Name, const MacroDirective *New) {
  bool IsNews = isNews(Name);
  const MacroDirective *Old = New->getPrevious();
  // The warning of a new definition would be this architecture's alone.
  if ((IsNews || isInScript(Name.getLocation())) && Old && Old->isDefined() &&
      !New->getMacroInfo()->isIdenticalTo(*Old->getMacroInfo(), PP, false))
    cannotFollow(Name.getLocation());
  if (!IsNews)
    return;
  derive(*Name.getIdentifierInfo(), New->getMacroInfo()->tokens());
  Trail.Script += definitionOf(*Name.getIdentifierInfo());
}

void ArchWatch::MacroExpands(const Token &Name, const MacroDefinition &Macro,
                             SourceRange, const MacroArgs *Args) {
  bool InCondition = PP.isParsingIfOrElifDirective();
  auto Check = [&](const Token &Each) {
    if (!isWatched(Each))
      return;
    ConditionIsWatched |= InCondition;
    if (!InCondition)
      use(*Each.getIdentifierInfo(), Name.getLocation());
  };
  // A name that is a macro only elsewhere may get no further than a # or ##.
  Check(Name);
  const MacroInfo *Info = Macro.getMacroInfo();
  if (Info)
    llvm::for_each(Info->tokens(), Check);
  for (unsigned Index = 0; Args && Index < Args->getNumMacroArguments();
       ++Index)
    for (const Token *Each = Args->getUnexpArgument(Index);
         Each->isNot(tok::eof); ++Each)
      Check(*Each);
  if (!InCondition && Info && Info->isBuiltinMacro() &&
      Name.getIdentifierInfo()->getName().ends_with("_builtin"))
    cannotFollow(Name.getLocation());
}

void ArchWatch::PragmaDirective(SourceLocation Where, PragmaIntroducerKind) {
  std::string Words = pragmaText(PP);
  auto [Verb, Rest] = StringRef(Words).split('(');
  if (Verb != "push_macro" && Verb != "pop_macro")
    return;
  StringRef Name = Rest.substr(1).split('"').first;
  if (!Rest.starts_with("\""))
    return cannotFollow(Where);
  const IdentifierInfo &Macro = *PP.getIdentifierInfo(Name);
  std::vector<std::optional<std::string>> &Stack = Pushed[Name];
  bool Follows = Watched.contains(&Macro);
  if (Verb == "push_macro") {
    // The script has no need of one that is the same everywhere.
    Stack.push_back(Follows ? std::nullopt
                            : std::optional(definitionOf(Macro)));
  } else if (Follows && Stack.empty()) {
    return cannotFollow(Where);
  } else if (!Stack.empty()) {
    std::optional<std::string> Restored = std::move(Stack.back());
    Stack.pop_back();
    if (Follows && Restored) {
      Trail.Script += ("#undef " + Name + "\n" + *Restored).str();
      Checked.erase(&Macro);
      // What it expands to is known only as text.
      if (!Restored->empty())
        Trail.Derived[Name.str()].insert("##");
      return;
    }
  }
  if (!Follows)
    return;
  Checked.erase(PP.getIdentifierInfo(Name));
  Trail.Script += ("#pragma " + Verb + "(\"" + Name + "\")\n").str();
}

Directive ArchWatch::readDirective(Lexer &Raw) const {
  Raw.setParsingPreprocessorDirective(true);
  Directive Line;
  Token Next;
  for (Raw.LexFromRawLexer(Next); !Next.isOneOf(tok::eod, tok::eof);
       Raw.LexFromRawLexer(Next)) {
    if (Next.is(tok::raw_identifier))
      PP.LookUpIdentifierInfo(Next);
    Line.push_back(Next);
  }
  return Line;
}

/// The directives from \p First to its #endif if they only define macros, and
/// otherwise none.
std::vector<Directive> ArchWatch::readMacroGroup(Lexer &Raw,
                                                 const Directive &First) const {
  std::vector<Directive> Lines = {First};
  for (int Depth = 1; Depth > 0;) {
    Token Hash;
    Raw.LexFromRawLexer(Hash);
    if (Hash.isNot(tok::hash))
      return {};
    const Directive &Line = Lines.emplace_back(readDirective(Raw));
    StringRef Name = nameOf(Line);
    bool Defines = (Name == "define" || Name == "undef") && Line.size() > 1 &&
                   Line[1].is(tok::identifier);
    if (Name.starts_with("if"))
      ++Depth;
    else if (Name == "endif")
      --Depth;
    else if (!Defines && !Name.starts_with("el") && Name != "error")
      return {};
  }
  return Lines;
}

/// Writes out the other macros that the conditions among \p Lines can reach,
/// and says whether those are sure to be all that they need.
bool ArchWatch::defineReachable(ArrayRef<Directive> Lines) {
  llvm::SetVector<const IdentifierInfo *> Names;
  bool Pastes = false;
  auto Reach = [&](ArrayRef<Token> Tokens) {
    for (const Token &Each : Tokens) {
      Pastes |= Each.is(tok::hashhash);
      if (Each.getIdentifierInfo())
        Names.insert(Each.getIdentifierInfo());
    }
  };
  for (const Directive &Line : Lines)
    if (nameOf(Line).starts_with("if") || nameOf(Line).starts_with("elif"))
      Reach(ArrayRef(Line).drop_front());
  for (size_t Index = 0; Index < Names.size(); ++Index) {
    const IdentifierInfo &Each = *Names[Index];
    StringRef Name = Each.getName();
    const MacroInfo *Info = PP.getMacroInfo(&Each);
    if (auto Derived = Trail.Derived.find(Name.str());
        Derived != Trail.Derived.end())
      for (const std::string &Word : Derived->second)
        Names.insert(PP.getIdentifierInfo(Word));
    if (Name == "##" ||
        (Info && Info->isBuiltinMacro() &&
         (!Name.starts_with("__has_") || Name.starts_with("__has_include") ||
          Name == "__has_embed")))
      return false;
    if (Watched.contains(&Each) || (Info && Info->isBuiltinMacro()) ||
        Name == "defined" || Name.starts_with("__VA_") ||
        Each.isCPlusPlusOperatorKeyword())
      continue;
    Trail.Script += ("#undef " + Name + "\n" + definitionOf(Each)).str();
    if (Info)
      Reach(Info->tokens());
  }
  return !Pastes;
}

void ArchWatch::condition(SourceLocation Where, bool Value) {
  bool IsWatched = std::exchange(ConditionIsWatched, false);
  if (isInScript(Where))
    return;
  auto [File, Offset] = Sources.getDecomposedLoc(Where);
  StringRef Buffer = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File), PP.getLangOpts(),
            Buffer.begin(), Buffer.begin() + Offset, Buffer.end());
  Directive First = readDirective(Raw);
  if (!IsWatched &&
      llvm::none_of(First, [&](const Token &Each) { return isWatched(Each); }))
    return;

  // A group that only defines macros may go another way, as long as no code
  // depends on that. The other preprocessor gets to run it for itself.
  std::vector<Directive> Lines = readMacroGroup(Raw, First);
  bool IsCopied = !Lines.empty();
  if (IsCopied)
    Copied = {Where, Lines.back().front().getLocation()};
  else
    Lines = {First};
  for (const Directive &Line : Lines)
    if (nameOf(Line) == "define" || nameOf(Line) == "undef")
      derive(*Line[1].getIdentifierInfo(), ArrayRef(Line).drop_front(2));

  // -Wundef would name different macros.
  if (!defineReachable(Lines) ||
      (!Sources.isInSystemHeader(Where) &&
       !PP.getDiagnostics().isIgnored(diag::warn_pp_undef_identifier, Where)))
    return cannotFollow(Where);
  StringRef Name = nameOf(First);
  Name.consume_front("el");
  Trail.Script +=
      ("#" + Name + " " + spell(ArrayRef(First).drop_front())).str();
  for (const Directive &Line : llvm::drop_begin(Lines))
    Trail.Script += "#" + spell(Line);
  if (!IsCopied)
    Trail.Script +=
        (Value ? "#else\n" : "") +
        ("#error \"the condition at " + place(Where) + " differs\"\n#endif\n");
}

void watchArchNames(Preprocessor &PP, const llvm::StringSet<> &Names,
                    ArchTrail &Trail) {
  PP.addPPCallbacks(std::make_unique<ArchWatch>(PP, Names, Trail));
}

} // namespace offload
