void runKernel();
void runPlugin();

int main() {
  runKernel();
  runPlugin();
}
