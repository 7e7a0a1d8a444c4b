/* Calls com.acme.Dsp.mix on a Cortex-M55. It prints through semihosting, which a debug probe or QEMU serves. */
#include "mix.h"

enum { SAMPLES = 7, SYS_WRITE0 = 0x04, SYS_EXIT = 0x18, APPLICATION_EXIT = 0x20026 };

static int16_t music[SAMPLES] = {0, 100, -100, 30000, -30000, 7, 1};
static int16_t voice[SAMPLES] = {10, 20, 30, 20000, -20000, -14, 2};

static void semihost(int operation, const void *argument) {
    register int r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static void print(const char *label, int number) {
    char text[] = "       \n", *digit = text + 7;
    int rest = number < 0 ? -number : number;
    do {
        *--digit = '0' + rest % 10;
    } while (rest /= 10);
    if (number < 0) *--digit = '-';
    semihost(SYS_WRITE0, label);
    semihost(SYS_WRITE0, digit);
}

void _start(void) {
    print("status ", mix(music, SAMPLES, voice, SAMPLES));
    /* Java would throw at the last sample, so this call changes nothing. */
    print("status ", mix(music, SAMPLES, voice, SAMPLES - 1));
    for (int i = 0; i < SAMPLES; i++) print("", music[i]);
    semihost(SYS_EXIT, (void *)APPLICATION_EXIT);
}
