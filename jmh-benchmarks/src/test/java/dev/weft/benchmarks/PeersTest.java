package dev.weft.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A comparison is fair only if both sides do the same work. */
class PeersTest {
    /** Whole vectors and a tail. */
    private static final int SIZE = 1000;

    static List<String> peers() {
        return BenchCommand.benchmarks().stream()
                .filter(name -> name.contains("By"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("peers")
    void aPeerComputesWhatThePlainJavaDoes(String peer) throws Throwable {
        assumeTrue(!peer.endsWith(Side.ISAL.suffix()) || Isal.isInstalled(), "ISA-L is not installed");
        assumeTrue(!peer.endsWith(Side.CLANG.suffix()) || Side.CLANG.isInstalled(), "clang is not installed");

        assumeTrue(!peer.endsWith(Side.OPENSSL.suffix()) || OpenSsl.isInstalled(), "OpenSSL is not installed");

        assertThat(callOnce(peer)).isEqualTo(callOnce(peer.substring(0, peer.lastIndexOf("By"))));
    }

    private static Object callOnce(String benchmark) throws Throwable {
        String[] parts = benchmark.split("\\.", 2);
        Class<?> family = Class.forName(Workloads.class.getPackageName() + "." + parts[0]);
        Workloads workloads =
                family.asSubclass(Workloads.class).getConstructor().newInstance();
        workloads.size = SIZE;
        workloads.setUp();
        return family.getMethod(parts[1]).invoke(workloads);
    }
}
