package dev.weft.intrinsics.aes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.intrinsics.aes.SoftwareAes.Knowledge;
import dev.weft.intrinsics.aes.SoftwareAes.Style;
import dev.weft.intrinsics.aes.SoftwareAes.Tables;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Loop.TableCheck;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AesRecognitionTest {
    private static final Style PLAIN = new Style(Direction.FORWARD, false, Tables.FOUR, Knowledge.PROVED, 3);

    static List<Style> styles() {
        List<Style> styles = new ArrayList<>();
        for (Direction direction : Direction.values()) {
            for (Tables tables : Tables.values()) {
                for (Knowledge knowledge : Knowledge.values()) {
                    styles.add(new Style(direction, false, tables, knowledge, 3));
                    styles.add(new Style(direction, true, tables, knowledge, 4));
                }
            }
        }
        styles.add(new Style(Direction.FORWARD, true, Tables.FOUR, Knowledge.PROVED, 1));
        styles.add(new Style(Direction.INVERSE, false, Tables.NONE, Knowledge.PROVED, 14));
        return styles;
    }

    @ParameterizedTest
    @MethodSource("styles")
    void everyStyleBecomesTheSameRounds(Style style) {
        SoftwareAes aes = new SoftwareAes(style);
        Loop rewritten = asBlocks(aes.loop()).orElseThrow();

        assertThat(rewritten.stores())
                .containsExactly(new Store(
                        Space.BYTES, aes.out, aes.at, aes.blockAfter(style.rounds()), aes.graph.bool(true), 0));
        assertThat(Nodes.reachable(rewritten.roots()))
                .filteredOn(node -> node.is(Op.LOAD))
                .hasSize(1);
        assertThat(rewritten.tableChecks().isEmpty()).isEqualTo(style.knowledge() == Knowledge.PROVED);
        for (TableCheck check : rewritten.tableChecks()) {
            assertThat(check.expected().stream().map(Node::immediate))
                    .isEqualTo(check.actual().stream()
                            .map(entry -> table(aes, entry.arg(0))
                                    .get((int) entry.arg(1).immediate()))
                            .toList());
        }
    }

    @ParameterizedTest
    @MethodSource("styles")
    void aModeKeepsItsStoresAndGetsTheSameRounds(Style style) {
        SoftwareAes aes = new SoftwareAes(style);
        Loop rewritten = AesRecognition.rewrite(aes.loop(), true).orElseThrow();

        List<Node> stored = rewritten.stores().stream().map(Store::value).toList();
        assertThat(aes.graph.concat(stored)).isEqualTo(aes.blockAfter(style.rounds()));
    }

    @Test
    void checksEveryEntryThatCanBeReadAndThatItIsThere() {
        SoftwareAes aes = new SoftwareAes(new Style(Direction.FORWARD, true, Tables.FLAT, Knowledge.UNKNOWN, 3));
        Loop rewritten = asBlocks(aes.loop()).orElseThrow();

        assertThat(rewritten.tableChecks().stream()
                        .flatMap(check -> check.actual().stream())
                        .distinct())
                .hasSize(1024 + 256);
        assertThat(rewritten.guards().stream().map(Guard::condition))
                .contains(
                        aes.graph.int32(1023).apply(Op.ULT, aes.graph.make(Op.LENGTH, Type.I32, aes.table(0))),
                        aes.graph.int32(255).apply(Op.ULT, aes.graph.make(Op.LENGTH, Type.I32, aes.box)));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 128, 255})
    void oneChangedBitOfATableIsNotAes(int index) {
        for (boolean inBox : List.of(true, false)) {
            SoftwareAes aes = new SoftwareAes(PLAIN);
            List<Long> entries = table(aes, inBox ? aes.box : aes.table(2));
            entries.set(index, entries.get(index) ^ 4);
            assertThat(asBlocks(aes.loop())).isEmpty();
            assertThat(AesRecognition.rewrite(aes.loop(), true)).isEmpty();
        }
    }

    @Test
    void anotherMatrixIsNotAes() {
        SoftwareAes aes = new SoftwareAes(PLAIN);
        aes.contents.put(aes.table(1), table(aes, aes.table(2)));
        assertThat(asBlocks(aes.loop())).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("styles")
    void swappedLanesAreNotAes(Style style) {
        Loop loop = new SoftwareAes(style, new int[] {0, 2, 1, 3}).loop();
        // A single round has no second to disagree with, and is AES of shuffled input.
        assertThat(asBlocks(loop).isPresent()).isEqualTo(style.rounds() == 1);
    }

    @Test
    void aStoreThatIsMissingOrConditionalLeavesTheLoopAlone() {
        SoftwareAes aes = new SoftwareAes(PLAIN);
        Loop loop = aes.loop();
        List<Store> stores = new ArrayList<>(loop.stores());
        Store last = stores.removeLast();
        assertThat(asBlocks(loop.withStores(stores))).isEmpty();

        Node sometimes = aes.at.apply(Op.LT, 64);
        stores.add(new Store(last.space(), last.memory(), last.position(), last.value(), sometimes, 0));
        assertThat(asBlocks(loop.withStores(stores))).isEmpty();
    }

    @Test
    void inputThatIsReadBetweenTheStoresIsNotMerged() {
        SoftwareAes aes = new SoftwareAes(PLAIN);
        Node position = aes.at.apply(Op.ADD, 5);
        UnaryOperator<Node> later = Nodes.replacer(Map.of(
                aes.graph.load(Type.I8, Space.BYTES, aes.in, position, 0),
                aes.graph.load(Type.I8, Space.BYTES, aes.in, position, 2)));
        assertThat(asBlocks(aes.loop().map(later))).isEmpty();
    }

    @Test
    void aFieldTakesItsWordFromTheRoundThatWroteIt() {
        SoftwareAes aes = new SoftwareAes(PLAIN);
        Loop loop = aes.loop();
        Loop rewritten = asBlocks(withField(loop, aes.states.get(2).get(1))).orElseThrow();

        Node state = aes.blockAfter(2);
        assertThat(rewritten.carried().getFirst().next().args())
                .isEqualTo(IntStream.range(4, 8).mapToObj(state::byteAt).toList());
    }

    @Test
    void aFieldThatStillNeedsTheTablesLeavesTheLoopAlone() {
        SoftwareAes aes = new SoftwareAes(PLAIN);
        Loop loop = aes.loop();
        assertThat(asBlocks(withField(loop, aes.states.get(2).get(1).apply(Op.MUL, 3))))
                .isEmpty();
    }

    private static Optional<Loop> asBlocks(Loop loop) {
        return AesRecognition.rewrite(loop, false);
    }

    private static Loop withField(Loop loop, Node next) {
        return loop.withCarried(
                List.of(new Carried(loop.graph().leaf(Op.CARRIED, Type.I32, 0), next.constant(0), next)));
    }

    private static List<Long> table(SoftwareAes aes, Node array) {
        return Objects.requireNonNull(aes.contents.get(array));
    }
}
