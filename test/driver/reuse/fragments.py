"""The pieces that random_sources.py builds its programs from.

Each @ becomes a number of the piece's own, and each $ a small value that may
depend on the architecture.
"""

from typing import NamedTuple


class Feature(NamedTuple):
    # Stands in a group that only some architectures may enter.
    setup: str
    # Comes later, in the same file or in the source.
    use: str = ""
    # Comes before the group.
    before: str = ""
    # Whether some architecture or option may refuse it.
    may_fail: bool = False


# Each is the line that opens a group, after the lines that it needs.
CONDITIONS = [
    "#if __CUDA_ARCH__ >= 860 || __gfx908__ || __gfx1031__",
    "#if defined(__gfx90a__) || __CUDA_ARCH__ == 800",
    "#ifdef __gfx906__",
    "#ifndef __CUDA_ARCH_FEAT_SM90_ALL",
    "#if 0\n#elifdef __gfx908__",
    "#if 0\n#elif __CUDA_ARCH__ % 20",
    "#define GFX@(n) __gfx##n##__\n#if GFX@(908) || GFX@(1030)",
    "#if __CUDA_ARCH__ > 800 || __gfx90a__\n#define HAS@_X 1\n#endif\n"
    "#define HAS@(x) HAS@_##x\n#if HAS@(X)",
    "#define AT@_860 1\n#define CAT@(a, b) a##b\n#define AT@(n) CAT@(AT@_, n)\n"
    "#if AT@(__CUDA_ARCH__)",
    "#define Q@(x) #x\n#define NAME@(x) Q@(only-x.h)\n#if __has_include(NAME@(__CUDA_ARCH__))",
    "#if __has_builtin(__builtin_amdgcn_sdot4) || __has_builtin(__nvvm_redux_sync_add)",
    "#if __has_builtin(__builtin_amdgcn_global_atomic_fadd_f64)",
    "#if defined __HAS_FP64__ && defined FP_FAST_FMAF",
    "#if __CUDA_ARCH__ >= 890 || __gfx908__\n#pragma push_macro(\"P@\")\n#endif\n"
    "#define P@\n#pragma clang diagnostic ignored \"-Wignored-pragmas\"\n"
    "#pragma pop_macro(\"P@\")\n#ifdef P@",
    "#if (__CUDA_ARCH__ > 800 || __gfx908__) && __COUNTER__\n#endif\n#if 1",
    "#if defined __CUDA_ARCH__ || __HIP_DEVICE_COMPILE__",
    "#if __CUDA_ARCH__ >= 500 || __AMDGCN__",
]

MATH = "__host__ __device__ float m@(float a, float b, float c) { return a * b + c / a; }"
LOOP = "__global__ void l@(int *p, int n) {{\n{}\n  for (int i = 0; i < n; ++i) p[i] += i;\n}}"
LAYOUT = "struct S@ { char c; long x; int b : 3; };\n__device__ int size@ = sizeof(S@);"
FUNCTION = "__host__ __device__ int f@(int x) { return x + 1; }"
OLD = "[[deprecated]] inline __host__ __device__ void old@() {}"
CALLS_OLD = "__host__ __device__ void calls@() { old@(); }"
NAMED = "constexpr int U@ = 2;"

