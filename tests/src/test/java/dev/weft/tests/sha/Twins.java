package dev.weft.tests.sha;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.tests.harness.Jit;
import dev.weft.tests.sha.Compressor.Flaw;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sets a compiled copy of an invented spelling against one that the interpreter runs. */
record Twins(Compressor compiled, Compressor interpreted) {
    private static final byte[] MESSAGE = Released.message();

    static Twins of(Class<? extends Compressor> spelling, Flaw flaw) throws Exception {
        Twins copies = new Twins(Compressor.copy(spelling, flaw), Compressor.copy(spelling, flaw));
        Jit.keepInterpreted(copies.interpreted.getClass(), "block");
        return copies;
    }

    static void standard(Class<? extends Compressor> spelling, String digestOfAbc) throws Exception {
        Twins copies = of(spelling, Flaw.NONE);
        assertThat(copies.offer()).contains("sha");
        byte[] abc = Arrays.copyOf(new byte[] {'a', 'b', 'c', (byte) 0x80}, 64);
        abc[63] = 24;
        Jit.runVectorized(() -> copies.compiled.block(abc, 0));
        assertThat(Arrays.stream(copies.compiled.state)
                        .mapToObj(HexFormat.of()::toHexDigits)
                        .collect(Collectors.joining()))
                .isEqualTo(digestOfAbc);
        copies.interpreted.block(abc, 0);
        Jit.runVectorized(copies::agree);

        copies.both(each -> each.constants()[2] += 5);
        Jit.runVectorized(copies::agree);

        copies.both(each -> each.block(MESSAGE, MESSAGE.length - 40));
        assertThat(copies.offer()).contains("sha");
        Jit.runVectorized(copies::agree);
        copies.both(each -> each.block(MESSAGE, -1));
        copies.both(each -> each.state = each.schedule);
        copies.agree();
        copies.both(each -> each.schedule = Arrays.copyOf(each.schedule, each.schedule.length - 1));
        copies.agree();
    }

    /** Another constant is only another operand. Any other flaw makes another hash. */
    static void nearMisses(Class<? extends Compressor> spelling) throws Exception {
        for (Flaw flaw : EnumSet.complementOf(EnumSet.of(Flaw.NONE))) {
            Twins copies = of(spelling, flaw);
            assertThat(copies.offer().contains("sha")).as("%s", flaw).isEqualTo(flaw == Flaw.CONSTANT);
            copies.agree();
        }
    }

    private List<String> offer() {
        int[] state = compiled.state.clone();
        int[] schedule = compiled.schedule.clone();
        List<String> passes = Jit.offer(compiled.getClass(), "block", () -> compiled.block(MESSAGE, 3));
        compiled.state = state;
        compiled.schedule = schedule;
        return passes;
    }

    private void agree() {
        IntStream.range(0, 50).forEach(at -> both(each -> each.block(MESSAGE, 7 * at)));
    }

    private void both(Consumer<Compressor> action) {
        assertThat(observe(compiled, action)).isEqualTo(observe(interpreted, action));
    }

    private static String observe(Compressor subject, Consumer<Compressor> action) {
        return catchThrowable(() -> action.accept(subject))
                + Arrays.toString(subject.state)
                + Arrays.toString(subject.schedule);
    }
}
