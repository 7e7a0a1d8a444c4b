/* The benchmarks' loops in plain C, for an optimizing compiler to do what it can with. See CLoop.java. */
#include <math.h>
#include <stdint.h>

typedef uint8_t u8;

/* Every loop takes three arrays and a count, whether it needs them or not. */
#define LOOP(name, A, B, C) int name(A *restrict a, B *restrict b, C *restrict c, long n)

LOOP(rgbToGray, u8, u8, u8) {
  for (long i = 0; i < n; i++) b[i] = (77 * a[3 * i] + 150 * a[3 * i + 1] + 29 * a[3 * i + 2]) >> 8;
  return 0;
}

LOOP(rgbaToAbgr, u8, u8, u8) {
  for (long p = 0; p < 4 * n; p += 4) {
    u8 red = a[p], green = a[p + 1];
    a[p] = a[p + 3];
    a[p + 1] = a[p + 2];
    a[p + 2] = green;
    a[p + 3] = red;
  }
  return 0;
}

LOOP(complexMultiply, float, float, float) {
  for (long i = 0; i < n; i++) {
    c[2 * i] = a[2 * i] * b[2 * i] - a[2 * i + 1] * b[2 * i + 1];
    c[2 * i + 1] = a[2 * i] * b[2 * i + 1] + a[2 * i + 1] * b[2 * i];
  }
  return 0;
}

LOOP(hex, u8, u8, u8) {
  static const char digits[] = "0123456789abcdef";
  for (long i = 0; i < n; i++) {
    b[2 * i] = digits[a[i] >> 4];
    b[2 * i + 1] = digits[a[i] & 15];
  }
  return 0;
}

LOOP(upperCase, u8, u8, u8) {
  for (long i = 0; i < n; i++) b[i] = a[i] >= 'a' && a[i] <= 'z' ? a[i] - 32 : a[i];
  return 0;
}

LOOP(mixClipped, int16_t, int16_t, int16_t) {
  for (long i = 0; i < n; i++) {
    int sum = a[i] + b[i];
    c[i] = sum > INT16_MAX ? INT16_MAX : sum < INT16_MIN ? INT16_MIN : sum;
  }
  return 0;
}

LOOP(lengthSquared, float, float, u8) {
  for (long i = 0; i < n; i++) {
    float x = a[3 * i], y = a[3 * i + 1], z = a[3 * i + 2];
    b[i] = fmaf(z, z, fmaf(y, y, x * x));
  }
  return 0;
}

LOOP(reverseBits, u8, u8, u8) {
  for (long i = 0; i < n; i++) {
    int v = (a[i] & 0xF0) >> 4 | (a[i] & 0x0F) << 4;
    v = (v & 0xCC) >> 2 | (v & 0x33) << 2;
    b[i] = (v & 0xAA) >> 1 | (v & 0x55) << 1;
  }
  return 0;
}

LOOP(multiplyAdd, u8, u8, u8) {
  for (long i = 0; i < n; i++) c[i] ^= a[b[i]];
  return 0;
}

LOOP(crc32, uint32_t, u8, u8) {
  uint32_t crc = UINT32_MAX;
  for (long i = 0; i < n; i++) crc = a[(crc ^ b[i]) & 255] ^ crc >> 8;
  return (int)~crc;
}

LOOP(countAbove, int8_t, u8, u8) {
  int count = 0;
  for (long i = 0; i < n; i++) count += a[i] >= 20;
  return count;
}

LOOP(byteDot, int8_t, int8_t, u8) {
  uint32_t sum = 0;
  for (long i = 0; i < n; i++) sum += a[i] * b[i];
  return (int)sum;
}

LOOP(prefixSum, uint32_t, uint32_t, u8) {
  uint32_t sum = 0;
  for (long i = 0; i < n; i++) b[i] = sum += a[i];
  return 0;
}

LOOP(adler32, u8, u8, u8) {
  uint32_t low = 1, high = 0;
  for (long from = 0; from < n; from += 3800) {
    long to = n < from + 3800 ? n : from + 3800;
    for (long i = from; i < to; i++) high += low += a[i];
    low %= 65521;
    high %= 65521;
  }
  return (int)(high << 16 | low);
}

LOOP(hash, int8_t, u8, u8) {
  uint32_t hash = 1;
  for (long i = 0; i < n; i++) hash = 31 * hash + a[i];
  return (int)hash;
}

LOOP(argmax, int32_t, u8, u8) {
  int32_t max = INT32_MIN;
  int at = 0;
  for (long i = 0; i < n; i++) {
    if (a[i] > max) {
      max = a[i];
      at = (int)i;
    }
  }
  return at;
}

/* In the next two, the low six bits of the count are the taps. */
LOOP(fir, float, float, float) {
  long taps = n & 63;
  for (long i = 0; i < n >> 6; i++) {
    float sum = 0;
    for (long k = 0; k < taps; k++) sum += b[k] * a[i + k];
    c[i] = sum;
  }
  return 0;
}

enum { WIDTH = 256 };

static long within(long x, long last) { return x < 0 ? 0 : x > last ? last : x; }

LOOP(blur, float, float, float) {
  long taps = n & 63, radius = taps / 2, height = n >> 6, half = WIDTH * height;
  for (long y = 0; y < height; y++)
    for (long x = 0; x < WIDTH; x++) {
      float sum = 0;
      for (long k = 0; k < taps; k++) sum += b[k] * a[y * WIDTH + within(x + k - radius, WIDTH - 1)];
      c[y * WIDTH + x] = sum;
    }
  __builtin_memcpy(a + half, c, half * sizeof(float));
  for (long y = 0; y < height; y++)
    for (long x = 0; x < WIDTH; x++) {
      float sum = 0;
      for (long k = 0; k < taps; k++) sum += b[k] * a[half + within(y + k - radius, height - 1) * WIDTH + x];
      c[y * WIDTH + x] = sum;
    }
  return 0;
}

static int32_t toByte(int32_t sixteenths) {
  int32_t x = sixteenths >> 4;
  return x < 0 ? 0 : x > 255 ? 255 : x;
}

LOOP(argb3x3, uint32_t, int32_t, uint32_t) {
  for (long y = 1; y <= n; y++)
    for (long x = 1; x < WIDTH - 1; x++) {
      int32_t red = 0, green = 0, blue = 0;
      for (long dy = 0; dy < 3; dy++)
        for (long dx = 0; dx < 3; dx++) {
          uint32_t pixel = a[(y + dy - 1) * WIDTH + x + dx - 1];
          int32_t weight = b[3 * dy + dx];
          red += weight * (int32_t)(pixel >> 16 & 255);
          green += weight * (int32_t)(pixel >> 8 & 255);
          blue += weight * (int32_t)(pixel & 255);
        }
      c[y * WIDTH + x] = (a[y * WIDTH + x] & 0xFF000000) | toByte(red) << 16 | toByte(green) << 8 | toByte(blue);
    }
  return 0;
}

LOOP(productIjk, float, float, float) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) {
      float sum = 0;
      for (long k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
  return 0;
}

LOOP(productIkj, float, float, float) {
  for (long i = 0; i < n; i++)
    for (long k = 0; k < n; k++)
      for (long j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
  return 0;
}
