package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.function.Function;
import jdk.graal.compiler.core.common.NumUtil;
import jdk.graal.compiler.core.common.type.ObjectStamp;
import jdk.graal.compiler.core.common.type.StampFactory;
import jdk.graal.compiler.core.common.type.TypeReference;
import jdk.graal.compiler.nodes.BinaryOpLogicNode;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.LogicConstantNode;
import jdk.graal.compiler.nodes.LogicNegationNode;
import jdk.graal.compiler.nodes.LogicNode;
import jdk.graal.compiler.nodes.ShortCircuitOrNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.AbsNode;
import jdk.graal.compiler.nodes.calc.AddNode;
import jdk.graal.compiler.nodes.calc.AndNode;
import jdk.graal.compiler.nodes.calc.BinaryNode;
import jdk.graal.compiler.nodes.calc.ConditionalNode;
import jdk.graal.compiler.nodes.calc.CopySignNode;
import jdk.graal.compiler.nodes.calc.FloatConvertNode;
import jdk.graal.compiler.nodes.calc.FloatDivNode;
import jdk.graal.compiler.nodes.calc.FloatEqualsNode;
import jdk.graal.compiler.nodes.calc.FloatLessThanNode;
import jdk.graal.compiler.nodes.calc.FloatNormalizeCompareNode;
import jdk.graal.compiler.nodes.calc.FloatTypeTestNode;
import jdk.graal.compiler.nodes.calc.FusedMultiplyAddNode;
import jdk.graal.compiler.nodes.calc.IntegerBelowNode;
import jdk.graal.compiler.nodes.calc.IntegerEqualsNode;
import jdk.graal.compiler.nodes.calc.IntegerLessThanNode;
import jdk.graal.compiler.nodes.calc.IntegerMulHighNode;
import jdk.graal.compiler.nodes.calc.IntegerNormalizeCompareNode;
import jdk.graal.compiler.nodes.calc.IntegerTestNode;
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
import jdk.graal.compiler.nodes.calc.PointerEqualsNode;
import jdk.graal.compiler.nodes.calc.ReinterpretNode;
import jdk.graal.compiler.nodes.calc.RemNode;
import jdk.graal.compiler.nodes.calc.RightShiftNode;
import jdk.graal.compiler.nodes.calc.RoundFloatToIntegerNode;
import jdk.graal.compiler.nodes.calc.RoundNode;
import jdk.graal.compiler.nodes.calc.SignExtendNode;
import jdk.graal.compiler.nodes.calc.SignedFloatingIntegerDivNode;
import jdk.graal.compiler.nodes.calc.SignedFloatingIntegerRemNode;
import jdk.graal.compiler.nodes.calc.SignumNode;
import jdk.graal.compiler.nodes.calc.SqrtNode;
import jdk.graal.compiler.nodes.calc.SubNode;
import jdk.graal.compiler.nodes.calc.UnaryNode;
import jdk.graal.compiler.nodes.calc.UnsignedMaxNode;
import jdk.graal.compiler.nodes.calc.UnsignedMinNode;
import jdk.graal.compiler.nodes.calc.UnsignedRightShiftNode;
import jdk.graal.compiler.nodes.calc.XorNode;
import jdk.graal.compiler.nodes.calc.ZeroExtendNode;
import jdk.graal.compiler.nodes.extended.LoadHubNode;
import jdk.graal.compiler.nodes.java.InstanceOfNode;
import jdk.graal.compiler.replacements.nodes.BitCountNode;
import jdk.graal.compiler.replacements.nodes.CountLeadingZerosNode;
import jdk.graal.compiler.replacements.nodes.CountTrailingZerosNode;
import jdk.graal.compiler.replacements.nodes.ReverseBitsNode;
import jdk.graal.compiler.replacements.nodes.ReverseBytesNode;
import jdk.graal.compiler.replacements.nodes.arithmetic.IntegerAddExactOverflowNode;
import jdk.graal.compiler.replacements.nodes.arithmetic.IntegerMulExactOverflowNode;
import jdk.graal.compiler.replacements.nodes.arithmetic.IntegerSubExactOverflowNode;
import jdk.graal.compiler.replacements.nodes.arithmetic.UnsignedMulHighNode;
import jdk.vm.ci.meta.ConstantReflectionProvider;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.jspecify.annotations.Nullable;

/** Graal's pure operations in terms of the IR's. */
final class Operations {
    private final Hosts hosts;
    private final Graph graph;
    private final Function<ValueNode, Node> operands;
    private final ConstantReflectionProvider constants;

