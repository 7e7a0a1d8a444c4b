package dev.weft.intrinsics.aes;

import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.ir.Loop.TableCheck;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Space;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A load that picks one of 256 entries by a byte, as in {@code table[512 + (word >> 8 & 255)]}. */
record Lookup(Slice slice, BitForm index) {
    private static final int LARGEST_TABLE = 1 << 20;

    /** The 256 entries that a look-up can reach. */
    record Slice(Space space, Node array, int first, int stride) {
        int last() {
            return first + stride * (Direction.BOX_SIZE - 1);
        }

        /** The entries, if the table is known and has them all. */
        Optional<List<Long>> contents(Origin origin) {
            return origin.table(array)
                    .filter(table -> last() < table.elements().size())
                    .map(table -> positions().mapToObj(table.elements()::get).toList());
        }

        TableCheck check(List<Long> entries) {
            var graph = array.graph();
            return new TableCheck(
                    positions()
                            .mapToObj(at -> graph.entry(space.element(), space, array, graph.int32(at)))
                            .toList(),
                    entries.stream()
                            .map(entry -> graph.constant(space.element(), entry))
                            .toList());
        }

        private IntStream positions() {
            return IntStream.range(0, Direction.BOX_SIZE).map(i -> first + stride * i);
        }
    }

    static Optional<Lookup> of(Node load, BitForms forms) {
        if (!load.is(Op.LOAD)
                || load.space() == Space.RAW
                || load.type() != load.space().element()
                || !BitForms.tracks(load.type())) {
            return Optional.empty();
        }
        Node position = load.arg(1);
        boolean hasOffset = position.is(Op.ADD) && position.arg(1).isConstant();
        BitForm form = forms.of(hasOffset ? position.arg(0) : position);
        int shift = Long.numberOfTrailingZeros(form.varying());
        long first = (form.constant() & ~form.varying())
                + (hasOffset ? position.arg(1).immediate() : 0);
        if (form.varying() >>> shift != 0xff || first < 0 || first + form.varying() >= LARGEST_TABLE) {
            return Optional.empty();
        }
        Slice slice = new Slice(load.space(), load.arg(0), (int) first, 1 << shift);
        return Optional.of(new Lookup(slice, form.map(word -> (word >>> shift) & 0xff)));
    }
}
