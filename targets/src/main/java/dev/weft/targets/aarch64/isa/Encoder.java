package dev.weft.targets.aarch64.isa;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction.Form;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Turns an instruction and its register numbers into machine words. Graal's assembler lacks several of these
 * instructions, and has a method for each of the others where a table will do.
 */
public final class Encoder {
    /** x8 and x9, which HotSpot keeps from the register allocator for sequences like these. */
    public static final int SCRATCH = 8;

    private static final int SECOND_SCRATCH = 9;
    private static final int STACK_POINTER = 31;

    private static final int BIT = 0x2ea01c00;
    private static final int BIF = 0x2ee01c00;
    private static final int ADD_IMMEDIATE = 0x91000000;
    private static final int SUB_IMMEDIATE = 0xd1000000;
    private static final int ADD_SIGNED_WORD = 0x8b20c000;
    private static final int MOVZ_WORD = 0x52800000;
    private static final int MOVK_WORD_HIGH = 0x72a00000;
    private static final int TST_ONE_BIT = 0xf240001f;
    private static final int CSEL_NE = 0x9a801000;

    private final IntConsumer code;

    public Encoder(IntConsumer code) {
        this.code = code;
    }

    /**
     * If a tied operand is not in the result's register, it is copied there first, so no other operand may be there.
     *
     * @param pointer the general register with the stream's pointer or the constant's address, if there is one
     */
    public void encode(Form form, List<Integer> outputs, List<Integer> operands, int pointer) {
        NeonOpcode opcode = NeonOpcode.of(form);
        Address address = form.address();
        int offset = address == null ? 0 : address.offset();
        List<Integer> data = outputs.isEmpty() ? operands : outputs;
        switch (opcode.op().layout) {
            case SINGLE -> single(opcode, data.getFirst(), pointer, offset);
            case PAIR -> pair(opcode, data, pointer, offset);
            case STRUCTURE -> {
                requireConsecutive(data);
                emit(head(opcode) | size(opcode.lane()) << 10, data.getFirst(), base(pointer, offset), 0);
            }
            case GUARDED -> {
                if (opcode.op() == Neon.ST1_NEXT) {
                    packed(opcode, operands, pointer, offset);
                } else {
                    guarded(opcode, form.immediate(), operands, pointer, offset);
                }
            }
            default -> compute(opcode, form.immediate(), outputs.getFirst(), operands);
        }
    }

    /** Whether {@code ldp} and {@code stp} can hold an offset. */
    public static boolean reachesPair(int offset) {
        return offset % 16 == 0 && offset >= -1024 && offset < 1024;
    }

    /** Whether {@code movi} can set lanes of a type to a value. */
    public static boolean isImmediate(Type lane, long value) {
        long bits = lane.unsigned(value);
        return lane.bytes() <= 4 && bits >>> (8 * lowestByte(bits)) < 256;
    }

    private void compute(NeonOpcode opcode, long immediate, int result, List<Integer> operands) {
        if (opcode.op() == Neon.BSL) {
            select(opcode, result, operands.get(0), operands.get(1), operands.get(2));
            return;
        }
        List<Integer> sources = operands;
        if (opcode.isTied()) {
            sources = operands.subList(1, operands.size());
            if (result != operands.getFirst() && sources.contains(result)) {
                throw new IllegalArgumentException(opcode.mnemonic() + " would overwrite v" + result + " too early");
            }
            move(opcode, result, operands.getFirst());
        }
        int first = sources.isEmpty() ? 0 : sources.getFirst();
        int last = sources.size() < 2 ? 0 : sources.getLast();
        emit(head(opcode) | fields(opcode, immediate, sources), result, first, last);
        if (opcode.op() == Neon.AESE_AESMC || opcode.op() == Neon.AESD_AESIMC) {
            Neon mix = opcode.op() == Neon.AESE_AESMC ? Neon.AESMC : Neon.AESIMC;
            emit(head(mix.on(Type.I8)), result, result, 0);
        }
    }

    private static int fields(NeonOpcode opcode, long immediate, List<Integer> sources) {
        Type lane = opcode.lane();
        int number = (int) immediate;
        return switch (opcode.op().layout) {
            case LANES, ACROSS, LONG, WIDE, NARROW -> (lane.isFloat() ? size(lane) - 2 : size(lane)) << 22;
            case LEFT_SHIFT, LONG_SHIFT -> (lane.bits() + number) << 16;
            case RIGHT_SHIFT, NARROW_SHIFT -> (2 * lane.bits() - number) << 16;
            case EXTRACT -> number << 11;
            case ELEMENT -> element(lane, number);
            case INSERT -> element(lane, number / 16) | ((number % 16) * lane.bytes()) << 11;
            case TABLE -> {
                requireConsecutive(sources.subList(0, sources.size() - 1));
                yield (sources.size() - 2) << 13;
            }
            case IMMEDIATE -> {
                int position = lowestByte(lane.unsigned(immediate));
                int value = (number >>> (8 * position)) & 255;
                int mode = (lane == Type.I8 ? 14 : lane == Type.I16 ? 8 : 0) + 2 * position;
                yield (value >> 5) << 16 | mode << 12 | (value & 31) << 5;
            }
            case SINGLE, PAIR, STRUCTURE, GUARDED -> throw new IllegalArgumentException(opcode + " has an address");
        };
    }

