package dev.weft.plugin.compiler.lift;

import static jdk.graal.compiler.bytecode.Bytecodes.ALOAD_0;
import static jdk.graal.compiler.bytecode.Bytecodes.BIPUSH;
import static jdk.graal.compiler.bytecode.Bytecodes.ICONST_0;
import static jdk.graal.compiler.bytecode.Bytecodes.ICONST_1;
import static jdk.graal.compiler.bytecode.Bytecodes.ICONST_2;
import static jdk.graal.compiler.bytecode.Bytecodes.ICONST_3;
import static jdk.graal.compiler.bytecode.Bytecodes.ICONST_4;
import static jdk.graal.compiler.bytecode.Bytecodes.ICONST_5;
import static jdk.graal.compiler.bytecode.Bytecodes.ILOAD_0;
import static jdk.graal.compiler.bytecode.Bytecodes.ILOAD_1;
import static jdk.graal.compiler.bytecode.Bytecodes.ILOAD_2;
import static jdk.graal.compiler.bytecode.Bytecodes.ILOAD_3;
import static jdk.graal.compiler.bytecode.Bytecodes.INVOKESPECIAL;
import static jdk.graal.compiler.bytecode.Bytecodes.NEWARRAY;
import static jdk.graal.compiler.bytecode.Bytecodes.PUTFIELD;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jdk.graal.compiler.bytecode.BytecodeStream;
import jdk.vm.ci.meta.ConstantPool;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/**
 * The small numbers that constructors put in fields, and the lengths of the small arrays. They are guesses at the count
 * of a helper's loop, whose profile is a mean over all its callers.
 *
 * <pre>
 * int[] x = new int[16];  Engine() { this(20); }  Engine(int n) { rounds = n; }    =&gt;    x.length 16, rounds 20
 * </pre>
 */
final class Presets {
    private static final int UNKNOWN = 0;

    private final Hosts hosts;
    private final Map<ResolvedJavaField, Integer> byField = new HashMap<>();

    Presets(Hosts hosts) {
        this.hosts = hosts;
    }

    /** What an invariant condition comes to with the presets, if they decide it. */
    Optional<Boolean> decide(Node condition) {
        Map<Node, Node> values = new HashMap<>();
        for (Node node : Nodes.reachable(List.of(condition))) {
            if (node.type() == Type.I32
                    && hosts.meaning(node.is(Op.LENGTH) ? node.arg(0) : node)
                            instanceof Host.Field(ResolvedJavaField field)
                    && byField.computeIfAbsent(field, Presets::of) != UNKNOWN) {
                values.put(node, node.constant(byField.get(field)));
            }
        }
        return Optional.of(Nodes.replacer(values).apply(condition))
                .filter(Node::isConstant)
                .map(decided -> decided.isConstant(1));
    }

    private static int of(ResolvedJavaField field) {
        Set<Integer> found = new HashSet<>();
        for (ResolvedJavaMethod constructor : field.getDeclaringClass().getDeclaredConstructors(false)) {
            scan(constructor, List.of(), field, found);
        }
        found.removeIf(value -> value <= UNKNOWN || value > Sizes.SMALL);
        return found.size() == 1 ? found.iterator().next() : UNKNOWN;
    }

    /** Reads straight through the code, and knows only the numbers that were pushed just before an instruction. */
    private static void scan(
            ResolvedJavaMethod constructor, List<Integer> arguments, ResolvedJavaField field, Set<Integer> found) {
        byte[] code = constructor.getCode();
        ConstantPool pool = constructor.getConstantPool();
        List<Integer> pushed = new ArrayList<>();
        for (BytecodeStream at = new BytecodeStream(code == null ? new byte[0] : code);
                at.currentBCI() < at.endBCI();
                at.next()) {
            int opcode = at.currentBC();
            switch (opcode) {
                case ALOAD_0, NEWARRAY -> {} // An array stands for its length.
                case ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5 -> pushed.add(opcode - ICONST_0);
                case BIPUSH -> pushed.add((int) at.readByte());
                case ILOAD_1, ILOAD_2, ILOAD_3 ->
                    pushed.add(opcode - ILOAD_0 <= arguments.size() ? arguments.get(opcode - ILOAD_1) : UNKNOWN);
                default -> {
                    if (pushed.size() == 1
                            && opcode == PUTFIELD
                            && pool.lookupField(at.readCPI(), constructor, opcode)
                                    .equals(field)) {
                        found.add(pushed.getFirst());
                    } else if (opcode == INVOKESPECIAL
                            && arguments.isEmpty()
                            && !pushed.isEmpty()
                            && pool.lookupMethod(at.readCPI(), opcode, constructor) instanceof ResolvedJavaMethod other
                            && other.isConstructor()
                            && other.getSignature().getParameterCount(false) == pushed.size()) {
                        scan(other, List.copyOf(pushed), field, found);
                    }
                    pushed.clear();
                }
            }
        }
    }
}
