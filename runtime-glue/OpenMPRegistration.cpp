// Registration with libomptarget, which walks the entry table itself.

#include "bundler/OffloadPackage.h"
#include "runtime-glue/Registration.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using object::OffloadBinary;

namespace offload {

/// Emits the image inside an offload binary, for tools to find, and returns
/// the __tgt_device_image that points at the code itself.
static Constant *emitImage(Module &M, const EntryTable &Entries,
                           const DeviceImage &Image, StringRef Section) {
  std::string Packaged = writePackage(Image);
  uint64_t Entry = support::endian::read64le(
      &Packaged[offsetof(OffloadBinary::Header, EntryOffset)]);
  uint64_t Begin = support::endian::read64le(
      &Packaged[Entry + offsetof(OffloadBinary::Entry, ImageOffset)]);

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

void emitOpenMPRegistration(Module &M, const EntryTable &Entries,
                            ArrayRef<DeviceImage> Images, StringRef Section) {
  SmallVector<Constant *> Records;
  for (const DeviceImage &Image : Images)
    Records.push_back(emitImage(M, Entries, Image, Section));
  Constant *List = ConstantArray::get(
      ArrayType::get(Records.front()->getType(), Records.size()), Records);

  // __tgt_bin_desc
  GlobalVariable *Descriptor = defineConstant(
      M,
      ConstantStruct::getAnon(
          {ConstantInt::get(Type::getInt32Ty(M.getContext()), Records.size()),
           defineConstant(M, List, ".openmp.images"), Entries.Begin,
           Entries.End}),
      ".openmp.descriptor");

  emitLifetime(
      M, ".openmp",
      [&](IRBuilder<> &B) {
        emitCall(B, runtimeFor(object::OFK_OpenMP)->RegisterImage,
                 {Descriptor});
      },
      [&](IRBuilder<> &B) {
        emitCall(B, "__tgt_unregister_lib", {Descriptor});
      });
}

} // namespace offload
