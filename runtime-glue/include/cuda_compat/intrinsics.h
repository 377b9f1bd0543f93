#pragma clang system_header
