package dev.weft.plugin.compiler.splice;

import dev.weft.lowering.machine.Instruction;
import dev.weft.targets.graal.GraalTarget;
import java.util.List;
import java.util.function.Function;
import jdk.graal.compiler.core.common.type.StampFactory;
import jdk.graal.compiler.graph.NodeClass;
import jdk.graal.compiler.graph.NodeInputList;
import jdk.graal.compiler.lir.gen.LIRGeneratorTool;
import jdk.graal.compiler.nodeinfo.NodeCycles;
import jdk.graal.compiler.nodeinfo.NodeInfo;
import jdk.graal.compiler.nodeinfo.NodeSize;
import jdk.graal.compiler.nodes.FixedWithNextNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.spi.LIRLowerable;
import jdk.graal.compiler.nodes.spi.NodeLIRBuilderTool;
import jdk.vm.ci.meta.Value;
import org.jspecify.annotations.Nullable;

/**
 * One machine instruction, with its first output as its value. It is fixed, since the kernel's writer has already
 * hoisted what should be and ordered the rest to need few registers.
 */
@NodeInfo(cycles = NodeCycles.CYCLES_1, size = NodeSize.SIZE_1, nameTemplate = "{p#instruction}")
public final class InstructionNode extends FixedWithNextNode implements LIRLowerable {
    public static final NodeClass<InstructionNode> TYPE = NodeClass.create(InstructionNode.class);

    private final GraalTarget target;
    private final Instruction instruction;
    private List<Value> outputs = List.of();

    @Input
    NodeInputList<ValueNode> operands;

    @OptionalInput
    @Nullable
    ValueNode pointer;

    InstructionNode(
            GraalTarget target, Instruction instruction, List<ValueNode> operands, @Nullable ValueNode pointer) {
        super(
                TYPE,
                instruction.isStore()
                        ? StampFactory.forVoid()
                        : target.stamp(instruction.outputs().getFirst()));
        this.target = target;
        this.instruction = instruction;
        this.operands = new NodeInputList<>(this, operands);
        this.pointer = pointer;
    }

    @Override
    public void generate(NodeLIRBuilderTool builder) {
        LIRGeneratorTool lir = builder.getLIRGeneratorTool();
        Function<ValueNode, Value> inRegister = node -> lir.asAllocatable(builder.operand(node));
        List<Value> values = operands.stream().map(inRegister).toList();
        outputs = target.emit(lir, instruction, values, pointer == null ? null : inRegister.apply(pointer));
        if (!outputs.isEmpty()) {
            builder.setResult(this, outputs.getFirst());
        }
    }

    /** A further output, as of a structured load. */
    @NodeInfo(cycles = NodeCycles.CYCLES_0, size = NodeSize.SIZE_0)
    public static final class Output extends FixedWithNextNode implements LIRLowerable {
        public static final NodeClass<Output> TYPE = NodeClass.create(Output.class);

        private final int index;

        @Input
        InstructionNode source;

        Output(InstructionNode source, int index) {
            super(TYPE, source.target.stamp(source.instruction.outputs().get(index)));
            this.source = source;
            this.index = index;
        }

        @Override
        public void generate(NodeLIRBuilderTool builder) {
            builder.setResult(this, source.outputs.get(index));
        }
    }
}
