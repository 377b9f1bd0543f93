// Runs a kernel of a PTX file on the executor, with no compiler in between:
//
//   offload-run-ptx FILE KERNEL [--blocks N] [--threads N] [--shared N]
//                   [--words N]
//
// The kernel's one parameter is the address of some zeroed 32-bit words, which
// are printed afterwards. The status is 1 if the runtime reports an error.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <fstream>
#include <map>
#include <string>
#include <vector>

namespace {

struct Dim3 {
  unsigned X, Y = 1, Z = 1;
};

/// The headers of a fat binary with one entry, which is PTX for compute_100.
struct Headers {
  uint32_t Magic = 0xBA55ED50;
  uint16_t Version = 1, HeaderSize = 16;
  uint64_t Size;
  uint16_t Kind = 1, EntryVersion = 0x101;
  uint32_t EntryHeaderSize = 64;
  uint64_t PtxSize;
  uint32_t Unused[3] = {}, Arch = 100, AlsoUnused[8] = {};
};

struct Descriptor {
  uint32_t Magic, Version;
  const char *FatBinary;
};

} // namespace

[[noreturn]] static void stop(const char *Why) {
  std::fprintf(stderr, "offload-run-ptx: %s\n", Why);
  std::exit(1);
}

template <class Result, class... Types>
static Result call(const char *Function, Types... Arguments) {
  static void *const Executor = dlopen(OFFLOAD_EXECUTOR_PATH, RTLD_NOW);
  void *Address = Executor ? dlsym(Executor, Function) : nullptr;
  if (!Address)
    stop(dlerror());
  return reinterpret_cast<Result (*)(Types...)>(Address)(Arguments...);
}

template <class... Types>
static void check(const char *Function, Types... Arguments) {
  if (int Status = call<int>(Function, Arguments...))
    stop(call<const char *>("cudaGetErrorName", Status));
}

int main(int Count, char **Arguments) {
  if (Count < 3 || Count % 2 == 0)
    stop("it takes a file, a kernel, and options with a number each");
  std::map<std::string, unsigned> Options = {
      {"--blocks", 1}, {"--threads", 1}, {"--shared", 0}, {"--words", 4}};
  for (int Index = 3; Index < Count; Index += 2) {
    if (!Options.contains(Arguments[Index]))
      stop("an option is unknown");
    Options[Arguments[Index]] = std::stoul(Arguments[Index + 1]);
  }
  std::string Ptx;
  if (std::ifstream File(Arguments[1]); !std::getline(File, Ptx, '\0'))
    stop("cannot read the file");

  Headers Front{.PtxSize = Ptx.size()};
  Front.Size = Front.EntryHeaderSize + Front.PtxSize;
  std::string FatBinary =
      std::string(reinterpret_cast<char *>(&Front), sizeof(Front)) + Ptx;
  Descriptor Wrapper{0x466243b1, 1, FatBinary.data()};
  const char *Kernel = Arguments[2];
  void *Handle = call<void *>("__cudaRegisterFatBinary", &Wrapper);
  call<void>("__cudaRegisterFunction", Handle, Kernel, Kernel, Kernel);
  call<void>("__cudaRegisterFatBinaryEnd", Handle);

  std::vector<uint32_t> Words(Options["--words"]);
  size_t Size = Words.size() * sizeof(uint32_t);
  void *Address = nullptr, *Parameters[] = {static_cast<void *>(&Address)};
  constexpr int DeviceToHost = 2;
  check("cudaMalloc", &Address, Size);
  check("cudaMemset", Address, 0, Size);
  check("cudaLaunchKernel", Kernel, Dim3{Options["--blocks"]},
        Dim3{Options["--threads"]}, Parameters, size_t(Options["--shared"]),
        static_cast<void *>(nullptr));
  check("cudaMemcpy", Words.data(), Address, Size, DeviceToHost);
  for (uint32_t Each : Words)
    std::printf("%x ", Each);
  std::puts("");
}
