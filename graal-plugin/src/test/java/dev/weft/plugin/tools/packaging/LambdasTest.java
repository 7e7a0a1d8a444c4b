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
import org.junit.jupiter.api.Test;

/** The oracle is the JVM's own linking of the same lambdas. */
class LambdasTest {
    @Test
    void classesDoWhatTheLambdasDid() throws ReflectiveOperationException, IOException {
        Map<String, byte[]> files = new HashMap<>();
        for (Class<?> type : LambdasTest.class.getNestMembers()) {
            try (InputStream in = type.getClassLoader().getResourceAsStream(path(type.getName()))) {
                files.put(path(type.getName()), in.readAllBytes());
            }
        }
        Supplier<?> rewritten = (Supplier<?>) loaderOf(Lambdas.asClasses(files))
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
                    seen);
        }

        private long twice(long value) {
            return 2 * value;
        }
    }
}
