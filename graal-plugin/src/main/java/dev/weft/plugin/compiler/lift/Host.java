package dev.weft.plugin.compiler.lift;

import jdk.graal.compiler.core.common.type.ObjectStamp;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.ValuePhiNode;
import jdk.vm.ci.meta.ResolvedJavaField;

/** What a HOST node stands for. */
public sealed interface Host {
    /** A value that the graph has computed before the lifted code starts: a parameter, say, or a constant object. */
    record Outside(ValueNode value) implements Host {}

    /** What a loop's phi holds when a kernel starts. It is no constant, since a long loop runs in several strips. */
    record Initial(ValuePhiNode phi) implements Host {}

    /** A field of the argument, or a static field, in its declared width. */
    record Field(ResolvedJavaField field) implements Host {}

    /** {@code (array, index)}: an element of an array of references. */
    record Row() implements Host {}

    /** An array that the lifted code allocates. No trace refers to one, since its elements are only values. */
    record Fresh(int number, int length) implements Host {}

    /** Whether the argument has a type. */
    record TypeTest(ObjectStamp stamp) implements Host {}
}
