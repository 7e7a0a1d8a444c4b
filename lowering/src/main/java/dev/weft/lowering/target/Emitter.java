package dev.weft.lowering.target;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.ShaStep;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Value;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Instruction selection for one kernel, a register at a time. All its vectors have one size, and no lane type: each
 * call names the lanes that it means. A mask is good only for lanes of the size that it was made for.
 *
 * <p>Repeated and unused instructions cost nothing, so an emitter may look at the instructions behind its operands and
 * pick a combined one. It is asked only for what its {@link Target} supports.
 */
public interface Emitter {

    // Making and moving data.

    Value constant(Bytes bytes);

    /** Every lane set to an I32, I64, F32 or F64 scalar, or to its low bytes. */
    Value broadcast(Type lane, Value scalar);

    /** Lane 0, as a scalar. A lane narrower than I32 is in the low bits of one. */
    Value firstLane(Type lane, Value vector);

    /** The register with these bytes. This is every load, widening, narrowing and shuffle. */
    Value gather(List<Source> bytes);

    /** Lanes of type {@code to} sign-extended from {@code from}. The bytes are those of the narrow lanes, packed. */
    Value signExtend(Type from, Type to, List<Source> bytes);

    /**
     * Writes each byte that is not {@link Source#ANY} to its place after {@code offset}, and touches no other. Unless
     * the target {@linkplain Target#skipsGaps skips gaps}, those bytes are the first of the list.
     */
    void store(Window window, int offset, List<Source> bytes);

    /** The same, for the lanes where a mask is set. */
    void storeWhere(Type lane, Value mask, Window window, int offset, List<Source> bytes);

    /**
     * Writes the lanes where {@code written} is set side by side at a packed stream's pointer, and moves that past as
     * many as {@code kept} has set.
     */
    default void storePacked(Type lane, Value written, Value kept, int stream, Value lanes) {
        throw new UnsupportedOperationException("packed stores");
    }

    /** Asks for a cache line. It reads nothing and cannot fault, so the address may be outside the array. */
    default void prefetch(Address address) {
        throw new UnsupportedOperationException("prefetches");
    }

    /** {@code factor} whole registers from interleaved lanes in memory, one member in each. */
    default List<Value> loadStructure(Type lane, int factor, Address address) {
        throw new UnsupportedOperationException("structured loads");
    }

    default void storeStructure(Type lane, List<Value> members, Address address) {
        throw new UnsupportedOperationException("structured stores");
    }

    /** Writes the low bytes of lane {@code i} to {@code offset + i * stride}, where the mask, if any, is set. */
    default void scatter(
            Type stored, Type lane, Value value, @Nullable Value mask, Window window, int offset, int stride) {
        throw new UnsupportedOperationException("scatters");
    }

    // Computing.

    /** An operation whose operands and result have one type; or a comparison of that type, which gives a mask. */
    Value apply(Op op, Type lane, Value... operands);

    /** CONVERT. If the sizes differ, the lanes of the smaller type fill the low half of their register. */
    Value convert(Type from, Type to, Value operand);

    /**
     * SAT_NARROW or USAT_NARROW of two registers into one of type {@code to}. Each 16 bytes of the result hold the
     * lanes of the same 16 bytes of {@code low}, and then those of {@code high}.
     */
    Value narrow(Op op, Type to, Value low, Value high);

    /** LOOKUP. The registers hold the entries in order, and the last may end in bytes of no meaning. */
    Value lookUp(Value index, List<Value> table, int entries);

    /** LOOKUP in 16 entries, of which every 16 bytes of the register have a copy. */
    default Value lookUpInBlocks(Value index, Value table) {
        return lookUp(index, List.of(table), 16);
    }

    /** AFFINE. Every 8 bytes of {@code columns} are the same. */
    default Value affine(Value x, Value columns, int constant) {
        throw new UnsupportedOperationException("affine maps");
    }

    /** In every 16 bytes, the carry-less product of the two low halves, or of the two high halves. */
    default Value carrylessMultiply(Value a, Value b, boolean high) {
        throw new UnsupportedOperationException("carry-less multiplication");
    }

    default Value sha(ShaStep step, Value... operands) {
        throw new UnsupportedOperationException("SHA");
    }

    /** An accumulator whose lanes of type {@code to} add up to more by the total of some narrower lanes. */
    default Optional<Value> addAcross(Type to, Value accumulator, Type from, boolean signed, Value lanes) {
        return Optional.empty();
    }

    // Masks.

    Value select(Type lane, Value mask, Value ifTrue, Value ifFalse);

    /** AND, OR, XOR or NOT. */
    Value combineMasks(Op op, Type lane, Value... masks);

    /** A vector with all ones in the mask's lanes, and zeros elsewhere. */
    Value maskToVector(Type lane, Value mask);

    /** The inverse of {@link #maskToVector}. */
    Value vectorToMask(Type lane, Value vector);

    /** An I32 that is not zero if any lane of the mask is set. */
    Value anyLane(Type lane, Value mask);

    /**
     * A mask of up to 32 byte lanes as a scalar, in which the lanes take the same number of bits each, from the lowest
     * up: one in an I32, and four in an I64.
     */
    default Value laneBits(Value mask) {
        throw new UnsupportedOperationException("masks as scalars");
    }

    /** The mask of the first so many lanes. The count is an I32, and may be negative or more than there are. */
    default Value firstLanes(Type lane, Node count) {
        throw new UnsupportedOperationException("partial steps");
    }
}
