package dev.weft.targets.arm.backend;

import dev.weft.targets.arm.backend.LiveRanges.Range;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.Register.Bank;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Graph colouring, for core and vector registers at once. It spills until no point has more live values than there
 * are registers, tries to colour, and spills more wherever that fails.
 */
final class RegisterAllocator {
    /** @param spillBytes how much of the stack, from the stack pointer up, the spilled values take */
    record Allocation(List<Insn> code, int spillBytes) {}

    private final RegisterFile file;
    private final Spiller spiller;
    private final Set<Register> loners = new HashSet<>();

    private RegisterAllocator(RegisterFile file, Function<Bank, Register> fresh) {
        this.file = file;
        this.spiller = new Spiller(fresh);
    }

    static Allocation allocate(List<Insn> code, RegisterFile file, Function<Bank, Register> fresh) {
        return new RegisterAllocator(file, fresh).allocate(code);
    }

    private Allocation allocate(List<Insn> original) {
        List<Insn> code = original;
        while (true) {
            code = Liveness.withoutDeadCode(code);
            LiveRanges ranges = new LiveRanges(code);
            Set<Range> victims = relievePressure(ranges);
            if (victims.isEmpty()) {
                Colouring colouring = new Colouring(ranges, file, loners);
                if (colouring.unplaced().isEmpty()) {
                    return new Allocation(rewrite(code, colouring), spiller.stackBytes());
                }
                victims = makeRoom(colouring);
            }
            for (Range victim : victims) {
                code = spiller.spill(code, victim.register);
            }
        }
    }

    private Set<Range> relievePressure(LiveRanges ranges) {
        Set<Range> victims = new LinkedHashSet<>();
        for (Set<Range> point : ranges.points()) {
            for (Bank bank : List.of(Bank.CORE, Bank.VECTOR)) {
                List<Range> live = point.stream()
                        .filter(range -> range.register.bank() == bank && range.register.isVirtual())
                        .filter(range -> !victims.contains(range))
                        .toList();
                int excess = Math.max(0, live.size() - file.of(bank).size());
                cheapestFirst(live.stream()).limit(excess).forEach(victims::add);
            }
        }
        return victims;
    }

    /** If nothing near a group can be spilled, the groups there come apart again. */
    private Set<Range> makeRoom(Colouring colouring) {
        Set<Range> victims = new LinkedHashSet<>();
        int lonersBefore = loners.size();
        for (Set<Range> group : colouring.unplaced()) {
            Set<Range> near = new LinkedHashSet<>(group);
            group.forEach(member ->
                    member.clashes.stream().filter(colouring::isPlaced).forEach(near::add));
            if (near.stream().noneMatch(victims::contains)) {
                Optional<Range> cheapest = cheapestFirst(near.stream()).findFirst();
                cheapest.ifPresentOrElse(victims::add, () -> near.forEach(range -> loners.add(range.register)));
            }
        }
        if (victims.isEmpty() && loners.size() == lonersBefore) {
            throw new IllegalStateException("an instruction needs more registers than there are");
        }
        return victims;
    }

    private Stream<Range> cheapestFirst(Stream<Range> ranges) {
        return ranges.filter(range -> spiller.canSpill(range.register) && !range.inList)
                .sorted(Comparator.comparingDouble(Range::worth));
    }

    private static List<Insn> rewrite(List<Insn> code, Colouring colouring) {
        return code.stream()
                .map(insn ->
                        insn.renamed(register -> register.isVirtual() ? colouring.machineRegister(register) : register))
                .filter(insn -> !Pseudo.isCopy(insn) || !insn.register(0).equals(insn.register(1)))
                .toList();
    }
}
