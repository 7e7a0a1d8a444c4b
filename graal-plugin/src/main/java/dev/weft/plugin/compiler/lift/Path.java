package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Type;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * One way of arriving at a block.
 *
 * @param storesBefore the number of stores up to the last one on this path
 * @param cells what the cells that were written on the way hold now
 * @param values for the block's phis or proxies
 */
record Path(Mask mask, int storesBefore, Map<Node, Node> cells, List<Node> values) {
    /**
     * Paths that exclude each other, as one.
     *
     * @param unwritten gives what a cell holds on a path that did not write it
     */
    static Path join(List<Path> paths, UnaryOperator<Node> unwritten) {
        Path first = paths.getFirst();
        if (paths.size() == 1) {
            return first;
        }
        Mask mask = paths.stream().map(Path::mask).reduce(Mask.NEVER, Mask::or);
        Map<Node, Node> cells = new LinkedHashMap<>();
        for (Path writer : paths) {
            for (Node cell : writer.cells.keySet()) {
                Node before = unwritten.apply(cell);
                cells.computeIfAbsent(cell, _ -> select(paths, mask, path -> path.cells.getOrDefault(cell, before)));
            }
        }
        List<Node> values = IntStream.range(0, first.values.size())
                .mapToObj(i -> select(paths, mask, path -> path.values.get(i)))
                .toList();
        int storesBefore = paths.stream().mapToInt(Path::storesBefore).max().orElseThrow();
        return new Path(mask, storesBefore, cells, values);
    }

    private static Node select(List<Path> paths, Mask care, Function<Path, Node> value) {
        Map<Node, Mask> options = new LinkedHashMap<>();
        paths.forEach(path -> options.merge(value.apply(path), path.mask, Mask::or));
        Node selected = select(options, care);
        if (selected.type() == Type.REF && !selected.isInvariant()) {
            throw Unliftable.varyingObject();
        }
        return selected;
    }

    /** Tests the simplest condition first, which gives an else-if chain back its shape. */
    private static Node select(Map<Node, Mask> options, Mask care) {
        Map.Entry<Node, Mask> simplest = Collections.min(
                options.entrySet(),
                Comparator.comparingInt(option -> option.getValue().within(care).size()));
        Node value = simplest.getKey();
        Mask mask = simplest.getValue();
        options.remove(value);
        return options.isEmpty()
                ? value
                : mask.within(care).toNode(value.graph()).select(value, select(options, care.and(mask.not())));
    }
}
