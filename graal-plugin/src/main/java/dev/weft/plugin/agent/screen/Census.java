package dev.weft.plugin.agent.screen;

import java.lang.classfile.Opcode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.meta.JavaMethod;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.jspecify.annotations.Nullable;

/**
 * Counts what one trip of a loop or one call of a method does on average, with the helpers that it calls, and notes the
 * first sign that it works on objects and not on numbers. A rare path may do anything.
 */
final class Census {
    /** A path is rare if it is taken less often than this. */
    private static final double RARE = 0.1;

    /** A helper's loop of up to a block's bytes is part of its caller's work. A longer one is its own business. */
    private static final double MOST_HELPER_TRIPS = 16.5;

    /** Of the trips of a loop that fills a block a byte at a time, and does not always get to its end. */
    private static final double ONCE_A_BLOCK = 0.01;

    private static final int DEEPEST_HELPER = 6;
    private static final int MOST_CALLS = 200;
    private static final Set<String> SCALAR_MATH =
            Set.of("sin", "cos", "tan", "tanh", "exp", "log", "log10", "pow", "cbrt");

    /** How often something happens, and in how many places of the code that usually run. */
    static final class Count {
        private double times;
        private double places;

        private void add(double weight) {
            times += weight;
            places += Math.min(1, weight);
        }

        double times() {
            return times;
        }

        double places() {
            return places;
        }
    }

    /**
     * Where an instruction is reached.
     *
     * @param weight how often it runs
     * @param isOwn whether it is outside any long loop of a helper
     */
    private record Site(ProfiledCode code, Instruction instruction, double weight, int depth, boolean isOwn) {}

    private final boolean isLoop;

    /** The code has no array work of its own, like an engine's method that checks its arguments and picks a direction. */
    private final boolean isWrapper;

    private final Count loads = new Count();
    private final Count stores = new Count();
    private final Count operations = new Count();
    private final List<Site> occasionalCalls = new ArrayList<>();
    private int calls;
    private double rareCalls;
    private boolean hasOwnAccess;
    private boolean hasDirectAccess;
    private boolean usesVectorApi;
    private boolean callsLargeHelper;
    private @Nullable String obstacle;

    private Census(boolean isLoop, boolean isWrapper) {
        this.isLoop = isLoop;
        this.isWrapper = isWrapper;
    }

    static Census ofTrip(ProfiledCode code, BytecodeLoop loop) {
        Census census = new Census(true, false);
        for (Instruction instruction : code.reached(loop)) {
            census.count(new Site(code, instruction, code.perTrip(loop, instruction), 0, true));
        }
        return census;
    }

    static Census ofCall(ProfiledCode code) {
        Census census = new Census(
                false, code.loops().isEmpty() && code.reached().stream().noneMatch(Instruction::touchesElement));
        for (Instruction instruction : code.reached()) {
            census.count(new Site(code, instruction, code.perCall(instruction), 0, true));
        }
        return census;
    }

    /** Reads of the elements of a primitive array, a buffer or a string. */
    Count loads() {
        return loads;
    }

    Count operations() {
        return operations;
    }

    double accesses() {
        return loads.times + stores.times;
    }

    /** Whether all that the code does is to store one value. */
    boolean isFill() {
        return loads.times == 0 && stores.times <= 1 && operations.times == 0;
    }

    /**
     * Whether some element is touched other than in a helper's long loop. Code with an obstacle must touch one itself,
     * or nobody would think of it as array code.
     */
    boolean hasOwnAccess() {
        return obstacle == null ? hasOwnAccess : hasDirectAccess;
    }

    /** Whether now and then a trip runs the rounds of a cipher or a hash. */
    boolean feedsBlocks() {
        return occasionalCalls.stream()
                .flatMap(site -> new Call(site.code(), site.instruction()).callees().stream())
                .anyMatch(callee -> Screen.isDense((HotSpotResolvedJavaMethod) callee));
    }

    boolean callsLargeHelper() {
        return callsLargeHelper;
    }

    boolean usesVectorApi() {
        return usesVectorApi;
    }

    /** The end of a sentence that begins "the loop". */
    Optional<String> obstacle() {
        return Optional.ofNullable(obstacle);
    }

    private void count(Site site) {
        Opcode opcode = site.instruction().opcode();
        if (opcode.kind() == Opcode.Kind.OPERATOR && opcode != Opcode.ARRAYLENGTH) {
            operations.add(site.weight());
        }
        switch (opcode) {
            case BALOAD, CALOAD, SALOAD, IALOAD, LALOAD, FALOAD, DALOAD -> access(loads, site);
            case BASTORE, CASTORE, SASTORE, IASTORE, LASTORE, FASTORE, DASTORE -> access(stores, site);
            default -> {
                if (site.weight() >= RARE) {
                    countUsual(site);
                } else if (isLoop && opcode.kind() == Opcode.Kind.INVOKE) {
                    countRareCall(site);
                }
            }
        }
    }

