package dev.weft.plugin.tools.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.plugin.agent.options.BadOptionException;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The good lines of one report, and what is wrong with the others. */
public final class ReportFile {
    private static final int MOST_MEGABYTES = 64;
    private static final int MOST_NAMED = 5;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final String name;
    private final List<Entry> entries = new ArrayList<>();
    private final List<String> firstDamage = new ArrayList<>();
    private int damaged;

    private ReportFile(String name) {
        this.name = name;
    }

    /** Throws {@link BadOptionException} if the file cannot be read, or has only damaged lines. */
    public static ReportFile read(String name) {
        ReportFile file = new ReportFile(name);
        Iterator<String> lines = text(name).lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            file.add(number, lines.next().replace(BYTE_ORDER_MARK, "").strip());
        }
        if (file.entries.isEmpty() && file.damaged > 0) {
            throw new BadOptionException(name + " is not a report as -Dweft.report writes it, in JSON Lines and UTF-8 ("
                    + file.firstDamage.getFirst() + ")");
        }
        return file;
    }

    private static String text(String name) {
        try (InputStream in = new BufferedInputStream(new FileInputStream(name))) {
            byte[] bytes = in.readNBytes((MOST_MEGABYTES << 20) + 1);
            if (bytes.length > MOST_MEGABYTES << 20) {
                throw new BadOptionException(
                        name + " is too large; the limit for a report is " + MOST_MEGABYTES + " MB");
            }
            return new String(bytes, UTF_8);
        } catch (IOException e) {
            throw new BadOptionException("cannot read " + e.getMessage());
        }
    }

    private void add(int number, String line) {
        if (line.isEmpty()) {
            return;
        }
        try {
            entries.add(Entry.parse(line));
        } catch (Entry.Damage damage) {
            if (damaged++ < MOST_NAMED) {
                firstDamage.add("line " + number + ": " + damage.getMessage());
            }
        }
    }

    /** A line for each of the first damaged lines, and one for the rest. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        firstDamage.forEach(damage -> warnings.add(name + ": skipped " + damage));
        if (damaged > MOST_NAMED) {
            warnings.add(name + ": skipped " + damaged + " damaged lines in all");
        }
        return warnings;
    }

    List<Entry> entries() {
        return entries;
    }
}
