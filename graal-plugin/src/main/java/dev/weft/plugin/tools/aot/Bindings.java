package dev.weft.plugin.tools.aot;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Type;
import dev.weft.plugin.compiler.lift.Host;
import dev.weft.plugin.compiler.lift.Hosts;
import dev.weft.plugin.tools.aot.Prototype.Parameter;
import dev.weft.targets.arm.backend.Routine;
import dev.weft.targets.arm.backend.Routine.Binding;
import dev.weft.targets.arm.backend.Routine.UnsupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.ParameterNode;
import jdk.graal.compiler.nodes.spi.CoreProviders;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.ResolvedJavaType;

/** Without a heap, a value from outside is an argument of the function, or a constant table that is built into it. */
record Bindings(Prototype prototype, Hosts hosts, Origin origin, CoreProviders providers) implements Routine.Leaves {

    /** One of the C function's arguments as an I32. The lifter's own handles are never negative. */
    static Node argument(Graph graph, int index) {
        return graph.leaf(Op.HOST, Type.I32, ~index);
    }

    Optional<Parameter> parameter(Node node) {
        return hosts.meaning(node) instanceof Host.Outside(ParameterNode parameter)
                ? Optional.of(prototype.parameters().get(parameter.index()))
                : Optional.empty();
    }

    @Override
    public Binding bind(Node leaf) {
        if (leaf.is(Op.LENGTH)) {
            return new Binding.Same(length(leaf.arg(0)));
        }
        if (leaf.immediate() < 0) {
            return new Binding.Argument(~(int) leaf.immediate());
        }
        Optional<Parameter> parameter = parameter(leaf);
        if (parameter.isPresent()) {
            return new Binding.Argument(parameter.get().argument());
        }
        Graph graph = leaf.graph();
        if (hosts.meaning(leaf) instanceof Host.Row) {
            List<List<Byte>> rows = rows(leaf.arg(0));
            return new Binding.Data(
                    rows.stream().flatMap(List::stream).toList(),
                    leaf.arg(1).apply(Op.MUL, rows.getFirst().size()));
        }
        // All that is ever asked of an array of rows is whether it is null.
        return type(leaf).getComponentType().isArray()
                ? new Binding.Same(graph.int32(1))
                : new Binding.Data(bytes(leaf, leaf), graph.int32(0));
    }

    private Node length(Node array) {
        Graph graph = array.graph();
        if (array.is(Op.SELECT)) {
            return array.arg(0).select(length(array.arg(1)), length(array.arg(2)));
        }
        if (array.isConstant()) {
            return graph.int32(0);
        }
        if (hosts.meaning(array) instanceof Host.Row) {
            return graph.int32(rows(array.arg(0)).getFirst().size() / elementSize(array.arg(0)));
        }
        return parameter(array)
                .map(parameter -> argument(graph, parameter.argument() + 1))
                .orElseGet(() -> graph.int32(constantLength(array)));
    }

    private List<List<Byte>> rows(Node table) {
        List<List<Byte>> rows = IntStream.range(0, constantLength(table))
                .mapToObj(i -> bytes(
                        hosts.node(
                                new Host.Row(), Type.REF, table, table.graph().int32(i)),
                        table))
                .toList();
        if (rows.stream().map(List::size).distinct().count() != 1) {
            throw new UnsupportedException("the rows of " + origin.name(table) + " must all have one length");
        }
        return rows;
    }

    /** @param table the array itself, or the one that it is a row of */
    private List<Byte> bytes(Node array, Node table) {
        Origin.Table contents = origin.table(array)
                .filter(Origin.Table::proved)
                .orElseThrow(() -> new UnsupportedException(origin.name(table)
                        + " is too large, or cannot be proved constant; make it a private static final array that is"
                        + " only ever indexed, or pass it as a parameter"));
        List<Byte> bytes = new ArrayList<>();
        int size = elementSize(table);
        for (long element : contents.elements()) {
            IntStream.range(0, size).forEach(i -> bytes.add((byte) (element >> (Byte.SIZE * i))));
        }
        return bytes;
    }

    private int elementSize(Node table) {
        return type(table).getElementalType().getJavaKind().getByteCount();
    }

    private int constantLength(Node array) {
        return Objects.requireNonNull(providers.getConstantReflection().readArrayLength(constant(array)));
    }

    private ResolvedJavaType type(Node array) {
        return providers.getMetaAccess().lookupJavaType(constant(array));
    }

    private JavaConstant constant(Node array) {
        if (hosts.meaning(array) instanceof Host.Outside(ConstantNode constant)
                && constant.isJavaConstant()
                && providers.getConstantReflection().readArrayLength(constant.asJavaConstant()) != null) {
            JavaConstant value = constant.asJavaConstant();
            return value;
        }
        throw new UnsupportedException(
                "it uses " + origin.name(array) + ", which is neither a parameter nor a constant table");
    }
}
