package dev.weft.lowering.pipeline;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Fold;
import dev.weft.lowering.carried.Result.Leader;
import dev.weft.lowering.carried.Result.Position;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Nest;
import dev.weft.lowering.stream.Scalars;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The rules that every pass must keep. Each method returns true or throws, so that it can stand in an assertion. */
public final class Verifier {
    private static final Set<Op> KERNEL_LEAVES = EnumSet.of(Op.STEP, Op.REMAINING, Op.POINTER, Op.DONE, Op.RESULT);

    private final String after;

    private Verifier(String after) {
        this.after = after;
    }

    /** The name is that of the pass which made the loop. */
    public static boolean verify(Loop loop, String after) {
        new Verifier(after).check(loop);
        return true;
    }

    public static boolean verify(Body body, String after) {
        new Verifier(after).check(body);
        return true;
    }

    private void check(Loop loop) {
        for (Node node : typed(loop.roots())) {
            require(!node.is(Op.MEMBER) && !KERNEL_LEAVES.contains(node.op()), node, "has no meaning in a loop");
            require(!node.is(Op.LOAD) || node.storesBefore() <= loop.stores().size(), node, "follows a missing store");
            require(
                    !node.is(Op.CARRIED)
                            || loop.carried().stream().anyMatch(c -> c.value().equals(node)),
                    node,
                    "is not carried by the loop");
        }
        for (Loop.Carried carried : loop.carried()) {
            requireClosed(carried.next());
            require(carried.initial().isInvariant(), carried.initial(), "varies, but is an initial value");
            requireType(carried.initial(), carried.value().type());
            requireType(carried.next(), carried.value().type());
        }
        for (Loop.Guard guard : loop.guards()) {
            requireType(guard.condition(), Type.BOOL);
            requireType(guard.mask(), Type.BOOL);
        }
        for (Loop.Store store : loop.stores()) {
            requireType(store.memory(), Type.REF);
            List.of(store.memory(), store.position(), store.value(), store.mask())
                    .forEach(this::requireClosed);
            requireType(store.position(), positionType(store.space()));
            requireType(store.mask(), Type.BOOL);
        }
    }

    private void check(Body body) {
        for (Node node : typed(body.roots())) {
            boolean reads = node.is(Op.LOAD) || node.is(Op.ENTRY);
            require(!reads || node.isInvariant(), node, "belongs to no stream");
            require(
                    !node.is(Op.MEMBER) || isInside(body, node.stream(), node.offset(), node),
                    node,
                    "is outside its stream");
            require(!node.is(Op.CARRIED) || isRecurrence(body, node), node, "is carried, but not by the kernel");
        }
        body.roots().forEach(this::requireClosed);
        for (Nest.Check check : body.nest().checks()) {
            requireType(check.condition(), Type.BOOL);
            require(Scalars.canCompute(check.condition()), check.condition(), "has no scalar code");
        }
        Set<List<Integer>> written = new HashSet<>();
        for (Body.Store store : body.stores()) {
            Node value = store.value();
            requireType(store.mask(), Type.BOOL);
            require(isInside(body, store.stream(), store.offset(), value), value, "is stored outside its stream");
            for (int i = 0; i < value.type().bytes(); i++) {
                require(written.add(List.of(store.stream(), store.offset() + i)), value, "overwrites another store");
            }
        }
        body.laneGuards().forEach(guard -> requireType(guard, Type.BOOL));
        for (Result result : body.results()) {
            require(result.initial().isInvariant(), result.initial(), "varies, but is an initial value");
            switch (result) {
                case Leader leader ->
                    leader.candidates().forEach(candidate -> {
                        requireType(candidate.enters(), Type.BOOL);
                        requireType(candidate.key(), leader.type());
                    });
                case Fold fold -> fold.bytes().forEach(each -> requireType(each, Type.I8));
                case Result.UpperHalf half ->
                    require(body.results().contains(half.fold()), result.initial(), "starts a half of no fold");
                case Position position ->
                    require(
                            body.results().contains(position.leader()),
                            result.initial(),
                            "starts a position with no leader");
                default -> result.roots().forEach(root -> requireType(root, result.type()));
            }
        }
        typed(body.entry().roots()).forEach(node -> require(node.isInvariant(), node, "varies, but is in the entry"));
        for (Node node : typed(body.resume())) {
            boolean scalar = !node.args().isEmpty() || node.isInvariant() || node.is(Op.DONE) || node.is(Op.RESULT);
            require(scalar, node, "has no value after the kernel");
        }
    }

