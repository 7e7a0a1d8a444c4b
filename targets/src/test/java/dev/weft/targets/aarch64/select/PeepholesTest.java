package dev.weft.targets.aarch64.select;

import static dev.weft.lowering.ir.Type.F32;
import static dev.weft.lowering.ir.Type.I128;
import static dev.weft.lowering.ir.Type.I32;
import static dev.weft.lowering.ir.Type.I8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Feature;
import dev.weft.lowering.target.Target;
import dev.weft.targets.aarch64.isa.Neon;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** When instructions are combined or narrowed, and when they must not be. */
class PeepholesTest {
    private Snippet snippet = snippet(Map.of());

    @Test
    void anAesRoundIsOneNodeOnlyWhereThatPays() {
        assertThat(aesRound()).containsExactly("ldp", "aese+aesmc", "str");
        snippet = snippet(Map.of(Feature.FUSE_AES, false));
        assertThat(aesRound()).containsExactly("ldp", "aese", "aesmc", "str");
    }

    @Test
    void theStateIsTiedEvenIfEverythingIsInvariant() {
        Emitter emitter = snippet.emitter;
        Value state = snippet.constant(I8, 1).value();
        for (int round = 0; round < 2; round++) {
            Value keyed = emitter.apply(Op.XOR, I128, snippet.constant(I8, 2).value(), state);
            Value next = emitter.apply(Op.AES_MIX, I128, emitter.apply(Op.AES_SUB, I128, keyed));
            Instruction pair = ((Value.Output) next).instruction();
            assertThat(pair.opcode().mnemonic()).isEqualTo("aese+aesmc");
            assertThat(pair.operands().indexOf(state)).isEqualTo(round == 0 ? 1 : 0);
            state = next;
        }
    }

    @Test
    void aCoreWithoutTheExtensionOffersNeitherAesNorCrcs() {
        Target plain = EmulatedSelection.target("cortex-a72", Map.of(Feature.AES, false));
        assertThat(plain.supports(Op.AES_SUB, I128)).isFalse();
        assertThat(plain.widestFor(Op.CRC)).isZero();
    }

    @Test
    void aProductIsNotFoldedOnceItsVariableHasChanged() {
        Value.Variable factor = snippet.kernel.variable(load());
        Value product = snippet.emitter.apply(Op.MUL, I32, factor, factor);
        snippet.kernel.assign(factor, load());
        store(snippet.emitter.apply(Op.ADD, I32, load(), product), 0, 16);
        assertThat(mnemonics()).contains("mul", "add").doesNotContain("mla");
    }

    @Test
    void onlyWhatFeedsNoUpperHalfIsNarrowed() {
        Value product = snippet.emitter.apply(Op.MUL, F32, load(), load());
        store(snippet.emitter.apply(Op.ADD, F32, product, product), 0, 8);
        store(product, 16, 16);
        assertThat(snippet.instructions())
                .extracting(Instruction::opcode)
                .contains(Neon.FMUL.on(F32), Neon.FADD.on(F32).withQ(false));
    }

    @Test
    void takingTheSecondLaneReadsNoUpperHalf() {
        Value sums = snippet.emitter.apply(Op.FMA, F32, load(), load(), load());
        store(snippet.emitter.gather(Snippet.bytesOf(sums, 4, 4)), 0, 4);
        assertThat(snippet.instructions())
                .extracting(Instruction::opcode)
                .contains(Neon.FMLA.on(F32).withQ(false));
    }

    @Test
    void nothingIsPairedAcrossAnAccessThatMayOverlap() {
        store(load(), 0, 16);
        store(load(), 16, 16);
        assertThat(mnemonics()).containsExactly("ldr", "str", "ldr", "str");
    }

    private List<String> aesRound() {
        Emitter emitter = snippet.emitter;
        Value keyed = emitter.apply(Op.XOR, I128, load(), load());
        store(emitter.apply(Op.AES_MIX, I128, emitter.apply(Op.AES_SUB, I128, keyed)), 0, 16);
        return mnemonics();
    }

    private Value load() {
        return snippet.load(I8, _ -> 0).value();
    }

    private void store(Value value, int offset, int count) {
        snippet.emitter.store(Snippet.OUT, offset, Snippet.bytesOf(value, 0, count));
    }

    private List<String> mnemonics() {
        return snippet.instructions().stream().map(i -> i.opcode().mnemonic()).toList();
    }

    private static Snippet snippet(Map<Feature, Boolean> switches) {
        return new Snippet("peephole", EmulatedSelection.target("cortex-a57", switches), new Random(0));
    }
}