PREPROCESSOR = [
    Feature("#define V@ $"),
    Feature("#define V@ $", "#ifdef V@\n__device__ int v@ = V@;\n#endif"),
    Feature("#define __reserved@ $"),
    Feature("#define R@ $", "#define R@ 9"),
    Feature("#undef W@", "#ifdef W@\n__device__ int w@;\n#endif", "#define W@"),
    Feature("#define E@", "__device__ int E@ e@ = 1;", "#define E@"),
    Feature("#define U@ 4", "__device__ int u@ = U@;", NAMED),
    Feature("#define U@ 4", LOOP.format("#pragma unroll U@"), NAMED),
    Feature("#define U@ 4", LOOP.format('_Pragma("clang loop unroll_count(U@)")'), NAMED),
    Feature("#define U@ 4", "struct alignas(U@) A@ {};\n__device__ A@ a@;", NAMED),
    Feature("#define U@ 4", "#pragma pack(push, U@)\n" + LAYOUT + "\n#pragma pack(pop)"),
    Feature("#define T@ $", "#define Q@_(x) #x\n#define QQ@(x) Q@_(x)\n"
            "__device__ char t@[] = QQ@(T@ + T@);"),
    Feature("#define J@(x) x##$", "#ifdef J@\n__device__ int J@(j@_) = 1;\n#endif"),
    Feature("#define O@(...) __VA_OPT__($ +) 1", "#ifdef O@\n__device__ int o@ = O@(x);\n#endif"),
    Feature("#define D@(x) ((x) / 0)", "#ifdef D@\n__device__ int d@(int x) { return D@(x); }\n"
            "#endif"),
    Feature("#line 10$", "__device__ int line@ = __builtin_LINE();"),
    Feature('#line 7 "other$.cu"', "__device__ const char *file@ = __builtin_FILE();"),
    Feature("#warning number $"),
    Feature("#error number $", may_fail=True),
    Feature('#ident "version $"'),
    Feature('#include "empty$.h"'),
    Feature('#include "again.h"', '#include "again.h"'),
    Feature('#include "missing.h"', may_fail=True),
    Feature("#if __has_include(\"empty$.h\")\n#endif"),
    Feature("#if UNDEFINED@ > $\n#endif"),
    Feature("#if $ << 70\n#endif extra"),
    Feature("/* a /* comment */ // with a break \\\n in it"),
    Feature("// J\xf6rg ??/ \u202e"),
    Feature("", "__device__ int count@ = __COUNTER__ + __LINE__ + __INCLUDE_LEVEL__;"),
    Feature("", "__device__ char names@[] = __FILE__ __FILE_NAME__;"),
    Feature("", "__device__ char base@[] = __BASE_FILE__;"),
    Feature("#undef __FILE_NAME__", "#ifdef __FILE_NAME__\n__device__ int kept@;\n#endif\n"
            '#pragma pop_macro("__FILE_NAME__")', '#pragma push_macro("__FILE_NAME__")'),
    Feature('#define DATA@ "again.h"', "#ifdef DATA@\n__device__ char data@[] = {\n"
            "#embed DATA@ limit(3)\n};\n#endif"),
    Feature("", "#ifdef __CUDA_ARCH__\n__device__ int arch@[] = {__CUDA_ARCH__};\n#endif"),
    Feature("", "#ifdef __amdgcn_target_id__\n"
            "__device__ char arch@[] = __amdgcn_target_id__;\n#endif"),
]

PRAGMAS = [
    Feature("#pragma pack($)", LAYOUT),
    Feature("#pragma pack(push, 1)", LAYOUT),
    Feature("#pragma ms_struct on", LAYOUT, may_fail=True),
    Feature("#pragma GCC visibility push(hidden)", FUNCTION),
    Feature("#pragma clang fp contract(off)", MATH),
    Feature("#pragma STDC FP_CONTRACT ON", MATH),
    Feature("#pragma clang fp reassociate(on) reciprocal(on)", MATH, may_fail=True),
    Feature("#pragma clang fp eval_method(double)", MATH, may_fail=True),
    Feature("#pragma clang fp eval_method(source)", "int how@ = __FLT_EVAL_METHOD__;",
            may_fail=True),
    Feature("#pragma float_control(precise, off)", MATH, may_fail=True),
    Feature("#pragma clang optimize off", MATH),
    Feature('#pragma clang section data=".data.n$"', "__device__ int placed@ = 1;"),
    Feature("#pragma weak weak@", 'extern "C" __host__ __device__ int weak@() { return 1; }'),
    Feature("#pragma redefine_extname from@ to@_$",
            'extern "C" __host__ __device__ int from@() { return 1; }'),
    Feature("#pragma clang attribute push(__attribute__((noinline)), apply_to = function)\n"
            "#define PUSHED@", FUNCTION + "\n#ifdef PUSHED@\n#pragma clang attribute pop\n#endif"),
    Feature("#pragma clang force_cuda_host_device begin\n#define FORCED@",
            "int forced@(int x) { return -x; }\n"
            "#ifdef FORCED@\n#pragma clang force_cuda_host_device end\n#endif", may_fail=True),
    Feature('#pragma clang diagnostic ignored "-Wdeprecated-declarations"', CALLS_OLD, OLD),
    Feature('#pragma GCC diagnostic error "-Wdeprecated-declarations"', CALLS_OLD, OLD, True),
    Feature('#pragma GCC diagnostic warning "-Wunused-function"', "static void idle@() {}"),
    Feature("#pragma GCC system_header", CALLS_OLD, OLD),
    Feature("#pragma GCC poison bad@", "int bad@;", may_fail=True),
    Feature("#pragma clang deprecated(M@)", "__device__ int m@ = M@;", "#define M@ 1"),
    Feature("#pragma clang final(M@)", "#undef M@", "#define M@ 1"),
    Feature("#pragma clang restrict_expansion(M@)", "int m@ = M@;", "#define M@ 1"),
    Feature('#pragma message("number $")'),
    Feature("#pragma unknown $"),
    Feature("#pragma omp threadprivate(private@)", "", "int private@;"),
    Feature('#pragma comment(lib, "m$")'),
    Feature("#pragma clang max_tokens_here $", "",
            '#pragma clang diagnostic warning "-Wmax-tokens"'),
    Feature("#pragma clang max_tokens_total $", "",
            '#pragma clang diagnostic warning "-Wmax-tokens"'),
    Feature("", "__global__ void spin@(volatile int *p) {\n#pragma clang loop unroll(full)\n"
            "  while (*p) {}\n}"),
]

