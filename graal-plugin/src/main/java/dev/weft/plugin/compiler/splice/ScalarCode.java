package dev.weft.plugin.compiler.splice;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.plugin.compiler.lift.Kinds;
import java.util.HashMap;
import java.util.Map;
import jdk.graal.compiler.core.common.calc.FloatConvert;
import jdk.graal.compiler.lir.gen.ArithmeticLIRGeneratorTool.RoundingMode;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.LogicNegationNode;
import jdk.graal.compiler.nodes.LogicNode;
import jdk.graal.compiler.nodes.NodeView;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.AbsNode;
import jdk.graal.compiler.nodes.calc.AddNode;
import jdk.graal.compiler.nodes.calc.AndNode;
import jdk.graal.compiler.nodes.calc.ConditionalNode;
import jdk.graal.compiler.nodes.calc.FloatConvertNode;
import jdk.graal.compiler.nodes.calc.FloatDivNode;
import jdk.graal.compiler.nodes.calc.FloatEqualsNode;
import jdk.graal.compiler.nodes.calc.FloatLessThanNode;
import jdk.graal.compiler.nodes.calc.FusedMultiplyAddNode;
import jdk.graal.compiler.nodes.calc.IntegerBelowNode;
import jdk.graal.compiler.nodes.calc.IntegerEqualsNode;
import jdk.graal.compiler.nodes.calc.IntegerLessThanNode;
import jdk.graal.compiler.nodes.calc.IntegerMulHighNode;
import jdk.graal.compiler.nodes.calc.IsNullNode;
import jdk.graal.compiler.nodes.calc.LeftShiftNode;
import jdk.graal.compiler.nodes.calc.MaxNode;
import jdk.graal.compiler.nodes.calc.MinNode;
import jdk.graal.compiler.nodes.calc.MulNode;
import jdk.graal.compiler.nodes.calc.NarrowNode;
import jdk.graal.compiler.nodes.calc.NegateNode;
import jdk.graal.compiler.nodes.calc.NotNode;
import jdk.graal.compiler.nodes.calc.ObjectEqualsNode;
import jdk.graal.compiler.nodes.calc.OrNode;
import jdk.graal.compiler.nodes.calc.ReinterpretNode;
import jdk.graal.compiler.nodes.calc.RemNode;
import jdk.graal.compiler.nodes.calc.RightShiftNode;
import jdk.graal.compiler.nodes.calc.RoundNode;
import jdk.graal.compiler.nodes.calc.SignExtendNode;
import jdk.graal.compiler.nodes.calc.SignedDivNode;
import jdk.graal.compiler.nodes.calc.SignedRemNode;
import jdk.graal.compiler.nodes.calc.SqrtNode;
import jdk.graal.compiler.nodes.calc.SubNode;
import jdk.graal.compiler.nodes.calc.UnsignedDivNode;
import jdk.graal.compiler.nodes.calc.UnsignedRightShiftNode;
import jdk.graal.compiler.nodes.calc.XorNode;
import jdk.graal.compiler.nodes.calc.ZeroExtendNode;
import jdk.graal.compiler.nodes.extended.GuardingNode;
import jdk.graal.compiler.nodes.extended.ValueAnchorNode;
import jdk.graal.compiler.replacements.nodes.BitCountNode;
import jdk.graal.compiler.replacements.nodes.CountLeadingZerosNode;
import jdk.graal.compiler.replacements.nodes.ReverseBitsNode;
import jdk.graal.compiler.replacements.nodes.arithmetic.UnsignedMulHighNode;
import jdk.vm.ci.meta.JavaKind;

/**
 * Computes IR nodes with Graal's scalar nodes, along one straight path. A byte or a short is held as a sign-extended
 * int, and a condition as 0 or 1.
 */
public final class ScalarCode {
    private static final NodeView VIEW = NodeView.DEFAULT;

    /** Supplies what is no arithmetic: HOST, LENGTH and LOAD nodes, and the leaves in and after a kernel. */
    public interface Leaves {
        /** A condition may be given as a {@link LogicNode}. */
        ValueNode supply(Node node, ScalarCode code);
    }

    private final Cursor cursor;
    private final Leaves leaves;
    private final Map<Node, ValueNode> known = new HashMap<>();

