int other(int a) { return a + 1; }

int distance(const int *values, int count, int base) {
  int sum = 0;
  for (int index = 0; index < count; ++index)
    sum = sum * 3 + (values[index] ^ base);
#ifdef SUBTRACT
  return sum - base;
#else
  return sum;
#endif
}
