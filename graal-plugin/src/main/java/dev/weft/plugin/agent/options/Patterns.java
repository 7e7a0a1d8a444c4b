package dev.weft.plugin.agent.options;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A comma-separated list such as {@code com.acme.*,com.acme.Codec#encode}, in which a star matches any text. */
public final class Patterns {
    static final Patterns NONE = new Patterns(List.of());

    private record Entry(Pattern type, Pattern method) {}

    private final List<Entry> entries;

    private Patterns(List<Entry> entries) {
        this.entries = entries;
    }

    /** Parses patterns that name classes, or methods in them. */
    static Patterns ofMethods(String list) {
        String name = "[\\p{javaJavaIdentifierPart}*-]+";
        Pattern wellFormed = Pattern.compile(name + "(\\." + name + ")*(#(" + name + "|<init>))?");
        List<Entry> entries = new ArrayList<>();
        for (String item : list.split(",", -1)) {
            String pattern = item.strip();
            if (!wellFormed.matcher(pattern).matches()) {
                String mended = pattern.replace('/', '.').replace("::", "#").replaceAll("\\(.*|[.#]+$", "");
                throw new BadOptionException("'" + pattern + "' is not a pattern; "
                        + (wellFormed.matcher(mended).matches()
                                ? "did you mean " + mended + "?"
                                : "write one like com.acme.* or com.acme.Codec#encode"));
            }
            String[] parts = pattern.split("#", 2);
            entries.add(new Entry(glob(parts[0]), glob(parts.length == 2 ? parts[1] : "*")));
        }
        return new Patterns(List.copyOf(entries));
    }

    /** Parses patterns that name whole classes. */
    static Patterns ofClasses(String list) {
        if (list.contains("#")) {
            throw new BadOptionException(
                    "it takes classes, not methods; did you mean " + list.replaceAll("#[^,]*", "") + "?");
        }
        return ofMethods(list);
    }

    private static Pattern glob(String glob) {
        return Pattern.compile("\\Q" + glob.replace("*", "\\E.*\\Q") + "\\E", Pattern.DOTALL);
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    boolean matches(String className) {
        return entries.stream().anyMatch(entry -> entry.type.matcher(className).matches());
    }

    boolean matches(String className, String methodName) {
        return entries.stream()
                .anyMatch(entry -> entry.type.matcher(className).matches()
                        && entry.method.matcher(methodName).matches());
    }
}
