// Registration with libomptarget, which walks the entry table itself.

#include "bundler/OffloadPackage.h"
#include "runtime-glue/Registration.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

/// In an image and in the descriptor alike, the table's bounds start here.
static constexpr unsigned BeginField = 2;

/// Emits the image inside an offload binary, for tools to find, and returns
/// the __tgt_device_image that points at the code itself.
static Constant *emitImage(Module &M, const EntryTable &Entries,
                           const DeviceImage &Image, StringRef Section) {
  std::string Packaged = writePackage(Image);
  uint64_t Begin =
      cantFail(readPackage(Packaged)).front().Bytes.data() - Packaged.data();

  IRBuilder<> B(M.getContext());
  GlobalVariable *Bytes = defineConstant(
      M, ConstantDataArray::getString(M.getContext(), Packaged, false),
      ".openmp.image", Section, runtimeFor(Image.Target.Kind)->ImageAlignment);
  auto At = [&](uint64_t Offset) {
    return ConstantExpr::getGetElementPtr(B.getInt8Ty(), Bytes,
                                          B.getInt64(Offset));
  };
  return ConstantStruct::getAnon(
      {At(Begin), At(Begin + Image.Bytes.size()), Entries.Begin, Entries.End});
}

/// Copies OpenMP's entries to the heap, and points the last two fields of each
/// of \p Records at the copy. libomptarget 22 skips foreign entries in one of
/// its tables and not in the other, and so launches the wrong kernels. An
/// \p Unused variable is left out if another image uses it.
static void emitOwnTable(IRBuilder<> &B, const EntryTable &Entries,
                         ArrayRef<std::pair<Type *, Value *>> Records,
                         ArrayRef<std::string> Unused) {
  // An instruction, since no relocation could hold the difference.
  Type *Word = B.getIntPtrTy(B.GetInsertBlock()->getDataLayout());
  Value *Size = B.Insert(
      BinaryOperator::CreateSub(B.CreatePtrToInt(Entries.End, Word),
                                B.CreatePtrToInt(Entries.Begin, Word)));
  Value *Begin = emitCall(B, "malloc", {Size}, B.getPtrTy());
  Value *End = B.CreateAlloca(B.getPtrTy());
  B.CreateStore(Begin, End);
  emitEntryLoop(
      B, Entries, object::OFK_OpenMP, [&](Value *Entry, BasicBlock *Next) {
        if (!Unused.empty()) {
          Value *Keeps = emitKeepsEntry(
              B, emitFieldLoad(B, Entries, Entry, EntryField::Address), Unused);
          auto *Kept =
              BasicBlock::Create(B.getContext(), "kept", Next->getParent());
          B.CreateCondBr(Keeps, Kept, Next);
          B.SetInsertPoint(Kept);
        }
        Value *Slot = B.CreateLoad(B.getPtrTy(), End);
        B.CreateStore(B.CreateLoad(Entries.EntryType, Entry), Slot);
        B.CreateStore(B.CreateConstGEP1_64(Entries.EntryType, Slot, 1), End);
        B.CreateBr(Next);
      });
  for (auto [Layout, Record] : Records) {
    B.CreateStore(Begin, B.CreateStructGEP(Layout, Record, BeginField));
    B.CreateStore(B.CreateLoad(B.getPtrTy(), End),
                  B.CreateStructGEP(Layout, Record, BeginField + 1));
  }
}

void emitOpenMPRegistration(Module &M, const EntryTable &Entries,
                            ArrayRef<DeviceImage> Images, StringRef Section,
                            bool SharesTable,
                            const OpenMPVariables &Variables) {
  bool CopiesTable = SharesTable || !Variables.Unused.empty();
  SmallVector<Constant *> Records;
  for (const DeviceImage &Image : Images)
    Records.push_back(emitImage(M, Entries, Image, Section));
  Type *ImageLayout = Records.front()->getType();
  GlobalVariable *List = defineConstant(
      M,
      ConstantArray::get(ArrayType::get(ImageLayout, Records.size()), Records),
      ".openmp.images");

  // __tgt_bin_desc
  GlobalVariable *Descriptor = defineConstant(
      M,
      ConstantStruct::getAnon(
          {ConstantInt::get(Type::getInt32Ty(M.getContext()), Records.size()),
           List, Entries.Begin, Entries.End}),
      ".openmp.descriptor");
  Type *Layout = Descriptor->getValueType();
  List->setConstant(!CopiesTable);
  Descriptor->setConstant(!CopiesTable);

  Function *Setup = emitSetup(
      M, ".openmp",
      [&](IRBuilder<> &B) {
        emitVariableClaims(B, Variables.Used);
        if (CopiesTable) {
          SmallVector<std::pair<Type *, Value *>> Users = {
              {Layout, Descriptor}};
          for (size_t Index = 0; Index < Images.size(); ++Index)
            Users.emplace_back(ImageLayout,
                               B.CreateConstGEP1_64(ImageLayout, List, Index));
          emitOwnTable(B, Entries, Users, Variables.Unused);
        }
        emitCall(B, runtimeFor(object::OFK_OpenMP)->RegisterImage,
                 {Descriptor});
      },
      [&](IRBuilder<> &B) {
        emitCall(B, "__tgt_unregister_lib", {Descriptor});
        if (CopiesTable)
          emitCall(
              B, "free",
              {B.CreateLoad(B.getPtrTy(), B.CreateStructGEP(Layout, Descriptor,
                                                            BeginField))});
      });
  runAtStartup(*Setup);
}

} // namespace offload
