package dev.weft.plugin.compiler.driver;

import jdk.graal.compiler.nodes.BeginNode;
import jdk.graal.compiler.nodes.EndNode;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.IfNode;
import jdk.graal.compiler.nodes.Invoke;
import jdk.graal.compiler.nodes.InvokeWithExceptionNode;
import jdk.graal.compiler.nodes.LogicNode;
import jdk.graal.compiler.nodes.MergeNode;
import jdk.graal.compiler.nodes.NodeView;
import jdk.graal.compiler.nodes.ProfileData.BranchProbabilityData;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.ValuePhiNode;
import jdk.graal.compiler.nodes.java.ExceptionObjectNode;
import jdk.graal.compiler.nodes.util.GraphUtil;
import jdk.vm.ci.meta.JavaKind;
import org.jspecify.annotations.Nullable;

/** The two calls in {@code condition ? call() : call()}, which have replaced one. */
record Fork(Invoke ifTrue, Invoke ifFalse) {
    /** Where the two calls' results, or their exceptions, meet. */
    private record Join(MergeNode merge, @Nullable ValuePhiNode phi) {
        static Join of(ValueNode value, FixedNode next) {
            StructuredGraph graph = value.graph();
            MergeNode merge = graph.add(new MergeNode());
            merge.setNext(next);
            return new Join(
                    merge,
                    value.getStackKind() == JavaKind.Void
                            ? null
                            : graph.addWithoutUnique(new ValuePhiNode(
                                    value.stamp(NodeView.DEFAULT).unrestricted(), merge)));
        }

        EndNode add(ValueNode value) {
            EndNode end = merge.graph().add(new EndNode());
            merge.addForwardEnd(end);
            if (phi != null) {
                phi.addInput(value);
            }
            return end;
        }

        void replace(ValueNode value, FrameState after) {
            merge.setStateAfter(after);
            if (phi != null) {
                value.replaceAtUsages(phi);
            }
        }
    }

    static Fork of(Invoke call, LogicNode condition, double probability) {
        FixedNode original = call.asFixedNode();
        StructuredGraph graph = original.graph();
        FixedNode next = call.next();
        call.setNext(null);
        Join returns = Join.of(original, next);
        Fork fork = new Fork(copy(call, returns), copy(call, returns));
        if (call instanceof InvokeWithExceptionNode throwing) {
            fork.joinExceptions((ExceptionObjectNode) throwing.exceptionEdge());
        }
        returns.replace(original, call.stateAfter());
        original.replaceAtPredecessor(graph.add(new IfNode(
                condition,
                BeginNode.begin(fork.ifTrue.asFixedNode()),
                BeginNode.begin(fork.ifFalse.asFixedNode()),
                BranchProbabilityData.injected(probability))));
        GraphUtil.killCFG(original);
        return fork;
    }

    private static Invoke copy(Invoke call, Join returns) {
        Invoke copy = (Invoke) call.asNode().copyWithInputs();
        copy.asNode().replaceFirstInput(call.callTarget(), call.callTarget().copyWithInputs());
        copy.setStateAfter(stateWith(call.stateAfter(), call.asNode(), copy.asNode()));
        copy.setNext(returns.add(copy.asNode()));
        return copy;
    }

    private void joinExceptions(ExceptionObjectNode caught) {
        FixedNode handler = caught.next();
        caught.setNext(null);
        Join exceptions = Join.of(caught, handler);
        for (Invoke call : new Invoke[] {ifTrue, ifFalse}) {
            ExceptionObjectNode copy = (ExceptionObjectNode) caught.copyWithInputs();
            copy.setStateAfter(stateWith(caught.stateAfter(), caught, copy));
            copy.setNext(exceptions.add(copy));
            ((InvokeWithExceptionNode) call).setExceptionEdge(copy);
        }
        exceptions.replace(caught, caught.stateAfter());
    }

    private static FrameState stateWith(FrameState state, ValueNode old, ValueNode replacement) {
        FrameState copy = state.duplicate();
        copy.replaceAllInputs(old, replacement);
        return copy;
    }
}
