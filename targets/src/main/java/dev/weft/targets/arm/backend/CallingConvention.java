package dev.weft.targets.arm.backend;

import dev.weft.lowering.ir.Type;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import java.util.ArrayList;
import java.util.List;

/** Fetches a function's arguments from where the hard-float AAPCS puts them. */
final class CallingConvention {
    private static final int CORE_REGISTERS = 4;
    private static final int SINGLE_REGISTERS = 16;

    private final Listing out;
    private int nextCore;
    private int takenSingles;
    private int stackBytes;

    private CallingConvention(Listing out) {
        this.out = out;
    }

    /** The words of each argument. */
    static List<List<Register>> fetch(List<Type> arguments, Listing out) {
        CallingConvention convention = new CallingConvention(out);
        List<List<Register>> fetched = new ArrayList<>();
        for (Type type : arguments) {
            int words = type.bytes() == Long.BYTES ? 2 : 1;
            fetched.add(type.isFloat() ? convention.floating(type, words) : convention.integer(words));
        }
        return fetched;
    }

    private List<Register> integer(int words) {
        nextCore = Math.ceilDiv(nextCore, words) * words;
        if (nextCore + words > CORE_REGISTERS) {
            nextCore = CORE_REGISTERS;
            return onStack(words);
        }
        List<Register> found = new ArrayList<>();
        while (found.size() < words) {
            found.add(out.compute(Pseudo.COPY, Register.core(nextCore++)));
        }
        return found;
    }

    /** A float fills the gap that a double left, until anything has gone to the stack. */
    private List<Register> floating(Type type, int words) {
        for (int single = 0; single < SINGLE_REGISTERS; single += words) {
            int wanted = (2 * words - 1) << single;
            if ((takenSingles & wanted) == 0) {
                takenSingles |= wanted;
                return out.fromVfp(type, Register.vector(single / 4).part(single % 4 / words));
            }
        }
        takenSingles = -1;
        return onStack(words);
    }

    private List<Register> onStack(int words) {
        int size = words * Integer.BYTES;
        stackBytes = Math.ceilDiv(stackBytes, size) * size;
        List<Register> found = new ArrayList<>();
        for (; found.size() < words; stackBytes += Integer.BYTES) {
            found.add(out.compute(Pseudo.ARGUMENT, stackBytes));
        }
        return found;
    }
}
