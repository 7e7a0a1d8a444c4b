package dev.weft.plugin.compiler.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.agent.hotspot.Jvmci;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.util.List;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.runtime.JVMCI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each sample has an instance field {@code copy}. */
@SuppressWarnings("unused")
class CopiedTablesTest {
    @Test
    void namesEveryTableThatMayHaveBeenCloned() throws ReflectiveOperationException {
        assertThat(copiedInto(EitherOfTwo.class)).containsExactlyInAnyOrder("ONE", "OTHER");
    }

    static Class<?>[] unsafe() {
        return Unsafe.class.getDeclaredClasses();
    }

    @ParameterizedTest
    @MethodSource("unsafe")
    void refusesAFieldThatMayHoldAnythingElse(Class<?> holder) throws ReflectiveOperationException {
        assertThat(copiedInto(holder)).as(holder.getSimpleName()).isEmpty();
    }

    private static List<String> copiedInto(Class<?> holder) throws ReflectiveOperationException {
        for (Class<?> nestmate : holder.getNestMembers()) {
            Jvmci.type(nestmate).link();
        }
        MethodHandles.lookup().ensureInitialized(holder);
        var meta = JVMCI.getRuntime().getHostJVMCIBackend().getMetaAccess();
        return new ConstantTables(_ -> {})
                .copiedInto(meta.lookupJavaField(holder.getDeclaredField("copy"))).stream()
                        .map(ResolvedJavaField::getName)
                        .toList();
    }

    static final class EitherOfTwo {
        private static final byte[] ONE = {1, 2};
        private static final byte[] OTHER = {3, 4};
        private static final byte[] NEVER_COPIED = {5, 6};
        private byte[] copy;

        void init(boolean first) {
            copy = first ? ONE.clone() : cloneOrNull(OTHER);
        }

        void takeFrom(EitherOfTwo source) {
            copy = source.copy.clone();
        }

        int read(int index) {
            return copy[index] + NEVER_COPIED[index];
        }

        private static byte[] cloneOrNull(byte[] array) {
            return array == null ? null : array.clone();
        }
    }

    static final class Unsafe {
        static final class Written {
            private static final byte[] TABLE = {1, 2};
            private final byte[] copy = TABLE.clone();

            void change() {
                copy[1] = 0;
            }
        }

        static final class WrittenBeforeItIsKept {
            private static final byte[] TABLE = {1, 2};
            private byte[] copy;

            void init() {
                byte[] fresh = TABLE.clone();
                fresh[1] = 0;
                copy = fresh;
            }
        }

        static final class WrittenByTheClassInitializer {
            private static final byte[] TABLE = {1, 2};
            static final WrittenByTheClassInitializer FIRST = new WrittenByTheClassInitializer();
            private final byte[] copy = TABLE.clone();

            static {
                FIRST.copy[1] = 0;
            }
        }

        /** Whoever runs while the class is initialized sees the table unfinished. */
        static final class ClonedUnfinished {
            private static final byte[] TABLE = new byte[2];
            static final ClonedUnfinished FIRST = new ClonedUnfinished();
            private final byte[] copy = TABLE.clone();

            static {
                TABLE[1] = 2;
            }
        }

        static final class CloneOfAWrittenClone {
            private static final byte[] TABLE = {1, 2};
            private byte[] copy = TABLE.clone();

            void init() {
                byte[] fresh = TABLE.clone();
                fresh[1] = 0;
                copy = fresh.clone();
            }
        }

        static final class Returned {
            private static final byte[] TABLE = {1, 2};
            private final byte[] copy = TABLE.clone();

            byte[] get() {
                return copy;
            }
        }

        static final class AlsoFromAParameter {
            private static final byte[] TABLE = {1, 2};
            private byte[] copy;

            void init(byte[] own) {
                copy = (own == null ? TABLE : own).clone();
            }
        }

        static final class AlsoFresh {
            private static final byte[] TABLE = {1, 2};
            private byte[] copy = TABLE.clone();

            void wipe() {
                copy = new byte[2];
            }
        }

        static final class OfATableThatChanges {
            private static final byte[] TABLE = {1, 2};
            private final byte[] copy = TABLE.clone();

            static void change() {
                TABLE[1] = 0;
            }
        }

        static final class NotPrivate {
            private static final byte[] TABLE = {1, 2};
            final byte[] copy = TABLE.clone();
        }

        static final class Deserialized implements Serializable {
            private static final long serialVersionUID = 1;
            private static final byte[] TABLE = {1, 2};
            private final byte[] copy = TABLE.clone();
        }

        private Unsafe() {}
    }
}
