package dev.weft.plugin.compiler.tables;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;

/** Each nested class has a TABLE that some code could change. */
@SuppressWarnings("unused")
final class UnsafeTables {
    private UnsafeTables() {}

    static final class NotPrivate {
        static final int[] TABLE = {1};
    }

    static final class EncodedByAnyCharset {
        private static final byte[] TABLE = "01".getBytes(Charset.forName(System.getProperty("file.encoding")));
    }

    static final class NotFinal {
        private static int[] TABLE = {1};
    }

    static final class Written {
        private static final int[] TABLE = {1, 2};

        void set() {
            TABLE[0]++;
        }
    }

    static final class RowWritten {
        private static final int[][] TABLE = {{1, 2}, {3}};

        void set() {
            for (int[] row : TABLE) {
                row[0] = 0;
            }
        }
    }

    static final class RowReplaced {
        private static final int[][] TABLE = {{1, 2}, {3}};

        void set() {
            TABLE[0] = null;
        }
    }

    static final class WrittenByANestmate {
        private static final int[] TABLE = {1, 2};

        static final class NeverUsed {
            void set() {
                TABLE[0] = 0;
            }
        }
    }

    static final class WrittenByALambda {
        private static final int[] TABLE = {1, 2};
        static final Runnable LATER = () -> TABLE[0] = 0;
    }

    static final class WrittenByAHelper {
        private static final int[] TABLE = {1, 2};

        void set() {
            Arrays.fill(TABLE, 0);
        }
    }

    static final class WrittenOnOnePath {
        private static final int[] TABLE = {1, 2};

        void set(int which, int[] array) {
            switch (which) {
                case 1 -> array = TABLE;
                case 2 -> array = null;
                default -> {}
            }
            array[0] = 0;
        }
    }

    static final class WrittenInAHandler {
        private static final int[] TABLE = {1, 2};

        void set(int[] array, Runnable risky) {
            try {
                array = TABLE;
                risky.run();
                array = null;
            } catch (RuntimeException e) {
                array[0] = 0;
            }
        }
    }

    static final class WrittenInALaterIteration {
        private static final int[] TABLE = {1, 2};

        void set(int[] array) {
            for (int i = 0; i < 2; i++) {
                array[0] = 0;
                array = TABLE;
            }
        }
    }

    static final class WrittenThroughAnIdentity {
        private static final int[] TABLE = {1, 2};

        void set() {
            Objects.requireNonNull(TABLE)[0] = 0;
        }
    }

    static final class CopiedInto {
        private static final int[] TABLE = {1, 2};

        void set(int[] from) {
            System.arraycopy(from, 0, TABLE, 0, 1);
        }
    }

    static final class Returned {
        private static final int[] TABLE = {1, 2};

        Object get() {
            return TABLE;
        }
    }

    static final class RowReturned {
        private static final int[][] TABLE = {{1, 2}, {3}};

        int[] get() {
            return TABLE[0];
        }
    }

    static final class RowsSharedByAClone {
        private static final int[][] TABLE = {{1, 2}, {3}};

        int[][] get() {
            return TABLE.clone();
        }
    }

    static final class RowsCopiedOut {
        private static final int[][] TABLE = {{1, 2}, {3}};

        void get(Object[] into) {
            System.arraycopy(TABLE, 0, into, 0, 1);
        }
    }

    static final class StoredInAField {
        private static final int[] TABLE = {1, 2};
        int[] kept;

        void keep() {
            kept = TABLE;
        }
    }

    static final class StoredInAnArray {
        private static final int[] TABLE = {1, 2};

        void keep(Object[] into) {
            into[0] = TABLE;
        }
    }

    static final class WrappedAndReturned {
        private static final int[] TABLE = {1, 2};

        int[][] get() {
            return new int[][] {TABLE};
        }
    }

    static final class Captured {
        private static final int[] TABLE = {1, 2};

        Supplier<int[]> get() {
            int[] table = TABLE;
            return () -> table;
        }
    }

    static final class PassedToAnOverridableMethod {
        private static final int[] TABLE = {1, 2};

        int get(Elsewhere reader) {
            return reader.read(TABLE);
        }
    }

    static final class LeakedBeforeItIsAssigned {
        static int[] leaked;
        private static final int[] TABLE;

        static {
            int[] made = new int[1];
            leaked = made;
            TABLE = made;
        }
    }

    static final class LeakedByItsFactory {
        private static final int[] TABLE = Elsewhere.makeAndKeep();
    }

    static final class Borrowed {
        private static final int[] TABLE = Elsewhere.kept;
    }

    static final class RowBorrowed {
        private static final int[][] TABLE = {{1}, Elsewhere.kept};
    }

    static final class AliasedByAnotherField {
        private static final int[] TABLE = {1, 2};
        private static final int[] ALIAS = TABLE;

        void set() {
            ALIAS[0] = 0;
        }
    }
}
