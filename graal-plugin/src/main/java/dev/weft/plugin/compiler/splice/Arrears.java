package dev.weft.plugin.compiler.splice;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import java.util.List;
import java.util.function.Supplier;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.FixedGuardNode;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.LogicNode;
import jdk.graal.compiler.nodes.NamedLocationIdentity;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.AddNode;
import jdk.graal.compiler.nodes.calc.ConditionalNode;
import jdk.graal.compiler.nodes.calc.IntegerEqualsNode;
import jdk.graal.compiler.nodes.calc.IntegerLessThanNode;
import jdk.graal.compiler.nodes.extended.UnsafeMemoryLoadNode;
import jdk.graal.compiler.nodes.extended.UnsafeMemoryStoreNode;
import jdk.internal.misc.Unsafe;
import jdk.vm.ci.meta.DeoptimizationAction;
import jdk.vm.ci.meta.DeoptimizationReason;
import jdk.vm.ci.meta.JavaKind;
import org.graalvm.word.LocationIdentity;

/**
 * Throws a method's code away once its long runs mostly fail the entry checks, because Graal's scalar loop is slower
 * than C2's. The next compilation sees a newer profile, and after a few of those C2 has the method back.
 *
 * <p>A native word for each loop counts the iterations that were turned away, less a multiple of those that kernels
 * ran. It stays at zero, and is only read, while all goes well. Threads may lose each other's updates.
 */
final class Arrears {
    /** Some tens of milliseconds of scalar code. */
    private static final int LIMIT = 1 << 25;

    private static final int MOST_PER_RUN = 1 << 20;

    /** An iteration in a kernel gains about this many times what one in Graal's scalar code loses. */
    private static final int REPAYMENT = 2;

    private Arrears() {}

    /** What a run of so many iterations adds if no kernel takes it. */
    static Node charge(Node trips) {
        return trips.apply(Op.UMIN, MOST_PER_RUN);
    }

    static Node credit(Node done) {
        return done.apply(Op.MUL, -REPAYMENT);
    }

    static long newWord() {
        Unsafe unsafe = Unsafe.getUnsafe();
        long word = unsafe.allocateMemory(Integer.BYTES);
        unsafe.putInt(word, 0);
        return word;
    }

    static void settle(ValueNode change, Cursor cursor, Supplier<FrameState> state) {
        settle(newWord(), change, cursor, state);
    }

    static void settle(long word, ValueNode change, Cursor cursor, Supplier<FrameState> state) {
        ValueNode address = cursor.add(ConstantNode.forLong(word));
        ValueNode zero = cursor.add(ConstantNode.forInt(0));
        LocationIdentity location = NamedLocationIdentity.OFF_HEAP_LOCATION;

        ValueNode before = cursor.append(new UnsafeMemoryLoadNode(address, JavaKind.Int, location));
        ValueNode sum = cursor.add(new AddNode(before, change));
        ValueNode after = cursor.add(new ConditionalNode(cursor.add(new IntegerLessThanNode(sum, zero)), zero, sum));
        Cursor changed = cursor.require(cursor.add(new IntegerEqualsNode(before, after)), 0.999);

        changed.append(new UnsafeMemoryStoreNode(address, after, JavaKind.Int, location))
                .setStateAfter(state.get());
        LogicNode isBearable = changed.add(new IntegerLessThanNode(after, changed.add(ConstantNode.forInt(LIMIT))));
        changed.append(new FixedGuardNode(
                isBearable, DeoptimizationReason.RuntimeConstraint, DeoptimizationAction.InvalidateReprofile));
        List<ValueNode> unused = cursor.merge(List.of(cursor.end(List.of()), changed.end(List.of())), _ -> state.get());
    }
}
