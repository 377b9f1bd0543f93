# CMake enables HIP only if it finds a package of this name. The driver needs
# nothing from one: it finds the headers and links the runtime.
