package dev.weft.lowering.machine;

/**
 * A byte offset from where a stream's pointer is now.
 *
 * @param iteration in a scattered stream, the one whose pointer is meant, counted from the current one
 */
public record Address(int stream, int offset, int iteration) {
    public Address(int stream, int offset) {
        this(stream, offset, 0);
    }

    public Address plus(int bytes) {
        return new Address(stream, offset + bytes, iteration);
    }

    @Override
    public String toString() {
        return "[p%d%s%+d]".formatted(stream, iteration == 0 ? "" : "@" + iteration, offset);
    }
}
