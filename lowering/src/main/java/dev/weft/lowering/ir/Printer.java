package dev.weft.lowering.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The text form of loops and nodes. A value that is used once is written where it is used; the others get names. */
public final class Printer {
    private static final int MAX_INLINE_LENGTH = 80;
    private static final int MAX_ENTRIES_SHOWN = 2;

    private final Origin origin;
    private final Map<Node, Integer> uses = new HashMap<>();
    private final Map<Node, String> texts = new HashMap<>();
    private final StringBuilder out = new StringBuilder();
    private int names;

    /** The roots are all that will be printed. */
    public Printer(Origin origin, List<Node> roots) {
        this.origin = origin;
        roots.forEach(root -> uses.merge(root, 1, Integer::sum));
        Nodes.reachable(roots).forEach(node -> node.args().forEach(arg -> uses.merge(arg, 1, Integer::sum)));
    }

    public static String print(Loop loop) {
        Printer printer = new Printer(loop.origin(), loop.roots());
        for (Loop.Guard guard : loop.guards()) {
            String kind = guard.kind().name().toLowerCase(Locale.ROOT);
            printer.line(kind + " unless " + printer.text(guard.condition()) + printer.where(guard.mask()));
        }
        for (Loop.Store store : loop.stores()) {
            printer.line("%s[%s] = %s%s"
                    .formatted(
                            printer.text(store.memory()),
                            printer.text(store.position()),
                            printer.text(store.value()),
                            printer.where(store.mask())));
        }
        for (Loop.Carried carried : loop.carried()) {
            printer.line("%s = %s, then %s"
                    .formatted(
                            printer.text(carried.value()),
                            printer.text(carried.initial()),
                            printer.text(carried.next())));
        }
        printer.tableChecks(loop.tableChecks());
        return printer.toString();
    }

    /** How to refer to a node. Any definitions that it needs are printed now. */
    public String text(Node root) {
        for (Node node : Nodes.reachable(List.of(root), n -> !texts.containsKey(n))) {
            String text = spell(node);
            boolean shared = uses.getOrDefault(node, 0) > 1 && !node.args().isEmpty() && !node.is(Op.BYTE);
            if (shared || text.length() > MAX_INLINE_LENGTH) {
                String name = "v" + names++;
                line(name + " = " + text);
                text = name;
            }
            texts.put(node, text);
        }
        return Objects.requireNonNull(texts.get(root));
    }

    /** A suffix for a mask, or nothing if it is always true. */
    public String where(Node mask) {
        return mask.isConstant(1) ? "" : " where " + text(mask);
    }

    public void tableChecks(List<Loop.TableCheck> checks) {
        checks.forEach(check -> line("check " + check.actual().size() + " table entries"));
    }

    public void line(String line) {
        out.append(line).append('\n');
    }

    @Override
    public String toString() {
        return out.toString();
    }

    private String spell(Node node) {
        List<String> args = new ArrayList<>(
                node.args().stream().map(arg -> texts.getOrDefault(arg, "?")).toList());
        String name = node.op().name().toLowerCase(Locale.ROOT);
        if (node.is(Op.SCAN)) {
            name = "running_" + node.scanned().name().toLowerCase(Locale.ROOT);
        }
        if (node.is(Op.LOOKUP) && args.size() > 1 + MAX_ENTRIES_SHOWN) {
            args.subList(1 + MAX_ENTRIES_SHOWN, args.size()).clear();
            args.add("... of " + (node.args().size() - 1));
        }
        if ((node.is(Op.AFFINE) || node.is(Op.CRC) || node.is(Op.GHASH)) && node.immediate() != 0) {
            args.add("#" + node.immediate());
        }
        return switch (node.op()) {
            case CONST -> constant(node);
            case HOST, CARRIED -> origin.name(node);
            case ITERATION, STEP, DONE, REMAINING, UNDEFINED -> name;
            case ROUND, PARTIAL, FINAL -> innerName(node) + (args.isEmpty() ? "" : "(" + String.join(", ", args) + ")");
            case RESULT, POINTER -> name + node.immediate();
            case LENGTH -> args.getFirst() + ".length";
            case MEMBER -> "s%d[%d].%s".formatted(node.stream(), node.offset(), suffix(node.type()));
            case LOAD, ENTRY -> "%s[%s].%s".formatted(args.get(0), args.get(1), suffix(node.type()));
            case BYTE -> "%s.b%d".formatted(args.getFirst(), node.immediate());
            default -> {
                Type type = node.op().isComparison() ? node.arg(0).type() : node.type();
                yield name + (type == Type.BOOL ? "" : "." + suffix(type)) + "(" + String.join(", ", args) + ")";
            }
        };
    }

    private static String innerName(Node node) {
        String name = node.op().name().toLowerCase(Locale.ROOT)
                + Integer.numberOfTrailingZeros(
                        Integer.highestOneBit(InnerLoop.of(node).path()));
        return node.is(Op.ROUND) ? name : name + "_" + (node.immediate() >> Integer.SIZE);
    }

    private static String constant(Node node) {
        return switch (node.type()) {
            case BOOL -> Boolean.toString(node.immediate() != 0);
            case REF -> "null";
            case F32 -> Float.toString(Float.intBitsToFloat((int) node.immediate()));
            case F64 -> Double.toString(Double.longBitsToDouble(node.immediate()));
            default -> Long.toString(node.immediate());
        };
    }

    private static String suffix(Type type) {
        return type.name().toLowerCase(Locale.ROOT);
    }
}
