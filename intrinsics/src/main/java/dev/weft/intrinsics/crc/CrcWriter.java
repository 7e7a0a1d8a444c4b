package dev.weft.intrinsics.crc;

import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.Outcome;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import dev.weft.lowering.vector.TableChecks;
import java.util.List;

/**
 * Writes the kernel of a loop that only updates a CRC. A CRC is the remainder of its message, so a block can be
 * multiplied forward and added to a later one, and many blocks at once; only the last is really divided.
 *
 * <p>Code that masks a narrow register only after its loop leaves debris in the variable's upper bits. The kernel does
 * not compute that. It leaves the last {@link CrcStep#lag} of its iterations to the original loop, which is sure to
 * complete them, and so to shift in the right bits before anything can look.
 */
public final class CrcWriter implements KernelWriter {
    /** From the last block to the result: the chain of multiplications that nothing overlaps. */
    private static final int REDUCTION_CYCLES = 40;

    /** For the factors of a polynomial that is known only at run time. */
    private static final int FACTOR_CYCLES = 300;

    /** The fewest cycles that a scalar iteration can take, since a load and two operations wait for each other. */
    private static final int SCALAR_CYCLES = 6;

    @Override
    public boolean claims(Body body) {
        return !body.results().isEmpty()
                && Nodes.reachable(body.roots()).stream().anyMatch(node -> node.is(Op.CRC));
    }

    @Override
    public Outcome<Written> write(Body body, Target target) {
        if (!claims(body)) {
            return Outcome.declined(0, "it computes no CRC");
        }
        boolean alone = body.stores().isEmpty()
                && body.laneGuards().isEmpty()
                && body.results().size() == 1;
        if (!alone || !(body.results().getFirst() instanceof Recurrence state)) {
            return new Outcome.Declined<>(0, "it does more than update a CRC", "give the CRC a loop of its own");
        }
        BitForms forms = new BitForms();
        return EntryProof.prove(state.value(), state.next(), forms)
                .or(() -> MatrixProof.prove(state.value(), forms.of(state.next())))
                .map(step -> Message.of(step.data(), body.streams())
                        .map(message ->
                                costed(kernel(body, target, state, step, message), body, target, step, message)))
                .orElse(Outcome.declined(0, "it changes the CRC between updates"));
    }

    private static Kernel kernel(Body body, Target target, Recurrence state, CrcStep step, Message message) {
        int size = target.widestFor(Op.CRC);
        Register register = step.register();
        KernelBuilder builder = new KernelBuilder(body.graph(), body.streams());
        Blocks blocks = new Blocks(target.emitter(builder, size), size, register.reflected());
        Node initial = state.initial().to(Op.ZEXT, Type.I64);
        Value.Variable result = builder.variable(blocks.everywhere(initial));
        TableChecks.write(body, target, builder);

        Factors factors = step.polynomial().isConstant()
                ? ConstantFactors.of(blocks, step.polynomial().immediate())
                : ComputedFactors.of(blocks, step.polynomial(), register);
        int shift = register.shiftIn(Long.SIZE);
        Node before = initial.apply(Op.XOR, step.inversion())
                .apply(Op.AND, register.mask())
                .apply(Op.SHL, shift);
        Value after = new Folding(builder, blocks, factors, message, step.lag()).run(before);
        after = applyUnlessZero(blocks, Op.USHR, after, shift);
        builder.assign(result, applyUnlessZero(blocks, Op.XOR, after, step.inversion() | step.padding()));

        builder.startEpilogue();
        return target.finish(builder.finish(List.of(blocks.emitter().firstLane(state.type(), result))));
    }

    private static Value applyUnlessZero(Blocks blocks, Op op, Value value, long operand) {
        return operand == 0 ? value : blocks.emitter().apply(op, Type.I64, value, blocks.words(_ -> operand));
    }

    private static Written costed(Kernel kernel, Body body, Target target, CrcStep step, Message message) {
        int tableBytes = body.tableChecks().stream()
                .flatMap(check -> check.actual().stream())
                .mapToInt(entry -> entry.type().bytes())
                .sum();
        int overhead = REDUCTION_CYCLES
                + (step.polynomial().isConstant() ? 0 : FACTOR_CYCLES)
                + 2 * tableBytes / target.vectorSizes().getFirst();
        int minTrips = step.lag() + Math.max(message.iterationsIn(Blocks.BLOCK), Math.ceilDiv(overhead, SCALAR_CYCLES));
        int perRound = message.iterationsIn(Folding.ACCUMULATORS * target.widestFor(Op.CRC));
        double steps = body.origin().likelyTrips() / perRound;
        double cycles =
                overhead + step.lag() * SCALAR_CYCLES + steps * target.cycles(Kernel.instructions(kernel.mainLoop()));
        return new Written(kernel, minTrips, perRound, cycles);
    }
}