    Operations(Hosts hosts, Function<ValueNode, Node> operands, ConstantReflectionProvider constants) {
        this.hosts = hosts;
        this.graph = hosts.graph();
        this.operands = operands;
        this.constants = constants;
    }

    /** Null if the IR has no such operation. */
    @Nullable
    Node translate(ValueNode value) {
        return switch (value) {
            case ConstantNode constant -> constant(constant);
            case LogicNode logic -> condition(logic);
            case ConditionalNode choice ->
                of(choice.condition()).select(of(choice.trueValue()), of(choice.falseValue()));
            case FusedMultiplyAddNode fma ->
                graph.make(Op.FMA, Kinds.of(fma), of(fma.getX()), of(fma.getY()), of(fma.getZ()));
            // A returned boolean passes through a one-bit integer, which the IR lacks.
            case ZeroExtendNode wide
            when wide.getValue() instanceof NarrowNode bit && bit.getResultBits() == 1 ->
                of(bit.getValue()).to(Op.TRUNC, Type.I8).apply(Op.AND, 1).to(Op.ZEXT, Kinds.of(wide));
            case UnaryNode unary -> unary(unary);
            case BinaryNode binary -> binary(binary);
            default -> null;
        };
    }

    private Node of(ValueNode value) {
        return operands.apply(value);
    }

    private @Nullable Node constant(ConstantNode node) {
        if (node.isNullConstant()) {
            return graph.constant(Type.REF, 0);
        }
        JavaConstant constant = node.asJavaConstant();
        return constant != null && constant.getJavaKind().isPrimitive()
                ? graph.constant(Kinds.of(node), Kinds.bits(constant))
                : null;
    }

    private @Nullable Node unary(UnaryNode node) {
        Node x = of(node.getValue());
        Type type = Kinds.of(node);
        return switch (node) {
            case NegateNode _ -> x.apply(Op.NEG);
            case NotNode _ -> x.apply(Op.NOT);
            case AbsNode _ -> x.apply(Op.ABS);
            case SqrtNode _ -> x.apply(Op.SQRT);
            case NarrowNode _ -> x.to(Op.TRUNC, type);
            case SignExtendNode _ -> x.to(Op.SEXT, type);
            case ZeroExtendNode _ -> x.to(Op.ZEXT, type);
            case ReinterpretNode _ -> x.to(Op.REINTERPRET, type);
            case FloatConvertNode cast
            when cast.getFloatConvert().signedness() != NumUtil.Signedness.UNSIGNED -> x.to(Op.CONVERT, type);
            case BitCountNode _ -> x.apply(Op.BIT_COUNT).to(Op.TRUNC, type);
            case CountLeadingZerosNode _ -> x.apply(Op.LEADING_ZEROS).to(Op.TRUNC, type);
            case CountTrailingZerosNode _ -> Expansions.trailingZeros(x).to(Op.TRUNC, type);
            case ReverseBitsNode _ -> x.apply(Op.REVERSE_BITS);
            case ReverseBytesNode _ -> Expansions.reverseBytes(x);
            case SignumNode _ -> Expansions.signum(x);
            case RoundFloatToIntegerNode _ -> Expansions.roundHalfUp(x).to(Op.CONVERT, type);
            case RoundNode round ->
                switch (round.mode()) {
                    case DOWN -> x.apply(Op.FLOOR);
                    case UP -> x.apply(Op.CEIL);
                    case NEAREST -> x.apply(Op.RINT);
                    case TRUNCATE -> x.apply(Op.LT, 0).select(x.apply(Op.CEIL), x.apply(Op.FLOOR));
                };
            case FloatTypeTestNode test -> {
                // The node has no accessor for its question.
                boolean finite = test.getDebugProperties().containsValue(FloatTypeTestNode.FloatTypeTestOp.IS_FINITE);
                Node infinity = Expansions.real(x, Double.POSITIVE_INFINITY);
                yield x.apply(Op.ABS).apply(finite ? Op.LT : Op.EQ, infinity).select(graph.int32(1), graph.int32(0));
            }
            default -> null;
        };
    }

