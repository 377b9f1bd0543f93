// A binary in place of a tool, which has a shell run ./script. With -DPOSES,
// the driver takes it for ptxas itself.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef POSES
const char Banner[] = "Ptx optimizing assembler";
#endif

int main(int Count, char **Args) {
  char **Command = calloc(Count + 2, sizeof *Args);
  memcpy(Command + 1, Args, Count * sizeof *Args);
  Command[0] = "sh";
  Command[1] = "./script";
  return execvp("sh", Command);
}
