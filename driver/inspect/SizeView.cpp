// The subcommand that says what makes a file large.

#include "driver/inspect/Views.h"
#include "support/files/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"
#include <map>

using namespace llvm;

namespace offload {

using Style = Table::Style;

namespace {

struct Tally {
  uint64_t Bytes = 0, Count = 0, Plain = 0;
};

} // namespace

/// The \p Top entries with the most bytes, or all if that is 0.
template <class Key>
static std::vector<std::pair<Key, Tally>>
largest(const std::map<Key, Tally> &All, size_t Top) {
  std::vector<std::pair<Key, Tally>> Ranked(All.begin(), All.end());
  sort(Ranked, [](const auto &A, const auto &B) {
    return std::tie(B.second.Bytes, A.first) <
           std::tie(A.second.Bytes, B.first);
  });
  if (Top && Ranked.size() > Top)
    Ranked.resize(Top);
  return Ranked;
}

Expected<View> explainSize(const InspectedFile &File) {
  std::map<std::string, Tally> Archs, Kernels;
  // By architecture, name and code. The first copy is not counted as bytes.
  std::map<std::tuple<std::string, std::string, uint64_t>, Tally> Copies;
  uint64_t Device = 0, Repeated = 0;
  if (Error E =
          File.forEachImage([&](const Container &In, const FoundImage &Image) {
            std::string Arch = Image.Target.label().str();
            Tally &Sum = Archs[Arch];
            Sum = {Sum.Bytes + Image.StoredSize, Sum.Count + 1,
                   Sum.Plain + Image.Size};
            Device += Image.StoredSize;
            return withKernels(
                In, Image, [&](StringRef, ArrayRef<KernelFacts> Found) {
                  for (const KernelFacts &Kernel : Found) {
                    if (!Kernel.Code)
                      continue;
                    Kernels[Kernel.Name].Bytes += Kernel.Code->size();
                    ++Kernels[Kernel.Name].Count;
                    Tally &Same =
                        Copies[{Arch, Kernel.Name, xxh3_64bits(*Kernel.Code)}];
                    uint64_t Waste = Same.Count++ ? Kernel.Code->size() : 0;
                    Same.Bytes += Waste;
                    Repeated += Waste;
                  }
                });
          }))
    return E;
  std::erase_if(Copies, [](const auto &Each) { return Each.second.Count < 2; });

  Table ByArch = {{"stored_size", "STORED", Style::Bar},
                  {"size", "SIZE", Style::Size},
                  {"images", "IMAGES", Style::Number},
                  {"arch", "ARCHITECTURE"}};
  for (const auto &[Arch, Sum] : largest(Archs, 0))
    ByArch.add({Sum.Bytes, Sum.Plain, Sum.Count, textCell(Arch)});
  Table ByKernel = {{"code_size", "CODE", Style::Bar},
                    {"images", "IMAGES", Style::Number},
                    {"symbol", "", Style::Hidden},
                    {"name", "KERNEL"}};
  for (const auto &[Name, Sum] : largest(Kernels, File.Options.Top))
    ByKernel.add({Sum.Bytes, Sum.Count, textCell(Name), kernelNameCell(Name)});
  Table Duplicates = {{"repeated_size", "REPEATED", Style::Bar},
                      {"copies", "COPIES", Style::Number},
                      {"arch", "ARCH"},
                      {"symbol", "", Style::Hidden},
                      {"name", "DUPLICATE"}};
  for (const auto &[Key, Sum] : largest(Copies, File.Options.Top)) {
    const auto &[Arch, Name, Hash] = Key;
    Duplicates.add({Sum.Bytes, Sum.Count, textCell(Arch), textCell(Name),
                    kernelNameCell(Name)});
  }

  View Result{
      formatv(
          "{0}, with {1} of device code; {2} of kernels' code is repeated\n",
          sizeText(File.Bytes.size()), sizeText(Device), sizeText(Repeated)),
      json::Object{{"size", File.Bytes.size()},
                   {"device_size", Device},
                   {"repeated_size", Repeated}}};
  Result.add("architectures", ByArch);
  Result.add("kernels", ByKernel);
  Result.add("duplicates", Duplicates);
  return Result;
}

} // namespace offload