    /** A parser's switch has only rare paths, but takes one of them every time. */
    private void countRareCall(Site site) {
        if (site.weight() >= ONCE_A_BLOCK) {
            occasionalCalls.add(site);
        }
        rareCalls += site.depth() == 0 ? site.weight() : 0;
        if (rareCalls >= 1) {
            block("calls one of many methods in each iteration");
        }
    }

    /** A new object or primitive array is no obstacle until it is kept somewhere, for it may be scratch space. */
    private void countUsual(Site site) {
        switch (site.instruction().opcode()) {
            case ANEWARRAY, MULTIANEWARRAY, INVOKEDYNAMIC -> block("allocates");
            case AASTORE -> block("stores objects");
            case PUTSTATIC, PUTFIELD -> {
                if (site.code().keepsObject(site.instruction())) {
                    block("stores objects");
                }
            }
            case INSTANCEOF -> block("tests the types of objects");
            case MONITORENTER -> block("takes a lock");
            case INVOKESTATIC, INVOKESPECIAL, INVOKEVIRTUAL, INVOKEINTERFACE -> call(site);
            default -> {}
        }
    }

    private void access(Count kind, Site site) {
        kind.add(site.weight());
        hasDirectAccess |= site.depth() == 0 && site.weight() >= RARE;
        hasOwnAccess |= site.isOwn() && site.weight() >= RARE;
    }

    private void block(String what) {
        if (obstacle == null) {
            obstacle = what;
        }
    }

    private void call(Site site) {
        Call call = new Call(site.code(), site.instruction());
        switch (call.meaning()) {
            case LOAD -> access(loads, site);
            case STORE -> access(stores, site);
            case COPY -> {
                access(loads, site);
                access(stores, site);
            }
            case VECTOR_API -> usesVectorApi = true;
            case TEXT -> block("calls " + call.named().format("%h.%n"));
            case QUERY -> {}
            case OTHER -> {
                if (obstacle == null && call.named() instanceof ResolvedJavaMethod named) {
                    follow(named, call.callees(), site);
                }
            }
        }
    }

    /** An engine that has met many classes may still be one object for a whole run of the loop. */
    private void follow(ResolvedJavaMethod named, List<ResolvedJavaMethod> callees, Site site) {
        if (callees.isEmpty() && !(isLoop && Call.takesOnlyNumbers(named))) {
            block("calls " + named.format("%h.%n") + " on objects of many classes");
        } else if (callees.isEmpty() ? takesArray(named) : (isLoop && areBlocks(callees, site))) {
            loads.add(site.weight() * Screen.BLOCK_ACCESSES);
            hasOwnAccess |= site.isOwn();
        } else {
            callees.forEach(callee -> helper((HotSpotResolvedJavaMethod) callee, site, site.weight() / callees.size()));
        }
    }

    private static boolean areBlocks(List<ResolvedJavaMethod> callees, Site site) {
        return callees.stream()
                .allMatch(callee -> !callee.equals(site.code().method())
                        && !callee.isSynchronized()
                        && Screen.isBlock((HotSpotResolvedJavaMethod) callee));
    }

    private void helper(HotSpotResolvedJavaMethod callee, Site site, double weight) {
        int depth = site.depth() + 1;
        int largest = isWrapper && depth == 1 ? Screen.LARGEST_METHOD : Screen.LARGEST_HELPER;
        if (callee.isIntrinsicCandidate()) {
            if (takesArray(callee) || SCALAR_MATH.contains(callee.getName())) {
                block("calls " + callee.format("%h.%n"));
            }
        } else if (!callee.hasBytecodes() || callee.isSynchronized()) {
            block("calls " + callee.format("%h.%n"));
        } else if (callee.getCodeSize() > largest || depth > DEEPEST_HELPER || ++calls > MOST_CALLS) {
            block("calls " + callee.format("%h.%n") + ", which is too much to inline");
        } else {
            callsLargeHelper |= callee.getCodeSize() > Screen.LARGEST_HELPER;
            ProfiledCode code = new ProfiledCode(callee);
            List<BytecodeLoop> longLoops = code.loops().stream()
                    .filter(loop -> !takesArray(callee) || !code.isRegular(loop, MOST_HELPER_TRIPS))
                    .toList();
            for (Instruction instruction : code.reached()) {
                boolean isOwn = longLoops.stream().noneMatch(loop -> loop.contains(instruction.bci()));
                double runs = isOwn ? code.perCall(instruction) : Math.min(1, code.perCall(instruction));
                count(new Site(code, instruction, weight * runs, depth, site.isOwn() && isOwn));
            }
        }
    }

    private static boolean takesArray(JavaMethod method) {
        return List.of(method.getSignature().toParameterTypes(null)).stream()
                .anyMatch(type -> type.isArray() || type.getName().equals("Ljava/lang/Object;"));
    }
}
