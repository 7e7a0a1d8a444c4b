package dev.weft.benchmarks;

import java.util.List;

/** One column of the comparison. */
enum Side {
    C2("C2", ""),
    WEFT("Weft", ""),
    GRAAL("Graal", ""),
    VECTOR_API("Vector API", "ByVectorApi"),
    CLANG("clang-22", "ByC"),
    GCC("gcc", "ByC"),
    ISAL("ISA-L", "ByIsal"),
    OPENSSL("OpenSSL", "ByOpenSsl"),
    JDK("JDK intrinsic", "ByJdk");

    private final String title;
    private final String suffix;

    Side(String title, String suffix) {
        this.title = title;
        this.suffix = suffix;
    }

    String title() {
        return title;
    }

    /** What this side adds to the name of a plain Java benchmark. */
    String suffix() {
        return suffix;
    }

    boolean isInstalled() {
        return switch (this) {
            case CLANG, GCC -> CLoop.isInstalled(title);
            case ISAL -> Isal.isInstalled();
            case OPENSSL -> OpenSsl.isInstalled();
            case C2, WEFT, GRAAL, VECTOR_API, JDK -> true;
        };
    }

    /** Whether the compiler is itself Java code, which has to warm up first. */
    boolean startsSlowly() {
        return this == WEFT || this == GRAAL;
    }

    /** The two properties come from {@code bin/bench}. */
    List<String> jvmOptions() {
        return switch (this) {
            case C2, VECTOR_API, ISAL, OPENSSL, JDK -> List.of();
            case CLANG, GCC -> List.of("-D" + CLoop.COMPILER + "=" + title);
            case WEFT -> List.of(System.getProperty("bench.weft"));
            case GRAAL ->
                List.of(
                        "-XX:+UnlockExperimentalVMOptions",
                        "-XX:+UseJVMCICompiler",
                        "--upgrade-module-path=" + System.getProperty("bench.graal"));
        };
    }
}
