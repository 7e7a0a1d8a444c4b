package dev.weft.tests.aes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Jit;
import java.security.GeneralSecurityException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.engines.ARIAEngine;
import org.bouncycastle.crypto.engines.CamelliaEngine;
import org.bouncycastle.crypto.engines.RijndaelEngine;
import org.bouncycastle.crypto.engines.SM4Engine;
import org.junit.jupiter.api.function.Executable;

/** Runs the checks that its arguments name, in a JVM that compiles on request, and prints a line for each. */
public final class AesMain {
    static final String PASSED = "passed ";

    private AesMain() {}

    /** In an order that works: an engine is checked by block before the methods that inline its blocks. */
    static Map<String, Executable> checks() {
        Map<String, Executable> checks = new LinkedHashMap<>();
        checks.put("interface", AesChecks::blocksThroughAnInterface);
        Subject.ALL.forEach(subject -> checks.put(subject.owner().getSimpleName(), () -> check(subject)));
        checks.put("bothDirections", AesMain::checkBothDirectionsInOneMethod);
        checks.put("otherClone", NearMisses::cloneOfTheOtherBox);
        checks.put("pages", AesChecks::pages);
        checks.put("variants", NearMisses::variants);
        checks.put("SM4", () -> NearMisses.check(new SM4Engine(), "processBlock"));
        checks.put("ARIA", () -> NearMisses.check(new ARIAEngine(), "processBlock"));
        checks.put("Camellia", () -> NearMisses.check(new CamelliaEngine(), "processBlock128"));
        checks.put("wideRijndael", () -> NearMisses.check(new RijndaelEngine(256), "encryptBlock"));
        checks.putAll(ModeChecks.all());
        return checks;
    }

    public static void main(String[] names) {
        checks().forEach((name, check) -> {
            if (List.of(names).contains(name)) {
                try {
                    check.execute();
                    System.out.println(PASSED + name);
                } catch (Throwable failure) {
                    System.out.println("failed " + name);
                    failure.printStackTrace(System.out);
                }
            }
        });
    }

    private static void check(Subject subject) throws Exception {
        List<String> stock = Misuse.observe(subject);
        subject.optimize();
        AesChecks.publishedVectors(subject);
        AesChecks.agreesWithTheJdk(subject);
        if (subject.equals(Subject.BOUNCY_CASTLE)) {
            AesChecks.modes();
        }
        // The first code deoptimizes where its checks fail, and the next keeps the method's body for that.
        assertThat(Misuse.observe(subject)).containsExactlyElementsOf(stock);
        subject.optimize();
        AesChecks.publishedVectors(subject);
        assertThat(Misuse.observe(subject)).containsExactlyElementsOf(stock);
    }

    /** The block methods lose their own code first, so that only the method around them can run a kernel. */
    private static void checkBothDirectionsInOneMethod() throws GeneralSecurityException {
        Subject subject = Subject.BOUNCY_CASTLE;
        List<String> stock = Misuse.observe(subject);
        List<Engine> engines = List.of(subject.engine(true, new byte[16]), subject.engine(false, new byte[16]));
        byte[] block = new byte[16];
        for (int compilation = 0; compilation < 2; compilation++) {
            subject.optimize();
            Jit.optimize(
                    AESEngine.class, "processBlock", () -> engines.forEach(each -> each.process(block, 0, block, 0)));
            Jit.discard(AESEngine.class, "encryptBlock");
            Jit.discard(AESEngine.class, "decryptBlock");
            AesChecks.publishedVectors(subject);
            AesChecks.agreesWithTheJdk(subject);
            assertThat(Misuse.observe(subject)).containsExactlyElementsOf(stock);
        }
    }
}
