package dev.weft.tests.loops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.boot.Weft;
import dev.weft.tests.harness.Jit;
import java.awt.geom.Point2D;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.DoubleStream;

/** Prints the name of each loop in {@link Fusible} that rounds once. Every other one must round as Java does. */
final class Fusions {
    private interface Formula {
        float of(float x, float y, float z);
    }

    private record Form(String name, BiConsumer<float[], float[]> loop, Formula strict, Formula fused) {}

    private static final int LENGTH = 1003;

    private static final List<Form> FORMS = List.of(
            new Form("productPlus", Fusible::productPlus, (x, y, z) -> x * y + z, Math::fma),
            new Form("plusProduct", Fusible::plusProduct, (x, y, z) -> z + x * y, Math::fma),
            new Form("productMinus", Fusible::productMinus, (x, y, z) -> x * y - z, (x, y, z) -> Math.fma(x, y, -z)),
            new Form("minusProduct", Fusible::minusProduct, (x, y, z) -> z - x * y, (x, y, z) -> Math.fma(-x, y, z)),
            new Form(
                    "negatedProductMinus",
                    Fusible::negatedProductMinus,
                    (x, y, z) -> -(x * y) - z,
                    (x, y, z) -> Math.fma(-x, y, -z)),
            new Form("plusOneTimes", Fusible::plusOneTimes, (x, y, _) -> (x + 1) * y, (x, y, _) -> Math.fma(x, y, y)),
            new Form(
                    "minusOneTimes", Fusible::minusOneTimes, (x, y, _) -> (x - 1) * y, (x, y, _) -> Math.fma(x, y, -y)),
            new Form(
                    "oneMinusTimes", Fusible::oneMinusTimes, (x, y, _) -> (1 - x) * y, (x, y, _) -> Math.fma(-x, y, y)),
            new Form(
                    "negativeOneMinusTimes",
                    Fusible::negativeOneMinusTimes,
                    (x, y, _) -> (-1 - x) * y,
                    (x, y, _) -> Math.fma(-x, y, -y)),
            new Form("inDoubles", Fusible::inDoubles, (x, _, _) -> (float) (x / 3.0 * 3.0 - x), (x, _, _) ->
                    (float) Math.fma(x / 3.0, 3.0, -x)),
            new Form(
                    "sharedProduct",
                    Fusible::sharedProduct,
                    (x, y, z) -> (x * y + z) / (x * y - z),
                    (x, y, z) -> Math.fma(x, y, z) / Math.fma(x, y, -z)),
            new Form("inlinedFromElsewhere", Fusible::inlinedFromElsewhere, (x, y, z) -> x * y + z, Math::fma),
            new Form("productFromElsewhere", Fusible::productFromElsewhere, (x, y, z) -> x * y + z, Math::fma),
            new Form(
                    "inlinedFromTheJdk",
                    Fusible::inlinedFromTheJdk,
                    (x, y, _) -> lastBits(Point2D.distanceSq(x / 3.0, y / 3.0, 0, 0)),
                    (x, y, _) -> lastBits(Math.fma(x / 3.0, x / 3.0, (y / 3.0) * (y / 3.0)))));

    private Fusions() {}

    static float productPlus(float x, float y, float z) {
        return x * y + z;
    }

    static float product(float x, float y) {
        return x * y;
    }

    /** What a cast to {@code float} would hide. */
    static float lastBits(double value) {
        return (float) (value - (float) value);
    }

    public static void main(String[] args) throws ClassNotFoundException {
        for (Form form : FORMS) {
            if (isFused(form)) {
                System.out.println(form.name());
            }
        }
        checkStrictMath();
    }

    private static boolean isFused(Form form) {
        float[] xyz = inputsThatTell(form);
        float[] out = new float[LENGTH];
        float[] alone = new float[1];
        Jit.optimize(Fusible.class, form.name(), () -> form.loop().accept(xyz, out));
        Jit.runVectorized(() -> form.loop().accept(xyz, out));
        form.loop().accept(xyz, alone);
        assertThat(Jit.isInstalled(Fusible.class, form.name())).isTrue();

        boolean fused = out[0] == form.fused().of(xyz[0], xyz[1], xyz[2]);
        Formula expected = fused ? form.fused() : form.strict();
        for (int i = 0; i < LENGTH; i++) {
            assertThat(out[i])
                    .as("%s at %d", form.name(), i)
                    .isEqualTo(expected.of(xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]));
        }
        assertThat(alone[0]).as("%s in scalar code", form.name()).isEqualTo(out[0]);
        return fused;
    }

    /** Triples on which one rounding and two differ. */
    private static float[] inputsThatTell(Form form) {
        Random random = new Random(1);
        float[] xyz = new float[3 * LENGTH];
        for (int i = 0; i < xyz.length; i += 3) {
            do {
                for (int k = 0; k < 3; k++) {
                    xyz[i + k] = (float) random.nextDouble(-2, 2);
                }
            } while (form.strict().of(xyz[i], xyz[i + 1], xyz[i + 2])
                    == form.fused().of(xyz[i], xyz[i + 1], xyz[i + 2]));
        }
        return xyz;
    }

    /** Offers Weft the polynomials behind {@code StrictMath}, which are full of multiply-adds. */
    private static void checkStrictMath() throws ClassNotFoundException {
        double[] before = strictMathSamples();
        for (String function : List.of("Sin", "Cos", "Exp", "Log", "Atan")) {
            for (Method method : Class.forName("java.lang.FdLibm$" + function).getDeclaredMethods()) {
                if (Modifier.isStatic(method.getModifiers())) {
                    assertThat(Weft.optimize(method)).startsWith("declined");
                }
            }
        }
        assertThat(strictMathSamples()).isEqualTo(before);
    }

    private static double[] strictMathSamples() {
        return new Random(1)
                .doubles(2000, 0, 4)
                .flatMap(x -> DoubleStream.of(
                        StrictMath.sin(x), StrictMath.cos(x), StrictMath.exp(x), StrictMath.log(x), StrictMath.atan(x)))
                .toArray();
    }
}
