// Preloaded into a process on a CPU without GFNI, this carries out each VEX-encoded vgf2p8affineqb and
// vgf2p8affineinvqb that traps.
#define _GNU_SOURCE
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

enum { HALF = 16, REGISTERS = 16 };

// The XSAVE area of a signal frame keeps the two halves of the ymm registers apart.
enum { LOW_HALVES = 160, STATE_BITS = 512, HIGH_HALVES = 576, LOW_IN_USE = 2, HIGH_IN_USE = 4 };

typedef struct {
  uint8_t bytes[2 * HALF];
} Vector;

typedef struct {
  int size, destination, source;
  int matrix;              // a register, unless there is an address
  const uint8_t *address;
  uint8_t constant;
  bool inverts;
  const uint8_t *next;
} Instruction;

static long emulated;

static int64_t general(const greg_t *saved, int number) {
  static const int slots[REGISTERS] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                       REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
  return saved[slots[number]];
}

// Decodes the memory operand that starts with a ModRM byte, and moves `at` past it.
static const uint8_t *memory_operand(const uint8_t **at, const greg_t *saved, int index_high, int base_high) {
  int mode = **at >> 6, base = **at & 7;
  bool has_sib = base == 4;
  int64_t address = 0;
  ++*at;
  if (has_sib) {
    int sib = *(*at)++, index = (sib >> 3 & 7) | index_high;
    address = index == 4 ? 0 : general(saved, index) * (1 << (sib >> 6));
    base = sib & 7;
  }
  bool has_base = mode != 0 || base != 5;
  if (mode == 1) {
    address += (int8_t)*(*at)++;
  } else if (mode == 2 || !has_base) {
    int32_t displacement;
    memcpy(&displacement, *at, sizeof displacement);
    *at += sizeof displacement;
    address += displacement;
  }
  if (has_base) {
    address += general(saved, base | base_high);
  } else if (!has_sib) {
    address += (int64_t)(*at + 1);  // relative to the next instruction, which follows the constant
  }
  return (const uint8_t *)address;
}

// VEX.66.0F3A.W1 CE or CF /r ib
static bool decode(const greg_t *saved, Instruction *found) {
  const uint8_t *code = (const uint8_t *)saved[REG_RIP], *at = code + 4;
  if (code[0] != 0xc4 || (code[1] & 0x1f) != 3 || (code[2] & 0x83) != 0x81 || (code[3] & 0xfe) != 0xce) return false;
  int reg_high = code[1] & 0x80 ? 0 : 8, index_high = code[1] & 0x40 ? 0 : 8, base_high = code[1] & 0x20 ? 0 : 8;
  *found = (Instruction){.size = code[2] & 4 ? 2 * HALF : HALF,
                         .destination = (*at >> 3 & 7) | reg_high,
                         .source = ~code[2] >> 3 & 15,
                         .inverts = code[3] == 0xcf};
  if (*at >> 6 == 3) {
    found->matrix = (*at++ & 7) | base_high;
  } else {
    found->address = memory_operand(&at, saved, index_high, base_high);
  }
  found->constant = *at;
  found->next = at + 1;
  return true;
}

// Halves that are marked as unused count as zeros, whatever the frame holds.
static void mark_in_use(uint8_t *state, int halves, int bit) {
  if (!(state[STATE_BITS] & bit)) memset(state + halves, 0, REGISTERS * HALF);
  state[STATE_BITS] |= bit;
}

static Vector read_register(const uint8_t *state, int number) {
  Vector value;
  memcpy(value.bytes, state + LOW_HALVES + HALF * number, HALF);
  memcpy(value.bytes + HALF, state + HIGH_HALVES + HALF * number, HALF);
  return value;
}

static void write_register(uint8_t *state, int number, Vector value) {
  memcpy(state + LOW_HALVES + HALF * number, value.bytes, HALF);
  memcpy(state + HIGH_HALVES + HALF * number, value.bytes + HALF, HALF);
}

static uint8_t multiply(const uint8_t rows[8], uint8_t x) {
  uint8_t product = 0;
  for (int bit = 0; bit < 8; bit++) product |= __builtin_parity(rows[7 - bit] & x) << bit;
  return product;
}

static uint8_t field_product(uint8_t a, uint8_t b) {
  uint8_t product = 0;
  for (; b; b >>= 1, a = a << 1 ^ (a >> 7) * 0x1b) product ^= (b & 1) * a;
  return product;
}

// x to the power 254, which is 2 + 4 + ... + 128.
static uint8_t reciprocal(uint8_t x) {
  uint8_t power = 1;
  for (int i = 0; i < 7; i++) {
    x = field_product(x, x);
    power = field_product(power, x);
  }
  return power;
}

static void on_illegal_instruction(int number, siginfo_t *info, void *context) {
  (void)info;
  mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
  Instruction instruction;
  if (!decode(machine->gregs, &instruction)) {
    signal(number, SIG_DFL);  // the instruction traps again, and ends the process
    return;
  }
  uint8_t *state = (uint8_t *)machine->fpregs;
  mark_in_use(state, LOW_HALVES, LOW_IN_USE);
  mark_in_use(state, HIGH_HALVES, HIGH_IN_USE);
  Vector x = read_register(state, instruction.source), matrices = read_register(state, instruction.matrix);
  if (instruction.address) memcpy(matrices.bytes, instruction.address, instruction.size);
  Vector result = {{0}};
  for (int i = 0; i < instruction.size; i++) {
    uint8_t operand = instruction.inverts ? reciprocal(x.bytes[i]) : x.bytes[i];
    result.bytes[i] = multiply(matrices.bytes + (i & ~7), operand) ^ instruction.constant;
  }
  write_register(state, instruction.destination, result);
  machine->gregs[REG_RIP] = (greg_t)instruction.next;
  __atomic_fetch_add(&emulated, 1, __ATOMIC_RELAXED);
}

__attribute__((constructor)) static void install(void) {
  struct sigaction action = {.sa_sigaction = on_illegal_instruction, .sa_flags = SA_SIGINFO};
  sigaction(SIGILL, &action, NULL);
}

__attribute__((destructor)) static void report(void) {
  if (emulated > 0) fprintf(stderr, "emulated %ld GFNI instructions\n", emulated);
}
