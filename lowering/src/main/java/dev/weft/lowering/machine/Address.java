package dev.weft.lowering.machine;

/** A byte offset from where a stream's pointer is now. */
public record Address(int stream, int offset) {
    public Address plus(int bytes) {
        return new Address(stream, offset + bytes);
    }

    @Override
    public String toString() {
        return "[p%d%+d]".formatted(stream, offset);
    }
}
