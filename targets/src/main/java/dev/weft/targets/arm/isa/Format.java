package dev.weft.targets.arm.isa;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The syntax and the bits of an instruction. In the syntax, {@code <Qn>} is a {@link Field} that is read, and a mark in
 * front of its name gives it another {@link Role}. {@code #} is the size in bits, {@code %} twice that, {@code ?} the
 * condition, and {@code $}
 * the immediate.
 *
 * @param bits with every field zero, and the first halfword on top
 * @param sizes the lane sizes that the instruction has, in bytes
 * @param sizeAt where the logarithm of the size goes, or {@link #NOWHERE}
 */
public record Format(String syntax, List<Slot> slots, int bits, List<Integer> sizes, int sizeAt, Immediate immediate) {
    static final int NOWHERE = -1;
    static final Pattern SLOT = Pattern.compile("<([=&+@]?)(\\w+)>");

    public enum Role {
        READ,
        /** {@code =} */
        WRITE,
        /** {@code &}: written, and never the same register as one that is read. */
        WRITE_EARLY,
        /** {@code +} */
        UPDATE,
        /** {@code @}: the base of an address, to which the immediate is the offset. */
        BASE
    }

    public record Slot(Field field, Role role) {}

    static Format row(String syntax, int bits) {
        List<Slot> slots = SLOT.matcher(syntax)
                .results()
                .map(match -> new Slot(Field.valueOf(match.group(2)), role(match.group(1))))
                .toList();
        return new Format(syntax, slots, bits, List.of(4), NOWHERE, Immediate.NONE);
    }

    Format sized(int at, int... bytes) {
        return new Format(syntax, slots, bits, Arrays.stream(bytes).boxed().toList(), at, immediate);
    }

    Format with(Immediate kind) {
        return new Format(syntax, slots, bits, sizes, sizeAt, kind);
    }

    private static Role role(String mark) {
        return switch (mark) {
            case "=" -> Role.WRITE;
            case "&" -> Role.WRITE_EARLY;
            case "+" -> Role.UPDATE;
            case "@" -> Role.BASE;
            default -> Role.READ;
        };
    }
}
