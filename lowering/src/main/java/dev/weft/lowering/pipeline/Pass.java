package dev.weft.lowering.pipeline;

import dev.weft.lowering.target.Target;

/** A rewrite of a loop or a body that keeps its meaning. Where it has nothing to do, it returns an equal value. */
@FunctionalInterface
public interface Pass<T> {
    T run(T input, Target target);
}
