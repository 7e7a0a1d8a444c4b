package dev.weft.plugin.agent.report;

import java.util.HexFormat;
import java.util.function.IntPredicate;

/** A class file may put almost any character in a name. These keep such a name plain text wherever it goes. */
public final class Escape {
    private static final int LONGEST_FILE_NAME = 200;

    private Escape() {}

    /** Text that stays on one line and cannot steer a terminal. */
    public static String printable(String text) {
        return escape(text, "\\u", c -> switch (Character.getType(c)) {
            case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> false;
            default -> true;
        });
    }

    /** A quoted JSON string, in ASCII. */
    static String json(String text) {
        return '"' + escape(text.replace("\\", "\\\\").replace("\"", "\\\""), "\\u", c -> c >= ' ' && c <= '~') + '"';
    }

    /** Part of a file's name, which cannot leave its directory. */
    static String fileName(String text) {
        String name = escape(text, "%", c -> c <= 'z' && (Character.isLetterOrDigit(c) || "._$<>".indexOf(c) >= 0));
        return name.substring(0, Math.min(name.length(), LONGEST_FILE_NAME));
    }

    private static String escape(String text, String prefix, IntPredicate isPlain) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (isPlain.test(c)) {
                escaped.append(c);
            } else {
                escaped.append(prefix).append(HexFormat.of().toHexDigits(c));
            }
        }
        return escaped.toString();
    }
}
