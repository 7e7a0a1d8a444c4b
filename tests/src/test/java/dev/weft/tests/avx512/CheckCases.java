package dev.weft.tests.avx512;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.weft.tests.gf2.Gf2Corpus;
import dev.weft.tests.harness.Cases;
import dev.weft.tests.harness.Effort;
import dev.weft.tests.loops.Corpus;
import java.lang.management.ManagementFactory;

/** Checks the cases in this JVM, which must use AVX-512. The system properties {@code cases} and {@code every} select. */
final class CheckCases {
    private CheckCases() {}

    public static void main(String[] args) throws ClassNotFoundException {
        if (!option("UseAVX").equals("3") || !option("MaxVectorSize").equals("64")) {
            fail("this JVM does not use 512-bit vectors");
        }
        Cases cases = Corpus.all().and(Gf2Corpus.all()).every(Integer.getInteger("every", 1), 0);
        int count = cases.methods().size();
        if (count == 0) {
            fail("no case matches " + System.getProperty("cases"));
        }
        System.out.println("checking " + count + " cases");
        int failures = cases.checkInThisJvm(Effort.BRIEF);
        if (failures > 0) {
            fail(failures + " of " + count + " cases failed");
        }
        System.out.println("all " + count + " cases passed");
    }

    private static String option(String name) {
        return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption(name)
                .getValue();
    }

    private static void fail(String reason) {
        System.out.println(reason);
        System.exit(1);
    }
}
