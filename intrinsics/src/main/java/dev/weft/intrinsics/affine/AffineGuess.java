package dev.weft.intrinsics.affine;

import dev.weft.intrinsics.bits.AffineTable;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.intrinsics.bits.TableSplits;
import dev.weft.lowering.ir.Loop.TableCheck;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A table of 256 bytes that is chosen at run time is often a row of a field's multiplication table, and then a few of its
 * entries give all the others. This makes a version of the loop that counts on that, and checks it on entry.
 *
 * <pre>
 * before   y = T[x]
 * after    y = T[x &amp; 15] ^ (T[x &amp; 240] ^ T[0])      two nibble look-ups, if that holds of every x
 * or       y = affine(x, T[1] ^ T[0], T[2] ^ T[0], T[4] ^ T[0], ...) ^ T[0]
 * </pre>
 */
public final class AffineGuess {
    private static final int ENTRIES = 256;

    private final boolean hasAffine;
    private final Set<TableCheck> checks;
    private final TableContents contents;

    private AffineGuess(Body body, Target target) {
        this.contents = new TableContents(body);
        this.hasAffine = target.supports(Op.AFFINE, Type.I8);
        this.checks = new LinkedHashSet<>(body.tableChecks());
    }

    public static Body guess(Body body, Target target) {
        if (Nodes.reachable(body.roots()).stream().noneMatch(AffineGuess::readsFullTable)) {
            return body;
        }
        AffineGuess guess = new AffineGuess(body, target);
        return body.map(Nodes.rewriter(node -> readsFullTable(node) ? guess.rewrite(node) : node))
                .withTableChecks(List.copyOf(guess.checks));
    }

    /** A table of constants needs no guess: {@link AffineMaps} sees what it is. */
    private static boolean readsFullTable(Node node) {
        return node.is(Op.LOOKUP)
                && node.args().size() == 1 + ENTRIES
                && node.args().stream().skip(1).noneMatch(Node::isInvariant);
    }

    private Node rewrite(Node lookUp) {
        Node x = lookUp.arg(0);
        List<Node> table = lookUp.args().subList(1, 1 + ENTRIES);
        if (isKnownNotAffine(table, x)) {
            return lookUp;
        }
        return hasAffine ? byColumns(x, table) : byNibbles(x, table);
    }

    private Node byNibbles(Node x, List<Node> table) {
        checks.add(TableSplits.intoNibbles(table));
        Node low = ByteMap.lookUp(x.apply(Op.AND, 15), table.subList(0, 16));
        Node high = ByteMap.lookUp(
                x.apply(Op.USHR, 4), changes(table, IntStream.range(0, 16).map(i -> i << 4)));
        return low.apply(Op.XOR, high);
    }

    private Node byColumns(Node x, List<Node> table) {
        checks.addAll(TableSplits.intoBits(table));
        List<Node> columns = changes(table, IntStream.range(0, Byte.SIZE).map(bit -> 1 << bit));
        return ByteMap.affine(x, columns, 0).apply(Op.XOR, table.getFirst());
    }

    private static List<Node> changes(List<Node> table, IntStream indices) {
        return indices.mapToObj(i -> table.get(i).apply(Op.XOR, table.getFirst()))
                .toList();
    }

    /** A table that is not affine now, such as an S-box, is unlikely to become so. */
    private boolean isKnownNotAffine(List<Node> table, Node index) {
        return contents.of(table)
                .filter(now -> AffineTable.read(BitForms.opaque(index), ENTRIES, now::get)
                        .isEmpty())
                .isPresent();
    }
}
