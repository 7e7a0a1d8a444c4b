package dev.weft.lowering;

import java.util.function.Function;

/** The result of a step that may turn a loop down. */
public sealed interface Outcome<T> {
    record Done<T>(T value) implements Outcome<T> {}

    /**
     * Why a loop was turned down.
     *
     * @param line the source line at fault, or 0 for the loop as a whole
     * @param reason in the user's terms, such as "out[i] needs out[i-3] from the previous iteration"
     * @param hint what would help, or nothing
     */
    record Declined<T>(int line, String reason, String hint) implements Outcome<T> {
        public <U> Outcome<U> retype() {
            return new Declined<>(line, reason, hint);
        }
    }

    static <T> Outcome<T> done(T value) {
        return new Done<>(value);
    }

    static <T> Outcome<T> declined(int line, String reason) {
        return new Declined<>(line, reason, "");
    }

    default <U> Outcome<U> then(Function<? super T, Outcome<U>> next) {
        return switch (this) {
            case Done<T>(T value) -> next.apply(value);
            case Declined<T> declined -> declined.retype();
        };
    }

    default <U> Outcome<U> map(Function<? super T, U> f) {
        return then(value -> done(f.apply(value)));
    }
}