    public ScalarCode(Cursor cursor, Leaves leaves) {
        this.cursor = cursor;
        this.leaves = leaves;
    }

    public Cursor cursor() {
        return cursor;
    }

    public void bind(Node node, ValueNode value) {
        known.put(node, value);
    }

    public ValueNode value(Node node) {
        ValueNode value = computed(node);
        return value instanceof LogicNode logic ? cursor.add(ConditionalNode.create(logic, VIEW)) : value;
    }

    public LogicNode condition(Node node) {
        ValueNode value = computed(node);
        return value instanceof LogicNode logic
                ? logic
                : not(cursor.add(IntegerEqualsNode.create(value, constant(Type.I32, 0), VIEW)));
    }

    /** The low bits of an int, in the form in which a type is held. */
    ValueNode normalize(ValueNode value, Type type) {
        boolean isNarrow = type == Type.I8 || type == Type.I16;
        return isNarrow
                ? cursor.add(SignExtendNode.create(
                        cursor.add(NarrowNode.create(value, type.bits(), VIEW)), Integer.SIZE, VIEW))
                : value;
    }

    private ValueNode computed(Node node) {
        ValueNode value = known.get(node);
        if (value == null) {
            Node simpler = ScalarForms.simpler(node);
            value = simpler.equals(node) ? cursor.add(compute(node)) : computed(simpler);
            known.put(node, value);
        }
        return value;
    }

    private ValueNode compute(Node node) {
        return switch (node.op()) {
            case CONST -> constant(node.type(), node.immediate());
            case HOST, LENGTH, LOAD, ITERATION, ROUND, REMAINING, POINTER, DONE, RESULT -> leaves.supply(node, this);
            case SELECT -> ConditionalNode.create(condition(node.arg(0)), value(node.arg(1)), value(node.arg(2)), VIEW);
            case NOT -> node.type() == Type.BOOL ? not(condition(node.arg(0))) : NotNode.create(value(node.arg(0)));
            case FMA -> FusedMultiplyAddNode.create(value(node.arg(0)), value(node.arg(1)), value(node.arg(2)), VIEW);
            case TRUNC, ZEXT, SEXT, CONVERT, REINTERPRET -> conversion(node, value(node.arg(0)));
            case EQ, LT, ULT, LE -> comparison(node, value(node.arg(0)), value(node.arg(1)));
            case SHL, SHR, USHR ->
                shift(node.op(), value(node.arg(0)), value(node.arg(1).to(Op.TRUNC, Type.I32)));
            case DIV, REM, UDIV -> division(node, value(node.arg(0)), node.arg(1));
            default ->
                switch (node.args().size()) {
                    case 1 -> unary(node, value(node.arg(0)));
                    case 2 -> binary(node, value(node.arg(0)), value(node.arg(1)));
                    default -> throw unknown(node);
                };
        };
    }

    private ValueNode constant(Type type, long bits) {
        return cursor.add(
                switch (type) {
                    case I64 -> ConstantNode.forLong(bits);
                    case F32 -> ConstantNode.forFloat(Float.intBitsToFloat((int) bits));
                    case F64 -> ConstantNode.forDouble(Double.longBitsToDouble(bits));
                    case REF -> ConstantNode.defaultForKind(JavaKind.Object);
                    default -> ConstantNode.forInt((int) bits);
                });
    }

    private LogicNode not(LogicNode condition) {
        return cursor.add(LogicNegationNode.create(condition));
    }

    private ValueNode conversion(Node node, ValueNode x) {
        Type from = node.arg(0).type();
        Type to = node.type();
        int heldBits = Kinds.onStack(to).getBitCount();
        return switch (node.op()) {
            case TRUNC -> normalize(cursor.add(NarrowNode.create(x, Integer.SIZE, VIEW)), to);
            case SEXT -> SignExtendNode.create(x, heldBits, VIEW);
            case ZEXT ->
                ZeroExtendNode.create(
                        from == Type.BOOL ? x : cursor.add(NarrowNode.create(x, from.bits(), VIEW)), heldBits, VIEW);
            case REINTERPRET -> ReinterpretNode.create(Kinds.onStack(to), x, VIEW);
            default -> FloatConvertNode.create(cast(from, to), x, VIEW);
        };
    }

