#include "test/executor/decode/Decode.h"
#include "test/executor/Settings.h"
#include "test/executor/decode/BlockOrder.h"
#include "test/executor/instructions/Instructions.h"

using namespace llvm;

namespace offload::executor {

using OpcodeTable = StringMap<void (*)(Decoder &)>;

static const OpcodeTable *makeTable(ArrayRef<ArrayRef<Opcode>> Families) {
  auto *Table = new OpcodeTable;
  for (ArrayRef<Opcode> Family : Families)
    for (const Opcode &Each : Family)
      (*Table)[Each.Name] = Each.Decode;
  return Table;
}

static void decodeStatement(Decoder &D) {
  static const OpcodeTable *const Floats = makeTable({floatOpcodes()});
  static const OpcodeTable *const Others = makeTable(
      {integerOpcodes(), bitOpcodes(), videoOpcodes(), comparisonOpcodes(),
       conversionOpcodes(), moveOpcodes(), memoryOpcodes(), atomicOpcodes(),
       controlOpcodes(), warpOpcodes(), barrierOpcodes(), asyncOpcodes(),
       matrixOpcodes()});
  keepFactors(D);
  auto *Decode = D.hasFloatType() ? Floats->lookup(D.opcode()) : nullptr;
  if (!Decode)
    Decode = Others->lookup(D.opcode());
  if (Decode)
    Decode(D);
  else
    D.reject("the instruction " + D.opcode());
}

const Code &codeOf(Function &Defined) {
  if (Defined.Decoded)
    return *Defined.Decoded;
  Defined.Decoded = std::make_unique<Code>(Code{&Defined});
  Body Parsed = parseBody(*Defined.Home->Source, *Defined.Syntax);
  orderBlocks(Parsed.Statements);
  Decoder D(*Defined.Decoded, Parsed,
            settings().Fuse
                ? findFusedProducts(Parsed)
                : std::vector<std::optional<Product>>(Parsed.Registers.size()));
  for (const Statement &Each : Parsed.Statements) {
    D.begin(Each);
    decodeStatement(D);
    D.finish();
  }
  return *Defined.Decoded;
}

} // namespace offload::executor
