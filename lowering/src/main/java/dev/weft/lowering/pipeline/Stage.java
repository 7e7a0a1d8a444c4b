package dev.weft.lowering.pipeline;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.lanes.Lanes;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A named row of the {@link Pipeline}. */
sealed interface Stage {
    String name();

    static <T extends Stage> List<T> among(List<Stage> stages, Class<T> kind) {
        return stages.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** Gives versions of a loop, each of which goes through the later stages on its own. */
    record Split(String name, BiFunction<Loop, Target, List<Loop>> versions) implements Stage {}

    record OnLoop(String name, Pass<Loop> pass) implements Stage {}

    /** Turns down a loop on which the later stages would only waste time. */
    record Screen(String name, Function<Loop, Outcome<Loop>> test) implements Stage {}

    /** Where a loop becomes a body. */
    record Form(String name, BiFunction<Loop, Target, Outcome<Body>> form) implements Stage {}

    /** Gives a version of a body for one trip count, to be tried first. */
    record ForCount(String name, Function<Body, Optional<Body>> version) implements Stage {}

    /** Where a body becomes a kernel. */
    record Write(String name, KernelWriter writer) implements Stage {}

    /** Unless it chooses lanes, its result does not depend on the narrowest lane that is allowed. */
    record OnBody(String name, Use use, boolean choosesLanes, BiFunction<Body, Lanes, Body> pass) implements Stage {}

    enum Use {
        ALWAYS,
        /** The body is written with and without it, and the cheaper is kept. */
        IF_CHEAPER,
        /** It adds a check that may fail at run time, so the body without it gets a plan too. */
        AS_GUESS
    }
}
