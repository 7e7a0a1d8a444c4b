package dev.weft.tests.aarch64;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.tests.aarch64.Code.Line;
import dev.weft.tests.ghash.Ghashes;
import dev.weft.tests.harness.Cases;
import dev.weft.tests.harness.Effort;
import dev.weft.tests.harness.Jvm;
import dev.weft.tests.harness.Verdict;
import dev.weft.tests.harness.Verdict.Status;
import dev.weft.tests.harness.Worker;
import dev.weft.tests.loops.Corpus;
import dev.weft.tests.loops.Filters;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The shared corpus on an emulated Cortex-A57, and then what LLVM sees in some of the installed code. */
class AArch64CorpusTest {
    private static final Map<String, Consumer<Code>> LISTINGS = Map.ofEntries(
            uses("complexMultiply", "ld2", "st2"),
            uses("rgbToGray", "ld3", "umull", "umlal2", "shrn"),
            // Its members go out in the opposite order, which takes copies.
            Map.entry("argbToRgb", loop -> assertThat(loop.mnemonics()).contains("ld4", "st3")),
            uses("mixClipped", "sqadd"),
            Map.entry("clampToByte", loop -> assertThat(loop.mnemonics()).contains("sqxtn", "sqxtun2")),
            uses("reverseBits", "rbit"),
            uses("complexAccumulate", "fmla", "fmls"),
            // Its one copy clears the initial value, which only the first step adds to the message.
            Map.entry("crc32", loop -> assertThat(loop.mnemonics())
                    .contains("pmull", "pmull2")
                    .filteredOn("mov"::equals)
                    .hasSizeLessThan(2)),
            Map.entry("leakyRelu", loop -> assertThat(loop.mnemonics()).containsAnyOf("bsl", "bit", "bif")),
            Map.entry("base64", AArch64CorpusTest::hasFourRegisterTables),
            Map.entry("moments", loop -> assertThat(loop).matches(AArch64CorpusTest::hasBalancedScalarChains)),
            Map.entry("pairs", AArch64CorpusTest::hasOneHalfWidthChain));

    @TestFactory
    Stream<DynamicTest> cortexA57(@TempDir Path dumps) {
        // What a loop gains is no reason to leave its code untested.
        Jvm jvm = Emulated.jvm("cortex-a57", dumps).with("-Dweft.force=true");
        Cases cases = Corpus.all()
                .sample(method -> LISTINGS.containsKey(method.getName()))
                .and(Cases.in(Chains.class))
                .and(Cases.in(Filters.class).matching("keepLetters|selectRows|advanceByBit|sparseVector"))
                .and(Cases.in(Ghashes.class).matching("byRows"));
        List<Method> methods = cases.methods();
        Stream<DynamicTest> control = methods.stream()
                .filter(method -> method.getName().equals("chainsAfterAKernel"))
                .map(method -> dynamicTest("balancing makes the difference", () -> compareBalancing(method, dumps)));
        Stream<DynamicTest> listings = methods.stream()
                .filter(method -> LISTINGS.containsKey(method.getName()))
                .map(method -> dynamicTest("code of " + method.getName(), () -> LISTINGS.get(method.getName())
                        .accept(Llvm.installed(dumps, method.getDeclaringClass(), method.getName())
                                .mainLoop())));
        return Stream.of(cases.on(jvm, Effort.BRIEF), listings, control).flatMap(tests -> tests);
    }

    /** The control for the code in {@code dumps}: the allocator alone does not happen to balance the same loop. */
    private static void compareBalancing(Method method, Path dumps) throws IOException {
        Path plain = Files.createDirectory(dumps.resolve("unbalanced"));
        Jvm jvm = Emulated.jvm("cortex-a57", plain).with("-Dweft.force=true", "-Dweft.features=-balance-fp-ops");
        try (Worker worker = new Worker(jvm, Effort.BRIEF)) {
            Verdict verdict = worker.check(Chains.class, method.getName());
            assertThat(verdict.status()).as("%s", verdict).isEqualTo(Status.VECTORIZED);
        }
        assertThat(Llvm.installed(dumps, Chains.class, method.getName()).loopOf("fmadd"))
                .matches(AArch64CorpusTest::hasBalancedScalarChains);
        assertThat(Llvm.installed(plain, Chains.class, method.getName()).loopOf("fmadd"))
                .doesNotMatch(AArch64CorpusTest::hasBalancedScalarChains);
    }

    /** No copy is left around the register lists either. */
    private static Map.Entry<String, Consumer<Code>> uses(String method, String... mnemonics) {
        return Map.entry(
                method, loop -> assertThat(loop.mnemonics()).contains(mnemonics).doesNotContain("mov"));
    }

    private static void hasFourRegisterTables(Code loop) {
        assertThat(loop.mnemonics()).contains("st4").doesNotContain("mov");
        assertThat(loop.only("tbl")).isNotEmpty().allMatch(tbl -> tbl.operands().size() == 1 + 4 + 1);
    }

    /** Each link stays in its accumulator's pipe, and the two pipes get as many. */
    private static boolean hasBalancedScalarChains(Code loop) {
        List<Line> links = loop.only("fmadd");
        assertThat(links).hasSizeGreaterThanOrEqualTo(8);
        return links.stream().allMatch(link -> link.register(0) % 2 == link.register(3) % 2)
                && links.stream().filter(link -> link.register(0) % 2 == 0).count() == links.size() / 2;
    }

    private static void hasOneHalfWidthChain(Code loop) {
        List<Line> links = loop.only("fmla");
        assertThat(links)
                .isNotEmpty()
                .allMatch(link -> link.operands().getFirst().endsWith(".2s"));
        assertThat(links)
                .extracting(link -> link.register(0))
                .containsOnly(links.getFirst().register(0));
    }
}
