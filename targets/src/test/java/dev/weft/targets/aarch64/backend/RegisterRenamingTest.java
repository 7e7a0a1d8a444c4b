package dev.weft.targets.aarch64.backend;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.targets.aarch64.backend.ChainBalancing.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Every case also goes through {@link Dataflow}. */
class RegisterRenamingTest {
    @ParameterizedTest
    @CsvSource({"ALL_EVEN, 0", "ALL_ODD, 1"})
    void aChainGetsOneParity(Policy policy, int parity) {
        assertThat(renamed(policy, "fmul 0 8 9\n fmadd 1 8 9 0\n fmadd 2 8 9 1\n fmadd 3 9 9 2\n str 3"))
                .hasSize(4)
                .allMatch(register -> register % 2 == parity);
    }

    @ParameterizedTest
    @CsvSource({"ALL_EVEN, 0", "ALL_ODD, 1"})
    void theLastInstructionMayAlsoBeTheKill(Policy policy, int parity) {
        // The last fmadd reads the chain's value as a factor too, and overwrites it.
        assertThat(renamed(policy, "fmul 0 8 9\n fmadd 1 8 9 0\n fmadd 1 1 9 1\n str 1"))
                .allMatch(register -> register % 2 == parity);
    }

    @ParameterizedTest
    @CsvSource({"ALL_EVEN, 0", "ALL_ODD, 1"})
    void aVectorChainStaysTiedThroughToItsUse(Policy policy, int parity) {
        List<Integer> results =
                renamed(policy, "fmul.2s 0 8 9\n fmla.2s 1 0 8 9\n fmla.2s 1 1 8 9\n fmla.4s 1 1 8 9\n str 1");
        assertThat(results).containsOnly(results.getFirst()).allMatch(register -> register % 2 == parity);
    }

    @ParameterizedTest
    @EnumSource
    void aResultThatIsReturnedSetsTheParity(Policy policy) {
        assertThat(renamed(policy, "fmul 1 8 9\n fmadd 3 8 9 1\n fmadd 0 8 9 3\n return 0"))
                .containsExactly(0, 0, 0);
    }

    @ParameterizedTest
    @EnumSource
    void aRegisterInDeoptimizationStateStays(Policy policy) {
        assertThat(renamed(policy, "fmul 2 8 9\n fmadd 5 8 9 2\n str 8 5")).containsExactly(5, 5);
    }

    @ParameterizedTest
    @EnumSource
    void aCallEndsAChain(Policy policy) {
        List<Integer> results =
                renamed(policy, "fmul 3 8 9\n fmadd 0 8 9 3\n call 0 0\n fmadd 1 0 0 0\n fmadd 2 0 0 1\n str 2");
        assertThat(results.subList(0, 3)).containsOnly(0);
        assertThat(results.get(3) % 2).isEqualTo(results.get(4) % 2);
    }

    @ParameterizedTest
    @EnumSource
    void withoutAFreeRegisterNothingChanges(Policy policy) {
        // While the first result lives, only v0 is free, and after that only v1.
        String code = "entry %s\n fmul 0 8 9\n fmadd 1 1 9 0\n ldr 0\n str 1\n return 0 %s"
                .formatted(numbers(1, 32), numbers(2, 32));
        assertThat(renamed(policy, code)).endsWith(0, 1, 0);
    }

    @Test
    void theLongestChainIsBalancedByTheOthers() {
        List<Integer> results = renamed(Policy.BALANCED, """
                fmul 0 8 9
                fmul 2 8 9
                fmul 4 8 9
                fmadd 0 8 9 0
                fmadd 2 8 9 2
                fmadd 4 8 9 4
                fmadd 4 8 9 4
                fmadd 4 8 9 4
                return""");
        assertThat(results.stream().map(register -> register % 2)).containsExactly(1, 1, 0, 1, 1, 0, 0, 0);
    }

    @Test
    void aLoopsAccumulatorsAreSharedOut() {
        List<Block> blocks = loop(
                "entry 8 9\n ldr 0\n ldr 2\n ldr 4\n ldr 6",
                "fmadd 0 8 9 0\n fmadd 2 8 9 2\n fmadd 4 8 9 4\n fmadd 6 8 9 6",
                "str 0\n str 2\n str 4\n str 6");
        renameLoop(blocks, Optional.of(Policy.BALANCED));
        assertThat(Listing.results(blocks.get(1).code()))
                .filteredOn(r -> r % 2 == 0)
                .hasSize(2);
    }

    @Test
    void anAesChainHasOneRegisterAndNoParity() {
        List<Integer> results = renamed(Policy.BALANCED, """
                ldr 0
                fmul 4 8 9
                AESE_AESMC 1 0 8
                AESE 2 1 9
                AESMC 3 2
                AESE 0 3 8
                fmul 6 8 9
                str 0""");
        assertThat(results.subList(2, 6)).containsOnly(results.getFirst());
        assertThat(results.get(1) % 2).isNotEqualTo(results.get(6) % 2);
    }

