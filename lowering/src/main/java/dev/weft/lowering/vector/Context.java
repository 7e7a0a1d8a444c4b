package dev.weft.lowering.vector;

import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Target;

/** The kernel being written, and who selects its instructions. */
record Context(Target target, KernelBuilder kernel, Emitter emitter, int vectorSize) {
    static Context of(Body body, Target target, int vectorSize) {
        KernelBuilder kernel = new KernelBuilder(body.graph(), body.streams());
        return new Context(target, kernel, target.emitter(kernel, vectorSize), vectorSize);
    }
}
