package dev.weft.plugin.compiler.tables;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The arrays that may be in a method's locals and, after those, on its stack. A long or a double takes two slots. */
final class Frame {
    private final int locals;
    private final List<Set<ArrayRef>> slots;

    private Frame(int locals, List<Set<ArrayRef>> slots) {
        this.locals = locals;
        this.slots = new ArrayList<>(slots);
    }

    static Frame onEntry(int locals, List<Set<ArrayRef>> arguments) {
        Frame frame = new Frame(locals, arguments);
        frame.adjust(locals - arguments.size());
        return frame;
    }

    Frame copy() {
        return new Frame(locals, slots);
    }

    /** The frame in which a handler starts if this one throws. */
    Frame caught() {
        Frame frame = new Frame(locals, slots.subList(0, locals));
        frame.push(ArrayRef.UNKNOWN);
        return frame;
    }

    Set<ArrayRef> local(int index) {
        return slots.get(index);
    }

    void setLocal(int index, Set<ArrayRef> value) {
        slots.set(index, value);
    }

    void push(Set<ArrayRef> value) {
        slots.add(value);
    }

    Set<ArrayRef> pop() {
        return slots.removeLast();
    }

    /** Takes the top slots, and gives them deepest first. */
    List<Set<ArrayRef>> pop(int count) {
        List<Set<ArrayRef>> top = slots.subList(slots.size() - count, slots.size());
        List<Set<ArrayRef>> taken = List.copyOf(top);
        top.clear();
        return taken;
    }

    /** Pushes so many unknown slots, or drops as many if the number is negative. */
    void adjust(int change) {
        if (change < 0) {
            pop(-change);
        } else {
            slots.addAll(Collections.nCopies(change, ArrayRef.UNKNOWN));
        }
    }

    /** Copies the top {@code count} slots to below the {@code skipped} slots under them. */
    void duplicate(int count, int skipped) {
        int top = slots.size();
        slots.addAll(top - count - skipped, List.copyOf(slots.subList(top - count, top)));
    }

    /** Adds what another path to the same instruction may hold, and says whether that was news. */
    boolean absorb(Frame other) {
        boolean changed = false;
        for (int i = 0; i < slots.size(); i++) {
            if (!slots.get(i).containsAll(other.slots.get(i))) {
                Set<ArrayRef> both = new HashSet<>(slots.get(i));
                both.addAll(other.slots.get(i));
                slots.set(i, both);
                changed = true;
            }
        }
        return changed;
    }
}