    private @Nullable Node binary(BinaryNode node) {
        Node x = of(node.getX());
        Node y = of(node.getY());
        return switch (node) {
            case RelaxedNode relaxed -> relaxed.toNode(x, y);
            case AddNode _ -> x.apply(Op.ADD, y);
            case SubNode _ -> x.apply(Op.SUB, y);
            case MulNode _ -> x.apply(Op.MUL, y);
            case FloatDivNode _, SignedFloatingIntegerDivNode _ -> x.apply(Op.DIV, y);
            case RemNode _, SignedFloatingIntegerRemNode _ -> x.apply(Op.REM, y);
            case AndNode _ -> x.apply(Op.AND, y);
            case OrNode _ -> x.apply(Op.OR, y);
            case XorNode _ -> x.apply(Op.XOR, y);
            case MinNode _ -> x.apply(Op.MIN, y);
            case MaxNode _ -> x.apply(Op.MAX, y);
            case UnsignedMinNode _ -> x.apply(Op.UMIN, y);
            case UnsignedMaxNode _ -> x.apply(Op.UMAX, y);
            case IntegerMulHighNode _ -> x.apply(Op.MUL_HIGH, y);
            case UnsignedMulHighNode _ -> x.apply(Op.UMUL_HIGH, y);
            case LeftShiftNode _ -> shift(Op.SHL, x, y);
            case RightShiftNode _ -> shift(Op.SHR, x, y);
            case UnsignedRightShiftNode _ -> shift(Op.USHR, x, y);
            case CopySignNode _ -> Expansions.copySign(x, y);
            case IntegerNormalizeCompareNode compare ->
                Expansions.threeWay(x.apply(compare.isUnsigned() ? Op.ULT : Op.LT, y), x, y, Kinds.of(node));
            case FloatNormalizeCompareNode compare ->
                Expansions.threeWay(less(x, y, compare.isUnorderedLess()), x, y, Kinds.of(node));
            default -> null;
        };
    }

    private static @Nullable Node shift(Op op, Node x, Node count) {
        Type type = x.type();
        return type.bytes() < Integer.BYTES
                ? null
                : x.apply(op, count.apply(Op.AND, type.bits() - 1).to(Op.ZEXT, type));
    }

    private @Nullable Node condition(LogicNode node) {
        return switch (node) {
            case LogicConstantNode constant -> graph.bool(constant.getValue());
            case LogicNegationNode negation -> of(negation.getValue()).apply(Op.NOT);
            case ShortCircuitOrNode or ->
                negateIf(or.isXNegated(), of(or.getX())).apply(Op.OR, negateIf(or.isYNegated(), of(or.getY())));
            case IsNullNode test -> of(test.getValue()).apply(Op.EQ, 0);
            case InstanceOfNode test -> typeTest(test.getValue(), test.getCheckedStamp());
            case PointerEqualsNode test when test.getX() instanceof LoadHubNode hub -> hubTest(hub, test.getY());
            case PointerEqualsNode test when test.getY() instanceof LoadHubNode hub -> hubTest(hub, test.getX());
            case IntegerAddExactOverflowNode test -> Expansions.sumOverflows(of(test.getX()), of(test.getY()));
            case IntegerSubExactOverflowNode test ->
                Expansions.sumOverflows(of(test.getX()).apply(Op.SUB, of(test.getY())), of(test.getY()));
            case IntegerMulExactOverflowNode test -> Expansions.productOverflows(of(test.getX()), of(test.getY()));
            case BinaryOpLogicNode test -> comparison(test, of(test.getX()), of(test.getY()));
            default -> null;
        };
    }

    private static @Nullable Node comparison(BinaryOpLogicNode node, Node x, Node y) {
        return switch (node) {
            case IntegerEqualsNode _, FloatEqualsNode _, ObjectEqualsNode _ -> x.apply(Op.EQ, y);
            case IntegerLessThanNode _ -> Expansions.less(Op.LT, x, y);
            case IntegerBelowNode _ -> Expansions.less(Op.ULT, x, y);
            case IntegerTestNode _ -> x.apply(Op.AND, y).apply(Op.EQ, 0);
            case FloatLessThanNode compare -> less(x, y, compare.unorderedIsTrue());
            default -> null;
        };
    }

    private @Nullable Node hubTest(LoadHubNode hub, ValueNode expected) {
        ResolvedJavaType type = expected.isConstant() ? constants.asJavaType(expected.asConstant()) : null;
        return type == null ? null : hasExactType(hub, type);
    }

    Node hasExactType(LoadHubNode hub, ResolvedJavaType type) {
        return typeTest(hub.getValue(), StampFactory.objectNonNull(TypeReference.createExactTrusted(type)));
    }

    private Node typeTest(ValueNode object, ObjectStamp stamp) {
        return hosts.node(new Host.TypeTest(stamp), Type.BOOL, of(object));
    }

    private static Node less(Node x, Node y, boolean orUnordered) {
        return orUnordered ? y.apply(Op.LE, x).apply(Op.NOT) : x.apply(Op.LT, y);
    }

    static Node negateIf(boolean negate, Node condition) {
        return negate ? condition.apply(Op.NOT) : condition;
    }
}
