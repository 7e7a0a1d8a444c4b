package dev.weft.intrinsics.aes;

import dev.weft.intrinsics.aes.Lookup.Slice;
import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.TableCheck;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Explains table reads by the S-box. However an engine lays out its tables, each entry is an affine image of the S-box
 * or of its inverse. So a read has a bit form once the substituted byte is taken as a new input, here called a symbol.
 *
 * <pre>
 * T0[x]    is    2·s | s &lt;&lt; 8 | s &lt;&lt; 16 | 3·s &lt;&lt; 24,    where s stands for SBOX[x]
 * </pre>
 */
final class Substitutions implements BitForms.Facts {
    /** What a symbol stands for. */
    record Substitution(Direction direction, BitForm input) {}

    /** Entries that are an affine function of their index, after the S-box of a direction if there is one. */
    private record Image(List<Long> entries, @Nullable Direction box) {
        long at(long value) {
            return entries.get(box == null ? (int) value : box.opposite().substitute((int) value));
        }
    }

    private final Loop loop;
    private final Map<Slice, List<Long>> guesses;
    private final Map<Slice, Optional<Image>> images = new LinkedHashMap<>();
    private final Map<Substitution, Node> symbols = new HashMap<>();
    private final Map<Node, Substitution> meanings = new HashMap<>();
    private final Map<Node, Slice> explained = new HashMap<>();

    /** @param guesses what to assume of the tables whose contents are not known */
    Substitutions(Loop loop, Map<Slice, List<Long>> guesses) {
        this.loop = loop;
        this.guesses = guesses;
    }

    @Override
    public Optional<BitForm> about(Node load, BitForms forms) {
        return Lookup.of(load, forms).flatMap(lookup -> images.computeIfAbsent(lookup.slice(), this::classify)
                .map(image -> {
                    explained.put(load, lookup.slice());
                    return read(image, lookup.index(), load.type());
                }));
    }

    /** What an input of a form stands for, if it is a symbol. */
    Optional<Substitution> meaning(Node input) {
        return Optional.ofNullable(meanings.get(input));
    }

    /** The loads that have been given a form, and what each can reach. */
    Map<Node, Slice> explained() {
        return explained;
    }

    /** What must hold at run time for the forms to be right. */
    List<TableCheck> checks(Set<Slice> tables) {
        List<TableCheck> checks = new ArrayList<>();
        images.forEach((slice, image) -> {
            boolean proved =
                    loop.origin().table(slice.array()).map(Origin.Table::proved).orElse(false);
            if (image.isPresent() && !proved && tables.contains(slice)) {
                checks.add(slice.check(image.get().entries()));
            }
        });
        return checks;
    }

    private BitForm read(Image image, BitForm index, Type type) {
        Direction box = image.box();
        BitForm value = box == null ? index : BitForms.opaque(symbolFor(new Substitution(box, index)));
        long atZero = image.at(0);
        return value.map(x -> type.unsigned(image.at(x) ^ atZero)).xor(type.unsigned(atZero));
    }

    private Node symbolFor(Substitution substitution) {
        return symbols.computeIfAbsent(substitution, _ -> {
            Node symbol = loop.graph().leaf(Op.UNDEFINED, Type.I8, meanings.size() + 1L);
            meanings.put(symbol, substitution);
            return symbol;
        });
    }

    private Optional<Image> classify(Slice slice) {
        return slice.contents(loop.origin())
                .or(() -> Optional.ofNullable(guesses.get(slice)))
                .flatMap(entries -> List.of(
                                new Image(entries, Direction.FORWARD),
                                new Image(entries, Direction.INVERSE),
                                new Image(entries, null))
                        .stream()
                        .filter(image -> isAffine(image::at))
                        .findFirst());
    }

    private static boolean isAffine(IntToLongFunction f) {
        return IntStream.range(1, Direction.BOX_SIZE)
                .allMatch(x ->
                        f.applyAsLong(x) == (f.applyAsLong(x & (x - 1)) ^ f.applyAsLong(x & -x) ^ f.applyAsLong(0)));
    }
}
