package dev.weft.plugin.compiler.splice;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.compiler.lift.Host;
import dev.weft.plugin.compiler.lift.Hosts;
import dev.weft.plugin.compiler.lift.Kinds;
import java.util.function.Function;
import jdk.graal.compiler.core.common.memory.MemoryOrderMode;
import jdk.graal.compiler.core.common.type.ObjectStamp;
import jdk.graal.compiler.core.common.type.Stamp;
import jdk.graal.compiler.core.common.type.StampFactory;
import jdk.graal.compiler.core.common.type.TypeReference;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.FieldLocationIdentity;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.NamedLocationIdentity;
import jdk.graal.compiler.nodes.PiNode;
import jdk.graal.compiler.nodes.StateSplit;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.ValuePhiNode;
import jdk.graal.compiler.nodes.extended.OpaqueValueNode;
import jdk.graal.compiler.nodes.extended.RawLoadNode;
import jdk.graal.compiler.nodes.extended.RawStoreNode;
import jdk.graal.compiler.nodes.extended.ValueAnchorNode;
import jdk.graal.compiler.nodes.java.ArrayLengthNode;
import jdk.graal.compiler.nodes.java.InstanceOfNode;
import jdk.graal.compiler.nodes.java.LoadFieldNode;
import jdk.graal.compiler.nodes.java.LoadIndexedNode;
import jdk.graal.compiler.nodes.java.StoreFieldNode;
import jdk.graal.compiler.nodes.java.StoreIndexedNode;
import jdk.graal.compiler.nodes.java.UnsafeCompareAndSwapNode;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.MetaAccessProvider;
import jdk.vm.ci.meta.ResolvedJavaField;
import org.graalvm.word.LocationIdentity;
import org.jspecify.annotations.Nullable;

/** Repeats, outside the lifted code, its invariant reads of the heap and its writes to cells. */
public final class Heap implements ScalarCode.Leaves {
    private static final Stamp ARRAY = new ObjectStamp(null, false, false, false, true);

    private final Hosts hosts;
    private final MetaAccessProvider meta;
    private final Function<ValuePhiNode, ValueNode> initials;

    /** @param initials gives what each of the loop's phis holds at this point */
    public Heap(Hosts hosts, MetaAccessProvider meta, Function<ValuePhiNode, ValueNode> initials) {
        this.hosts = hosts;
        this.meta = meta;
        this.initials = initials;
    }

    @Override
    public ValueNode supply(Node node, ScalarCode code) {
        Cursor cursor = code.cursor();
        return switch (hosts.meaning(node)) {
            case Host.Outside(ValueNode value) -> value;
            case Host.Initial(ValuePhiNode phi) -> initials.apply(phi);
            case Host.TypeTest(ObjectStamp stamp) ->
                InstanceOfNode.createHelper(stamp, code.value(node.arg(0)), null, null);
            case Host.Field(ResolvedJavaField field) -> {
                ValueNode load =
                        LoadFieldNode.create(cursor.graph().getAssumptions(), holder(node, field, code), field);
                yield code.normalize(cursor.add(load), node.type());
            }
            case Host.Row() -> element(node, JavaKind.Object, code);
            case Host.Fresh _ -> throw new IllegalArgumentException(node + " is never allocated");
            case null ->
                switch (node.op()) {
                    case LENGTH -> new ArrayLengthNode(checked(code.value(node.arg(0)), ARRAY, cursor));
                    case LOAD -> code.normalize(load(node, code), node.type());
                    default -> throw new IllegalArgumentException(node + " has no value outside a kernel");
                };
        };
    }

    /** The I64 distance of a position from the start of its object, header included. */
    Node byteOffset(Space space, Node position) {
        if (space == Space.RAW) {
            return position;
        }
        return position.to(Op.ZEXT, Type.I64)
                .apply(Op.MUL, space.element().bytes())
                .apply(Op.ADD, meta.getArrayBaseOffset(Kinds.element(space)));
    }

