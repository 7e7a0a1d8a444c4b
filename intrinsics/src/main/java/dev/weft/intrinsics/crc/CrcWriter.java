package dev.weft.intrinsics.crc;

import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.KernelWriter;
import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Body.Recurrence;
import dev.weft.lowering.target.Emitter;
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

    /** The fewest cycles that a scalar iteration can take, since a load and two operations wait for each other. */
    private static final int SCALAR_CYCLES = 6;

    @Override
    public Outcome<Written> write(Body body, Target target) {
        if (Nodes.reachable(body.roots()).stream().noneMatch(node -> node.is(Op.CRC))) {
            return Outcome.declined(0, "it computes no CRC");
        }
        boolean alone = body.stores().isEmpty()
                && body.laneGuards().isEmpty()
                && body.results().size() == 1;
        if (!alone || !(body.results().getFirst() instanceof Recurrence state)) {
            return new Outcome.Declined<>(0, "it does more than update a CRC", "give the CRC a loop of its own");
        }
        return CrcStep.prove(state.value(), new BitForms().of(state.next()))
                .map(step -> Message.of(step.data(), body.streams())
                        .map(message -> write(body, target, state, step, message)))
                .orElse(Outcome.declined(0, "it changes the CRC between updates"));
    }

    private static Written write(Body body, Target target, Recurrence state, CrcStep step, Message message) {
        int size = target.widestFor(Op.CRC);
        KernelBuilder builder = new KernelBuilder(body.graph(), body.streams());
        Emitter emitter = target.emitter(builder, size);
        Blocks blocks = new Blocks(emitter, size, step.crc());
        Node initial = state.initial().to(Op.ZEXT, Type.I64);
        Value.Variable result = builder.variable(emitter.broadcast(Type.I64, new Value.Scalar(initial)));
        TableChecks.write(body, target, builder);

        int shift = step.crc().shiftIn(Long.SIZE);
        Node register =
                initial.apply(Op.XOR, step.inversion()).apply(Op.AND, step.crc().mask());
        Value start = blocks.startFrom(new Value.Scalar(register.apply(Op.SHL, shift)));
        Value end = blocks.register(new Folding(builder, blocks, size, message, step.lag()).run(start));
        end = applyUnlessZero(emitter, size, Op.USHR, end, shift);
        builder.assign(result, applyUnlessZero(emitter, size, Op.XOR, end, step.inversion() | step.padding()));

        builder.startEpilogue();
        Kernel kernel = target.finish(builder.finish(List.of(emitter.firstLane(state.type(), result))));
        return costed(kernel, body, target, message, step.lag());
    }

    private static Value applyUnlessZero(Emitter emitter, int size, Op op, Value value, long operand) {
        return operand == 0
                ? value
                : emitter.apply(op, Type.I64, value, emitter.constant(Bytes.of(size, Type.I64, _ -> operand)));
    }

    private static Written costed(Kernel kernel, Body body, Target target, Message message, int lag) {
        int tableBytes = body.tableChecks().stream()
                .flatMap(check -> check.actual().stream())
                .mapToInt(entry -> entry.type().bytes())
                .sum();
        int overhead = REDUCTION_CYCLES + 2 * tableBytes / target.vectorSizes().getFirst();
        int minTrips = lag + Math.max(message.iterationsIn(Blocks.BLOCK), Math.ceilDiv(overhead, SCALAR_CYCLES));
        int step = message.iterationsIn(Folding.ACCUMULATORS * target.widestFor(Op.CRC));
        double steps = body.origin().likelyTrips() / step;
        double cycles = overhead + lag * SCALAR_CYCLES + steps * target.cycles(Kernel.instructions(kernel.mainLoop()));
        return new Written(kernel, minTrips, step, cycles);
    }
}
