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
