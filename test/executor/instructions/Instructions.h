// The families of instructions. Each file in this folder decodes one, as
// NVIDIA's PTX ISA describes it.

#ifndef OFFLOAD_TEST_EXECUTOR_INSTRUCTIONS_INSTRUCTIONS_H
#define OFFLOAD_TEST_EXECUTOR_INSTRUCTIONS_INSTRUCTIONS_H

#include "test/executor/decode/Decoder.h"

namespace offload::executor {

struct Opcode {
  StringRef Name;
  void (*Decode)(Decoder &);
};

/// These apply if the instruction has a floating-point type.
ArrayRef<Opcode> floatOpcodes();

ArrayRef<Opcode> integerOpcodes();
ArrayRef<Opcode> bitOpcodes();
ArrayRef<Opcode> videoOpcodes();
ArrayRef<Opcode> comparisonOpcodes();
ArrayRef<Opcode> conversionOpcodes();
ArrayRef<Opcode> moveOpcodes();
ArrayRef<Opcode> memoryOpcodes();
ArrayRef<Opcode> atomicOpcodes();
ArrayRef<Opcode> controlOpcodes();
ArrayRef<Opcode> warpOpcodes();
ArrayRef<Opcode> barrierOpcodes();
ArrayRef<Opcode> asyncOpcodes();
ArrayRef<Opcode> matrixOpcodes();

/// If the statement sets a product that will be fused, this saves its factors.
void keepFactors(Decoder &D);

/// Suspends the lanes until all of \p Members have come to such a step.
void synchronizeLanes(Decoder &D, Value Members);

/// Suspends the lanes until their whole warp is at this statement.
void gatherWarp(Decoder &D);

/// Ignores the modifiers and the operands, and adds a step that does nothing.
void decodeHint(Decoder &D);

} // namespace offload::executor

#endif
