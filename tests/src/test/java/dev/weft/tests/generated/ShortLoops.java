package dev.weft.tests.generated;

/**
 * Writes loops of a few trips for {@link Unrolled}, on its parameters: walks over a block, alone or amid code that is no
 * straight line, and the butterflies of a Fourier transform.
 *
 * @param in the element type of {@code a} and {@code b}
 * @param out that of {@code x}
 */
record ShortLoops(String in, String out) {
    /** @param term has a {@code #} for the element's number */
    String nest(Choices c, String term) {
        String value = term.replace("#", "(8 * y + k)");
        String statement = c.oneOf(
                        "x[q + 8 * y + k] = (%1$s) (%2$s);",
                        "t += (int) (%2$s);",
                        "x[q + 8 * y + k] += (%1$s) (%2$s); t ^= (int) b[k];",
                        "x[q + 8 * k + y] = (%1$s) (%2$s + t);",
                        "if (%2$s > 0) x[q + y * (start & 3)] += k;",
                        "if (%2$s > 0) x[q + y * (start & 3)] = (%1$s) k;")
                .formatted(out, value);
        return amid(c, walk(c, statement, ""));
    }

    /** Sets, flips or adds the bits of some rows, which may cross a word or share one. */
    String bitmap(Choices c, int bits) {
        String bit = "(%s + k)".formatted(c.oneOf("(start & 56)", "(start & 63)", "16", "(start % 64 & ~7)"));
        int shift = Integer.numberOfTrailingZeros(bits);
        String word = c.oneOf(bit + " / " + bits, bit + " >> " + shift, bit + " >>> " + shift, bit + " / " + 2 * bits);
        String place = c.oneOf(bit + " & " + (bits - 1), bit + " % " + bits, bit, bit + " & " + (bits / 2 - 1), "k");
        String statement = "if (%s) x[q + 9 + (y + %s) * %s + (%s)] %s(%s << (%s));"
                .formatted(
                        c.oneOf(
                                "a[p + 8 * y + k] > 0",
                                "((int) a[p + 9 * y + k] & 255) <= (start & 511)",
                                "a[k] < b[y]"),
                        c.oneOf("0", "(start & 1)"),
                        c.oneOf("(8 + (start & 1))", "9", "(start & 1)"),
                        word,
                        c.oneOf("|=", "|=", "^=", "+=", "&= ~", "= (" + out + ") "),
                        c.oneOf("1", "3", "1") + (bits == Long.SIZE ? "L" : ""),
                        place);
        return amid(c, walk(c, statement, ""));
    }

    /** Totals of a block, which decide how it goes on. */
    String statistics(Choices c) {
        String pixel = "((int) a[p + y * %s + k] & %s)"
                .formatted(c.oneOf("(8 + (start & 7))", "8"), c.oneOf("31", "255", "-1"));
        String statement = "t += %1$s; if (%1$s < low) low = %1$s; high = Math.max(high, %1$s);".formatted(pixel);
        String afterRow = c.oneOf(
                "",
                "if (high - low > 28) for (y++; y < 7; y++) for (int k = 0; k < 8; k++) t += " + pixel + ";",
                "if (high - low > 28) y++;",
                "if (high - low > 30) break;",
                "t ^= high;");
        String result =
                c.oneOf("t += high - low > 24 ? high : low / 2;", "t = t / (high | 1) + low;", "t *= high - low;");
        return amid(c, "int low = 255, high = start & 7;\n" + walk(c, statement, afterRow) + "\n" + result);
    }

    /** The ends may cross, and the rows overlap. */
    String fromBothEnds(Choices c) {
        String type = out.equals("float") || out.equals("double") ? out : "long";
        StringBuilder loop = new StringBuilder("int half = 8 + 2 * (start & 7), row = %s; %s last = 1;\n"
                .formatted(c.oneOf("2 * half", "2 * half", "2 * half - (start >> 3 & 7)", "half"), type));
        loop.append("for (int j = 0; j < half; j += 2) {\n");
        loop.append("%1$s u = (%1$s) b[j] %2$s, v = (%1$s) b[j + 1]; last = (%1$s) b[j];\n"
                .formatted(type, c.oneOf("", "+ last")));
        for (String index : new String[] {"q + j", "q + row - %s - j".formatted(c.oneOf("2", "0", "3"))}) {
            loop.append("""
                    { int i = %2$s; %1$s re = x[i] - x[i + row], im = x[i + 1] %3$s x[i + row + 1];
                      x[i] += x[i + row]; x[i + 1] %4$s= x[i + row + 1];
                      x[i + row] = (%5$s) (u * re - v * im); x[i + row + 1] = (%5$s) (%6$s); }
                    """.formatted(
                            type,
                            index,
                            c.oneOf("-", "+"),
                            c.oneOf("+", "-"),
                            out,
                            c.oneOf("u * im + v * re", "re * v + u * im", "v * re - im * u", "u * im + re")));
        }
        return loop + "}";
    }

    private static String walk(Choices c, String statement, String afterRow) {
        return "for (int y = 0; y < %d; y++) {\n    for (int k = 0; k < %d; k++) { %s }\n    %s\n}"
                .formatted(c.oneOf(8, 4, 5), c.oneOf(8, 8, 4, 7), statement, afterRow);
    }

    /** The code works on an int {@code t}. */
    private static String amid(Choices c, String code) {
        return c.oneOf(
                        "int t = start;\n%s\ntotal = t;",
                        "int t = 0;\nfor (int i = 0; i < 20 + (start & 7); i++) t = t * t + i;\n%s\ntotal = t;",
                        "int t = 0;\nfor (int i = 0; i < 12 + (start & 3); i++) {\n%s\ntotal = total * total + t;\n}",
                        "int t = 1;\n{ %1$s }\nfor (int i = 0; i < 20 + (t & 7); i++) total = total * t + i;\n{ %1$s }\ntotal += t;")
                .formatted(code);
    }
}
