package dev.weft.targets.arm.backend;

import static dev.weft.targets.arm.isa.Register.P0;
import static dev.weft.targets.arm.isa.Register.core;
import static dev.weft.targets.arm.isa.Register.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.targets.arm.isa.Condition;
import dev.weft.targets.arm.isa.Core;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Insn.Predication;
import dev.weft.targets.arm.isa.Mve;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Simd;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class VptBlocksTest {
    private static final Insn COMPARE = Mve.VCMP.on(4, vector(0), vector(1), P0).when(Condition.GT);
    private static final Insn INVERT = Mve.VPNOT.of(P0, P0);
    private static final Insn STORE = Mve.VSTRW.of(vector(2), core(0)).predicated(Predication.THEN);
    private static final Insn SELECT = Mve.VPSEL.of(vector(3), vector(4), vector(5), P0);

    @Test
    void aComparisonFoldsAndAnInversionBecomesElse() {
        assertThat(mnemonics(COMPARE, STORE, INVERT, STORE, STORE))
                .containsExactly("vptee.s32", "vstrwt.32", "vstrwe.32", "vstrwe.32");
    }

    @Test
    void aFifthInstructionStartsANewBlock() {
        assertThat(mnemonics(COMPARE, STORE, STORE, STORE, STORE, STORE))
                .filteredOn(mnemonic -> mnemonic.startsWith("vp"))
                .containsExactly("vptttt.s32", "vpst");
    }

    @Test
    void anInversionStaysIfItsResultLivesOn() {
        assertThat(mnemonics(COMPARE, STORE, INVERT, STORE, SELECT))
                .containsExactly("vpt.s32", "vstrwt.32", "vpnot", "vpst", "vstrwt.32", "vpsel");
    }

    @Test
    void anInversionStaysIfTheNextRoundReadsIt() {
        assertThat(mnemonics(
                        COMPARE,
                        Pseudo.LABEL.of(),
                        STORE,
                        INVERT,
                        STORE,
                        Core.B_IF.of().when(Condition.NE)))
                .contains("vpnot", "vcmp.s32");
    }

    @Test
    void aComparisonFoldsOnlyIfItsOperandsAreUnchanged() {
        assertThat(mnemonics(COMPARE, Simd.VMVN.of(vector(2), vector(1)), STORE))
                .containsExactly("vmvn", "vpt.s32", "vstrwt.32");
        assertThat(mnemonics(COMPARE, Simd.VMVN.of(vector(1), vector(2)), STORE))
                .containsExactly("vcmp.s32", "vmvn", "vpst", "vstrwt.32");
    }

    @Test
    void rejectsElseAndNesting() {
        assertThatThrownBy(() -> mnemonics(STORE.predicated(Predication.ELSE))).hasMessageContaining("Else");
        assertThatThrownBy(() -> mnemonics(Core.IT.of().when(Condition.EQ), STORE))
                .hasMessageContaining("nest");
    }

    @Test
    void randomCodeKeepsEveryPredicateAndMakesAllFifteenMasks() {
        Random random = new Random(1);
        Set<Long> masks = new TreeSet<>();
        for (int round = 0; round < 3000; round++) {
            List<Insn> before = randomCode(random);
            List<Insn> after = VptBlocks.form(before);
            assertThat(PredicateChecker.ofBlocks(after)).as("%s", after).isEqualTo(PredicateChecker.ofPlain(before));
            after.stream()
                    .filter(insn -> insn.mnemonic().matches("vps?t.*"))
                    .forEach(head -> masks.add(head.immediate()));
        }
        assertThat(masks).hasSize(15);
    }

    @Test
    void theCheckerNoticesAWrongMaskAndALostInversion() {
        List<Insn> before = List.of(COMPARE, STORE, INVERT, STORE, STORE);
        List<Insn> wrongMask = new ArrayList<>(VptBlocks.form(before));
        wrongMask.set(0, wrongMask.getFirst().with(14));
        assertThat(PredicateChecker.ofBlocks(wrongMask)).isNotEqualTo(PredicateChecker.ofPlain(before));

        List<Insn> absorbed = new ArrayList<>(VptBlocks.form(before));
        absorbed.add(SELECT);
        assertThat(PredicateChecker.ofBlocks(absorbed))
                .isNotEqualTo(PredicateChecker.ofPlain(List.of(COMPARE, STORE, INVERT, STORE, STORE, SELECT)));
    }

    private static List<Insn> randomCode(Random random) {
        List<Insn> code = new ArrayList<>(List.of(COMPARE));
        for (int i = random.nextInt(14); i >= 0; i--) {
            var a = vector(random.nextInt(4));
            var b = vector(random.nextInt(4));
            Predication sometimes = random.nextBoolean() ? Predication.THEN : Predication.NONE;
            code.addAll(
                    switch (random.nextInt(14)) {
                        case 0 ->
                            List.of(Mve.VCMP.on(2, a, b, P0).when(Condition.HI).predicated(sometimes));
                        case 1 ->
                            List.of(Mve.VCMP_R
                                    .on(1, a, core(1), P0)
                                    .when(Condition.EQ)
                                    .predicated(sometimes));
                        case 2 -> List.of(Mve.VCTP.on(4, core(1), P0).predicated(sometimes));
                        case 3 -> List.of(Simd.VADD.on(4, a, a, b));
                        case 4 -> List.of(Mve.VPSEL.of(a, a, b, P0));
                        case 5 ->
                            List.of(
                                    Core.IT.of().when(Condition.EQ),
                                    Core.MOV.of(core(1), core(2)).when(Condition.EQ));
                        case 6 -> List.of(INVERT);
                        case 7, 8 -> List.of(INVERT, STORE);
                        case 9, 10 -> List.of(Simd.VSUB.on(4, a, b, b).predicated(Predication.THEN));
                        default -> List.of(Mve.VSTRW.of(a, core(0)).predicated(Predication.THEN));
                    });
        }
        return code;
    }

    private static List<String> mnemonics(Insn... code) {
        return VptBlocks.form(List.of(code)).stream().map(Insn::mnemonic).toList();
    }
}
