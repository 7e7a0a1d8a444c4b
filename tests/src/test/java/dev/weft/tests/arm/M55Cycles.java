package dev.weft.tests.arm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What LLVM's model of the Cortex-M55 makes of the instructions that some calls executed, in their order. */
final class M55Cycles {
    private static final Pattern INSTRUCTION = Pattern.compile("(?m)^ *(\\p{XDigit}+):\\s+([a-z][^@\\n]*)");
    private static final Pattern BRANCH_TARGET = Pattern.compile("(0x|#-?)\\p{XDigit}+ <.*>");
    private static final Pattern TOTAL = Pattern.compile("Total Cycles: +(\\d+)");

    private final List<String> source = new ArrayList<>();
    private int calls;

    /** The instructions of an object or a program, by the address that they have when it is loaded at {@code base}. */
    static Map<Integer, String> listing(Path file, int base) {
        String text = Command.run("llvm-objdump-22", "-d", "--no-show-raw-insn", file.toString())
                .succeeded();
        Map<Integer, String> listing = new HashMap<>();
        INSTRUCTION
                .matcher(text)
                .results()
                .forEach(line -> listing.put(
                        base + Integer.parseUnsignedInt(line.group(1), 16),
                        BRANCH_TARGET.matcher(line.group(2)).replaceAll("target")));
        return listing;
    }

    void add(List<Integer> addresses, Map<Integer, String> listing) {
        assertThat(listing.keySet().containsAll(addresses))
                .as("every executed instruction is in the listing")
                .isTrue();
        source.add("@ LLVM-MCA-BEGIN");
        addresses.stream().map(listing::get).forEach(source::add);
        source.add("@ LLVM-MCA-END");
        calls++;
    }

    /** For each call that was added. */
    List<Integer> estimate(Path scratch) throws IOException {
        String output = Command.run(
                        "llvm-mca-22",
                        "-mtriple=thumbv8.1m.main",
                        "-mcpu=cortex-m55",
                        "-iterations=1",
                        // The model lacks the instructions of hardware loops, whose branch is free.
                        "-skip-unsupported-instructions=lack-sched",
                        "-all-views=false",
                        "-summary-view",
                        Files.write(scratch.resolve("executed.s"), source).toString())
                .succeeded();
        List<Integer> cycles = TOTAL.matcher(output)
                .results()
                .map(total -> Integer.valueOf(total.group(1)))
                .toList();
        assertThat(cycles).hasSize(calls);
        return cycles;
    }
}
