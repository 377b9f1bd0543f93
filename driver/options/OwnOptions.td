// The options that are ours, and not Clang's.

include "llvm/Option/OptParser.td"

def Ours : OptionGroup<"ours">, HelpText<"OFFLOAD-CLANG OPTIONS">;

class Switch<string name, string help>
    : Flag<["--"], name>, Group<Ours>, HelpText<help>;
class Setting<string name, string value, string help>
    : Joined<["--"], name # "=">, Group<Ours>, MetaVarName<value>,
      HelpText<help>;

def Jobs : Setting<"offload-jobs", "<n>",
  "Run at most <n> jobs at once (also -parallel-jobs=<n>)">;
def ParallelJobs : Joined<["-"], "parallel-jobs=">, Alias<Jobs>;
def Plan : Setting<"offload-plan", "<format>",
  "Print the graph of jobs as json or dot, and run none">;
def Trace : Setting<"offload-trace", "<file>",
  "Write a timeline of the jobs, which Perfetto opens">;
def Explain : Switch<"offload-explain",
  "Say for each job whether it was reused, or why not">;
def Summary : Switch<"offload-summary",
  "Say where the time went when this folder was last\n"
  "built, and compile nothing">;
def Shortcuts : Setting<"offload-shortcuts", "<list>",
  "Allow only these of cache, preamble and parse; none\n"
  "gives the plain path, and check runs both paths and\n"
  "fails if they differ">;
def IncludeFirst : Switch<"offload-include-first",
  "Include each source's largest header before the others,\n"
  "so that more sources share a preamble">;
def CacheStats : Switch<"offload-cache-stats",
  "Print the cache's size and counts, and compile nothing">;
def CacheClear : Switch<"offload-cache-clear",
  "Empty the cache, and compile nothing">;
def Launcher : Setting<"offload-launcher", "<command>",
  "Run backends and parts of links through a command\n"
  "such as srun, on machines that share the build folder">;
def Doctor : Switch<"offload-doctor",
  "Check the SDKs, the linkers and the cache, and try a\n"
  "tiny build of each kind">;
def Sdks : Switch<"offload-sdks",
  "Print as JSON which SDKs a compile would use, and why">;
def BuildRuntime : Setting<"offload-build-runtime", "<path>",
  "Build OpenMP's runtime for GPUs from LLVM's source\n"
  "tree or tarball, for later commands to use">;
def InstallToolkit : Setting<"offload-install-toolkit", "<folder>",
  "Make a folder that stands in for the CUDA toolkit, with\n"
  "offload-nvcc as its nvcc">;
def UseNvcc : Setting<"offload-use-nvcc", "<patterns>",
  "Have offload-nvcc hand the sources that match to the\n"
  "toolkit's own nvcc">;
def Verify : Setting<"offload-verify", "<mode>",
  "Make a kernel or variable that would not register an\n"
  "error (the default), or only warn">;
def Gencode : Setting<"offload-gencode", "<arch>:<codes>",
  "Compile CUDA once for <arch>, and embed these codes, as\n"
  "in compute_80:sm_80,sm_86,compute_80">;
def Emit : Setting<"offload-emit", "<what>",
  "Stop at a CUDA source's fatbin, or at the device-link\n"
  "of objects in nvcc's format">;
def DropUnused : Switch<"offload-drop-unused",
  "Link no HIP variable that neither side uses">;
def WholeProgram : Switch<"offload-whole-program",
  "Optimize and compile device code in one piece, and not\n"
  "kernel by kernel">;

// Clang has these too, but we act on them in its place.
def OffloadLink : Switch<"offload-link",
  "With -r, finish the device link, and write a\n"
  "host-only object">;
def HipLink : Flag<["--"], "hip-link">, Alias<OffloadLink>;
def PrintScript : Flag<["-"], "###">, Group<Ours>,
  HelpText<"Print every job as a shell command, and run none">;
