package dev.weft.intrinsics.affine;

import dev.weft.lowering.ir.AesField;
import dev.weft.lowering.ir.Loop.TableCheck;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The S-boxes of many ciphers are a reciprocal in GF(2^8) between two affine maps, and all such fields are the same but
 * for their basis. So the CPU's own reciprocal can stand in for the table, which is checked on entry.
 *
 * <pre>
 * before   y = T[x]
 * after    y = B·reciprocal(A·x + a) + b
 * or       y = C·sBox(A·x + a) + c           where only AES's instructions have a reciprocal
 * </pre>
 *
 * The bytes of a wider entry share the reciprocal, and each has its own last map.
 */
public final class SBoxes {
    /** One byte of a table's entries, as a function of what the core operation gives. */
    private record Formula(Inversion inversion, ByteMap last, int constant) {}

    private final Op core;
    private final Prices prices;
    private final TableContents contents;
    private final Set<TableCheck> checks;
    private final Map<List<Long>, Optional<Inversion>> inversions = new HashMap<>();
    private final Map<List<Node>, Optional<Formula>> formulas = new HashMap<>();

    private SBoxes(Body body, Target target, Op core) {
        this.core = core;
        this.prices = new Prices(target);
        this.contents = new TableContents(body);
        this.checks = new LinkedHashSet<>(body.tableChecks());
    }

    public static Body run(Body body, Target target) {
        Op core = target.supports(Op.RECIPROCAL, Type.I8) ? Op.RECIPROCAL : Op.S_BOX;
        if (!target.supports(core, Type.I8)
                || Nodes.reachable(body.roots()).stream().noneMatch(SBoxes::readsFullTable)) {
            return body;
        }
        SBoxes pass = new SBoxes(body, target, core);
        return body.map(Nodes.rewriter(node -> readsFullTable(node) ? pass.rewrite(node) : node))
                .withTableChecks(List.copyOf(pass.checks));
    }

    private static boolean readsFullTable(Node node) {
        return node.is(Op.LOOKUP) && node.args().size() == 1 + Inversion.ENTRIES;
    }

    private Node rewrite(Node lookUp) {
        return formulas.computeIfAbsent(lookUp.args().subList(1, 1 + Inversion.ENTRIES), this::prove)
                .map(formula -> {
                    Inversion first = formula.inversion();
                    Node inField = first.linear().apply(lookUp.arg(0), first.offset(), prices);
                    return formula.last().apply(inField.apply(core), formula.constant(), prices);
                })
                .orElse(lookUp);
    }

    /** Also adds the check that a formula needs. */
    private Optional<Formula> prove(List<Node> bytes) {
        List<Node> elements = bytes.stream().map(SBoxes::element).toList();
        Type type = elements.getFirst().type();
        if (!elements.stream().allMatch(element -> element.type() == type)) {
            return Optional.empty();
        }
        List<Long> values = contents.of(elements).orElse(List.of());
        Optional<Formula> formula = values.isEmpty()
                ? Optional.empty()
                : inversions
                        .computeIfAbsent(values, Inversion::of)
                        .flatMap(inversion -> fit(inversion, contents.of(bytes).orElseThrow()));
        if (formula.isPresent() && !elements.stream().allMatch(Node::isConstant)) {
            checks.add(new TableCheck(
                    elements,
                    IntStream.range(0, elements.size())
                            .mapToObj(i -> elements.get(i).constant(values.get(i)))
                            .toList()));
        }
        return formula;
    }

    private Optional<Formula> fit(Inversion inversion, List<Long> bytes) {
        return inversion
                .entriesBy(core == Op.RECIPROCAL ? AesField::reciprocal : AesField::sBox, bytes::get)
                .map(entries -> new Formula(
                        inversion,
                        ByteMap.withColumns(bit -> (int) (entries[1 << bit] ^ entries[0])),
                        (int) entries[0] & 0xff));
    }

    /** The element of the table that a look-up's entry is a byte of. */
    private static Node element(Node entry) {
        return entry.is(Op.BYTE) || entry.is(Op.TRUNC) ? entry.arg(0) : entry;
    }
}
