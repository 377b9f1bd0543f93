#include "driver/frontend/targets/TargetFrontend.h"

using namespace llvm;

namespace offload {

const TargetFrontend &TargetFrontend::of(const Triple &Device) {
  static const TargetFrontend Other;
  return Device.isNVPTX()    ? nvidiaFrontend()
         : Device.isAMDGCN() ? amdFrontend()
                             : Other;
}

} // namespace offload
