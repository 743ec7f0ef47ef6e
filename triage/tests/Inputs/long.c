// One product, between so much mixing that Z3 cannot follow it to the result.
#define MIX a += b >> 3, b ^= c >> 7, c -= d >> 11, d += a >> 5;
#define TIMES4(X) X X X X
#define LONG TIMES4(TIMES4(TIMES4(MIX)))

typedef unsigned long word;
word f(word a, word b, word c, word d) {
  LONG a += b * -1000;
  LONG return a ^ b ^ c ^ d;
}
