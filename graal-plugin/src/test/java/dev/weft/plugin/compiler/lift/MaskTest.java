package dev.weft.plugin.compiler.lift;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** A short stands for the truth table of a function of four conditions. */
class MaskTest {
    private static final int ROWS = 16;

    private final Graph graph = new Graph();
    private final List<Node> conditions = IntStream.range(0, 4)
            .mapToObj(i -> graph.leaf(Op.CARRIED, Type.BOOL, i))
            .toList();

    @Property(tries = 100, seed = "1")
    void followsTheTruthTables(@ForAll short a, @ForAll short b) {
        assertThat(table(mask(a).and(mask(b)))).isEqualTo((short) (a & b));
        assertThat(table(mask(a).or(mask(b).not()))).isEqualTo((short) (a | ~b));
    }

    @Property(tries = 100, seed = "2")
    void bothSidesOfABranchAddUpToTheMaskBeforeIt(@ForAll short before, @ForAll short condition) {
        Mask taken = mask(before).and(mask(condition));
        Mask skipped = mask(before).and(mask(condition).not());
        assertThat(taken.or(skipped)).isEqualTo(mask(before));
    }

    @Property(tries = 100, seed = "3")
    void restrictionChangesNothingWhereItMatters(@ForAll short a, @ForAll short care) {
        assertThat(table(mask(a).within(mask(care))) & care).isEqualTo(a & care);
    }

    @Test
    void anElseIfChainJoinsIntoNestedSelects() {
        Mask first = Mask.of(conditions.get(0));
        Mask second = Mask.of(conditions.get(1));
        Path joined = Path.join(
                List.of(path(first.not().and(second.not()), 3), path(first.not().and(second), 2), path(first, 1)),
                cell -> cell);
        Node inner = conditions.get(1).select(graph.int32(2), graph.int32(3));
        assertThat(joined.mask()).isEqualTo(Mask.ALWAYS);
        assertThat(joined.values()).containsExactly(conditions.get(0).select(graph.int32(1), inner));
    }

    private Path path(Mask mask, int value) {
        return new Path(mask, 0, Map.of(), List.of(graph.int32(value)));
    }

    private Mask mask(short table) {
        Mask any = Mask.NEVER;
        for (int row = 0; row < ROWS; row++) {
            Mask all = (table >> row & 1) == 1 ? Mask.ALWAYS : Mask.NEVER;
            for (int i = 0; i < conditions.size(); i++) {
                all = all.and(Mask.of(Operations.negateIf((row >> i & 1) == 0, conditions.get(i))));
            }
            any = any.or(all);
        }
        return any;
    }

    private short table(Mask mask) {
        Node node = mask.toNode(graph);
        int table = 0;
        for (int row = 0; row < ROWS; row++) {
            table |= (int) Evaluation.of(node, row, row >> 1, row >> 2, row >> 3) << row;
        }
        return (short) table;
    }
}
