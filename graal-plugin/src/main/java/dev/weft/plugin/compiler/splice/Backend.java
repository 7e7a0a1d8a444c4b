package dev.weft.plugin.compiler.splice;

import dev.weft.targets.graal.GraalTarget;
import java.util.OptionalLong;
import java.util.function.Supplier;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.NamedLocationIdentity;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.AddNode;
import jdk.graal.compiler.nodes.calc.SignExtendNode;
import jdk.graal.compiler.nodes.extended.UnsafeMemoryLoadNode;
import jdk.graal.compiler.nodes.extended.UnsafeMemoryStoreNode;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.MetaAccessProvider;
import org.graalvm.word.LocationIdentity;

/**
 * What the splicer needs to know of the JVM that will run the code.
 *
 * @param iterationCounter the native address of a long to which each kernel adds the iterations that it ran, so that
 *     a test can tell that they were not left to the scalar loop
 */
public record Backend(GraalTarget target, MetaAccessProvider meta, OptionalLong iterationCounter) {
    /** Appends the counting, if there is any, for a kernel that has just run. */
    public void count(ValueNode iterations, Cursor cursor, Supplier<FrameState> after) {
        if (iterationCounter.isEmpty()) {
            return;
        }
        ValueNode address = cursor.add(ConstantNode.forLong(iterationCounter.getAsLong()));
        LocationIdentity offHeap = NamedLocationIdentity.OFF_HEAP_LOCATION;
        ValueNode before = cursor.append(new UnsafeMemoryLoadNode(address, JavaKind.Long, offHeap));
        ValueNode sum = cursor.add(new AddNode(before, new SignExtendNode(iterations, Long.SIZE)));
        cursor.append(new UnsafeMemoryStoreNode(address, sum, JavaKind.Long, offHeap))
                .setStateAfter(after.get());
    }
}
