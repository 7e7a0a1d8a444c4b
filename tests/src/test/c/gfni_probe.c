// Runs vgf2p8affineqb with each kind of operand, and fails unless it rotates left by 2 and XORs with 0xaa.
// Then it has vgf2p8affineinvqb compute the start of AES's S-box.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define ROTATE 4647715923615551520u

// The zeros on both sides catch a wrong address.
__attribute__((used)) static const uint64_t matrices[64] = {[32] = ROTATE, ROTATE, ROTATE, ROTATE};
static uint8_t in[32], out[32];
static int failures;

static void check(const char *instruction, int size) {
  for (int i = 0; i < 32; i++) {
    uint8_t expected = i < size ? (in[i] << 2 | in[i] >> 6) ^ 0xaa : 0;
    if (out[i] != expected) {
      printf("%s: byte %d is %02x, not %02x\n", instruction, i, out[i], expected);
      failures++;
    }
  }
  memset(out, 0, sizeof out);
}

// The source is register 9 and the matrix is in register 12. rax and r13 point at it, r10 is 4 and r11 is 64.
#define RUN(size, operands, result)                                             \
  __asm__ volatile("vmovdqu %1, %%ymm9\n"                                       \
                   "lea matrices+256(%%rip), %%rax\n"                           \
                   "mov %%rax, %%r13\n"                                         \
                   "mov $4, %%r10\n"                                            \
                   "mov $64, %%r11\n"                                           \
                   "vmovdqu (%%rax), %%ymm12\n"                                 \
                   "vpcmpeqb %%ymm1, %%ymm1, %%ymm1\n"                          \
                   "vgf2p8affineqb $0xaa, " operands "\n"                       \
                   "vmovdqu " result ", %0\n"                                   \
                   : "=m"(out)                                                  \
                   : "m"(in)                                                    \
                   : "rax", "r10", "r11", "r13", "xmm1", "xmm9", "xmm12");      \
  check(operands, size)

static void check_s_box(void) {
  static const uint8_t expected[16] = {0x63, 0x7c, 0x77, 0x7b, 0xf2, 0x6b, 0x6f, 0xc5,
                                       0x30, 0x01, 0x67, 0x2b, 0xfe, 0xd7, 0xab, 0x76};
  static const uint64_t matrix[2] = {0xf1e3c78f1f3e7cf8, 0xf1e3c78f1f3e7cf8};
  for (int i = 0; i < 16; i++) in[i] = i;
  __asm__ volatile("vmovdqu %1, %%xmm9\n"
                   "vgf2p8affineinvqb $0x63, %2, %%xmm9, %%xmm1\n"
                   "vmovdqu %%xmm1, %0\n"
                   : "=m"(out)
                   : "m"(in), "m"(matrix)
                   : "xmm1", "xmm9");
  if (memcmp(out, expected, sizeof expected) != 0) {
    puts("vgf2p8affineinvqb does not give the S-box");
    failures++;
  }
}

int main(void) {
  for (int first = 0; first < 256; first += 32) {
    for (int i = 0; i < 32; i++) in[i] = first + i;
    RUN(32, "%%ymm12, %%ymm9, %%ymm1", "%%ymm1");
    RUN(32, "%%ymm12, %%ymm9, %%ymm9", "%%ymm9");
    RUN(16, "%%xmm12, %%xmm9, %%xmm1", "%%ymm1");
    RUN(32, "(%%rax), %%ymm9, %%ymm1", "%%ymm1");
    RUN(32, "(%%r13), %%ymm9, %%ymm1", "%%ymm1");
    RUN(32, "-32(%%rax,%%r10,8), %%ymm9, %%ymm1", "%%ymm1");
    RUN(32, "matrices+256(%%rip), %%ymm9, %%ymm1", "%%ymm1");
    RUN(32, "-256(%%r13,%%r11,4), %%ymm9, %%ymm1", "%%ymm1");
  }
  check_s_box();
  return failures != 0;
}
