package dev.weft.lowering.pipeline;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.machine.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The rules that a kernel must keep, whoever wrote it and whatever peepholes ran over it. */
record KernelVerifier(Kernel kernel, String after) {

    /** Returns true or throws, so that it can stand in an assertion. */
    static boolean verify(Kernel kernel, String after) {
        KernelVerifier verifier = new KernelVerifier(kernel, after);
        Set<Value> defined = new HashSet<>();
        verifier.check(kernel.body(), defined);
        defined.removeIf(value -> !(value instanceof Value.Variable));
        verifier.check(kernel.epilogue(), defined);
        for (Value result : kernel.results()) {
            verifier.use(result, defined, "a result");
            verifier.require(result.shape() instanceof Shape.Scalar, "a result", "is no scalar");
        }
        return true;
    }

    /** Adds what the statements define to the set. What a nested list defines stays in that list. */
    private void check(List<Statement> statements, Set<Value> defined) {
        for (Statement statement : statements) {
            switch (statement) {
                case Instruction instruction -> check(instruction, defined);
                case Statement.Repeat repeat -> {
                    require(repeat.minimum() > 0, "a loop", "goes on with no iteration left");
                    check(repeat.body(), new HashSet<>(defined));
                }
                case Statement.When(Node condition, List<Statement> body) -> {
                    scalar(condition, Type.BOOL, "a branch");
                    check(body, new HashSet<>(defined));
                }
                case Statement.Rounds rounds -> {
                    scalar(rounds.count(), Type.I32, "an inner loop");
                    check(rounds.body(), new HashSet<>(defined));
                }
                case Statement.Append append -> {
                    use(append.flags(), defined, "an append");
                    require(kernel.streams().get(append.stream()).isPacked(), "an append", "moves a plain stream");
                }
                case Statement.Require check -> scalar(check.condition(), Type.BOOL, "a check");
                case Statement.Advance(Node iterations) -> scalar(iterations, Type.I32, "an advance");
                case Statement.Assign(Value.Variable variable, Value value) -> {
                    use(value, defined, "an assignment");
                    require(
                            variable.shape().getClass() == value.shape().getClass(),
                            "an assignment",
                            "changes the kind of register");
                    defined.add(variable);
                }
                case Statement.Sweep sweep -> check(sweep.body(), new HashSet<>(defined));
                case Statement.Stop(Value flags) -> use(flags, defined, "a stop");
                case Statement.Leave(Value flag) -> {
                    use(flag, defined, "an exit");
                    require(flag.shape().equals(new Shape.Scalar(Type.I32)), "an exit", "tests no I32");
                }
            }
        }
    }

    private void check(Instruction instruction, Set<Value> defined) {
        instruction.operands().forEach(operand -> use(operand, defined, instruction));
        Address address = instruction.address();
        if (address != null) {
            require(address.stream() < kernel.streams().size(), instruction, "touches no stream");
            require(
                    !instruction.isStore()
                            || isStraightLine()
                            || !kernel.streams().get(address.stream()).isFixed(),
                    instruction,
                    "writes a table");
        }
        for (int i = 0; i < instruction.outputs().size(); i++) {
            require(defined.add(instruction.output(i)), instruction, "is there twice");
        }
    }

    private boolean isStraightLine() {
        return kernel.streams().stream().allMatch(stream -> stream.isFixed());
    }

    private void use(Value value, Set<Value> defined, Object user) {
        if (value instanceof Value.Scalar(Node node)) {
            scalar(node, node.type(), user);
        } else {
            require(defined.contains(value), user, "needs a value that not every way to it defines");
        }
    }

    private void scalar(Node root, Type type, Object user) {
        require(root.type() == type, user, "has a scalar of the wrong type");
        for (Node node : Nodes.reachable(List.of(root), node -> !node.isInvariant())) {
            boolean isKnown = !node.args().isEmpty()
                    || node.is(Op.REMAINING)
                    || node.is(Op.POINTER)
                    || node.is(Op.ITERATION)
                    || node.is(Op.ROUND);
            require(isKnown, user, "needs a scalar that has no value in a kernel");
        }
    }

    private void require(boolean holds, Object culprit, String problem) {
        if (!holds) {
            throw new AssertionError("after %s: %s %s".formatted(after, culprit, problem));
        }
    }
}
