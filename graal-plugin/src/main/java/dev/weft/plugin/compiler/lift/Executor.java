package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.plugin.compiler.lift.Branches.Follow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import jdk.graal.compiler.nodes.AbstractBeginNode;
import jdk.graal.compiler.nodes.AbstractEndNode;
import jdk.graal.compiler.nodes.AbstractMergeNode;
import jdk.graal.compiler.nodes.ControlSplitNode;
import jdk.graal.compiler.nodes.FixedGuardNode;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.FixedWithNextNode;
import jdk.graal.compiler.nodes.FullInfopointNode;
import jdk.graal.compiler.nodes.IfNode;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.LoopExitNode;
import jdk.graal.compiler.nodes.UnwindNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.ValueProxyNode;
import jdk.graal.compiler.nodes.WithExceptionNode;
import jdk.graal.compiler.nodes.calc.IntegerDivRemNode;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.extended.BytecodeExceptionNode;
import jdk.graal.compiler.nodes.extended.FixedValueAnchorNode;
import jdk.graal.compiler.nodes.extended.IntegerSwitchNode;
import jdk.graal.compiler.nodes.extended.LoadHubNode;
import jdk.graal.compiler.nodes.extended.StateSplitProxyNode;
import jdk.graal.compiler.nodes.extended.SwitchNode;
import jdk.graal.compiler.nodes.extended.ValueAnchorNode;
import jdk.graal.compiler.nodes.java.ExceptionObjectNode;
import jdk.graal.compiler.nodes.java.ReachabilityFenceNode;
import jdk.graal.compiler.nodes.java.TypeSwitchNode;
import org.jspecify.annotations.Nullable;

/**
 * One symbolic execution of a region. It visits the blocks in order, and unrolls or keeps inner loops. A branch on the data
 * becomes masks, a branch out of the region a guard, and an invariant branch an assumption.
 *
 * <pre>
 * if (a[i] == 0) break;           guard  a[i] != 0
 * if (a[i] < 0) b[i] = 1;         store  b[i] = 1 where a[i] < 0
 * </pre>
 */
final class Executor {
    /** Enough for all the rounds of a block cipher. */
    private static final int MAX_UNROLLED_NODES = 6000;

    /** Where the data ends an inner loop, each round has a longer mask. This many carry through a 16-byte counter. */
    private static final int MAX_MASKED_ROUNDS = 17;

    /** A side of a branch, which is taken if its condition is the first to hold. */
    private record Arm(Node condition, AbstractBeginNode begin, double probability) {}

    private final Explorer explorer;
    private final Region region;
    private final Graph graph;
    private final Choices choices;
    private final Set<HIRBlock> live;

    /** The live blocks, and those that would be if none were cut. */
    private final Set<HIRBlock> continuing;

    private final Guards guards;
    private final Values values;
    private final Memory memory;
    private final Branches branches;
    private final Sizes sizes;
    private final SmallArrays smallArrays;
    private final Laps laps;
    private final Unrolling unrolling;
    private final Map<HIRBlock, List<Path>> arrivals = new HashMap<>();

    private final Map<LoopBeginNode, KeptLoop> open = new LinkedHashMap<>();
    private final List<Path> finished = new ArrayList<>();
    private HIRBlock block;
    private int executed;
    private @Nullable KeptLoop innermost;
    private int keptLoops;

