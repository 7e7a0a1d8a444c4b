package dev.weft.plugin.compiler.splice;

import java.util.function.Supplier;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.FrameState;

/** The {@link Arrears} of a method that is straight-line code. Its calls count as so many iterations each. */
public final class CallArrears {
    private static final int ITERATIONS = 64;

    private final long word = Arrears.newWord();

    public void taken(Cursor cursor, Supplier<FrameState> state) {
        Arrears.settle(word, cursor.add(ConstantNode.forInt(-ITERATIONS)), cursor, state);
    }

    public void turnedDown(Cursor cursor, Supplier<FrameState> state) {
        Arrears.settle(word, cursor.add(ConstantNode.forInt(ITERATIONS)), cursor, state);
    }
}