# What the compiler holds after a header, and needs at the end of the source.
DECLARATIONS = [
    Feature("", "static __device__ int s@;\nvoid set@() { writeSymbol(&s@); }"),
    Feature("", "void set@() { writeSymbol(&s@); }", "static __device__ int s@;"),
    Feature("", "void run@() { k@<<<1, 1>>>(); }", "namespace { __global__ void k@() {} }"),
    Feature("", "void run@() { k@<<<1, 1>>>(l@, 0); }",
            "static auto l@ = [] __device__ { return 1; };\n"
            "template <class F> __global__ void k@(F f, int *p) { *p = f(); }"),
    Feature("", "__device__ int get@() { return ++n@.y; }",
            "static __device__ struct { int x, y; } n@;"),
    Feature("", "int later@ = first@ + 1;", "int start@();\nint first@ = start@();"),
    Feature("", "__global__ void k@() { both@(); }",
            "void host@();\ninline __host__ __device__ void both@() { host@(); }", True),
    Feature("", "int C@::get() { return b; }", "class C@ { int a, b; public: int get(); };"),
    Feature("", "__device__ const char *w@() { return where@(1); }",
            "template <class T> __device__ const char *where@(T) { return __builtin_FILE(); }"),
    Feature("", "__device__ int t@ = divide@<0>(1) == 0;",
            "template <int N> constexpr int divide@(int x) { return x / N; }", True),
    Feature("", "__device__ int t@(int x) { return shift@<40>(x); }",
            "template <int N> __device__ int shift@(int x) { return x << N; }"),
    Feature("", "__device__ int v@(B@ *b) { B@ own; return (b ? b : &own)->get(); }",
            "struct B@ { __device__ virtual int get() { return 1; } };"),
    Feature("", "using namespace N@;\nN@::T t@;", "namespace N@ { struct T { enum { A } a; }; }"),
    Feature("", "const char *p@() { return pretty@(l@); }", "static auto l@ = [] {};\n"
            "template <class T> const char *pretty@(T) { return __PRETTY_FUNCTION__; }"),
    Feature("__device__ int only@ = $;"),
    Feature("static_assert($ != 4);", may_fail=True),
]


def kernel(attribute="", body="*p = 1;", may_fail=False):
    return Feature("", f"__global__ void {attribute} k@(int *p) {{\n"
                   f"#if defined __CUDA_ARCH__ || __HIP_DEVICE_COMPILE__\n{body}\n#endif\n}}",
                   may_fail=may_fail)


# The same tokens, which each architecture may take in its own way.
TARGETS = [
    kernel("__attribute__((launch_bounds(128, 2, 4)))"),
    kernel("__attribute__((cluster_dims(2, 1, 1)))", may_fail=True),
    kernel("__attribute__((no_cluster))", may_fail=True),
    kernel(body="*p = __atomic_always_lock_free(16, 0) + __GCC_DESTRUCTIVE_SIZE;"),
    kernel(body="auto *h = (_Float16 *)p; h[0] = h[1] * h[2] + h[3];"),
    kernel(body="auto *h = (__bf16 *)p; h[0] = h[1] * h[2] + h[3];"),
    kernel(body="__atomic_fetch_add((double *)p, 1.0, __ATOMIC_RELAXED);"),
    kernel(body="__atomic_exchange_n((__int128 *)p, 1, __ATOMIC_RELAXED);", may_fail=True),
    kernel(body="*p = __builtin_elementwise_fma(float(p[1]), 2.f, float(p[2])) / p[3];",
           may_fail=True),
]
TARGETS_OF = {
    "cuda": [
        kernel(body='*p = __nvvm_reflect("__CUDA_ARCH");'),
        kernel(body="*p = __nvvm_redux_sync_add(*p, -1);", may_fail=True),
        kernel(body="*p = __nvvm_fmin_xorsign_abs_f(p[1], p[2]);", may_fail=True),
        kernel(body='asm("mov.u32 %0, %%laneid;" : "=r"(*p));'),
        kernel('__attribute__((target("sm_75")))', may_fail=True),
    ],
    "hip": [
        kernel(body="*p = __builtin_amdgcn_wavefrontsize();"),
        kernel(body="*p = __builtin_amdgcn_read_exec() + __builtin_amdgcn_workgroup_size_x();"),
        kernel(body="*p = __builtin_amdgcn_sdot4(p[1], p[2], p[3], false);", may_fail=True),
        kernel(body="*p = __builtin_amdgcn_ballot_w32(*p);", may_fail=True),
        kernel(body='asm("" : "=a"(*p));', may_fail=True),
        kernel(body="__hip_atomic_fetch_add((float *)p, 1.f, __ATOMIC_RELAXED, 4);"),
        kernel("__attribute__((amdgpu_waves_per_eu(2, 9)))"),
        kernel("__attribute__((amdgpu_flat_work_group_size(64, 128), amdgpu_num_vgpr(24)))"),
        kernel('__attribute__((target("dot1-insts")))', may_fail=True),
    ],
}
