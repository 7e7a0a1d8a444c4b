package dev.weft.tests.avx512;

import dev.weft.tests.harness.Jvm;

/** Prints the JVM options that {@link CheckCases} needs, one to a line. */
final class PrintOptions {
    private PrintOptions() {}

    public static void main(String[] args) {
        Jvm.host().onRequest().with("-XX:UseAVX=3").options().forEach(System.out::println);
    }
}
