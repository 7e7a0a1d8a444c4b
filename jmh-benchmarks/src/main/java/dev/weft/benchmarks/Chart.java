package dev.weft.benchmarks;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Speed-ups over C2 as an SVG dot plot, on a logarithmic scale. */
final class Chart {
    private static final int LEFT = 210;
    private static final int TOP = 60;
    private static final int ROW = 24;
    private static final int PER_DOUBLING = 60;
    private static final double LEAST = 0.25;
    private static final double GREATEST = 256;
    private static final int LEGEND_ITEM = 105;

    private final int size;
    private final Map<String, Map<Side, Double>> rows = new LinkedHashMap<>();

    /** The chart shows the measurements with this many elements. */
    Chart(int size) {
        this.size = size;
    }

    void add(String benchmark, int elements, Side side, double speedUp) {
        if (elements == size && side != Side.C2) {
            rows.computeIfAbsent(benchmark, _ -> new EnumMap<>(Side.class)).put(side, speedUp);
        }
    }

    String toSvg() {
        int bottom = TOP + ROW * rows.size();
        List<String> shapes = new ArrayList<>();
        for (double tick = LEAST; tick <= GREATEST; tick *= 2) {
            shapes.add(line(x(tick), TOP - ROW / 2, x(tick), bottom, tick == 1 ? "#444" : "#ddd"));
            shapes.add(text(
                    x(tick),
                    bottom + 16,
                    "middle",
                    (tick < 1 ? Double.toString(tick) : Integer.toString((int) tick)) + "x"));
        }
        int y = TOP;
        for (Map.Entry<String, Map<Side, Double>> row : rows.entrySet()) {
            shapes.add(text(LEFT - 12, y + 4, "end", row.getKey()));
            shapes.add(line(LEFT, y, x(GREATEST), y, "#eee"));
            for (Map.Entry<Side, Double> dot : row.getValue().entrySet()) {
                shapes.add(dot(x(dot.getValue()), y, dot.getKey()));
            }
            y += ROW;
        }
        int x = LEFT - LEGEND_ITEM;
        for (Side side : Side.values()) {
            if (rows.values().stream().anyMatch(row -> row.containsKey(side))) {
                shapes.add(dot(x, 20, side) + text(x + 10, 24, "start", side.title()));
                x += LEGEND_ITEM;
            }
        }
        shapes.add(text(x(8), bottom + 38, "middle", "Speed over C2's, with %,d elements".formatted(size)));
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="white"/>
                %s
                </svg>
                """.formatted(x(GREATEST) + 30, bottom + 50, String.join("\n", shapes));
    }

    private static int x(double speedUp) {
        return LEFT
                + (int) Math.round(PER_DOUBLING * Math.log(Math.clamp(speedUp, LEAST, GREATEST) / LEAST) / Math.log(2));
    }

    private static String dot(int x, int y, Side side) {
        String colour =
                switch (side) {
                    case WEFT -> "#d55e00";
                    case C2, GRAAL -> "#999999";
                    case VECTOR_API -> "#009e73";
                    case CLANG -> "#0072b2";
                    case GCC -> "#56b4e9";
                    case ISAL, OPENSSL -> "#cc79a7";
                    case JDK -> "#000000";
                };
        return "<circle cx=\"%d\" cy=\"%d\" r=\"%d\" fill=\"%s\"/>".formatted(x, y, side == Side.WEFT ? 7 : 4, colour);
    }

    private static String line(int x1, int y1, int x2, int y2, String colour) {
        return "<path d=\"M%d %dL%d %d\" stroke=\"%s\"/>".formatted(x1, y1, x2, y2, colour);
    }

    private static String text(int x, int y, String anchor, String words) {
        return "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>".formatted(x, y, anchor, words);
    }
}
