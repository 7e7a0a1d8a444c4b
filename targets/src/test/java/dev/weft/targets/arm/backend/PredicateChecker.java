package dev.weft.targets.arm.backend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Insn.Predication;
import dev.weft.targets.arm.isa.Mve;
import dev.weft.targets.arm.isa.Register;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs straight-line code on symbols, and lists for each instruction that does real work the predicate that it runs
 * under and the values that it reads. It takes block shapes from the encoded mask, stepping it as the hardware does.
 */
final class PredicateChecker {
    private final Map<Register, String> values = new HashMap<>();
    private final List<String> work = new ArrayList<>();

    private PredicateChecker() {}

    /** Code in which a predicated instruction simply reads P0. */
    static List<String> ofPlain(List<Insn> code) {
        PredicateChecker checker = new PredicateChecker();
        code.forEach(insn -> checker.execute(insn, insn.isPredicated()));
        return checker.work;
    }

    /** Code in which only the heads of blocks say what is predicated. */
    static List<String> ofBlocks(List<Insn> code) {
        PredicateChecker checker = new PredicateChecker();
        int mask = 0;
        boolean flipped = false;
        boolean afterIt = false;
        for (Insn insn : code) {
            if (insn.mnemonic().matches("vps?t[te]*(\\..*)?")) {
                assertThat(mask != 0 || afterIt).as("a block inside another").isFalse();
                mask = (insn.bits() >> 22 & 1) << 3 | (insn.bits() >> 13 & 7);
                flipped = false;
                if (insn.encoding() != Mve.VPST) {
                    checker.execute(insn, false);
                }
            } else {
                assertThat(mask != 0 && insn.isIt()).as("an IT inside a block").isFalse();
                checker.execute(insn, mask != 0);
                if (mask > 8) {
                    checker.invert();
                    flipped = true;
                }
                if (mask == 8 && flipped) {
                    checker.values.put(Register.P0, "whatever a block with an Else leaves");
                }
                mask = mask << 1 & 15;
            }
            afterIt = insn.isIt();
        }
        assertThat(mask).as("an unfinished block").isZero();
        return checker.work;
    }

    private void execute(Insn insn, boolean predicated) {
        if (insn.encoding() == Mve.VPNOT && !predicated) {
            invert();
            return;
        }
        Insn plain = insn.predicated(predicated ? Predication.THEN : Predication.NONE);
        List<String> inputs = plain.reads().stream().map(this::value).toList();
        if (insn.writes().contains(Register.P0)) {
            values.put(Register.P0, "test" + insn.size() + insn.condition() + inputs);
        } else {
            work.add(plain + " of " + inputs);
            insn.writes().forEach(register -> values.put(register, "result " + work.size()));
        }
    }

    private void invert() {
        String predicate = value(Register.P0);
        values.put(Register.P0, predicate.startsWith("!") ? predicate.substring(1) : "!" + predicate);
    }

    private String value(Register register) {
        return values.getOrDefault(register, register.toString());
    }
}