    Executor(Explorer explorer, Choices choices, Consumer<Choices> alternatives) {
        Hosts hosts = explorer.hosts();
        this.explorer = explorer;
        this.region = explorer.region();
        this.graph = hosts.graph();
        this.choices = choices;
        this.live = region.liveBlocks(choices.cut);
        this.continuing = choices.cut.isEmpty() ? live : region.liveBlocks(Set.of());
        this.guards = new Guards(hosts, choices.constants);
        this.values = new Values(
                hosts,
                guards,
                region,
                explorer.providers().getConstantReflection(),
                explorer.limits().readsRows());
        this.memory = new Memory(
                hosts, guards, values, region, choices, explorer.providers().getMetaAccess());
        this.sizes = new Sizes(region, choices, explorer.seemsToHaveCipher());
        this.smallArrays = new SmallArrays(memory, values, guards, sizes);
        this.laps = new Laps(hosts, region, choices, guards, memory);
        Consumer<Choices> soundAlternatives = alternative -> {
            memory.requireCurrent();
            alternatives.accept(alternative);
        };
        this.branches = new Branches(guards, choices, soundAlternatives, explorer.limits());
        this.unrolling = new Unrolling(explorer, choices, live, sizes, branches);
        this.block = region.entry();
    }

    /** Where the execution is, or where it failed. */
    HIRBlock block() {
        return block;
    }

    int executed() {
        return executed;
    }

    int line() {
        return guards.line();
    }

    Trace run() {
        Path last = laps.start();
        try {
            do {
                last = lap(last);
                sizes.guessSteps(last.values());
            } while (laps.goOn(last));
        } catch (Unliftable failure) {
            memory.requireCurrent();
            throw failure;
        }
        List<Trace.Cell> cells = memory.finish(last);
        Trace trace = new Trace(
                laps.withOneExit(guards.all()),
                memory.stores(),
                cells,
                last.values(),
                choices.likelihood,
                Map.copyOf(choices.conditions),
                laps.count(),
                laps.edge());
        memory.requireNoFreshArray(trace);
        return trace;
    }

    private Path lap(Path start) {
        finished.clear();
        values.forgetDerived();
        if (live.contains(region.entry())) {
            runFrom(region.entry(), start);
        }
        block = region.entry();
        if (finished.isEmpty()) {
            throw Unliftable.neverCompletes();
        }
        memory.requireCurrent();
        return Path.join(finished, memory::onEntry);
    }

    /** Runs the region, or one round of an inner loop. */
    private void runFrom(HIRBlock first, Path path) {
        run(first, path);
        HIRBlock[] order = region.cfg().reversePostOrder();
        for (int i = first.getId() + 1; i < order.length; i++) {
            HIRBlock next = order[i];
            if (arrivals.containsKey(next) && (first == region.entry() || isInLoop(next, first))) {
                if (next.getBeginNode() instanceof LoopBeginNode loop && choices.kept.contains(loop)) {
                    keep(next, loop);
                } else if (next.isLoopHeader()) {
                    unroll(next);
                } else {
                    joinArrivals(next).forEach(each -> run(next, each));
                }
            }
        }
    }

    private static boolean isInLoop(HIRBlock block, HIRBlock header) {
        return block.getLoop() != null && block.getLoop().isAncestorOrSelf(header.getLoop());
    }

    private void unroll(HIRBlock header) {
        LoopBeginNode loop = (LoopBeginNode) header.getBeginNode();
        boolean goesByteByByte = Sizes.goesByteByByte(header.getLoop());
        Set<Mask> masks = new HashSet<>();
        for (int round = 0; arrivals.containsKey(header); round++) {
            Path arrival = Objects.requireNonNull(arrivals.get(header)).getFirst();
            masks.add(arrival.mask());
            if (round == 1 && goesByteByByte) {
                // Otherwise each byte would seem to start a block of its own.
                laps.lookForPositionInField(arrival);
            }
            if (!unrolling.begin(loop, round, goesByteByByte)
                    || executed > MAX_UNROLLED_NODES
                    || masks.size() > MAX_MASKED_ROUNDS) {
                block = header;
                throw branches.cannotUnroll(loop);
            }

            joinArrivals(header).forEach(each -> runFrom(header, each));
        }
    }

