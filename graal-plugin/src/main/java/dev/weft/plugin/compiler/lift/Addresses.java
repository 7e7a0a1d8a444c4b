package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.extended.UnsafeAccessNode;
import jdk.graal.compiler.nodes.java.AccessIndexedNode;
import jdk.graal.compiler.nodes.java.LoadIndexedNode;
import jdk.graal.compiler.nodes.memory.address.AddressNode;
import jdk.graal.compiler.nodes.memory.address.IndexAddressNode;
import jdk.graal.compiler.nodes.type.StampTool;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.MetaAccessProvider;
import jdk.vm.ci.meta.ResolvedJavaType;

/** What Graal's reads and writes of arrays and raw memory touch. It adds the checks that each of them makes. */
final class Addresses {
    private final Hosts hosts;
    private final Graph graph;
    private final Guards guards;
    private final Values values;
    private final int byteArrayBase;

    Addresses(Hosts hosts, Guards guards, Values values, MetaAccessProvider meta) {
        this.hosts = hosts;
        this.graph = hosts.graph();
        this.guards = guards;
        this.values = values;
        this.byteArrayBase = meta.getArrayBaseOffset(JavaKind.Byte);
    }

    Node length(Node array) {
        guards.checkNotNull(array);
        return guards.specialize(hosts.length(array));
    }

    private Node checkedIndex(Node array, Node index) {
        guards.check(index.apply(Op.ULT, length(array)));
        return index;
    }

    Node row(LoadIndexedNode load) {
        Node array = values.of(load.array());
        Node index = values.of(load.index());
        boolean isKnown = array.isInvariant() && (index.isInvariant() || looksUpRow(load, index));
        if (!isKnown && !values.mayVary(load)) {
            throw Unliftable.varyingObject();
        }
        return hosts.node(new Host.Row(), Type.REF, array, checkedIndex(array, index));
    }

    /** Whether a byte or less picks a row of numbers. Only a proof of what such a table does can make that a kernel. */
    private static boolean looksUpRow(LoadIndexedNode load, Node index) {
        ResolvedJavaType row = StampTool.typeOrNull(load);
        return row != null
                && row.isArray()
                && row.getComponentType().isPrimitive()
                && new Ranges().fits(index, Type.I8, false);
    }

    Access element(AccessIndexedNode access) {
        return element(access.elementKind(), values.of(access.array()), values.of(access.index()));
    }

    Access element(JavaKind kind, Node array, Node index) {
        Space space = Kinds.space(kind);
        return new Access(space.element(), space, array, checkedIndex(array, index));
    }

    Access raw(UnsafeAccessNode access) {
        Type type = primitive(access.accessKind());
        Node object = values.of(access.object());
        Node offset = values.of(access.offset());
        if (object.type() != Type.REF) {
            // Graal spells a null base as the number zero.
            return new Access(type, Space.RAW, graph.constant(Type.REF, 0), offset.apply(Op.ADD, object));
        }
        ResolvedJavaType holder = StampTool.typeOrNull(access.object());
        boolean isBytes =
                holder != null && holder.isArray() && holder.getComponentType().getJavaKind() == JavaKind.Byte;
        if (isBytes && !object.isConstant() && !mayHaveNullBase(access, object)) {
            return bytes(type, object, Expansions.lowHalf(offset).apply(Op.SUB, byteArrayBase));
        }
        return new Access(type, Space.RAW, object, offset);
    }

    /** A null base means direct memory. Heap buffers never have one, though Graal cannot see that. */
    private boolean mayHaveNullBase(UnsafeAccessNode access, Node object) {
        return !StampTool.isPointerNonNull(access.object())
                && !guards.fold(object.apply(Op.EQ, 0)).isConstant(0)
                && !Sources.isCalledFrom(access, "java.nio.HeapByteBuffer");
    }

    Access offHeap(JavaKind kind, ValueNode address) {
        return new Access(primitive(kind), Space.RAW, graph.constant(Type.REF, 0), values.of(address));
    }

    static boolean isInByteArray(AddressNode address) {
        return address instanceof IndexAddressNode indexed && indexed.getArrayKind() == JavaKind.Byte;
    }

    /** A wider element of a byte array, as in a UTF-16 string. */
    Access packed(JavaKind kind, AddressNode address) {
        IndexAddressNode indexed = (IndexAddressNode) address;
        Node index = values.of(indexed.getIndex())
                .apply(Op.MUL, indexed.getElementKind().getByteCount());
        return bytes(primitive(kind), values.of(indexed.getArray()), index);
    }

    private Access bytes(Type type, Node array, Node index) {
        Access access = new Access(type, Space.BYTES, array, checkedIndex(array, index));
        Node unused = checkedIndex(array, index.apply(Op.ADD, type.bytes() - 1));
        return access;
    }

    private static Type primitive(JavaKind kind) {
        if (kind.isObject()) {
            throw new Unliftable("a reference is accessed through Unsafe or a VarHandle");
        }
        return Kinds.stored(kind);
    }
}
