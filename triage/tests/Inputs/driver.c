// Exits with 0 if machine.ll, and `duplicate` of samples.ll, behave.
#pragma weak execute
#pragma weak duplicate
long execute(const char *program, long first, long second);
int duplicate(int a, int b);

int main(void) {
  enum { Triple, Exchange, Halt };
  const char program[] = {Triple, Halt};
  return execute ? execute(program, 5, 1) != 10 : duplicate(5, 3) != 6;
}