    private void keep(HIRBlock header, LoopBeginNode loop) {
        KeptLoop enclosing = innermost;
        KeptLoop kept = new KeptLoop(keptLoops++, enclosing, joinAll(header), explorer.hosts(), guards, memory);
        open.put(loop, kept);
        innermost = kept;
        values.forgetDerived();
        runFrom(header, kept.anyRound());
        innermost = enclosing;
        if (!arrivals.containsKey(header)) {
            throw Unliftable.longInnerLoop();
        }
        Path last = kept.close(joinAll(header), Region.profiledTrips(region.cfg(), loop));
        values.forgetDerived();
        runFrom(header, last);
        if (arrivals.containsKey(header)) {
            throw Unliftable.longInnerLoop();
        }
        open.remove(loop);
    }

    private Path joinAll(HIRBlock header) {
        return Path.join(joinArrivals(header), memory::onEntry);
    }

    /** Into one path, unless they disagree on how far a loop has counted. */
    private List<Path> joinArrivals(HIRBlock target) {
        block = target;
        return Counts.apart(target, Objects.requireNonNull(arrivals.remove(target))).stream()
                .map(alike -> Path.join(alike, memory::onEntry))
                .toList();
    }

    private void run(HIRBlock next, Path path) {
        block = next;
        if (next.isLoopHeader() || next.isLoopEnd()) {
            values.forgetDerived();
        }
        memory.switchTo(path);
        List<? extends ValueNode> receivers =
                switch (next.getBeginNode()) {
                    case AbstractMergeNode merge -> merge.valuePhis().snapshot();
                    case LoopExitNode exit -> proxies(exit);
                    default -> List.of();
                };
        for (int i = 0; i < receivers.size(); i++) {
            values.bind(receivers.get(i), path.values().get(i));
        }
        for (FixedNode node : next.getNodes()) {
            int line = Sources.line(node, explorer.method());
            guards.moveTo(path.mask(), line > 0 ? line : guards.line());
            execute(node, path.mask());
            executed++;
            if (region.goals().containsKey(node)) {
                return;
            }
        }
    }

    private static List<ValueProxyNode> proxies(LoopExitNode exit) {
        return exit.proxies().filter(ValueProxyNode.class).snapshot();
    }

    private void execute(FixedNode node, Mask mask) {
        List<ValueNode> results = region.goals().get(node);
        if (results != null) {
            finished.add(memory.path(mask, values.of(results)));
            return;
        }
        switch (node) {
            case AbstractEndNode end -> arrive(end.merge(), mask, Region.phiInputs(end));
            case IfNode branch -> split(branch, mask, arms(branch));
            case SwitchNode branch -> split(branch, mask, arms(branch));
            case ExceptionObjectNode _ -> throw new Unliftable("the loop catches an exception");
            case AbstractBeginNode _, ValueAnchorNode _, ReachabilityFenceNode _, FullInfopointNode _ -> {}
            case StateSplitProxyNode proxy -> forward(proxy, proxy.object());
            case FixedValueAnchorNode anchor -> forward(anchor, anchor.object());
            case FixedGuardNode guard ->
                guards.check(Operations.negateIf(guard.isNegated(), values.of(guard.condition())));
            case IntegerDivRemNode division -> values.bind(division, divide(division));
            default -> {
                if (!memory.execute(node) && !smallArrays.execute(node)) {
                    throw Unliftable.operation(node);
                }
            }
        }
        if (node instanceof FixedWithNextNode fixed && fixed.next() instanceof AbstractBeginNode begin) {
            enter(begin, mask);
        } else if (node instanceof WithExceptionNode mayThrow) {
            enter(mayThrow.next(), mask);
        }
    }

    private void forward(ValueNode node, @Nullable ValueNode value) {
        if (value != null) {
            values.bind(node, values.of(value));
        }
    }

    private Node divide(IntegerDivRemNode division) {
        Node x = values.of(division.getX());
        Node y = values.of(division.getY());
        guards.check(y.apply(Op.EQ, 0).apply(Op.NOT));
        boolean quotient = division.getOp() == IntegerDivRemNode.Op.DIV;
        if (division.getType() == IntegerDivRemNode.Type.SIGNED) {
            return x.apply(quotient ? Op.DIV : Op.REM, y);
        }
        return quotient
                ? x.apply(Op.UDIV, y)
                : x.apply(Op.SUB, x.apply(Op.UDIV, y).apply(Op.MUL, y));
    }