    @Test
    void listsLoseTheirCopiesEvenForATableFromBeforeTheLoop() {
        List<Block> blocks = loop("ldr 5\n ldr 2", """
                ld3 29 30 31
                mov 0 29
                mov 1 30
                mov 3 31
                mov 30 5
                mov 31 2
                TBL 0 30 31 0
                ADD 1 1 3
                mov 30 1
                mov 31 0
                st2 30 31""", "return");
        renameLoop(blocks, Optional.empty());
        assertThat(blocks.get(1).code()).hasSize(4);
    }

    @Test
    void theCheckerSeesAWrongRegister() {
        assertThat(Dataflow.along(List.of(block("entry 8 9\n fmul 0 8 9\n fmadd 1 8 9 0"))))
                .isNotEqualTo(Dataflow.along(List.of(block("entry 8 9\n fmul 8 8 9\n fmadd 1 8 9 8"))));
    }

    @ParameterizedTest
    @EnumSource
    void randomCodeKeepsItsDataflow(Policy policy) {
        int changed = 0;
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            int registers = random.nextInt(4, 33);
            List<Block> blocks = loop(
                    loads(registers) + randomCode(random, registers),
                    randomCode(random, registers),
                    randomCode(random, registers) + "return 0");
            List<Integer> before = Listing.results(blocks.get(1).code());
            renameLoop(blocks, Optional.of(policy));
            changed += before.equals(Listing.results(blocks.get(1).code())) ? 0 : 1;
        }
        assertThat(changed).isGreaterThan(100);
    }

    /** Any such code is a valid allocation, since all of its registers always hold something. */
    private static String randomCode(Random random, int registers) {
        StringBuilder code = new StringBuilder();
        int last = 0;
        for (int i = random.nextInt(5, 40); i > 0; i--) {
            int d = random.nextInt(registers);
            int a = (d + random.nextInt(1, registers)) % registers;
            int b = (d + random.nextInt(1, registers)) % registers;
            int list = random.nextInt(registers - 2);
            code.append(
                    switch (random.nextInt(20)) {
                        case 0 -> random.nextInt(4) == 0 ? "call 0 0\n" + loads(registers) : "ldr " + d + "\n";
                        case 1 -> "str %d %d\n".formatted(a, last);
                        case 2 -> "ld3 %s\n".formatted(numbers(list, list + 3));
                        case 3 -> "mov %d %d\n st2 %s\n".formatted(list, last, numbers(list, list + 2));
                        case 4 -> "TBL %d %s %d\n".formatted(d, numbers(list, list + 3), a);
                        case 5 -> "BSL %d %d %d %d\n".formatted(d, last, a, b);
                        case 6 -> "AESE_AESMC %d %d %d\n".formatted(d, last, a);
                        case 7, 8 -> "mov %d %d\n".formatted(d, a);
                        case 9 -> "fadd %d %d %d\n".formatted(d, a, last);
                        case 10, 11, 12 -> "fmul %d %d %d\n".formatted(d, a, b);
                        case 13, 14, 15 -> "fmla.2s %d %d %d %d\n".formatted(d, last, a, b);
                        default -> "fmadd %d %d %d %d\n".formatted(d, a, b, last);
                    });
            last = random.nextInt(4) == 0 ? a : d;
        }
        return code.toString();
    }

    /** The results of straight-line code that may use v8 and v9, after renaming. */
    private static List<Integer> renamed(Policy policy, String code) {
        List<Block> blocks = List.of(block("entry 8 9", 1), block(code));
        List<String> before = Dataflow.along(blocks);
        RegisterRenaming.rename(blocks, Optional.of(policy));
        assertThat(Dataflow.along(blocks)).isEqualTo(before);
        return Listing.results(blocks.getLast().code());
    }

    /** A block before a loop that it may skip, the loop, and a block after it. */
    private static List<Block> loop(String before, String body, String after) {
        return List.of(block(before, 1, 2), new Block(Listing.parse(body), List.of(1, 2), 100), block(after));
    }

    private static void renameLoop(List<Block> blocks, Optional<Policy> policy) {
        List<List<Block>> paths = new ArrayList<>();
        paths.add(List.of(blocks.get(0), blocks.get(2)));
        paths.add(List.of(blocks.get(0), blocks.get(1), blocks.get(1), blocks.get(2)));
        List<List<String>> before = paths.stream().map(Dataflow::along).toList();
        RegisterRenaming.rename(blocks, policy);
        assertThat(paths.stream().map(Dataflow::along)).isEqualTo(before);
    }

    private static Block block(String code, Integer... successors) {
        return new Block(Listing.parse(code), List.of(successors), 1);
    }

    private static String loads(int registers) {
        return IntStream.range(0, registers).mapToObj(r -> "ldr " + r + "\n").collect(joining());
    }

    private static String numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).collect(joining(" "));
    }
}
