package dev.weft.targets.aarch64.select;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.aarch64.isa.Neon;
import dev.weft.targets.aarch64.isa.NeonOpcode;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Folds extensions into the arithmetic that uses them. Java promotes before it computes, and NEON can do both at once.
 *
 * <pre>
 * add (mul (uxtl r), 77), (mul (uxtl g), 150)    umlal (umull r, 77), g, 150
 * </pre>
 */
final class Widening {
    /** Half of a register's lanes, extended to twice their width. */
    private record Extension(Value register, Type lane, boolean upper, boolean signed) {
        NeonOpcode opcode(Neon ifSigned, Neon ifUnsigned) {
            return (signed ? ifSigned : ifUnsigned).on(lane).withQ(upper);
        }
    }

    private final Code code;

    Widening(Code code) {
        this.code = code;
    }

    Optional<Value> multiply(Type wide, Value a, Value b) {
        return product(wide, a, b).or(() -> product(wide, b, a));
    }

    private Optional<Value> product(Type wide, Value a, Value b) {
        return extension(wide, a).flatMap(x -> partner(wide, x, b)
                .map(y -> code.op(x.opcode(Neon.SMULL, Neon.UMULL), 0, x.register(), y)));
    }

    Optional<Value> accumulateProduct(boolean subtract, Type wide, Value sum, Value product) {
        return half(wide)
                .flatMap(lane -> code.behind(product, lane, Neon.SMULL, Neon.UMULL))
                .map(form -> {
                    boolean signed = NeonOpcode.of(form).op() == Neon.SMULL;
                    Neon add = signed ? Neon.SMLAL : Neon.UMLAL;
                    Neon sub = signed ? Neon.SMLSL : Neon.UMLSL;
                    return code.accumulate(subtract ? sub : add, sum, form);
                });
    }

    /** A sum or difference whose second operand is extended. */
    Optional<Value> add(boolean subtract, Type wide, Value a, Value b) {
        return extension(wide, b).map(y -> {
            NeonOpcode both = subtract ? y.opcode(Neon.SSUBL, Neon.USUBL) : y.opcode(Neon.SADDL, Neon.UADDL);
            NeonOpcode one = subtract ? y.opcode(Neon.SSUBW, Neon.USUBW) : y.opcode(Neon.SADDW, Neon.UADDW);
            return partner(wide, y, a)
                    .map(x -> code.op(both, 0, x, y.register()))
                    .orElseGet(() -> code.op(one, 0, a, y.register()));
        });
    }

    Optional<Value> shiftLeft(Type wide, Value value, long count) {
        return extension(wide, value)
                .filter(x -> count < x.lane().bits())
                .map(x -> code.op(x.opcode(Neon.SSHLL, Neon.USHLL), count, x.register()));
    }

    /** A register that gives a value when it is extended in the same way as another. */
    private Optional<Value> partner(Type wide, Extension other, Value value) {
        OptionalLong constant = Code.splatOf(value, wide);
        if (constant.isPresent()) {
            long number = constant.getAsLong();
            long narrowed =
                    other.signed() ? other.lane().wrap(number) : other.lane().unsigned(number);
            return narrowed == number ? Optional.of(code.splat(other.lane(), number)) : Optional.empty();
        }
        return extension(wide, value)
                .filter(x -> x.upper() == other.upper() && x.signed() == other.signed())
                .map(Extension::register);
    }

    private Optional<Extension> extension(Type wide, Value value) {
        return half(wide)
                .flatMap(lane -> code.behind(value, lane, Neon.USHLL, Neon.SSHLL, Neon.ZIP1, Neon.ZIP2))
                .flatMap(Widening::asExtension);
    }

    private static Optional<Extension> asExtension(Form form) {
        NeonOpcode opcode = NeonOpcode.of(form);
        boolean zips = opcode.op() == Neon.ZIP1 || opcode.op() == Neon.ZIP2;
        if (zips ? !Code.isZero(form.operands().getLast()) : form.immediate() != 0) {
            return Optional.empty();
        }
        boolean upper = zips ? opcode.op() == Neon.ZIP2 : opcode.q();
        return Optional.of(new Extension(form.operands().getFirst(), opcode.lane(), upper, opcode.op() == Neon.SSHLL));
    }

    private static Optional<Type> half(Type wide) {
        return wide == Type.I8 ? Optional.empty() : Optional.of(Type.integer(wide.bytes() / 2));
    }
}