    private void enter(AbstractBeginNode begin, Mask mask) {
        if (!mask.equals(Mask.NEVER)) {
            List<ValueProxyNode> proxies = begin instanceof LoopExitNode exit ? proxies(exit) : List.of();
            arrive(begin, mask, proxies.stream().map(ValueProxyNode::value).toList());
        }
    }

    private void arrive(AbstractBeginNode begin, Mask mask, List<ValueNode> delivered) {
        Path path = memory.path(mask, values.of(delivered));
        arrivals.computeIfAbsent(region.cfg().blockFor(begin), _ -> new ArrayList<>())
                .add(path);
    }

    private List<Arm> arms(IfNode branch) {
        return List.of(
                arm(branch, values.of(branch.condition()), branch.trueSuccessor()),
                arm(branch, graph.bool(true), branch.falseSuccessor()));
    }

    private List<Arm> arms(SwitchNode branch) {
        Map<AbstractBeginNode, Node> conditions = new LinkedHashMap<>();
        for (int key = 0; key < branch.keyCount(); key++) {
            conditions.merge(branch.keySuccessor(key), matches(branch, key), (a, b) -> a.apply(Op.OR, b));
        }
        conditions.remove(branch.defaultSuccessor());
        conditions.put(branch.defaultSuccessor(), graph.bool(true));
        return conditions.entrySet().stream()
                .map(entry -> arm(branch, entry.getValue(), entry.getKey()))
                .toList();
    }

    private Node matches(SwitchNode branch, int key) {
        return switch (branch) {
            case IntegerSwitchNode integers -> values.of(branch.value()).apply(Op.EQ, integers.intKeyAt(key));
            case TypeSwitchNode types
            when branch.value() instanceof LoadHubNode hub -> values.hasExactType(hub, types.typeAt(key));
            default -> throw Unliftable.operation(branch);
        };
    }

    private static Arm arm(ControlSplitNode branch, Node condition, AbstractBeginNode begin) {
        return new Arm(condition, begin, branch.probability(begin));
    }

    private void split(ControlSplitNode branch, Mask mask, List<Arm> arms) {
        Mask left = mask;
        for (int i = 0; i < arms.size() && !left.equals(Mask.NEVER); i++) {
            Arm arm = arms.get(i);
            guards.moveTo(left, guards.line());
            Node condition = guards.fold(arm.condition());
            Mask taken =
                    switch (decide(branch, condition, arm, arms.subList(i + 1, arms.size()))) {
                        case TRUE -> left;
                        case FALSE -> Mask.NEVER;
                        case BOTH -> left.and(Mask.of(condition));
                    };
            enter(arm.begin(), taken);
            left = left.and(taken.not());
        }
    }

