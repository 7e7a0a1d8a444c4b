package dev.weft.tests.aarch64;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.tests.aarch64.Code.Line;
import dev.weft.tests.aes.AesTest;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.crypto.engines.AESEngine;
import org.h2.security.AES;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Released engines on an emulated Cortex-A57: one block at a time, and loops over blocks. */
class AArch64AesTest {
    @TestFactory
    Stream<DynamicTest> cortexA57(@TempDir Path dumps) {
        Stream<DynamicTest> results = AesTest.run(Emulated.jvm("cortex-a57", dumps), List.of("AESEngine", "pages"));
        return Stream.concat(
                results,
                Stream.of(
                        rounds(dumps, AESEngine.class, "encryptBlock", "aese", "aesmc"),
                        rounds(dumps, AESEngine.class, "decryptBlock", "aesd", "aesimc"),
                        rounds(dumps, AES.class, "encrypt", "aese", "aesmc"),
                        rounds(dumps, AES.class, "decrypt", "aesd", "aesimc")));
    }

    /** Each mix follows its substitution at once, and the next round goes on in the same register. */
    private static DynamicTest rounds(Path dumps, Class<?> owner, String method, String substitute, String mix) {
        return dynamicTest("code of " + method, () -> {
            Code code = Llvm.installed(dumps, owner, method);
            assertThat(code.only(mix)).hasSizeGreaterThanOrEqualTo(9).allSatisfy(line -> {
                int at = code.lines().indexOf(line);
                int state = line.register(0);
                Line before = code.lines().get(at - 1);
                assertThat(before.mnemonic()).isEqualTo(substitute);
                assertThat(List.of(before.register(0), line.register(1))).containsOnly(state);
                assertThat(code.lines().stream()
                                .skip(at + 1)
                                .filter(later -> later.operands().contains("v" + state + ".16b"))
                                .findFirst())
                        .hasValueSatisfying(
                                next -> assertThat(next.text("")).startsWith(substitute + " v" + state + "."));
            });
        });
    }
}
