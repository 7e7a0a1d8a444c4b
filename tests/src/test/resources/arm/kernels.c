/* The methods of Kernels.java for a C compiler, with the same arguments as Weft gives them. It may assume more:
 * that no arrays overlap, and that no index is out of bounds. */
#include <stdint.h>

typedef uint8_t u8;
#define ARRAY(type, name) type *restrict name, int name##_length
#define EACH(n) for (int i = 0; i < (n); i++)
#define fma __builtin_fmaf

static const char hex_digits[] = "0123456789abcdef";
static const char base64_digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
u8 gf_product[256][256];

void rgbToGray(ARRAY(u8, rgb), ARRAY(u8, gray), int n) {
    EACH(n) gray[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}
void argbToRgb(ARRAY(uint32_t, argb), ARRAY(u8, rgb)) {
    EACH(argb_length) {
        rgb[3 * i] = argb[i] >> 16;
        rgb[3 * i + 1] = argb[i] >> 8;
        rgb[3 * i + 2] = argb[i];
    }
}
void rgbaToAbgrInPlace(ARRAY(u8, pixels)) {
    EACH(pixels_length / 4) {
        u8 *p = pixels + 4 * i, r = p[0], g = p[1], b = p[2], a = p[3];
        p[0] = a, p[1] = b, p[2] = g, p[3] = r;
    }
}
void alphaChannel(ARRAY(u8, rgba), ARRAY(u8, alpha), int n) { EACH(n) alpha[i] = rgba[4 * i + 3]; }
void splitStereo(ARRAY(int16_t, pcm), ARRAY(float, left), ARRAY(float, right), int n) {
    EACH(n) left[i] = pcm[2 * i] * (1.f / 32768), right[i] = pcm[2 * i + 1] * (1.f / 32768);
}
void midAndSide(ARRAY(int16_t, pcm), ARRAY(int16_t, mid), ARRAY(int16_t, side), int n) {
    EACH(n) mid[i] = (pcm[2 * i] + pcm[2 * i + 1]) >> 1, side[i] = (pcm[2 * i] - pcm[2 * i + 1]) >> 1;
}
void joinStereo(ARRAY(int16_t, left), ARRAY(int16_t, right), ARRAY(int16_t, pcm), int n) {
    EACH(n) pcm[2 * i] = left[i], pcm[2 * i + 1] = right[i];
}
void complexMultiply(ARRAY(float, a), ARRAY(float, b), ARRAY(float, c), int n) {
    EACH(n) {
        c[2 * i] = a[2 * i] * b[2 * i] - a[2 * i + 1] * b[2 * i + 1];
        c[2 * i + 1] = a[2 * i] * b[2 * i + 1] + a[2 * i + 1] * b[2 * i];
    }
}
void bigEndianInts(ARRAY(u8, in), int offset, ARRAY(uint32_t, out), int n) {
    in += offset;
    EACH(n) out[i] = (uint32_t)in[4 * i] << 24 | in[4 * i + 1] << 16 | in[4 * i + 2] << 8 | in[4 * i + 3];
}
void hex(ARRAY(u8, in), ARRAY(u8, out)) {
    EACH(in_length) out[2 * i] = hex_digits[in[i] >> 4], out[2 * i + 1] = hex_digits[in[i] & 15];
}
void base64(ARRAY(u8, in), ARRAY(u8, out), int groups) {
    EACH(groups) {
        int bits = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
        for (int k = 0; k < 4; k++) out[4 * i + k] = base64_digits[bits >> (18 - 6 * k) & 63];
    }
}
void upperCase(ARRAY(u8, in), ARRAY(u8, out)) { EACH(in_length) out[i] = in[i] >= 'a' && in[i] <= 'z' ? in[i] - 32 : in[i]; }
void leakyRelu(ARRAY(float, in), ARRAY(float, out)) { EACH(in_length) out[i] = in[i] > 0 ? in[i] : in[i] * 0.01f; }
void mixClipped(ARRAY(int16_t, a), ARRAY(int16_t, b), ARRAY(int16_t, out)) {
    EACH(out_length) {
        int sum = a[i] + b[i];
        out[i] = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
    }
}
void copyOpaque(ARRAY(int32_t, sprite), ARRAY(int32_t, screen)) { EACH(sprite_length) if (sprite[i] < 0) screen[i] = sprite[i]; }
void countAbove(ARRAY(u8, samples), int threshold, int *result) {
    int count = 0;
    EACH(samples_length) count += samples[i] > threshold;
    *result = count;
}
void complexAccumulate(ARRAY(float, a), ARRAY(float, b), ARRAY(float, sum), int n) {
    EACH(n) {
        float ar = a[2 * i], ai = a[2 * i + 1], br = b[2 * i], bi = b[2 * i + 1];
        sum[2 * i] = fma(-ai, bi, fma(ar, br, sum[2 * i]));
        sum[2 * i + 1] = fma(ai, br, fma(ar, bi, sum[2 * i + 1]));
    }
}
void lengthSquared(ARRAY(float, xyz), ARRAY(float, out), int n) {
    EACH(n) {
        float x = xyz[3 * i], y = xyz[3 * i + 1], z = xyz[3 * i + 2];
        out[i] = fma(z, z, fma(y, y, x * x));
    }
}
void dot(ARRAY(float, a), ARRAY(float, b), float *result) {
    float sum = 0;
    EACH(a_length) sum += a[i] * b[i];
    *result = sum;
}
void rotateXor(ARRAY(u8, in), ARRAY(u8, out)) { EACH(in_length) out[i] = (in[i] << 2 ^ in[i] >> 6) ^ 0xAA; }
void reverseBits(ARRAY(u8, in), ARRAY(u8, out)) {
    EACH(in_length) {
        int v = in[i];
        v = (v & 0xF0) >> 4 | (v & 0x0F) << 4;
        v = (v & 0xCC) >> 2 | (v & 0x33) << 2;
        out[i] = (v & 0xAA) >> 1 | (v & 0x55) << 1;
    }
}
void xorOfRotations(ARRAY(u8, in), ARRAY(u8, out)) {
    EACH(in_length) {
        int sum = in[i];
        for (int r = 1; r <= 4; r++) sum ^= in[i] << r | in[i] >> (8 - r);
        out[i] = sum ^ 0x63;
    }
}
void gfMultiplyAdd(int coefficient, ARRAY(u8, in), ARRAY(u8, parity)) { EACH(in_length) parity[i] ^= gf_product[coefficient][in[i]]; }
void addInts(ARRAY(uint32_t, a), ARRAY(uint32_t, b), ARRAY(uint32_t, c)) { EACH(c_length) c[i] = a[i] + b[i]; }
void axpy(float a, ARRAY(float, x), ARRAY(float, y), ARRAY(float, z)) { EACH(z_length) z[i] = fma(a, x[i], y[i]); }
