package dev.weft.tests.runtime;

import static dev.weft.tests.runtime.Pixels.COUNT;
import static dev.weft.tests.runtime.Pixels.RGB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.boot.Weft;
import dev.weft.tests.harness.Jvm;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** The program's memory comes before Graal's, and the code that was installed outlives Graal. */
class MemoryTest {
    private static final byte[] OUT = new byte[COUNT];
    /** Fewer than Graal has, and more than the JDK unloads by itself. */
    private static final int GRAALS_CLASSES = 1000;

    /** Fills all but a few megabytes of a 64 MB heap: while Graal is loading, and again once it has compiled. */
    static final class FillHeap {
        public static void main(String[] args) {
            var classes = ManagementFactory.getClassLoadingMXBean();
            Pixels.runUntil(() -> classes.getLoadedClassCount() > 5000, () -> Pixels.mix(RGB, OUT));
            fill();
            collectUntil(() -> classes.getUnloadedClassCount() > GRAALS_CLASSES);
            System.out.println("gave way while loading");

            Pixels.runUntilInstalled(Pixels.class, "mix", OUT, () -> Pixels.mix(RGB, OUT));
            long unloaded = classes.getUnloadedClassCount();
            fill();
            collectUntil(() -> classes.getUnloadedClassCount() > unloaded + GRAALS_CLASSES);
            System.out.println("gave way after compiling");
            printWhetherCodeStays();
        }

        /** A class cannot be unloaded while C1 or C2 is looking at it. */
        private static void collectUntil(BooleanSupplier isUnloaded) {
            Pixels.sleepUntil(() -> {
                System.gc();
                return isUnloaded.getAsBoolean();
            });
        }

        private static void fill() {
            List<byte[]> kept = new ArrayList<>();
            while (kept.size() < 56 * 256) {
                kept.add(new byte[4096 - 16]);
            }
        }
    }

    /** Never gets short of memory, so the collector frees no soft reference. */
    static final class Rest {
        public static void main(String[] args) {
            Pixels.runUntilInstalled(Pixels.class, "mix", OUT, () -> Pixels.mix(RGB, OUT));
            FillHeap.collectUntil(
                    () -> ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() > GRAALS_CLASSES);
            printWhetherCodeStays();
        }
    }

    /** Stays short of the limit, so that the JVM has no need to collect. */
    static final class ApproachMetaspaceLimit {
        public static void main(String[] args) {
            var classes = ManagementFactory.getClassLoadingMXBean();
            Pixels.runUntilInstalled(Pixels.class, "mix", OUT, () -> Pixels.mix(RGB, OUT));
            FillMetaspace.LOADER.defineMegabytes(80);
            Pixels.sleepUntil(() -> classes.getUnloadedClassCount() > GRAALS_CLASSES);
            printWhetherCodeStays();
        }
    }

    static final class FillMetaspace extends ClassLoader {
        static final FillMetaspace LOADER = new FillMetaspace();

        public static void main(String[] args) {
            Pixels.runUntilInstalled(Pixels.class, "mix", OUT, () -> Pixels.mix(RGB, OUT));
            LOADER.defineMegabytes(144);
            printWhetherCodeStays();
        }

        void defineMegabytes(int megabytes) {
            for (int i = 0; i < megabytes * 1_000_000 / 32_000; i++) {
                byte[] bytes = ClassFile.of()
                        .build(
                                ClassDesc.of("Filler" + i),
                                type -> type.withMethodBody(
                                        "run", ConstantDescs.MTD_void, ClassFile.ACC_STATIC, code -> {
                                            for (int size = 0; size < 32_000; size++) {
                                                code.nop();
                                            }
                                            code.return_();
                                        }));
                defineClass(null, bytes, 0, bytes.length);
            }
        }
    }

    static void printWhetherCodeStays() {
        Pixels.mix(RGB, OUT);
        Pixels.check(OUT);
        System.out.println("installed " + Weft.isInstalled(Pixels.method(Pixels.class, "mix")));
    }

    @Test
    void aProgramThatFitsItsHeapStillFits() {
        Run run = Run.java(FillHeap.class, "-Xmx64m", "-XX:+UseG1GC", "-Dweft.force=true", "-Dweft.include=*#mix");
        assertThat(run.succeeded().out().lines())
                .containsExactly("gave way while loading", "gave way after compiling", "installed true");
        assertThat(run.err()).isEmpty();
    }

    @Test
    void graalIsUnloadedOnceWeftLetsGoOfIt() {
        String output = Jvm.host()
                .with("-Xmx100m", "-XX:SoftRefLRUPolicyMSPerMB=100000", "-Dweft.force=true", "-Dweft.include=*#mix")
                .run(Rest.class);
        assertThat(output).contains("installed true");
    }

    @Test
    void aProgramThatFitsItsMetaspaceStillFits() {
        Run run =
                Run.java(FillMetaspace.class, "-XX:MaxMetaspaceSize=160m", "-Dweft.force=true", "-Dweft.include=*#mix");
        assertThat(run.succeeded().out().lines()).containsExactly("installed true");
    }

    /** With so high a threshold, only the limit itself would make the JVM unload classes. */
    @Test
    void graalIsUnloadedBeforeTheMetaspaceIsFull() {
        Run run = Run.java(
                ApproachMetaspaceLimit.class,
                "-XX:MaxMetaspaceSize=160m",
                "-XX:MetaspaceSize=160m",
                "-Dweft.force=true",
                "-Dweft.include=*#mix");
        assertThat(run.succeeded().out().lines()).containsExactly("installed true");
    }
}
