// Runs the check of caller.cu, which may be in the program twice.

extern "C" void first();
extern "C" __attribute__((weak)) void second();

int main() {
  first();
  if (second)
    second();
}
