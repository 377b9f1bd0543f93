// Forced into each -E that depends on an SDK, for ccache. Which SDK is used may
// follow from a variable or from PATH, and ccache's direct mode looks at
// neither. It leaves that mode for a source whose headers mention __TIME__, as
// this one now has, and goes by the preprocessed text. That has the SDK's
// headers in it, and this adds its programs and libraries.

#ifdef __OFFLOAD_SDK_IDENTITY
#pragma GCC system_header
#define __OFFLOAD_PRAGMA(text) _Pragma(#text)
#define __OFFLOAD_STATE(identity) __OFFLOAD_PRAGMA(offload_clang_sdk identity)
__OFFLOAD_STATE(__OFFLOAD_SDK_IDENTITY)
#undef __OFFLOAD_STATE
#undef __OFFLOAD_PRAGMA
#endif