    private static boolean isRecurrence(Body body, Node value) {
        return body.results().stream()
                .anyMatch(result ->
                        result instanceof Recurrence each && each.value().equals(value));
    }

    private static boolean isInside(Body body, int stream, int offset, Node value) {
        return stream < body.streams().size()
                && offset >= 0
                && offset + value.type().bytes() <= body.streams().get(stream).extent();
    }

    private List<Node> typed(List<Node> roots) {
        List<Node> nodes = Nodes.reachable(roots);
        nodes.forEach(node -> require(isWellTyped(node), node, "has operands of the wrong types"));
        return nodes;
    }

    private static boolean isWellTyped(Node node) {
        Type type = node.type();
        List<Type> args = node.args().stream().map(Node::type).toList();
        Type first = args.isEmpty() ? type : args.getFirst();
        return switch (node.op()) {
            case HOST -> true;
            case CONST, UNDEFINED, ITERATION, CARRIED, MEMBER, STEP, REMAINING, POINTER, DONE, RESULT -> args.isEmpty();
            case PARTIAL -> args.isEmpty();
            case ROUND -> type == Type.I32 && first == type && args.size() <= 1;
            case FINAL -> args.size() >= 2 && args.subList(0, 2).equals(List.of(type, type));
            case LENGTH -> args.equals(List.of(Type.REF));
            case LOAD, ENTRY -> args.equals(List.of(Type.REF, positionType(node.space())));
            case EQ, LT, ULT, LE -> type == Type.BOOL && args.equals(List.of(first, first));
            case SELECT -> args.equals(List.of(Type.BOOL, type, type));
            case TRUNC -> type.isInteger() && first.isInteger() && first.bytes() > type.bytes();
            case ZEXT, SEXT -> type.isInteger() && first.isInteger() && first.bytes() < type.bytes();
            case CONVERT -> type.bytes() >= 4 && first.bytes() >= 4 && (type.isFloat() || first.isFloat());
            case REINTERPRET -> first.bytes() == type.bytes();
            case BYTE -> type == Type.I8 && node.immediate() < first.bytes();
            case FLAGS -> node.type() == Type.I8 && node.args().size() <= Byte.SIZE;
            case CONCAT -> args.equals(Collections.nCopies(type.bytes(), Type.I8));
            case SAT_NARROW, USAT_NARROW -> first.bytes() == 2 * type.bytes();
            case LINEAR -> type == Type.BOOL && node.isInvariant();
            case CRC, GHASH -> first == type;
            case SCAN ->
                args.stream().allMatch(type::equals)
                        && node.lag() > 0
                        && node.args().stream().skip(1).allMatch(Node::isInvariant);
            case SHL, SHR, USHR ->
                args.equals(List.of(type, type))
                        && (!node.arg(1).isConstant()
                                || Long.compareUnsigned(node.arg(1).immediate(), type.bits()) < 0);
            default -> !args.isEmpty() && args.stream().allMatch(type::equals);
        };
    }

    private static Type positionType(Space space) {
        return space == Space.RAW ? Type.I64 : Type.I32;
    }

    private void requireClosed(Node node) {
        require(node.loops() == 0, node, "is used outside its inner loop");
    }

    private void requireType(Node node, Type type) {
        require(node.type() == type, node, "has the wrong type");
    }

    private void require(boolean holds, Node node, String problem) {
        if (!holds) {
            throw new AssertionError(
                    "after %s: %s, an %s of %s, %s".formatted(after, node, node.type(), node.args(), problem));
        }
    }
}