    private static FloatConvert cast(Type from, Type to) {
        return switch (from) {
            case I32 -> to == Type.F32 ? FloatConvert.I2F : FloatConvert.I2D;
            case I64 -> to == Type.F32 ? FloatConvert.L2F : FloatConvert.L2D;
            case F32 -> to == Type.I32 ? FloatConvert.F2I : to == Type.I64 ? FloatConvert.F2L : FloatConvert.F2D;
            default -> to == Type.I32 ? FloatConvert.D2I : to == Type.I64 ? FloatConvert.D2L : FloatConvert.D2F;
        };
    }

    private LogicNode comparison(Node node, ValueNode x, ValueNode y) {
        Type type = node.arg(0).type();
        if (type == Type.REF) {
            return y.isNullConstant() ? IsNullNode.create(x) : new ObjectEqualsNode(x, y);
        }
        return switch (node.op()) {
            case EQ -> type.isFloat() ? FloatEqualsNode.create(x, y, VIEW) : IntegerEqualsNode.create(x, y, VIEW);
            case LT ->
                type.isFloat() ? FloatLessThanNode.create(x, y, false, VIEW) : IntegerLessThanNode.create(x, y, VIEW);
            case ULT -> IntegerBelowNode.create(x, y, VIEW);
            default -> not(cursor.add(FloatLessThanNode.create(y, x, true, VIEW)));
        };
    }

    private static ValueNode shift(Op op, ValueNode x, ValueNode count) {
        return switch (op) {
            case SHL -> LeftShiftNode.create(x, count, VIEW);
            case SHR -> RightShiftNode.create(x, count, VIEW);
            default -> UnsignedRightShiftNode.create(x, count, VIEW);
        };
    }

    /** A select computes both its sides, so even a division that Java would skip must not trap. */
    private ValueNode division(Node node, ValueNode x, Node divisor) {
        if (node.type().isFloat()) {
            ValueNode y = value(divisor);
            return node.is(Op.DIV) ? FloatDivNode.create(x, y, VIEW) : RemNode.create(x, y, VIEW);
        }
        ValueNode y = value(divisor.apply(Op.EQ, 0).select(divisor.constant(1), divisor));
        GuardingNode notZero = y.isConstant() ? null : cursor.append(new ValueAnchorNode());
        return switch (node.op()) {
            case DIV -> SignedDivNode.create(x, y, notZero, VIEW);
            case REM -> SignedRemNode.create(x, y, notZero, VIEW);
            default -> UnsignedDivNode.create(x, y, notZero, VIEW);
        };
    }

    private ValueNode unary(Node node, ValueNode x) {
        return switch (node.op()) {
            case NEG -> NegateNode.create(x, VIEW);
            case ABS -> AbsNode.create(x, VIEW);
            case SQRT -> SqrtNode.create(x, VIEW);
            case FLOOR -> RoundNode.create(x, RoundingMode.DOWN);
            case CEIL -> RoundNode.create(x, RoundingMode.UP);
            case RINT -> RoundNode.create(x, RoundingMode.NEAREST);
            case REVERSE_BITS -> new ReverseBitsNode(x);
            case BIT_COUNT ->
                SignExtendNode.create(
                        cursor.add(new BitCountNode(x)), node.type().bits(), VIEW);
            case LEADING_ZEROS ->
                SignExtendNode.create(
                        cursor.add(CountLeadingZerosNode.create(x)), node.type().bits(), VIEW);
            default -> throw unknown(node);
        };
    }

    private static ValueNode binary(Node node, ValueNode x, ValueNode y) {
        return switch (node.op()) {
            case ADD -> AddNode.create(x, y, VIEW);
            case SUB -> SubNode.create(x, y, VIEW);
            case MUL -> MulNode.create(x, y, VIEW);
            case AND -> AndNode.create(x, y, VIEW);
            case OR -> OrNode.create(x, y, VIEW);
            case XOR -> XorNode.create(x, y, VIEW);
            case MIN -> MinNode.create(x, y, VIEW);
            case MAX -> MaxNode.create(x, y, VIEW);
            case MUL_HIGH -> new IntegerMulHighNode(x, y);
            case UMUL_HIGH -> new UnsignedMulHighNode(x, y);
            default -> throw unknown(node);
        };
    }

    private static IllegalArgumentException unknown(Node node) {
        return new IllegalArgumentException("scalar code has no " + node.op() + " on " + node.type());
    }
}
