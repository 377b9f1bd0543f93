#include "wrapper/partition/InlineAssembly.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/TargetParser/Triple.h"
#include <gmock/gmock.h>

using namespace llvm;
using namespace offload;
using testing::ElementsAre;
using testing::Optional;

static std::optional<Strings> namesIn(StringRef Target, StringRef Text) {
  LLVMContext Context;
  auto *Type = FunctionType::get(Type::getVoidTy(Context), /*isVarArg=*/false);
  Attempt<Strings> Names = proveInert(
      *InlineAsm::get(Type, Text, "", /*hasSideEffects=*/true), Triple(Target));
  return Names ? std::optional(*Names) : std::nullopt;
}

static void expect(StringRef Target, bool IsInert, ArrayRef<StringRef> Texts) {
  for (StringRef Text : Texts)
    EXPECT_EQ(namesIn(Target, Text).has_value(), IsInert) << Text.str();
}

TEST(InlineAssembly, AMDGPU) {
  expect("amdgcn", true,
         {"", "; ockl ballot hoisting hack $0", "s_waitcnt vmcnt($0)",
          "flat_load_dword $0, $1 glc\n\ts_waitcnt vmcnt(0) & lgkmcnt(0)",
          "v_add_f32 ${0:v}, -1.0, |$1| row_shr:1 // .include",
          "s_mov_b64 s[0:1], 0xff", "s_wakeup",
          "s_getreg_b32 $0, hwreg(HW_REG_HW_ID)"});
  expect("amdgcn", false,
         {".include \"a.s\"",
          ".INCBIN \"a\"",
          ".irp x, a\n.endr",
          "s_nop 0 ; \r.include \"a.s\"",
          "/**/.include \"a.s\"",
          "/* ; */ .include \"a.s\"",
          ".inc$0 \"a\"",
          "$0 \"a\"",
          "again:",
          "v_label : s_nop 0",
          "v_symbol = 1",
          "mine $0",
          "s_getpc_b64 $0",
          "s_add_pc_i64 4",
          "s_swappc_b64 $0, $1",
          "s_branch 1b",
          "s_mov_b32 $0, name@rel32@lo",
          "s_mov_b32 $0, .",
          "s_mov_b32 $0, 1f",
          "s_mov_b32 $0, name$1",
          "s_mov_b32 $0, k.num_vgpr",
          "s_mov_b32 $0, \"name\"",
          "s_mov_b32 $0, ${:uid}",
          "s_nop $(0$|1$)"});
  EXPECT_THAT(namesIn("amdgcn", "s_mov_b32 m0, other"),
              Optional(ElementsAre("m0", "other")));
}

TEST(InlineAssembly, PTX) {
  expect("nvptx64", true,
         {"mov.u32 $0, %tid.x;", "rcp.approx.ftz.f32 $0,$1;",
          "{ .reg .pred __$$temp; setp.equ.f64 __$$temp, $1, 0d0000;\n"
          "@!__$$temp ld.global.L2::128B.v2.u32 {$0, _}, [$1+8]; }",
          "{ .reg.b16 r<2>; WAIT: bra.uni WAIT; } // .global"});
  expect("nvptx64", false,
         {".global .u32 count;", "{ .shared .u32 tile; }", ".file 1 \"a\"",
          "call.uni work;", "add.u32 $0, $0, 1", "mov.u64 $0, _$$_str;",
          "{ .reg .u64 __unnamed_1; } mov.u64 $0, __unnamed_1;",
          "mov.u64 $0, name$1;", ".reg .u32 a .global b;",
          "mov.u32 $0, 1 .loc 1 1 1;"});
  EXPECT_THAT(
      namesIn("nvptx64", "{ .reg .u32 a; ld.u32 a, [b]; } st.u32 [a], 0;"),
      Optional(ElementsAre("b", "a")));
}

TEST(InlineAssembly, X86) {
  expect("x86_64", true,
         {"lock; xaddq $0, $1", "rep nop", "movl $$-1, 8(%rax,$0,4) # name"});
  expect("x86_64", false,
         {"movq name, $0", "movq $$name, $0", "leaq 0(%rip), $0", "call *$0",
          "1: nop", "jmp 1f", "nop; .data", "lock .data", "mov = 1",
          "movq (%rsp), $0"});
}

TEST(InlineAssembly, OtherTargetsHaveOnlyBarriers) {
  expect("aarch64", true, {"", " \n"});
  expect("aarch64", false, {"nop"});
}
