/* Stays resident under qemu-arm and serves the requests of Board.java on its standard streams. */
#include <stdint.h>

enum { SYS_EXIT = 1, SYS_READ = 3, SYS_WRITE = 4, SYS_MMAP2 = 192 };
enum { MAP, WRITE, READ, CALL };

struct call {
    uint32_t core[4];
    uint32_t singles[16];
    uint32_t stack[32];
};

struct reply {
    uint32_t status;
    /* r4 to r11 and s16 to s31, which the callee must keep. Board.java knows their values. */
    uint32_t kept[24];
};

__attribute__((naked)) static int32_t system_call(uint32_t a, uint32_t b, uint32_t c, uint32_t number) {
    /* The last three arguments matter only to mmap2: fixed, private and anonymous. */
    __asm__("push {r4, r5, r7, lr}\n mov r7, r3\n movs r3, #0x32\n mvn r4, #0\n movs r5, #0\n svc 0\n"
            "pop {r4, r5, r7, pc}");
}

__attribute__((naked)) static void invoke(uint32_t entry, const struct call *call, struct reply *reply) {
    __asm__("push {r2, r4-r11, lr}\n vpush {s16-s31}\n sub sp, #128\n"
            "mov r12, r0\n add r3, r1, #16\n vldm r3!, {s0-s15}\n"
            "vldm r3!, {s16-s31}\n vstm sp, {s16-s31}\n vldm r3, {s16-s31}\n add r3, sp, #64\n vstm r3, {s16-s31}\n"
            "add r2, #4\n ldm r2!, {r4-r11}\n vldm r2, {s16-s31}\n ldm r1, {r0-r3}\n"
            "blx r12\n"
            "add sp, #128\n ldr r2, [sp, #64]\n stm r2!, {r0, r4-r11}\n vstm r2, {s16-s31}\n"
            "vpop {s16-s31}\n pop {r2, r4-r11, pc}");
}

static void transfer(uint32_t number, void *start, uint32_t size) {
    for (uint32_t done = 0; done < size;) {
        int32_t moved = system_call(number == SYS_WRITE, (uint32_t)start + done, size - done, number);
        if (moved <= 0) {
            system_call(moved != 0, 0, 0, SYS_EXIT);
        }
        done += moved;
    }
}

void _start(void) {
    for (;;) {
        struct { uint32_t command, address, size; } request;
        struct call call;
        struct reply reply;
        transfer(SYS_READ, &request, sizeof request);
        switch (request.command) {
        case MAP:
            system_call(request.address, request.size, 7, SYS_MMAP2);
            break;
        case WRITE:
        case READ:
            transfer(request.command == WRITE ? SYS_READ : SYS_WRITE, (void *)request.address, request.size);
            break;
        case CALL:
            transfer(SYS_READ, &call, sizeof call);
            transfer(SYS_READ, reply.kept, sizeof reply.kept);
            invoke(request.address, &call, &reply);
            transfer(SYS_WRITE, &reply, sizeof reply);
        }
    }
}
