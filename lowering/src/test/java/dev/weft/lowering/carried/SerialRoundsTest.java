package dev.weft.lowering.carried;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.testing.LoopBuilder;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

class SerialRoundsTest {
    @Test
    void onlyChainedBlocksAreTurnedDown() {
        assertThat(SerialRounds.screen(cipher(true))).isInstanceOf(Outcome.Declined.class);
        assertThat(SerialRounds.screen(cipher(false))).isInstanceOf(Outcome.Done.class);
    }

    @Test
    void soAreThoseOfAPermutationWithoutSumsOrTables() {
        Loop sponge = cipher(
                true,
                (block, round) -> block.apply(Op.XOR, block.apply(Op.USHR, 7).apply(Op.AND, block.apply(Op.SHL, 3))));
        assertThat(SerialRounds.screen(sponge)).isInstanceOf(Outcome.Declined.class);
    }

    private static Loop cipher(boolean chains) {
        return cipher(chains, (block, round) -> block.apply(Op.XOR, block.apply(Op.USHR, 7))
                .apply(Op.ADD, round));
    }

    private static Loop cipher(boolean chains, BiFunction<Node, Integer, Node> mix) {
        LoopBuilder loop = new LoopBuilder();
        LoopBuilder.Array data = loop.array(Space.INTS, "data");
        Node i = loop.counter();
        LoopBuilder.Variable previous = loop.variable("previous", loop.parameter(Type.I32, "iv"));
        Node block = loop.load(data, i).apply(Op.XOR, chains ? previous.get() : i);
        for (int round = 1; round <= 200; round++) {
            block = mix.apply(block, round);
        }
        previous.set(block);
        loop.store(data, i, block);
        return loop.build();
    }
}
