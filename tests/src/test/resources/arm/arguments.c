/* A C compiler's idea of the calling convention, and the overlaps that only C can make. The exit status tells which
 * check failed. */
#include "add.h"
#include "many.h"

static int32_t in[3] = {-1, 2, 4}, out[3], words[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};

static int check(void) {
    uint8_t result = 9;
    if (many(0.5f, 2.25, -3, 5LL << 30, 2.f, in, 3, 60000, 7LL << 17, 0, out, 3, -100, &result) != WEFT_OK) return 1;
    if (out[2] != 4 + 5 - 3 + 5 + 60000 + 7 - 100 || result != 1) return 2;

    if (add(words, 4, words, 4, words + 3, 4) != WEFT_OVERLAP) return 3;
    if (add(words + 3, 4, words + 8, 4, words, 4) != WEFT_OVERLAP) return 4;
    if (add(words, 4, words + 4, -4, words + 8, 4) != WEFT_WOULD_THROW) return 5;
    if (add(words, 4, 0, 0, words + 8, 4) != WEFT_WOULD_THROW) return 6;
    if (add(words, 3, words + 4, 4, words + 8, 4) != WEFT_WOULD_THROW) return 7;
    for (int i = 0; i < 12; i++) {
        if (words[i] != i + 1) return 8;
    }

    /* Inputs may overlap each other, an output may touch an input, and it may be one. */
    if (add(words, 4, words + 1, 4, words + 5, 4) != WEFT_OK || words[8] != 4 + 5 || words[9] != 10) return 9;
    if (add(words, 4, words, 4, words, 4) != WEFT_OK || words[3] != 8) return 10;
    return 0;
}

void _start(void) {
    __asm__ volatile("mov r0, %0\n movs r7, #1\n svc 0" : : "r"(check()) : "r0");
}
