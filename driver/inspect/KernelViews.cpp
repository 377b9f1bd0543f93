// The subcommands that list and compare kernels.

#include "driver/inspect/Views.h"
#include "runtime-glue/DeviceNames.h"
#include "support/files/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>
#include <map>
#include <set>

using namespace llvm;

namespace offload {

using Style = Table::Style;

static constexpr StringLiteral FigureKeys[] = {
    "registers", "scalar_registers", "spills", "stack", "shared", "code_size"};
using Figures = std::array<std::optional<uint64_t>, std::size(FigureKeys)>;

/// Their places in that.
enum : uint8_t { Registers = 0, Spills = 2, Stack = 3, Code = 5 };

static Figures figuresOf(const KernelFacts &Kernel) {
  return {Kernel.Registers,
          Kernel.ScalarRegisters,
          Kernel.Spills,
          Kernel.Stack,
          Kernel.Shared,
          Kernel.Code ? std::optional<uint64_t>(Kernel.Code->size())
                      : std::nullopt};
}

json::Value kernelNameCell(StringRef Symbol) {
  std::string Quoted = quotedName(Symbol);
  auto [Name, Rest] = StringRef(Quoted).drop_front().rsplit('\'');
  return textCell((Name + Rest).str());
}

static Error forEachKernel(
    const InspectedFile &File,
    function_ref<void(const Container &, StringRef Arch, const KernelFacts &)>
        Visit) {
  return File.forEachImage([&](const Container &In, const FoundImage &Image) {
    return withKernels(In, Image,
                       [&](StringRef, ArrayRef<KernelFacts> Kernels) {
                         for (const KernelFacts &Kernel : Kernels)
                           Visit(In, Image.Target.label(), Kernel);
                       });
  });
}

Expected<View> listKernels(const InspectedFile &File) {
  Table Rows = {{"arch", "ARCH"},
                {FigureKeys[0], "REGS", Style::Number},
                {FigureKeys[1], "SREGS", Style::Number},
                {FigureKeys[2], "SPILLS", Style::Number},
                {FigureKeys[3], "STACK", Style::Number},
                {FigureKeys[4], "SHARED", Style::Number},
                {FigureKeys[5], "CODE", Style::Number},
                {"member", "MEMBER"},
                {"symbol", "", Style::Hidden},
                {"name", "KERNEL"}};
  std::multimap<std::pair<std::string, std::string>, std::vector<json::Value>>
      Sorted;
  if (Error E = forEachKernel(File, [&](const Container &In, StringRef Arch,
                                        const KernelFacts &Kernel) {
        std::vector<json::Value> Row = {textCell(Arch)};
        append_range(Row, figuresOf(Kernel));
        append_values(Row, textCell(In.Member), textCell(Kernel.Name),
                      kernelNameCell(Kernel.Name));
        Sorted.emplace(std::pair(Arch.str(), Kernel.Name), std::move(Row));
      }))
    return E;
  View Result{counted(Sorted.size(), "kernel") + " in all architectures\n"};
  for (auto &[Key, Row] : Sorted)
    Rows.add(std::move(Row));
  Result.add("kernels", Rows);
  return Result;
}

namespace {
/// Several sources may have a kernel of one name.
struct Namesakes {
  std::string Symbol;
  std::multiset<Figures> Each;
};
} // namespace

/// By architecture and demangled name, since nvcc and Clang mangle static
/// kernels and anonymous namespaces differently.
using KernelSet = std::map<std::pair<std::string, std::string>, Namesakes>;

/// Without what differs from one build to the next: the compilation's ID, or
/// the ID of a target region's file.
static std::string lastingName(StringRef Symbol) {
  if (Symbol.consume_front(TargetRegionPrefix))
    return (TargetRegionPrefix + "0_0_" +
            Symbol.split('_').second.split('_').second)
        .str();
  return withoutCompilationID(Symbol).str();
}

static Error collect(const InspectedFile &File, KernelSet &Into) {
  return forEachKernel(
      File, [&](const Container &, StringRef Arch, const KernelFacts &Kernel) {
        std::string Symbol = lastingName(Kernel.Name);
        Namesakes &Found = Into[{Arch.str(), demangle(Symbol)}];
        Found.Symbol = Symbol;
        Found.Each.insert(figuresOf(Kernel));
      });
}

static json::Value toJson(const Figures *Values) {
  if (!Values)
    return nullptr;
  json::Object Fields;
  for (auto [Key, Value] : zip(FigureKeys, *Values))
    Fields[StringRef(Key)] = Value;
  return Fields;
}

static std::string differences(const Figures &Old, const Figures &New) {
  auto Text = [](std::optional<uint64_t> Value) {
    return Value ? utostr(*Value) : "-";
  };
  Strings Changes;
  for (auto [Key, Before, After] : zip(FigureKeys, Old, New))
    if (Before != After)
      Changes.push_back(
          formatv("{0} {1} -> {2}", Key, Text(Before), Text(After)));
  return join(Changes, ", ");
}

static double ratio(const Figures &Old, const Figures &New, size_t Figure) {
  return std::max<double>(New[Figure].value_or(0), 1) /
         std::max<double>(Old[Figure].value_or(0), 1);
}

/// How much worse a kernel has become. More memory for each thread comes first,
/// and then more code and registers.
static std::pair<int64_t, double> harm(const Figures &Old, const Figures &New) {
  auto Growth = [&](size_t Figure) {
    return int64_t(New[Figure].value_or(0) - Old[Figure].value_or(0));
  };
  constexpr int64_t RegisterSize = 4;
  return {std::max({int64_t(0), Growth(Stack), RegisterSize * Growth(Spills)}),
          ratio(Old, New, Code) * ratio(Old, New, Registers)};
}

/// Geometric means of new over old, for the kernels that both files have.
static std::string overall(const KernelSet &Before, const KernelSet &After) {
  size_t Count = 0, WithNewStack = 0, OldStack = 0, NewStack = 0;
  double RegisterLog = 0, CodeLog = 0;
  for (const auto &[Key, News] : After)
    for (const auto &[From, To] : zip(Before.at(Key).Each, News.Each)) {
      ++Count;
      RegisterLog += std::log(ratio(From, To, Registers));
      CodeLog += std::log(ratio(From, To, Code));
      OldStack += From[Stack].value_or(0);
      NewStack += To[Stack].value_or(0);
      WithNewStack += To[Stack].value_or(0) && !From[Stack].value_or(0);
    }
  if (!Count)
    return "";
  return formatv("{0} in both: registers {1:f2}x, code size {2:f2}x (geometric "
                 "means); {3} newly use the stack, whose total goes from {4} "
                 "to {5} bytes\n",
                 counted(Count, "kernel"), std::exp(RegisterLog / Count),
                 std::exp(CodeLog / Count), WithNewStack, OldStack, NewStack);
}

Expected<View> diffKernels(const InspectedFile &Old, const InspectedFile &New) {
  KernelSet Before, After;
  if (Error E = collect(Old, Before))
    return E;
  if (Error E = collect(New, After))
    return E;
  for (const auto &[Key, News] : After)
    Before[Key].Symbol = News.Symbol;

  Table Rows = {{"change", "CHANGE"},
                {"arch", "ARCH"},
                {"symbol", "", Style::Hidden},
                {"old", "", Style::Hidden},
                {"new", "", Style::Hidden},
                {"summary", "RESOURCES"},
                {"name", "KERNEL"}};
  std::map<StringRef, size_t> Counts;
  std::multimap<std::pair<int64_t, double>, std::vector<json::Value>,
                std::greater<>>
      WorstFirst;
  for (const auto &[Key, Found] : Before) {
    const std::multiset<Figures> &Olds = Found.Each, &News = After[Key].Each;
    std::vector<Figures> Gone, Come;
    std::ranges::set_difference(Olds, News, std::back_inserter(Gone));
    std::ranges::set_difference(News, Olds, std::back_inserter(Come));
    for (size_t Index = 0; Index < std::max(Gone.size(), Come.size());
         ++Index) {
      const Figures *From = Index < Gone.size() ? &Gone[Index] : nullptr,
                    *To = Index < Come.size() ? &Come[Index] : nullptr;
      StringRef Change = !From ? "added" : !To ? "removed" : "changed";
      ++Counts[Change];
      WorstFirst.insert(
          {From && To ? harm(*From, *To) : std::pair<int64_t, double>(),
           {Change, textCell(Key.first), textCell(Found.Symbol), toJson(From),
            toJson(To), textCell(From && To ? differences(*From, *To) : ""),
            kernelNameCell(Found.Symbol)}});
    }
  }
  for (auto &[Harm, Row] : WorstFirst)
    Rows.add(std::move(Row));
  View Result{.Text = formatv("{0} added, {1} removed, {2} changed\n",
                              Counts["added"], Counts["removed"],
                              Counts["changed"]),
              .Objects = !Rows.empty()};
  if (Counts["changed"])
    Result.Text += overall(Before, After);
  Result.add("kernels", Rows);
  return Result;
}

} // namespace offload
