package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.java.NewArrayNode;
import jdk.graal.compiler.nodes.type.StampTool;
import jdk.graal.compiler.nodes.virtual.AllocatedObjectNode;
import jdk.graal.compiler.nodes.virtual.CommitAllocationNode;
import jdk.graal.compiler.nodes.virtual.VirtualArrayNode;
import jdk.graal.compiler.nodes.virtual.VirtualObjectNode;
import jdk.graal.compiler.replacements.nodes.ArrayFillNode;
import jdk.graal.compiler.replacements.nodes.BasicArrayCopyNode;
import jdk.graal.compiler.replacements.nodes.ObjectClone;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaType;

/**
 * Operations on whole arrays of a small fixed size, done an element at a time. An array that the region makes for itself
 * is never allocated: its elements are values.
 *
 * <pre>
 * byte[] t = new byte[2];
 * System.arraycopy(in, p, t, 0, 2);    =&gt;    out[i] = in[p] ^ in[p + 1]
 * out[i] = t[0] ^ t[1];
 * </pre>
 */
record SmallArrays(Memory memory, Values values, Guards guards, Sizes sizes) {
    /** Executes a node, unless it is no such operation. */
    boolean execute(FixedNode node) {
        switch (node) {
            case BasicArrayCopyNode copy -> copy(copy);
            case ArrayFillNode fill -> fill(fill);
            case NewArrayNode array
            when array.elementType().isPrimitive() ->
                values.bind(node, memory.fresh(count(values.of(array.length()), node)));
            case ObjectClone clone -> duplicate(node, clone.getObject());
            case CommitAllocationNode commit -> commit(commit);
            default -> {
                return false;
            }
        }
        return true;
    }

    private void copy(BasicArrayCopyNode copy) {
        JavaKind kind = BasicArrayCopyNode.selectComponentKind(copy);
        if (kind == null || !kind.isPrimitive()) {
            throw Unliftable.operation(copy);
        }
        int count = count(values.of(copy.getLength()), copy);
        Node source = values.of(copy.getSource());
        Node from = values.of(copy.getSourcePosition());
        Node destination = values.of(copy.getDestination());
        Node to = values.of(copy.getDestinationPosition());
        if (count == 0) {
            guards.check(memory.length(source).apply(Op.ULT, from).apply(Op.NOT));
            guards.check(memory.length(destination).apply(Op.ULT, to).apply(Op.NOT));
        }
        write(kind, destination, to, read(kind, source, from, count));
    }

    private void fill(ArrayFillNode fill) {
        Node value = values.of(fill.getValueToFillWith());
        JavaKind kind = fill.getElementKind();
        int count = count(values.of(fill.getArrayLength()), fill);
        // Graal hands over a floating-point number as its bits.
        Node element = kind.isNumericFloat() ? value.to(Op.REINTERPRET, Kinds.stored(kind)) : value;
        Node array = values.of(fill.getArrayBase());
        for (int i = 0; i < count; i++) {
            memory.store(kind, array, array.graph().int32(i), element);
        }
    }

    private void duplicate(FixedNode clone, ValueNode object) {
        ResolvedJavaType type = StampTool.typeOrNull(object);
        if (type == null || !type.isArray() || !type.getComponentType().isPrimitive()) {
            throw Unliftable.operation(clone);
        }
        JavaKind kind = type.getComponentType().getJavaKind();
        Node original = values.of(object);
        int count = count(memory.length(original), clone);
        values.bind(clone, fresh(kind, read(kind, original, original.graph().int32(0), count)));
    }

    /** Escape analysis has put off an allocation until here. */
    private void commit(CommitAllocationNode commit) {
        Map<VirtualObjectNode, Node> arrays = new HashMap<>();
        int first = 0;
        for (VirtualObjectNode object : commit.getVirtualObjects()) {
            if (!(object instanceof VirtualArrayNode array)
                    || !array.componentType().isPrimitive()
                    || object.entryCount() > Sizes.SMALL
                    || !commit.getLocks().isEmpty()) {
                throw Unliftable.operation(commit);
            }
            JavaKind kind = array.componentType().getJavaKind();
            List<ValueNode> entries = commit.getValues().subList(first, first + object.entryCount());
            // A wide store leaves one entry that spans several elements, and illegal ones behind it.
            if (entries.stream().anyMatch(entry -> entry.getStackKind() != kind.getStackKind())) {
                throw Unliftable.operation(commit);
            }
            first += object.entryCount();
            arrays.put(object, fresh(kind, values.of(entries)));
        }
        for (AllocatedObjectNode allocated : commit.usages().filter(AllocatedObjectNode.class)) {
            values.bind(allocated, Objects.requireNonNull(arrays.get(allocated.getVirtualObject())));
        }
    }

    private Node fresh(JavaKind kind, List<Node> elements) {
        Node array = memory.fresh(elements.size());
        write(kind, array, array.graph().int32(0), elements);
        return array;
    }

    private List<Node> read(JavaKind kind, Node array, Node from, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> memory.load(kind, array, from.apply(Op.ADD, i)))
                .toList();
    }

    private void write(JavaKind kind, Node array, Node to, List<Node> elements) {
        for (int i = 0; i < elements.size(); i++) {
            memory.store(kind, array, to.apply(Op.ADD, i), elements.get(i));
        }
    }

    private int count(Node elements, FixedNode operation) {
        return sizes.small(elements).orElseThrow(() -> Unliftable.operation(operation));
    }
}
