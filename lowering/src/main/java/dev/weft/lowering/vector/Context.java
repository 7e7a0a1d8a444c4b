package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The kernel being written, and who selects its instructions. */
record Context(Body body, Target target, KernelBuilder kernel, Emitter emitter, int vectorSize) {
    static Context of(Body body, Target target, int vectorSize) {
        KernelBuilder kernel = new KernelBuilder(body.graph(), body.streams());
        return new Context(body, target, kernel, target.emitter(kernel, vectorSize), vectorSize);
    }

    Value splat(Type lane, long bits) {
        return emitter.constant(Bytes.of(vectorSize, lane, _ -> bits));
    }

    Value times(Type lane, Value value, long factor) {
        long bits = lane.unsigned(factor);
        if (bits == 0) {
            return splat(lane, 0);
        }
        if (Long.bitCount(bits) != 1) {
            return emitter.apply(Op.MUL, lane, value, splat(lane, factor));
        }
        return bits == 1 ? value : emitter.apply(Op.SHL, lane, value, splat(lane, Long.numberOfTrailingZeros(bits)));
    }

    /** The sum of all lanes, as a scalar. */
    Value total(Type lane, Value lanes) {
        return emitter.firstLane(lane, acrossLanes(Op.ADD, lane, lanes));
    }

    /** A register whose first lane combines all the lanes of this one. */
    Value acrossLanes(Op op, Type lane, Value lanes) {
        Value total = lanes;
        for (int half = vectorSize / 2; half >= lane.bytes(); half /= 2) {
            List<Source> upper = new ArrayList<>(Collections.nCopies(vectorSize, Source.ANY));
            for (int at = 0; at < half; at++) {
                upper.set(at, new Source.Register(total, half + at));
            }
            total = emitter.apply(op, lane, total, emitter.gather(upper));
        }
        return total;
    }
}
