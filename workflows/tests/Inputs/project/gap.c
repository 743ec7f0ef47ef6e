#include "gap.h"

_Static_assert(sizeof NAME == 6, "the build defines NAME");

__attribute__((noinline)) int gap(int A, int B) { return A - B; }

int sum(const int *Values, int Count) {
  int Sum = 0;
  while (Count--)
    Sum ^= Values[Count] * Sum + 1;
  return Sum;
}
