package dev.weft.targets.arm.isa;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Lays out instructions and, behind them, their constant data. The result needs no relocation. */
public final class Assembler {
    /** Of the whole and of its data, so that each constant suits any access. */
    public static final int ALIGNMENT = 8;

    private static final int ADR_REACH = 4095;

    /** A function and its constants. The instructions end at {@code codeSize}. */
    public record Image(ByteBuffer bytes, int codeSize, List<Insn> code) {}

    private final List<Insn> code;
    private final boolean near;
    private final Map<Long, Integer> labels = new HashMap<>();
    private int codeSize;

    private Assembler(List<Insn> code, boolean near) {
        this.code = code;
        this.near = near;
        for (Insn insn : code) {
            if (insn.encoding() == Pseudo.LABEL) {
                labels.put(insn.immediate(), codeSize);
            } else {
                codeSize += insn.encoding() == Pseudo.DATA_ADDRESS ? (near ? 4 : 16) : insn.length();
            }
        }
    }

    /** The only stand-ins left in the code are labels and data addresses. */
    public static Image assemble(List<Insn> code, byte[] data) {
        Assembler assembler = new Assembler(code, true);
        if (assembler.dataStart() + data.length > ADR_REACH) {
            assembler = new Assembler(code, false);
        }
        List<Insn> resolved = assembler.resolve();
        ByteBuffer bytes =
                ByteBuffer.allocate(assembler.dataStart() + data.length).order(ByteOrder.LITTLE_ENDIAN);
        for (Insn insn : resolved) {
            int bits = insn.bits();
            if (insn.length() == 4) {
                bytes.putShort((short) (bits >> 16));
            }
            bytes.putShort((short) bits);
        }
        return new Image(
                bytes.put(assembler.dataStart(), data).clear().asReadOnlyBuffer(), assembler.codeSize, resolved);
    }

    private int dataStart() {
        return Math.ceilDiv(codeSize, ALIGNMENT) * ALIGNMENT;
    }

    private List<Insn> resolve() {
        List<Insn> resolved = new ArrayList<>();
        int address = 0;
        for (Insn insn : code) {
            for (Insn real : resolve(insn, address)) {
                resolved.add(real);
                address += real.length();
            }
        }
        return resolved;
    }

    private List<Insn> resolve(Insn insn, int address) {
        if (insn.encoding() == Pseudo.DATA_ADDRESS) {
            return dataAddress(insn.register(0), dataStart() + insn.immediate() - ((address + 4) & ~3));
        }
        if (insn.isBranch()) {
            return List.of(insn.with((long) Objects.requireNonNull(labels.get(insn.immediate())) - address));
        }
        return insn.encoding() == Pseudo.LABEL ? List.of() : List.of(insn);
    }

    private List<Insn> dataAddress(Register to, long distance) {
        if (near) {
            return List.of(Core.ADR.of(to).with(distance));
        }
        return List.of(
                Core.ADR.of(to),
                Core.MOVW.of(Register.IP).with(distance & 0xffff),
                Core.MOVT.of(Register.IP).with(distance >> 16),
                Core.ADD.of(to, to, Register.IP));
    }
}
