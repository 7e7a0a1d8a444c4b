package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import jdk.graal.compiler.core.common.type.FloatStamp;
import jdk.graal.compiler.core.common.type.IntegerStamp;
import jdk.graal.compiler.core.common.type.ObjectStamp;
import jdk.graal.compiler.nodes.NodeView;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;

/** Java's kinds of value and the IR's types, each in terms of the other. */
public final class Kinds {
    private Kinds() {}

    /** The type in which a field or an element is stored. */
    public static Type stored(JavaKind kind) {
        return switch (kind) {
            case Float -> Type.F32;
            case Double -> Type.F64;
            case Object -> Type.REF;
            default -> Type.integer(kind.getByteCount());
        };
    }

    /** The kind that holds a type on Java's operand stack. */
    public static JavaKind onStack(Type type) {
        return switch (type) {
            case BOOL, I8, I16, I32 -> JavaKind.Int;
            case I64 -> JavaKind.Long;
            case F32 -> JavaKind.Float;
            case F64 -> JavaKind.Double;
            case REF -> JavaKind.Object;
            case I128 -> throw new IllegalArgumentException("scalar code cannot hold a cipher block");
        };
    }

    public static JavaKind element(Space space) {
        return switch (space) {
            case BOOLEANS -> JavaKind.Boolean;
            case BYTES, RAW -> JavaKind.Byte;
            case SHORTS -> JavaKind.Short;
            case CHARS -> JavaKind.Char;
            case INTS -> JavaKind.Int;
            case LONGS -> JavaKind.Long;
            case FLOATS -> JavaKind.Float;
            case DOUBLES -> JavaKind.Double;
        };
    }

    /** Booleans count as bytes: one bytecode serves both, and Graal cannot always tell which it has. */
    static Space space(JavaKind element) {
        return switch (element) {
            case Boolean, Byte -> Space.BYTES;
            case Short -> Space.SHORTS;
            case Char -> Space.CHARS;
            case Int -> Space.INTS;
            case Long -> Space.LONGS;
            case Float -> Space.FLOATS;
            case Double -> Space.DOUBLES;
            default -> throw new IllegalArgumentException("no space holds elements of kind " + element);
        };
    }

    static Type of(ValueNode value) {
        return switch (value.stamp(NodeView.DEFAULT)) {
            case IntegerStamp integer when integer.getBits() >= Byte.SIZE -> Type.integer(integer.getBits() / 8);
            case FloatStamp real -> real.getBits() == Float.SIZE ? Type.F32 : Type.F64;
            case ObjectStamp _ -> Type.REF;
            default -> throw Unliftable.operation(value);
        };
    }

    /** A stored value as Java loads it. */
    static Node promote(Node stored, JavaKind kind) {
        return kind.getStackKind() == JavaKind.Int
                ? stored.to(kind.isUnsigned() ? Op.ZEXT : Op.SEXT, Type.I32)
                : stored;
    }

    /** A value as Java stores it. */
    static Node demote(Node value, JavaKind kind) {
        return value.type().isInteger() ? value.to(Op.TRUNC, stored(kind)) : value;
    }

    /** A primitive constant in the form that {@link Type#wrap} gives. */
    public static long bits(JavaConstant constant) {
        return switch (constant.getJavaKind()) {
            case Boolean -> constant.asBoolean() ? 1 : 0;
            case Float -> Float.floatToRawIntBits(constant.asFloat());
            case Double -> Double.doubleToRawLongBits(constant.asDouble());
            default -> stored(constant.getJavaKind()).wrap(constant.asLong());
        };
    }
}
