package dev.weft.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Jit;
import dev.weft.tests.harness.Jvm;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import jdk.vm.ci.meta.ProfilingInfo;
import jdk.vm.ci.runtime.JVMCI;
import org.junit.jupiter.api.Test;

/** Weft and Graal run on the application's JDK classes, whose profiles steer C2. */
class SharedProfilesTest {
    @Test
    void aCompilationLeavesStringsAndListsAsFastAsBefore() {
        // Without C2, which would stop the profiling.
        Jvm.host().onRequest().with("-XX:TieredStopAtLevel=3").run(CompileAndLook.class);
    }

    static final class CompileAndLook {
        private CompileAndLook() {}

        static void main() throws NoSuchMethodException {
            byte[] out = new byte[Pixels.COUNT];
            Jit.optimize(Pixels.class, "mix", () -> Pixels.mix(Pixels.RGB, out));
            ProfilingInfo next = Jvmci.method(List.of().iterator().getClass().getMethod("next"))
                    .getProfilingInfo();
            assertThat(IntStream.range(0, next.getCodeSize())
                            .mapToObj(next::getTypeProfile)
                            .filter(Objects::nonNull))
                    .as("the classes that an immutable list's iterator has met")
                    .allMatch(types -> types.getNotRecordedProbability() == 0);

            ProfilingInfo profile = JVMCI.getRuntime()
                    .getHostJVMCIBackend()
                    .getMetaAccess()
                    .lookupJavaMethod(String.class.getMethod("charAt", int.class))
                    .getProfilingInfo();
            assertThat(IntStream.range(0, profile.getCodeSize())
                            .mapToDouble(profile::getBranchTakenProbability)
                            .filter(taken -> taken >= 0))
                    .as("the share of strings that were not Latin-1")
                    .containsExactly(0.0);
        }
    }
}
