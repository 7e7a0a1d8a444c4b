package dev.weft.lowering.machine;

import dev.weft.lowering.ir.Type;

/** The kind of register that holds a value. */
public sealed interface Shape {
    record Vector(int bytes) implements Shape {}

    /** A predicate register. On a target without any, lane masks are vectors. */
    record Mask() implements Shape {}

    /** Wherever scalar code keeps an I32, I64, F32 or F64. */
    record Scalar(Type type) implements Shape {}
}
