package dev.weft.tests.aarch64;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Disassembled instructions, in the order of their addresses. */
record Code(List<Line> lines) {
    private static final Pattern LINE = Pattern.compile("(?m)^ *(\\p{XDigit}+):\\s+(\\S+)[ \\t]*([^<\\n/]*)");
    private static final Pattern LOCAL_BRANCH = Pattern.compile("b|b\\...|[ct]bn?z");

    record Line(long address, String mnemonic, List<String> operands) {
        boolean isBranch() {
            return LOCAL_BRANCH.matcher(mnemonic).matches();
        }

        /** The number of the register in an operand. */
        int register(int operand) {
            return Integer.parseInt(operands.get(operand).replaceAll("^\\D+|\\..*", ""));
        }

        /** As assembly, in which a branch goes to a label. */
        String text(String label) {
            String text = mnemonic + " " + String.join(", ", operands);
            return isBranch() ? text.replaceFirst("0x\\p{XDigit}+$", label) : text;
        }
    }

    static Code parse(String listing) {
        return new Code(LINE.matcher(listing)
                .results()
                .map(match -> new Line(
                        Long.parseLong(match.group(1), 16),
                        match.group(2),
                        List.of(match.group(3).strip().split(", "))))
                .toList());
    }

    List<String> mnemonics() {
        return lines.stream().map(Line::mnemonic).toList();
    }

    List<Line> only(String mnemonic) {
        return lines.stream().filter(line -> line.mnemonic().equals(mnemonic)).toList();
    }

    /** The loop that takes the most elements in a round, which is the one that runs on long arrays. */
    Code mainLoop() {
        return innerLoops().stream()
                .filter(loop -> loop.elements() > 0)
                .max(Comparator.comparingInt(Code::elements))
                .orElseThrow(() -> new IllegalStateException("no loop with a counter in " + mnemonics()));
    }

    /** The inner loop that has the most instructions of this kind. */
    Code loopOf(String mnemonic) {
        return innerLoops().stream()
                .max(Comparator.comparingInt(loop -> loop.only(mnemonic).size()))
                .orElseThrow();
    }

    /** From the target of each backward branch to that branch, unless that holds another loop, a call or a return. */
    private List<Code> innerLoops() {
        return lines.stream()
                .filter(Code::goesBack)
                .map(branch -> new Code(lines.stream()
                        .filter(line -> line.address() >= target(branch) && line.address() <= branch.address())
                        .toList()))
                .filter(loop -> loop.lines().stream().filter(Code::goesBack).count() == 1)
                .filter(loop -> loop.mnemonics().stream().noneMatch(List.of("ret", "bl", "blr")::contains))
                .toList();
    }

    /** How many elements one round of this loop handles: the step of the counter that its last comparison tests, or 0. */
    int elements() {
        return lines.reversed().stream()
                .filter(line -> List.of("cmp", "subs").contains(line.mnemonic()))
                .limit(1)
                .flatMap(test -> lines.stream()
                        .filter(line -> line.mnemonic().matches("add|subs?")
                                && line.operands().size() == 3
                                && test.operands().contains(line.operands().get(0))
                                && line.operands().get(1).equals(line.operands().get(0))
                                && line.operands().get(2).startsWith("#")))
                .mapToInt(step -> Integer.decode(step.operands().get(2).substring(1)))
                .findFirst()
                .orElse(0);
    }

    private static boolean goesBack(Line line) {
        return line.isBranch() && Long.compareUnsigned(target(line), line.address()) <= 0;
    }

    private static long target(Line branch) {
        return Long.parseUnsignedLong(branch.operands().getLast().substring(2), 16);
    }
}