    private Follow decide(ControlSplitNode branch, Node condition, Arm arm, List<Arm> rest) {
        if (!isLive(arm)) {
            return avoid(branch, arm, condition, false);
        }
        if (rest.stream().noneMatch(this::isLive)) {
            return avoid(branch, rest.isEmpty() ? arm : rest.getFirst(), condition, true);
        }
        Optional<Boolean> kept = rest.size() > 1
                ? Optional.empty()
                : endsKeptLoop(condition, arm).or(() -> endsKeptLoop(condition.apply(Op.NOT), rest.getFirst())
                        .map(ends -> !ends));
        if (kept.isPresent()) {
            return Follow.only(kept.get());
        }
        if (condition.isConstant()) {
            return Follow.only(condition.isConstant(1));
        }
        if (!condition.isInvariant()
                && rest.size() == 1
                && unrolling.endsLastCarry(arm.begin())
                        != unrolling.endsLastCarry(rest.getFirst().begin())) {
            return branches.require(Guard.Kind.CHECK, condition, unrolling.endsLastCarry(arm.begin()));
        }
        Optional<Boolean> counted = unrolling
                .endsAt(condition, arm.begin())
                .or(() -> rest.size() == 1
                        ? unrolling
                                .endsAt(condition.apply(Op.NOT), rest.getFirst().begin())
                                .map(ends -> !ends)
                        : Optional.empty());
        if (counted.isPresent()) {
            return Follow.only(counted.get());
        }
        double total =
                arm.probability() + rest.stream().mapToDouble(Arm::probability).sum();
        double probability = total > 0 ? arm.probability() / total : 0.5;
        if (condition.isInvariant()
                && !testsElements(condition)
                && !(explorer.selectsInvariants() && isPureDiamond(branch))) {
            return branches.assume(condition, probability);
        }
        if (branch.getProfileData().getProfileSource().isProfiled()) {
            explorer.hosts().noteBranch(condition, probability);
        }
        return Follow.BOTH;
    }

    /** Follows one side of a branch, since the other leads to an arm that is not lifted. */
    private Follow avoid(ControlSplitNode branch, Arm arm, Node condition, boolean side) {
        HIRBlock avoided = region.cfg().blockFor(arm.begin());
        if (condition.isInvariant()
                && !condition.isConstant()
                && choices.cut.contains(avoided)
                && explorer.limits().cutsColdPaths()
                && sizes.hasBlocks()) {
            // What is rare in the profile of a shared engine, such as one direction, may be all that this loop does.
            branches.offerUncut(condition, !side, arm.probability(), avoided::dominates);
        }
        if (!region.repeats()
                || condition.isInvariant()
                || !branch.getProfileData().getProfileSource().isProfiled()
                || !continuing.contains(avoided)) {
            return branches.require(kindOfLeaving(arm), condition, side);
        }
        Guard detour = new Guard(Guard.Kind.DETOUR, Operations.negateIf(!side, condition), guards.mask(), 0);
        explorer.hosts().noteBranch(detour.holds(), 1 - Math.min(1, region.share(avoided)));
        return branches.require(Guard.Kind.DETOUR, condition, side);
    }

    /** In straight-line code even the elements are invariant, but each would double the number of versions. */
    private boolean testsElements(Node condition) {
        return region.isStraightLine() && Nodes.dependsOn(condition, node -> node.is(Op.LOAD));
    }

    private Optional<Boolean> endsKeptLoop(Node condition, Arm arm) {
        KeptLoop kept = arm.begin() instanceof LoopExitNode exit ? open.get(exit.loopBegin()) : null;
        return Optional.ofNullable(kept).map(loop -> loop.leavesIf(condition));
    }

    private boolean isLive(Arm arm) {
        return live.contains(region.cfg().blockFor(arm.begin()));
    }

    private Guard.Kind kindOfLeaving(Arm arm) {
        return arm.begin() instanceof LoopExitNode exit && !isFailure(exit) ? Guard.Kind.EXIT : Guard.Kind.CHECK;
    }

    /** Whether a way out leads straight to an exception, though the exception may be caught. */
    private static boolean isFailure(LoopExitNode exit) {
        FixedNode node = exit;
        while (node instanceof FixedWithNextNode fixed && !(node instanceof BytecodeExceptionNode)) {
            node = fixed.next();
        }
        return node instanceof BytecodeExceptionNode || node instanceof UnwindNode;
    }

    /** Whether a branch only chooses between numbers, so that following both sides costs a select. */
    private static boolean isPureDiamond(ControlSplitNode branch) {
        return branch instanceof IfNode test
                && test.trueSuccessor().next() instanceof AbstractEndNode a
                && test.falseSuccessor().next() instanceof AbstractEndNode b
                && a.merge() == b.merge()
                && a.merge().valuePhis().stream()
                        .allMatch(phi -> phi.getStackKind().isPrimitive());
    }
}
