package dev.weft.tests.harness;

import dev.weft.tests.harness.Trial.Kind;
import dev.weft.tests.harness.Verdict.Status;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import jdk.vm.ci.code.BailoutException;

/** Checks one case, inside a JVM that runs Weft. */
final class Checker {
    private static final int WARM_UP_SIZE = 1024;

    private final Method subject;
    private final Method oracle;
    private final Case spec;
    private final List<Method> compiled = new ArrayList<>();
    private final Effort effort;

    Checker(Class<?> owner, String name, InterpretedLoader interpreted, Effort effort) throws ClassNotFoundException {
        this.subject = Jit.methodsNamed(owner, name).getFirst();
        this.spec = subject.getAnnotation(Case.class);
        String oracleName = spec.sameAs().isEmpty() ? name : spec.sameAs();
        this.oracle = Jit.methodsNamed(interpreted.loadClass(owner.getName()), oracleName)
                .getFirst();
        this.effort = effort;
        for (String reference : spec.compile()) {
            String[] parts = reference.split("#", 2);
            String className = parts[0].isEmpty() || parts[0].startsWith("$") ? owner.getName() + parts[0] : parts[0];
            compiled.addAll(Jit.methodsNamed(Class.forName(className, true, owner.getClassLoader()), parts[1]));
        }
        if (compiled.isEmpty()) {
            compiled.add(subject);
        } else if (!compiled.contains(subject)) {
            // A compiled driver would inline the methods under test, and go around Weft's code.
            Jit.keepInterpreted(subject);
        }
    }

    /**
     * Every trial meets the code that was compiled from valid calls alone. If some threw it away, they all meet the code
     * that Weft then compiles, too.
     */
    Verdict check() {
        compiled.forEach(Jit::startProfiling);
        if (Arguments.canBeWild(subject)) {
            Jit.forgetFailedChecks();
        }
        try (Originals originals = new Originals()) {
            Verdict first = warmUpAndInstall();
            if (first.status() != Status.INSTALLED) {
                return first;
            }
            List<Method> taken = compiled.stream().filter(originals::has).toList();
            if (taken.isEmpty()) {
                return Verdict.of(Status.UNCHECKED, "Weft reported code that it did not install");
            }
            // Without C2, a method with few iterations may get C1's code before the screen could judge it.
            boolean isProfiled = taken.stream().anyMatch(Jit::hasMatureProfile);
            List<Expectation> expectations = expectations();
            long iterationsBefore = Jit.vectorIterations();
            Optional<String> difference = firstDifference(expectations, taken, originals);
            // If valid calls take a path that the profile lacked, the kernel has yet to run.
            boolean wantsAnother = effort.recompiles() || Jit.vectorIterations() == iterationsBefore;
            String note = first.screenedOut()
                    .filter(_ -> isProfiled)
                    .map(line -> line + "\n")
                    .orElse("");
            if (difference.isEmpty() && wantsAnother && !taken.stream().allMatch(Jit::isInstalled)) {
                originals.discardCopies();
                Verdict again = warmUpAndInstall();
                if (again.status().isFault()) {
                    return again;
                } else if (again.status() == Status.DECLINED) {
                    note += "declined after a deoptimization: " + again.detail();
                } else {
                    difference =
                            firstDifference(expectations, taken, originals).map(text -> text + ", once compiled again");
                }
            }
            if (difference.isPresent()) {
                return new Verdict(Status.WRONG, first.passes(), difference.get());
            }
            boolean ranKernel = Jit.vectorIterations() > iterationsBefore;
            return new Verdict(ranKernel ? Status.VECTORIZED : Status.INSTALLED, first.passes(), note);
        } catch (BailoutException e) {
            return Verdict.of(Status.UNCHECKED, "some trials did not meet Weft's code: " + e.getMessage());
        }
    }

    private Optional<String> firstDifference(List<Expectation> expectations, List<Method> taken, Originals originals) {
        for (Expectation expectation : expectations) {
            taken.forEach(originals::restore);
            Trial trial = expectation.trial();
            Optional<String> difference = call(subject, trial).differenceFrom(expectation.observation());
            if (difference.isPresent()) {
                return Optional.of(trial + ": " + difference.get());
            }
        }
        return Optional.empty();
    }

    private List<Expectation> expectations() {
        long seed = subject.getName().hashCode();
        List<Trial> trials = new ArrayList<>(effort.trials(seed));
        if (Arguments.canBeWild(subject)) {
            trials.addAll(
                    effort.wildTrials(subject.getDeclaringClass().getName().hashCode() + seed));
        }
        return trials.stream()
                .filter(trial -> trial.kind().isValid() || !spec.validOnly())
                .map(trial -> new Expectation(trial, call(oracle, trial)))
                .toList();
    }

    private Verdict warmUpAndInstall() {
        SplittableRandom seeds = new SplittableRandom(0);
        Jit.warmUp(compiled, () -> call(subject, new Trial(Kind.PLAIN, WARM_UP_SIZE, seeds.nextInt())));
        List<Verdict> verdicts = compiled.stream()
                .filter(method -> !Jit.isInstalled(method))
                .map(Jit::install)
                .toList();
        return summary(verdicts);
    }

    private static Verdict summary(List<Verdict> verdicts) {
        List<String> passes =
                verdicts.stream().flatMap(v -> v.passes().stream()).distinct().toList();
        for (Status status : List.of(Status.FAILED, Status.INSTALLED, Status.DECLINED)) {
            List<String> details = verdicts.stream()
                    .filter(v -> v.status() == status)
                    .map(Verdict::detail)
                    .toList();
            if (!details.isEmpty()) {
                return new Verdict(status, passes, String.join("; ", details));
            }
        }
        throw new IllegalStateException("Weft had taken the case before its profile was ready");
    }

    private Observation call(Method method, Trial trial) {
        return Observation.ofCall(method, Arguments.of(subject, trial));
    }

    private record Expectation(Trial trial, Observation observation) {}
}
