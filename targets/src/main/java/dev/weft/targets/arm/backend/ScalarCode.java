package dev.weft.targets.arm.backend;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import dev.weft.targets.arm.backend.Routine.Binding;
import dev.weft.targets.arm.backend.Routine.UnsupportedException;
import dev.weft.targets.arm.isa.Condition;
import dev.weft.targets.arm.isa.Core;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Operand;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.Register.Bank;
import dev.weft.targets.arm.isa.Vfp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Evaluates nodes in core registers: one word, or two for 64 bits. Floating-point values stay there as bits, which is
 * where both vector units want a scalar. A condition is 0 or 1, and the bits above a narrow integer are arbitrary.
 */
final class ScalarCode {
    private final Listing out;
    private final LongArithmetic longs;
    private final Routine.Leaves leaves;
    private final List<List<Register>> arguments;
    private final Map<Node, List<Register>> known = new HashMap<>();

    ScalarCode(Listing out, Routine.Leaves leaves, List<List<Register>> arguments) {
        this.out = out;
        this.longs = new LongArithmetic(out);
        this.leaves = leaves;
        this.arguments = arguments;
    }

    /** Writes code that may be skipped, so that nothing after it relies on the values that it computed. */
    void skippable(Runnable code) {
        Map<Node, List<Register>> before = new HashMap<>(known);
        code.run();
        known.entrySet().removeIf(entry -> !entry.getValue().equals(before.get(entry.getKey())));
    }

    void define(Node leaf, List<Register> words) {
        known.put(leaf, words);
    }

    /** Forgets what was computed from the leaves that can change. */
    void forgetVarying() {
        known.keySet().removeIf(node -> !node.isInvariant() && !node.args().isEmpty());
    }

    void forgetLoads() {
        known.keySet().removeIf(node -> Nodes.dependsOn(node, input -> input.is(Op.LOAD)));
    }

    Register word(Node node) {
        return words(node).getFirst();
    }

    List<Register> words(Node node) {
        List<Register> words = known.get(node);
        if (words == null) {
            Node simpler = Expansions.of(node);
            words = simpler == null ? compute(node) : words(simpler);
            known.put(node, words);
        }
        return words;
    }

    void branchIf(Node condition, int label) {
        if (condition.is(Op.OR)) {
            condition.args().forEach(either -> branchIf(either, label));
        } else if (condition.is(Op.NOT) && condition.arg(0).is(Op.AND)) {
            condition.arg(0).args().forEach(both -> branchIf(both.apply(Op.NOT), label));
        } else {
            out.add(Core.B_IF.of().when(test(condition)).with(label));
        }
    }

    /** The address of an array's element. */
    Register address(Space space, Node array, Node index) {
        if (space == Space.RAW) {
            throw new UnsupportedException("it reaches memory through a buffer or a VarHandle, not as an array");
        }
        Node offset = index.apply(
                Op.SHL, Integer.numberOfTrailingZeros(space.element().bytes()));
        return sum(word(array), offset);
    }

    private Register sum(Register base, Node offset) {
        if (!offset.isConstant()) {
            return out.compute(Core.ADD, base, word(offset));
        }
        Register sum = out.fresh(Bank.CORE);
        if (offset.isConstant(0)) {
            out.add(Pseudo.copy(sum, base));
        } else {
            out.addConstant(sum, base, (int) offset.immediate());
        }
        return sum;
    }

    private List<Register> compute(Node node) {
        boolean wide = node.type().bytes() == Long.BYTES;
        return switch (node.op()) {
            case CONST, UNDEFINED -> {
                Register low = out.constant((int) node.immediate());
                yield wide ? List.of(low, out.constant((int) (node.immediate() >> 32))) : List.of(low);
            }
            case HOST, LENGTH -> leaf(node);
            case LOAD -> {
                Register address = address(node.space(), node.arg(0), node.arg(1));
                Register low = out.compute(Core.load(node.type().bytes()), address);
                yield wide ? List.of(low, out.compute(Core.LDR, Integer.BYTES, address)) : List.of(low);
            }
            case EQ, LT, ULT, LE ->
                select(node, node.graph().int32(1), node.graph().int32(0));
            case SELECT -> select(node.arg(0), node.arg(1), node.arg(2));
            case REINTERPRET -> words(node.arg(0));
            case TRUNC -> List.of(word(node.arg(0)));
            case ZEXT, SEXT -> extend(node);
            case CONVERT -> convert(node);
            default -> node.type().isFloat() ? floating(node) : wide ? doubleWord(node) : List.of(singleWord(node));
        };
    }

