// Encodes a picture in each of stb's formats, decodes it again, and prints a
// hash of both. Fails if a lossless format does not give the picture back.

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { Width = 131, Height = 77, Channels = 3, Size = Width * Height * Channels };

static unsigned char Picture[Size], File[8 * Size];
static float Bright[Size];
static int Length;

static void append(void *Unused, void *Bytes, int Count) {
  memcpy(File + Length, Bytes, Count);
  Length += Count;
}

static unsigned hash(const unsigned char *Bytes, int Count) {
  unsigned Sum = 0;
  while (Count--)
    Sum = Sum * 31 + *Bytes++;
  return Sum;
}

static void decode(const char *Format, int IsLossless) {
  int X, Y, Found;
  unsigned char *Back = stbi_load_from_memory(File, Length, &X, &Y, &Found, Channels);
  if (!Back || X != Width || Y != Height || (IsLossless && memcmp(Back, Picture, Size)))
    exit(1);
  printf("%s %08x %08x\n", Format, hash(File, Length), hash(Back, Size));
  stbi_image_free(Back);
  Length = 0;
}

int main(void) {
  // Gradients, flat runs and noise, so that each encoder has choices to make.
  unsigned Noise = 1;
  for (int I = 0; I != Size; ++I) {
    int X = I / Channels % Width, Y = I / Channels / Width;
    Noise = Noise * 69069 + 1;
    Picture[I] = X < 40 ? X * Y + I % Channels : X < 90 ? Y / 8 * 25 : Noise >> 24;
    Bright[I] = Picture[I] / 64.0f;
  }
  stbi_write_png_to_func(append, 0, Width, Height, Channels, Picture, 0);
  decode("png", 1);
  stbi_write_bmp_to_func(append, 0, Width, Height, Channels, Picture);
  decode("bmp", 1);
  stbi_write_tga_to_func(append, 0, Width, Height, Channels, Picture);
  decode("tga", 1);
  stbi_write_jpg_to_func(append, 0, Width, Height, Channels, Picture, 80);
  decode("jpg", 0);
  stbi_write_hdr_to_func(append, 0, Width, Height, Channels, Bright);
  decode("hdr", 0);
}
