package dev.weft.targets.x86.isa;

import java.util.List;
import java.util.Set;

/**
 * An instruction's fixed bits, written much as the manuals do: prefix, map and opcode, then any of these.
 *
 * <pre>
 * W1, EW1     W is set; or set only in the EVEX form
 * /6, ib      ModRM.reg extends the opcode; an 8-bit immediate follows
 * vex, evex   the only form there is
 * L0, L1      the length is fixed; wide: there is no 128-bit form
 * m4, m/2     memory operands have so many bytes, or that part of a vector; reg: there are none
 * +d          the EVEX form's mnemonic has this suffix
 * </pre>
 */
public record Encoding(int prefix, int map, int opcode, Set<String> flags) {
    private static final List<String> PREFIXES = List.of("NP", "66", "F3", "F2");
    private static final List<String> MAPS = List.of("0F", "0F38", "0F3A");

    public static Encoding parse(String text) {
        List<String> words = List.of(text.split(" "));
        return new Encoding(
                PREFIXES.indexOf(words.get(0)),
                MAPS.indexOf(words.get(1)) + 1,
                Integer.parseInt(words.get(2), 16),
                Set.copyOf(words.subList(3, words.size())));
    }

    public boolean has(String flag) {
        return flags.contains(flag);
    }

    public boolean setsW(boolean evex) {
        return has("W1") || (evex && has("EW1"));
    }

    public int extension() {
        return Integer.parseInt(valueAfter("/", "0"));
    }

    public String evexSuffix() {
        return valueAfter("+", "");
    }

    public int vectorSize(int wanted) {
        return has("L0") ? 16 : has("L1") ? 32 : has("wide") ? Math.max(32, wanted) : wanted;
    }

    public int memoryBytes(int vectorSize) {
        String size = valueAfter("m", "/1");
        return size.startsWith("/") ? vectorSize / Integer.parseInt(size.substring(1)) : Integer.parseInt(size);
    }

    private String valueAfter(String start, String otherwise) {
        for (String flag : flags) {
            if (flag.startsWith(start)) {
                return flag.substring(start.length());
            }
        }
        return otherwise;
    }
}