    private List<Register> leaf(Node node) {
        return switch (leaves.bind(node)) {
            case Binding.Argument(int index) -> arguments.get(index);
            case Binding.Same(Node other) -> words(other);
            case Binding.Data(List<Byte> bytes, Node offset) ->
                List.of(sum(out.compute(Pseudo.DATA_ADDRESS, out.dataOffset(bytes)), offset));
        };
    }

    private List<Register> extend(Node node) {
        Register word = word(node.arg(0));
        boolean signed = node.is(Op.SEXT);
        Register low =
                switch (node.arg(0).type()) {
                    case I8 -> out.compute(signed ? Core.SXTB : Core.UXTB, word);
                    case I16 -> out.compute(signed ? Core.SXTH : Core.UXTH, word);
                    default -> word;
                };
        if (node.type() != Type.I64) {
            return List.of(low);
        }
        return List.of(low, signed ? out.compute(Core.ASR_IMM, Integer.SIZE - 1, low) : out.constant(0));
    }

    private List<Register> select(Node condition, Node ifTrue, Node ifFalse) {
        List<Register> chosen = words(ifTrue);
        List<Register> result = words(ifFalse).stream()
                .map(word -> out.compute(Pseudo.COPY, word))
                .toList();
        Condition holds = test(condition);
        for (int i = 0; i < result.size(); i++) {
            out.add(Core.MOV.of(result.get(i), chosen.get(i)).when(holds));
        }
        return result;
    }

    /** Sets the flags, and tells how to read them. */
    private Condition test(Node condition) {
        Node simpler = Expansions.of(condition);
        if (simpler != null) {
            return test(simpler);
        }
        if (condition.is(Op.NOT)) {
            return test(condition.arg(0)).inverse();
        }
        if (!condition.op().isComparison()) {
            out.add(Core.CMP_IMM.of(word(condition)));
            return Condition.NE;
        }
        Op op = condition.op();
        Node a = condition.arg(0);
        Node b = condition.arg(1);
        if (a.type().isFloat()) {
            out.add(Vfp.VCMP.on(a.type().bytes(), inVfp(a), inVfp(b)));
            out.add(Vfp.READ_FLAGS.of());
            return op == Op.EQ ? Condition.EQ : op == Op.LT ? Condition.MI : Condition.LS;
        }
        if (a.type() == Type.I64) {
            longs.compare(op, words(a), words(b));
        } else {
            Insn direct = Core.CMP_IMM.of(word(a)).with(b.immediate());
            out.add(b.isConstant() && direct.fits() ? direct : Core.CMP.of(word(a), word(b)));
        }
        return op == Op.EQ ? Condition.EQ : op == Op.LT ? Condition.LT : Condition.CC;
    }

