package dev.weft.intrinsics.ghash;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Fold;
import dev.weft.lowering.carried.Result.Last;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.carried.Result.UpperHalf;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Turns each GHASH into a fold of its bytes. The values that only copy it are worked out once, after the kernel.
 *
 * <pre>
 * first, last = ghash(first, last, key, s0[0], ...); y0 = last value of byte 7 of first    =&gt;    fold of s0[0], ...
 * </pre>
 */
public final class GhashFolds {
    private GhashFolds() {}

    public static Body run(Body body, Target target) {
        Body current = body;
        for (Result result : body.results()) {
            if (result instanceof Recurrence first && isHalf(first, 0)) {
                Body before = current;
                current = before.results().stream()
                        .flatMap(each -> each instanceof Recurrence last
                                        && isHalf(last, 1)
                                        && last.next()
                                                .args()
                                                .equals(first.next().args())
                                ? Stream.of(fold(before, first, last))
                                : Stream.empty())
                        .findFirst()
                        .orElse(before);
            }
        }
        return current;
    }

    private static boolean isHalf(Recurrence state, int half) {
        Node next = state.next();
        return next.is(Op.GHASH) && next.immediate() == half && next.arg(half).equals(state.value());
    }

    private static Body fold(Body body, Recurrence first, Recurrence last) {
        List<Node> args = first.next().args();
        Fold fold = new Fold(
                last,
                args.subList(args.size() - Product.BYTES, args.size()),
                new GhashFolder(first.initial(), last.initial(), args.get(2), args.get(3)));
        Map<Result, Result> folded = Map.of(last, fold, first, new UpperHalf(first, fold));
        List<Result> results = body.results().stream()
                .filter(result -> !isCopy(result, first, last))
                .map(result -> folded.getOrDefault(result, result))
                .toList();
        Function<Result, Node> kept =
                result -> handedBack(result, results.indexOf(folded.getOrDefault(result, result)));
        UnaryOperator<Node> ofHash =
                Nodes.replacer(Map.of(first.next(), kept.apply(first), last.next(), kept.apply(last)));
        Node didNothing = body.graph().leaf(Op.DONE, Type.I32, 0).apply(Op.EQ, 0);
        Map<Node, Node> renamed = new HashMap<>();
        for (Result result : body.results()) {
            Node old = handedBack(result, body.results().indexOf(result));
            renamed.put(
                    old,
                    isCopy(result, first, last)
                            ? didNothing
                                    .select(
                                            result.initial(),
                                            ofHash.apply(result.roots().getFirst()))
                                    .to(Op.ZEXT, old.type())
                            : kept.apply(result));
        }
        return body.withResults(
                results, body.resume().stream().map(Nodes.replacer(renamed)).toList());
    }

    private static boolean isCopy(Result result, Recurrence first, Recurrence last) {
        return result instanceof Last(Node _, Node term)
                && Nodes.reachable(List.of(term), node -> !node.equals(first.next()) && !node.equals(last.next()))
                        .stream()
                        .allMatch(node -> node.op().movesBytes() || node.is(Op.SEXT));
    }

    private static Node handedBack(Result result, int number) {
        Type type = result.type().bytes() < Type.I32.bytes() ? Type.I32 : result.type();
        return result.initial().graph().leaf(Op.RESULT, type, number);
    }
}
