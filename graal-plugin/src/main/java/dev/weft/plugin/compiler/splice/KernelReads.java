package dev.weft.plugin.compiler.splice;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.plugin.compiler.lift.Kinds;
import dev.weft.targets.graal.GraalTarget;
import jdk.graal.compiler.core.common.memory.BarrierType;
import jdk.graal.compiler.core.common.memory.MemoryOrderMode;
import jdk.graal.compiler.core.common.type.Stamp;
import jdk.graal.compiler.core.common.type.StampFactory;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.SignExtendNode;
import jdk.graal.compiler.nodes.memory.ReadNode;
import jdk.graal.compiler.nodes.memory.address.AddressNode;
import jdk.graal.compiler.nodes.spi.CoreProviders;
import jdk.graal.compiler.replacements.DefaultJavaLoweringProvider;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.MetaAccessProvider;
import org.graalvm.word.LocationIdentity;

/** Reads elements, rows and lengths for the scalar code inside a kernel. It is too late for Graal to lower anything. */
public record KernelReads(GraalTarget target, CoreProviders providers) {

    /** A LOAD, a LENGTH or a row, which checks have shown to be there. */
    ValueNode read(Node node, ScalarCode code) {
        Cursor cursor = code.cursor();
        DefaultJavaLoweringProvider layout = (DefaultJavaLoweringProvider) providers.getLowerer();
        ValueNode array = code.value(node.arg(0));
        if (node.is(Op.LENGTH)) {
            AddressNode address = target.address(array, null, Integer.BYTES, layout.arrayLengthOffset());
            return read(address, StampFactory.positiveInt(), cursor);
        }
        boolean isRow = !node.is(Op.LOAD);
        JavaKind kind = isRow ? JavaKind.Object : Kinds.element(node.space());
        MetaAccessProvider meta = providers.getMetaAccess();
        AddressNode address = target.address(
                array,
                code.value(node.arg(1).to(Op.ZEXT, Type.I64)),
                meta.getArrayIndexScale(kind),
                meta.getArrayBaseOffset(kind));
        if (isRow) {
            ValueNode stored = read(address, layout.loadStamp(StampFactory.object(), kind), cursor);
            return cursor.add(layout.implicitLoadConvert(kind, stored));
        }
        ValueNode element = read(address, StampFactory.forInteger(node.type().bits()), cursor);
        return node.type().bits() < Integer.SIZE ? cursor.add(new SignExtendNode(element, Integer.SIZE)) : element;
    }

    private static ValueNode read(AddressNode address, Stamp stamp, Cursor cursor) {
        return cursor.append(new ReadNode(
                cursor.add(address), LocationIdentity.any(), stamp, BarrierType.NONE, MemoryOrderMode.PLAIN));
    }
}
