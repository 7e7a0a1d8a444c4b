package dev.weft.plugin.agent.options;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Finds what the user probably meant. */
public final class Spelling {
    private Spelling() {}

    /** The end of an error message, such as {@code ; did you mean weft.log?}. */
    public static String suggest(String typed, Collection<String> valid) {
        return valid.stream()
                .min(Comparator.comparingInt(word -> distance(lowerCase(typed), lowerCase(word))))
                .map(word -> "; did you mean " + word + "?")
                .orElse("");
    }

    private static String lowerCase(String word) {
        return word.toLowerCase(Locale.ROOT);
    }

    /** The fewest insertions and deletions. Unlike substitution, these favour a word that contains the other. */
    private static int distance(String a, String b) {
        int[] common = new int[b.length() + 1];
        for (int i = 0; i < a.length(); i++) {
            int[] previous = common.clone();
            for (int j = 0; j < b.length(); j++) {
                common[j + 1] = a.charAt(i) == b.charAt(j) ? previous[j] + 1 : Math.max(previous[j + 1], common[j]);
            }
        }
        return a.length() + b.length() - 2 * common[b.length()];
    }
}