    private void select(NeonOpcode opcode, int result, int mask, int ifTrue, int ifFalse) {
        if (result == ifFalse) {
            emit(BIT | q(opcode), result, ifTrue, mask);
        } else if (result == ifTrue) {
            emit(BIF | q(opcode), result, ifFalse, mask);
        } else {
            move(opcode, result, mask);
            emit(head(opcode), result, ifTrue, ifFalse);
        }
    }

    private void move(NeonOpcode user, int to, int from) {
        if (to != from) {
            boolean whole = user.q() || !user.op().layout.keepsHalvesApart();
            emit(head(Neon.ORR.on(Type.I8).withQ(whole)), to, from, from);
        }
    }

    private void single(NeonOpcode opcode, int data, int pointer, int offset) {
        int bytes = opcode.lane().bytes();
        int unscaled = opcode.op().bits | (bytes == 16 ? 1 << 23 : size(opcode.lane()) << 30);
        int scaled = unscaled | 1 << 24;
        if (offset >= 0 && offset % bytes == 0 && offset / bytes < 4096) {
            emit(scaled | (offset / bytes) << 10, data, pointer, 0);
        } else if (offset >= -256 && offset < 256) {
            emit(unscaled | (offset & 511) << 12, data, pointer, 0);
        } else {
            emit(scaled, data, base(pointer, offset), 0);
        }
    }

    private void pair(NeonOpcode opcode, List<Integer> data, int pointer, int offset) {
        int held = reachesPair(offset) ? offset : 0;
        int word = opcode.op().bits | (held / 16 & 127) << 15 | data.get(1) << 10;
        emit(word, data.get(0), base(pointer, offset - held), 0);
    }

    /**
     * NEON has no masked store, and a branch for each lane would be mispredicted. So every lane is stored, and those
     * that are switched off go to the unused bytes under the stack pointer.
     */
    private void guarded(NeonOpcode opcode, long lanes, List<Integer> operands, int pointer, int offset) {
        int bytes = opcode.lane().bytes();
        emit(SUB_IMMEDIATE | 16 << 10, SECOND_SCRATCH, STACK_POINTER, 0);
        for (int at = 0; at < NeonOpcode.SIZE; at += bytes) {
            if ((lanes >> (at / bytes) & 1) != 0) {
                int address = base(pointer, offset + at);
                emit(TST_ONE_BIT | (-4 * at & 63) << 16, 0, operands.get(1), 0);
                emit(CSEL_NE, SCRATCH, address, SECOND_SCRATCH);
                emit(opcode.op().bits | storedElement(at, bytes), operands.get(0), SCRATCH, 0);
            }
        }
    }

    /** Each store moves its address on, and the next lane takes that over if this one was switched on. */
    private void packed(NeonOpcode opcode, List<Integer> operands, int pointer, int offset) {
        int bytes = opcode.lane().bytes();
        int width = Math.min(size(opcode.lane()), 2) << 14;
        emit(ADD_IMMEDIATE, SECOND_SCRATCH, base(pointer, offset), 0);
        for (int at = 0; at < NeonOpcode.SIZE; at += bytes) {
            emit(SUB_IMMEDIATE | 16 << 10, SCRATCH, STACK_POINTER, 0);
            emit(TST_ONE_BIT | (-4 * at & 63) << 16, 0, operands.get(1), 0);
            emit(CSEL_NE, SCRATCH, SECOND_SCRATCH, SCRATCH);
            emit(opcode.op().bits | width | storedElement(at, bytes), operands.get(0), SCRATCH, 0);
            emit(CSEL_NE, SECOND_SCRATCH, SCRATCH, SECOND_SCRATCH);
        }
    }

    private static int storedElement(int at, int bytes) {
        return (at / 8) << 30 | (bytes == 8 ? 1 : at % 8) << 10;
    }

    /** A register that holds the sum of a pointer and an offset. */
    private int base(int pointer, int offset) {
        if (offset == 0) {
            return pointer;
        }
        if (offset > -4096 && offset < 4096) {
            emit((offset > 0 ? ADD_IMMEDIATE : SUB_IMMEDIATE) | Math.abs(offset) << 10, SCRATCH, pointer, 0);
        } else {
            emit(MOVZ_WORD | (offset & 0xffff) << 5, SCRATCH, 0, 0);
            emit(MOVK_WORD_HIGH | (offset >>> 16) << 5, SCRATCH, 0, 0);
            emit(ADD_SIGNED_WORD, SCRATCH, pointer, SCRATCH);
        }
        return SCRATCH;
    }

    private void emit(int word, int d, int n, int m) {
        code.accept(word | m << 16 | n << 5 | d);
    }

    private static int head(NeonOpcode opcode) {
        return opcode.op().bits | q(opcode);
    }

    private static int q(NeonOpcode opcode) {
        return opcode.q() ? 1 << 30 : 0;
    }

    private static int size(Type lane) {
        return Integer.numberOfTrailingZeros(lane.bytes());
    }

    private static int element(Type lane, int index) {
        return ((2 * index + 1) * lane.bytes()) << 16;
    }

    private static int lowestByte(long value) {
        return value == 0 ? 0 : Long.numberOfTrailingZeros(value) / 8;
    }

    private static void requireConsecutive(List<Integer> registers) {
        for (int i = 1; i < registers.size(); i++) {
            if (registers.get(i) != registers.getFirst() + i) {
                throw new IllegalArgumentException("the registers " + registers + " are not consecutive");
            }
        }
    }
}
