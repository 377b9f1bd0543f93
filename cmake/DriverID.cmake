# Writes to OUTPUT the linker option that gives a program the hash of DRIVER as
# its build ID.

file(SHA1 ${DRIVER} hash)
file(WRITE ${OUTPUT} "-Wl,--build-id=0x${hash}\n")
