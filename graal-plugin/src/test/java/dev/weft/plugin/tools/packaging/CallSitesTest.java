package dev.weft.plugin.tools.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The oracle is the JVM's own linking of the same call sites. */
class CallSitesTest {
    @Test
    void classesDoWhatTheCallSitesDid() throws ReflectiveOperationException, IOException {
        Map<String, byte[]> files = new HashMap<>();
        for (Class<?> type : CallSitesTest.class.getNestMembers()) {
            try (InputStream in = type.getClassLoader().getResourceAsStream(path(type.getName()))) {
                files.put(path(type.getName()), in.readAllBytes());
            }
        }
        Supplier<?> rewritten = (Supplier<?>) loaderOf(CallSites.asClasses(files))
                .loadClass(Samples.class.getName())
                .getConstructor()
                .newInstance();

        List<?> results = (List<?>) rewritten.get();

        List<Object> expected = new Samples().get();
        assertThat(expected.getFirst()).as("the JVM's classes are hidden").isEqualTo(true);
        assertThat(results.getFirst()).as("the new ones are not").isEqualTo(false);
        assertThat(results.subList(1, results.size())).isEqualTo(expected.subList(1, expected.size()));
    }

    private static ClassLoader loaderOf(Map<String, byte[]> files) {
        return new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                byte[] bytes = files.get(path(name));
                if (bytes == null) {
                    throw new ClassNotFoundException(name);
                }
                return defineClass(name, bytes, 0, bytes.length);
            }
        };
    }

    private static String path(String className) {
        return className.replace('.', '/') + ".class";
    }

    interface Named {
        default Supplier<String> greeting() {
            return () -> "hello " + name();
        }

        private String name() {
            return "you";
        }
    }

    public static final class Samples implements Supplier<List<Object>>, Named {
        @Override
        public List<Object> get() {
            long wide = Long.parseLong("40000000000");
            byte narrow = Byte.parseByte("-3");
            DoubleUnaryOperator captures = x -> x * wide + narrow + twice(1);
            IntToLongFunction widens = this::twice;
            Function<Integer, Object> unboxesAndBoxes = this::twice;
            ToLongFunction<Character> widensACharacter = this::twice;
            LongSupplier unboxesAnErasedResult = List.of(7)::getFirst;
            Predicate<String> unboxesABoolean = Map.of("yes", true)::get;
            BiFunction<List<String>, Integer, String> takesItsReceiver = List::get;
            IntFunction<StringBuilder> constructs = StringBuilder::new;
            IntFunction<long[]> makesAnArray = long[]::new;
            List<String> seen = new ArrayList<>();
            Consumer<String> dropsItsResult = seen::add;
            dropsItsResult.accept("once");
            return List.of(
                    captures.getClass().isHidden(),
                    captures.applyAsDouble(0.5),
                    widens.applyAsLong(Integer.MAX_VALUE),
                    unboxesAndBoxes.apply(21),
                    widensACharacter.applyAsLong('\uffff'),
                    unboxesAnErasedResult.getAsLong(),
                    unboxesABoolean.test("yes"),
                    takesItsReceiver.apply(List.of("a", "b"), 1),
                    constructs.apply(33).capacity(),
                    makesAnArray.apply(5).length,
                    (narrow < 0 ? greeting() : (Supplier<String>) () -> "").get(),
                    seen,
                    Stream.of(null, "", "text", 7, 2.5, new int[0])
                            .map(Samples::kindOf)
                            .toList(),
                    comparisons());
        }

        private static int kindOf(Object value) {
            return switch (value) {
                case null -> 0;
                case String text when text.isEmpty() -> 1;
                case CharSequence _ -> 2;
                case Integer _ -> 3;
                case int[] _ -> 4;
                default -> 5;
            };
        }

        private record Mixed(boolean flag, char letter, long wide, double real, String text) {}

        private static List<Object> comparisons() {
            List<Mixed> all = List.of(
                    new Mixed(true, 'a', 1L << 40, Double.NaN, null),
                    new Mixed(true, 'a', 1L << 40, Double.NaN, null),
                    new Mixed(false, 'a', 1L << 40, Double.NaN, null),
                    new Mixed(true, 'b', 1, 0.0, "x"),
                    new Mixed(true, 'b', 1, -0.0, "x"),
                    new Mixed(true, 'b', 1, 0.0, "y"));
            List<Object> results = new ArrayList<>();
            for (Mixed one : all) {
                results.add(one.hashCode());
                Stream.concat(all.stream(), Stream.of("other", null)).forEach(other -> results.add(one.equals(other)));
            }
            return results;
        }

        private long twice(long value) {
            return 2 * value;
        }
    }
}
