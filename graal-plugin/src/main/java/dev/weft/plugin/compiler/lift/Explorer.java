package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.spi.CoreProviders;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** Executes a region once for each combination of invariant conditions that matters, the likeliest first. */
public final class Explorer {
    /** How many executions may fail for each version that is wanted. */
    private static final int ATTEMPTS_PER_VERSION = 3;

    /** The work allowed for each version that there is, and one more. A cipher's takes about half, with its new starts. */
    private static final int NODES_PER_VERSION = 10_000;

    private final Region region;
    private final Hosts hosts;
    private final CoreProviders providers;
    private final Limits limits;
    private final boolean selectsInvariants;
    private final boolean seemsToHaveCipher;
    private final Queue<Choices> pending =
            new PriorityQueue<>(Comparator.comparingDouble(choices -> -choices.likelihood));

    private long executed;

    private Explorer(Region region, Hosts hosts, CoreProviders providers, Limits limits, boolean selectsInvariants) {
        this.region = region;
        this.hosts = hosts;
        this.providers = providers;
        this.limits = limits;
        this.selectsInvariants = selectsInvariants;
        this.seemsToHaveCipher = Sizes.suggestCipher(region);
    }

    /** At least one version, or the reason for which the likeliest one cannot be lifted. */
    public static Outcome<List<Trace>> explore(Region region, Hosts hosts, CoreProviders providers, Limits limits) {
        Explorer specializing = new Explorer(region, hosts, providers, limits, false);
        Outcome<List<Trace>> versions = specializing.versions();
        // With too many combinations, selects cover more of them than further versions would.
        return specializing.pending.isEmpty()
                ? versions
                : new Explorer(region, hosts, providers, limits, true).versions();
    }

    private Outcome<List<Trace>> versions() {
        Choices first = new Choices();
        if (limits.cutsColdPaths()) {
            first.cut.addAll(region.coldBlocks());
            if (seemsToHaveCipher) {
                // Where one loop serves many modes and engines, every path has a small share.
                first.cut.removeIf(block -> !Region.isRareSide(block) || Sizes.runsOnceABlock(block, region));
            }
        }
        Outcome<Trace> likeliest = execute(first);
        List<Trace> traces = new ArrayList<>();
        Outcome<Trace> outcome = likeliest;
        for (int attempt = 1; ; attempt++) {
            if (outcome instanceof Outcome.Done<Trace>(Trace trace)) {
                traces.add(trace);
            }
            boolean enough = traces.size() == limits.versions()
                    || attempt == ATTEMPTS_PER_VERSION * limits.versions()
                    || executed > NODES_PER_VERSION * (traces.size() + 1L);
            if (enough || pending.isEmpty() || Limits.isLate()) {
                return traces.isEmpty() ? likeliest.map(List::of) : Outcome.done(traces);
            }
            outcome = execute(pending.remove());
        }
    }

    /** Each new start has more in its choices than the last, so this ends. */
    private Outcome<Trace> execute(Choices given) {
        Choices choices = given.copy(1);
        List<Choices> alternatives = new ArrayList<>();
        while (true) {
            Executor executor = new Executor(this, choices, alternatives::add);
            try {
                Trace trace = executor.run();
                pending.addAll(alternatives);
                return Outcome.done(trace);
            } catch (Choices.Revised _) {
                // Start over with what was learned. A branch on what has turned out to vary makes no versions.
                if (choices.assumesMoreOfCellsThan(given)) {
                    given.cells.addAll(choices.cells);
                    choices = given.copy(1);
                    alternatives.clear();
                }
            } catch (Unliftable failure) {
                if (!cutColdPathTo(executor.block(), choices)) {
                    pending.addAll(alternatives);
                    return failure.at(executor.line());
                }
            } finally {
                executed += executor.executed();
            }
        }
    }

    private boolean cutColdPathTo(HIRBlock failed, Choices choices) {
        for (HIRBlock block = failed; block != region.entry(); block = block.getDominator()) {
            if (region.isCold(block)) {
                return choices.cut.add(block);
            }
        }
        return false;
    }

    Region region() {
        return region;
    }

    boolean seemsToHaveCipher() {
        return seemsToHaveCipher;
    }

    Hosts hosts() {
        return hosts;
    }

    CoreProviders providers() {
        return providers;
    }

    Limits limits() {
        return limits;
    }

    /** Whether an invariant choice between two numbers is a select, rather than a reason for two versions. */
    boolean selectsInvariants() {
        return selectsInvariants;
    }

    /** The method whose lines the guards and messages refer to. */
    ResolvedJavaMethod method() {
        return region.entry().getBeginNode() instanceof LoopBeginNode loop
                ? Sources.method(loop)
                : region.cfg().graph.method();
    }
}
