package dev.weft.lowering.carried;

import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The carried values that start as elements of an array, at constant indices. */
public final class Cells {
    private Cells() {}

    /** The runs of neighbouring ones that have so many bytes together, each in the order of memory. */
    public static List<List<Carried>> runs(Loop loop, int bytes) {
        List<Carried> cells = loop.carried().stream()
                .filter(Cells::isElement)
                .sorted(Comparator.comparingInt(
                                (Carried cell) -> place(cell).arg(0).id())
                        .thenComparingLong(cell -> place(cell).arg(1).immediate()))
                .toList();
        List<List<Carried>> runs = new ArrayList<>();
        List<Carried> run = new ArrayList<>();
        for (Carried cell : cells) {
            if (!run.isEmpty() && !follows(place(cell), place(run.getLast()))) {
                run.clear();
            }
            run.add(cell);
            if (run.size() * place(cell).type().bytes() == bytes) {
                runs.add(List.copyOf(run));
                run.clear();
            }
        }
        return runs;
    }

    /** The LOAD that gives a cell its first value. */
    public static Node place(Carried cell) {
        Node initial = cell.initial();
        return initial.is(Op.SEXT) || initial.is(Op.ZEXT) ? initial.arg(0) : initial;
    }

    private static boolean isElement(Carried carried) {
        Node place = place(carried);
        return place.is(Op.LOAD)
                && place.space() != Space.RAW
                && place.type() == place.space().element()
                && place.type().isInteger()
                && place.arg(1).isConstant();
    }

    private static boolean follows(Node place, Node previous) {
        return place.arg(0).equals(previous.arg(0))
                && place.space() == previous.space()
                && place.arg(1).immediate() == previous.arg(1).immediate() + 1;
    }
}
