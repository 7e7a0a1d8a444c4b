// The loops that ModelCommand compares, in plain C. Each has the name of its Java twin, and runs n iterations.
#include <stdint.h>

#define IN const *restrict
#define OUT *restrict
#define EACH for (long i = 0; i < n; i++)

typedef uint8_t u8;
typedef int16_t i16;
typedef uint32_t u32;

void rgbToGray(u8 IN rgb, u8 OUT gray, long n) {
  EACH gray[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

void argbToRgb(u32 IN argb, u8 OUT rgb, long n) {
  EACH {
    rgb[3 * i] = argb[i] >> 16;
    rgb[3 * i + 1] = argb[i] >> 8;
    rgb[3 * i + 2] = argb[i];
  }
}

void rgbaToAbgrInPlace(u8 OUT p, long n) {
  EACH {
    u8 r = p[4 * i], g = p[4 * i + 1];
    p[4 * i] = p[4 * i + 3];
    p[4 * i + 1] = p[4 * i + 2];
    p[4 * i + 2] = g;
    p[4 * i + 3] = r;
  }
}

void alphaChannel(u8 IN rgba, u8 OUT alpha, long n) { EACH alpha[i] = rgba[4 * i + 3]; }

void splitStereo(i16 IN pcm, float OUT left, float OUT right, long n) {
  EACH {
    left[i] = pcm[2 * i] * (1.f / 32768);
    right[i] = pcm[2 * i + 1] * (1.f / 32768);
  }
}

void joinStereo(i16 IN left, i16 IN right, i16 OUT pcm, long n) {
  EACH {
    pcm[2 * i] = left[i];
    pcm[2 * i + 1] = right[i];
  }
}

void complexMultiply(float IN a, float IN b, float OUT c, long n) {
  EACH {
    c[2 * i] = a[2 * i] * b[2 * i] - a[2 * i + 1] * b[2 * i + 1];
    c[2 * i + 1] = a[2 * i] * b[2 * i + 1] + a[2 * i + 1] * b[2 * i];
  }
}

void bigEndianInts(u8 IN in, u32 OUT out, long n) {
  EACH out[i] = (u32)in[4 * i] << 24 | in[4 * i + 1] << 16 | in[4 * i + 2] << 8 | in[4 * i + 3];
}

void hex(u8 IN in, u8 OUT out, long n) {
  static const char digits[] = "0123456789abcdef";
  EACH {
    out[2 * i] = digits[in[i] >> 4];
    out[2 * i + 1] = digits[in[i] & 15];
  }
}

void base64(u8 IN in, u8 OUT out, long n) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  EACH {
    int bits = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
    for (int k = 0; k < 4; k++) out[4 * i + k] = digits[bits >> (18 - 6 * k) & 63];
  }
}

void upperCase(u8 IN in, u8 OUT out, long n) { EACH out[i] = in[i] >= 'a' && in[i] <= 'z' ? in[i] - 32 : in[i]; }

void leakyRelu(float IN in, float OUT out, long n) { EACH out[i] = in[i] > 0 ? in[i] : in[i] * 0.01f; }

void mixClipped(i16 IN a, i16 IN b, i16 OUT out, long n) {
  EACH {
    int sum = a[i] + b[i];
    out[i] = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
  }
}

void copyOpaque(int IN sprite, int OUT screen, long n) {
  EACH if (sprite[i] < 0) screen[i] = sprite[i];
}

int countAbove(u8 IN samples, u8 threshold, long n) {
  int count = 0;
  EACH count += samples[i] > threshold;
  return count;
}

void complexAccumulate(float IN a, float IN b, float OUT sum, long n) {
  EACH {
    float ar = a[2 * i], ai = a[2 * i + 1], br = b[2 * i], bi = b[2 * i + 1];
    sum[2 * i] = __builtin_fmaf(-ai, bi, __builtin_fmaf(ar, br, sum[2 * i]));
    sum[2 * i + 1] = __builtin_fmaf(ai, br, __builtin_fmaf(ar, bi, sum[2 * i + 1]));
  }
}

void lengthSquared(float IN xyz, float OUT out, long n) {
  EACH {
    float x = xyz[3 * i], y = xyz[3 * i + 1], z = xyz[3 * i + 2];
    out[i] = __builtin_fmaf(z, z, __builtin_fmaf(y, y, x * x));
  }
}

float dot(float IN a, float IN b, long n) {
#pragma clang fp reassociate(on) contract(fast)
  float sum = 0;
  EACH sum += a[i] * b[i];
  return sum;
}

void rotateXor(u8 IN in, u8 OUT out, long n) { EACH out[i] = (in[i] << 2 ^ in[i] >> 6) ^ 0xAA; }

void reverseBits(u8 IN in, u8 OUT out, long n) {
  EACH {
    int v = (in[i] & 0xF0) >> 4 | (in[i] & 0x0F) << 4;
    v = (v & 0xCC) >> 2 | (v & 0x33) << 2;
    out[i] = (v & 0xAA) >> 1 | (v & 0x55) << 1;
  }
}

void xorOfRotations(u8 IN in, u8 OUT out, long n) {
  EACH {
    int sum = in[i];
    for (int r = 1; r <= 4; r++) sum ^= in[i] << r | in[i] >> (8 - r);
    out[i] = sum ^ 0x63;
  }
}

void multiplyAddRow(u8 IN row, u8 IN in, u8 OUT parity, long n) { EACH parity[i] ^= row[in[i]]; }

u32 crc32(u32 IN table, u8 IN data, long n) {
  u32 crc = -1;
  EACH crc = table[(crc ^ data[i]) & 255] ^ crc >> 8;
  return ~crc;
}

void addInts(u32 IN a, u32 IN b, u32 OUT c, long n) { EACH c[i] = a[i] + b[i]; }

void axpy(float a, float IN x, float IN y, float OUT z, long n) { EACH z[i] = __builtin_fmaf(a, x[i], y[i]); }
