// Exits with 0 if it is compiled right. It has the kinds of symbol that are
// hard to compile apart.
#define APART __attribute__((noinline))

static int calls;
static _Thread_local int depth = 1;
volatile long long input = 7;

__attribute__((constructor)) static void start(void) { calls = input; }

APART static int interpret(int op) {
  static void *const labels[] = {&&even, &&odd};
  goto *labels[op & 1];
even:
  return ++calls;
odd:
  return depth++;
}
int run(int) __attribute__((alias("interpret")));

APART static long long scale(long long value) { return value * -1000; }

#ifdef BOTH
// The two are wrong alike, and main minds only if both are.
APART long long other(long long value) { return value * -3000; }
#else
APART long long other(long long value) { return value; }
#endif

// Overflows, so the optimizer may take it to be true.
APART int grows(int value) { return value + 0x7fffffff > value; }

int main(void) {
  if (run(input) != 1 || interpret(input + 1) != 8)
    return 2;
#ifdef UNDEFINED
  return grows(input);
#endif
  while (scale(input) != -7000 && other(input) != -21000)
#ifndef HANG
    return 1
#endif
        ;
  return 0;
}