    private Register singleWord(Node node) {
        return switch (node.op()) {
            case ADD -> sum(word(node.arg(0)), node.arg(1));
            case SUB -> out.compute(Core.SUB, word(node.arg(0)), word(node.arg(1)));
            case MUL -> out.compute(Core.MUL, word(node.arg(0)), word(node.arg(1)));
            case DIV -> out.compute(Core.SDIV, word(node.arg(0)), word(node.arg(1)));
            case UDIV -> out.compute(Core.UDIV, word(node.arg(0)), word(node.arg(1)));
            case AND -> binary(Core.AND, Core.AND_IMM, node);
            case OR -> binary(Core.ORR, Core.ORR_IMM, node);
            case XOR -> binary(Core.EOR, Core.EOR_IMM, node);
            case SHL -> binary(Core.LSL, Core.LSL_IMM, node);
            case SHR -> binary(Core.ASR, Core.ASR_IMM, node);
            case USHR -> binary(Core.LSR, Core.LSR_IMM, node);
            case NOT ->
                node.type() == Type.BOOL
                        ? out.compute(Core.EOR_IMM, 1, word(node.arg(0)))
                        : out.compute(Core.MVN, word(node.arg(0)));
            case LEADING_ZEROS -> out.compute(Core.CLZ, word(node.arg(0)));
            case REVERSE_BITS -> out.compute(Core.RBIT, word(node.arg(0)));
            default -> throw unsupported(node);
        };
    }

    private Register binary(Core onRegisters, Core onImmediate, Node node) {
        Node b = node.arg(1);
        return b.isConstant() && onImmediate.of().with(b.immediate()).fits()
                ? out.compute(onImmediate, b.immediate(), word(node.arg(0)))
                : out.compute(onRegisters, word(node.arg(0)), word(b));
    }

    private List<Register> doubleWord(Node node) {
        if (node.args().isEmpty()) {
            throw unsupported(node);
        }
        List<Register> a = words(node.arg(0));
        Node b = node.args().getLast();
        return switch (node.op()) {
            case ADD -> longs.wordwise(Core.ADDS, Core.ADC, a, words(b));
            case SUB -> longs.wordwise(Core.SUBS, Core.SBC, a, words(b));
            case AND -> longs.wordwise(Core.AND, Core.AND, a, words(b));
            case OR -> longs.wordwise(Core.ORR, Core.ORR, a, words(b));
            case XOR -> longs.wordwise(Core.EOR, Core.EOR, a, words(b));
            case NOT -> a.stream().map(word -> out.compute(Core.MVN, word)).toList();
            case MUL -> longs.multiply(a, words(b));
            case SHL, SHR, USHR ->
                b.isConstant() ? longs.shift(node.op(), a, (int) b.immediate()) : longs.shift(node.op(), a, word(b));
            default -> throw unsupported(node);
        };
    }

    private List<Register> floating(Node node) {
        Vfp operation =
                switch (node.op()) {
                    case ADD -> Vfp.VADD;
                    case SUB -> Vfp.VSUB;
                    case MUL -> Vfp.VMUL;
                    case DIV -> Vfp.VDIV;
                    case SQRT -> Vfp.VSQRT;
                    case FMA -> Vfp.VFMA;
                    default -> throw unsupported(node);
                };
        List<Operand> operands =
                new ArrayList<>(node.args().stream().map(this::inVfp).toList());
        operands.addFirst(node.is(Op.FMA) ? operands.removeLast() : out.fresh(Bank.VECTOR));
        out.add(operation.on(node.type().bytes()).withOperands(operands));
        return out.fromVfp(node.type(), operands.getFirst());
    }

    private List<Register> convert(Node node) {
        Type from = node.arg(0).type();
        Type to = node.type();
        if (from == Type.I64 || to == Type.I64) {
            throw new UnsupportedException("32-bit ARM has no conversion between long and floating point");
        }
        Register result = out.fresh(Bank.VECTOR);
        out.add(Vfp.conversion(from, to).withOperands(List.of(result, inVfp(node.arg(0)))));
        return out.fromVfp(to, result);
    }

    private Register inVfp(Node node) {
        List<Register> words = words(node);
        return out.compute(words.size() == 1 ? Vfp.SET_SINGLE : Vfp.SET_DOUBLE, words.toArray(Operand[]::new));
    }

    private static UnsupportedException unsupported(Node node) {
        String what = node.is(Op.UDIV)
                ? "division"
                : node.op().name().toLowerCase(Locale.ROOT).replace('_', ' ');
        return new UnsupportedException("32-bit ARM has no instruction for the %d-bit %s outside the loop"
                .formatted(node.type().bits(), what));
    }
}