    /** Stores to a place that has been read on this path, and so cannot fail. */
    public void write(Node place, ValueNode value, FrameState after, ScalarCode code) {
        Cursor cursor = code.cursor();
        StateSplit store;
        if (hosts.meaning(place) instanceof Host.Field(ResolvedJavaField field)) {
            ValueNode holder = holder(place, field, code);
            store = cursor.append(new StoreFieldNode(
                    holder == null ? null : checked(holder, StampFactory.objectNonNull(), cursor), field, value));
        } else if (place.type() != place.space().element()) {
            store = cursor.append(new RawStoreNode(
                    checked(code.value(place.arg(0)), ARRAY.join(StampFactory.objectNonNull()), cursor),
                    code.value(byteOffset(place.space(), place.arg(1))),
                    value,
                    accessKind(place.type()),
                    NamedLocationIdentity.getArrayLocation(Kinds.element(place.space()))));
        } else {
            ValueNode array = checked(code.value(place.arg(0)), ARRAY.join(StampFactory.objectNonNull()), cursor);
            ValueNode index = code.value(place.arg(1));
            ValueAnchorNode inBounds = cursor.append(new ValueAnchorNode());
            store = cursor.append(
                    new StoreIndexedNode(array, index, inBounds, null, Kinds.element(place.space()), value));
        }
        store.setStateAfter(after);
    }

    /** The same, but only if the place still holds what was read from it. */
    void exchange(Node place, ValueNode value, FrameState after, ScalarCode code) {
        Cursor cursor = code.cursor();
        ValueNode object;
        Node offset;
        LocationIdentity location;
        if (hosts.meaning(place) instanceof Host.Field(ResolvedJavaField field)) {
            ValueNode holder = holder(place, field, code);
            object = holder != null ? holder : cursor.add(ConstantNode.forConstant(staticsOf(field), meta));
            offset = place.graph().constant(Type.I64, field.getOffset());
            location = new FieldLocationIdentity(field);
        } else {
            object = code.value(place.arg(0));
            offset = byteOffset(place.space(), place.arg(1));
            location = NamedLocationIdentity.getArrayLocation(Kinds.element(place.space()));
        }
        cursor.append(new UnsafeCompareAndSwapNode(
                        checked(object, StampFactory.objectNonNull(), cursor),
                        // Escape analysis would compare narrow values at another width than memory does.
                        cursor.add(new OpaqueValueNode(code.value(offset))),
                        code.value(place),
                        value,
                        accessKind(place.type()),
                        location,
                        MemoryOrderMode.PLAIN))
                .setStateAfter(after);
    }

    private static JavaConstant staticsOf(ResolvedJavaField field) {
        return Jvmci.runtime().getHostJVMCIBackend().getConstantReflection().asJavaClass(field.getDeclaringClass());
    }

    private static JavaKind accessKind(Type type) {
        return switch (type) {
            case I8 -> JavaKind.Byte;
            case I16 -> JavaKind.Short;
            default -> Kinds.onStack(type);
        };
    }

    private @Nullable ValueNode holder(Node node, ResolvedJavaField field, ScalarCode code) {
        if (field.isStatic()) {
            return null;
        }
        Stamp declaring = StampFactory.object(TypeReference.createTrustedWithoutAssumptions(field.getDeclaringClass()));
        return checked(code.value(node.arg(0)), declaring, code.cursor());
    }

    private ValueNode load(Node load, ScalarCode code) {
        Space space = load.space();
        if (space != Space.RAW && load.type() == space.element()) {
            return element(load, Kinds.element(space), code);
        }
        JavaKind kind = accessKind(load.type());
        ValueNode offset = code.value(byteOffset(space, load.arg(1)));
        return code.cursor().append(new RawLoadNode(code.value(load.arg(0)), offset, kind, LocationIdentity.any()));
    }

    private static ValueNode element(Node access, JavaKind kind, ScalarCode code) {
        Cursor cursor = code.cursor();
        ValueNode array = checked(code.value(access.arg(0)), ARRAY, cursor);
        ValueNode index = code.value(access.arg(1));
        ValueAnchorNode inBounds = cursor.append(new ValueAnchorNode());
        return cursor.append(new LoadIndexedNode(cursor.graph().getAssumptions(), array, index, inBounds, kind));
    }

    /** An object whose type the checks so far have shown. The anchor keeps reads from floating above those checks. */
    private static ValueNode checked(ValueNode object, Stamp stamp, Cursor cursor) {
        return cursor.add(PiNode.create(object, stamp, cursor.append(new ValueAnchorNode())));
    }
}
