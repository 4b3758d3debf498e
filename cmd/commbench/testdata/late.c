/* Opens a program that was built as a shared library, and runs it. So its MPI is loaded late, as Python loads one. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
  void *program = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
  if (!program) {
    fprintf(stderr, "cannot open the program: %s\n", dlerror());
    return 1;
  }
  int (*its_main)(int, char **) = (int (*)(int, char **))dlsym(program, "main");
  return its_main(argc - 1, argv + 1);
}
