package dev.weft.tests.harness;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All that a caller can see of one call: the arguments afterwards, and the result or exception. */
public final class Observation {
    private final @Nullable Object[] arguments;
    private final @Nullable Object result;
    private final @Nullable String thrown;

    /** @param thrown a description of the exception, or null if the call returned */
    public Observation(@Nullable Object[] arguments, @Nullable Object result, @Nullable String thrown) {
        this.arguments = arguments;
        this.result = result;
        this.thrown = thrown;
    }

    public static Observation ofCall(Method method, @Nullable Object[] arguments) {
        try {
            method.setAccessible(true);
            return new Observation(arguments, method.invoke(null, arguments), null);
        } catch (InvocationTargetException e) {
            return new Observation(arguments, null, describe(e.getCause()));
        } catch (IllegalAccessException e) {
            throw new IllegalArgumentException("cannot call " + method, e);
        }
    }

    /** The JVM adds the message of a NullPointerException only where it happens to know the bytecode. */
    private static String describe(Throwable thrown) {
        return thrown instanceof NullPointerException ? thrown.getClass().getName() : thrown.toString();
    }

    public Optional<String> thrown() {
        return Optional.ofNullable(thrown);
    }

    /** The first way in which this differs from what was expected. All NaNs are equal, as Java leaves their bits open. */
    public Optional<String> differenceFrom(Observation expected) {
        return difference("the exception", thrown, expected.thrown)
                .or(() -> difference("argument", arguments, expected.arguments))
                .or(() -> difference("the result", result, expected.result));
    }

    private static Optional<String> difference(String name, @Nullable Object actual, @Nullable Object expected) {
        if (actual instanceof ByteBuffer a && expected instanceof ByteBuffer e) {
            return difference(name + ".position", a.position(), e.position())
                    .or(() -> difference(name, contents(a), contents(e)));
        }
        if (!(actual instanceof Object[]) && Objects.deepEquals(actual, expected)) {
            return Optional.empty();
        }
        if (actual == null || expected == null || !actual.getClass().isArray()) {
            return Optional.of("%s is %s, not %s".formatted(name, show(actual), show(expected)));
        }
        return difference(name + ".length", Array.getLength(actual), Array.getLength(expected))
                .or(() -> IntStream.range(0, Array.getLength(actual))
                        .mapToObj(i -> difference(name + "[" + i + "]", Array.get(actual, i), Array.get(expected, i)))
                        .flatMap(Optional::stream)
                        .findFirst());
    }

    private static byte[] contents(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.capacity()];
        buffer.duplicate().clear().get(bytes);
        return bytes;
    }

    private static String show(@Nullable Object value) {
        return String.valueOf(value instanceof Character c ? (Object) (int) c : value);
    }
}
