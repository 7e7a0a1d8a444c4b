package dev.weft.tests.generated;

import static dev.weft.tests.generated.Primitive.BYTE;

import java.util.ArrayList;
import java.util.List;

/** An array or buffer that the loop walks in groups of elements, and the way its source code does so. */
final class Sequence {
    private enum Storage {
        ARRAY,
        FIELD,
        ROW,
        HEAP_BUFFER,
        DIRECT_BUFFER,
        HANDLE
    }

    private enum Walk {
        INDEXED,
        CURSOR,
        BACKWARDS,
        RUN_TIME_STRIDE
    }

    private static final int LARGEST_RUN_TIME_STRIDE = 4;

    private final String name;
    private final Primitive type;
    private final int stride;
    private final Storage storage;
    private final Walk walk;
    private final boolean hasOffset;
    private final boolean bigEndian;
    private int lastMember = -1;

    Sequence(String name, Choices choices, Palette palette, Dialect dialect, boolean isOutput) {
        this.name = name;
        this.type = palette.pick(choices);
        int factor = 1
                + (isOutput
                        ? choices.weighted(60, 18, 9, 9, 1, 1, 1, 1)
                        : choices.weighted(30, 27, 17, 16, 2, 3, 2, 3));
        Storage wanted = Storage.values()[choices.weighted(76, 7, 5, 4, 4, 4)];
        Walk way = Walk.values()[choices.weighted(62, 31, 4, isOutput ? 0 : 3)];
        // Java leaves the bits of a NaN open, and bytes would show them.
        boolean fits = dialect == Dialect.FULL
                && !(type.isReal() && isBytes(wanted))
                && !(type == BYTE && wanted == Storage.HANDLE);
        this.storage = fits ? wanted : Storage.ARRAY;
        this.walk = dialect == Dialect.PLAIN && way == Walk.RUN_TIME_STRIDE ? Walk.INDEXED : way;
        this.stride = walk == Walk.RUN_TIME_STRIDE ? 2 : factor;
        this.hasOffset = choices.percent(30);
        this.bigEndian = choices.percent(50);
    }

    private static boolean isBytes(Storage storage) {
        return storage == Storage.HEAP_BUFFER || storage == Storage.DIRECT_BUFFER || storage == Storage.HANDLE;
    }

    Primitive type() {
        return type;
    }

    int stride() {
        return stride;
    }

    boolean isUsed() {
        return lastMember >= 0;
    }

    /** A member past the stride belongs to a later group. */
    Term load(int member) {
        String index = index(member);
        return switch (storage) {
            case ARRAY, FIELD, ROW -> Term.of(type, "%s[%s]", array(), index);
            case HEAP_BUFFER, DIRECT_BUFFER -> Term.of(type, "%s.get%s(%s)", name, accessor(), index);
            case HANDLE -> Term.of(type, "((%s) %sView.get(%s, %s))", type, name, name, index);
        };
    }

    String store(int member, Term value) {
        String index = index(member);
        String narrowed = value.as(type).bare();
        return switch (storage) {
            case ARRAY, FIELD, ROW -> "%s[%s] = %s;".formatted(array(), index, narrowed);
            case HEAP_BUFFER, DIRECT_BUFFER -> "%s.put%s(%s, (%s) %s);".formatted(name, accessor(), index, type, value);
            case HANDLE -> "%sView.set(%s, %s, (%s) %s);".formatted(name, name, index, type, value);
        };
    }

    private String array() {
        return switch (storage) {
            case FIELD -> name + "Field";
            case ROW -> name + "[1]";
            default -> name;
        };
    }

    private String accessor() {
        return type == BYTE ? "" : type.name().charAt(0) + type.toString().substring(1);
    }

    /** How many array elements or bytes one member takes. */
    private int scale() {
        int bytes =
                switch (type) {
                    case BYTE -> 1;
                    case SHORT, CHAR -> 2;
                    case INT, FLOAT -> 4;
                    case LONG, DOUBLE -> 8;
                };
        return isBytes(storage) ? bytes : 1;
    }

    private String index(int member) {
        lastMember = Math.max(lastMember, member);
        String group =
                switch (walk) {
                    case INDEXED -> offset() + times(stride * scale(), "i");
                    case CURSOR -> name + "At";
                    case BACKWARDS -> offset() + times(stride * scale(), "(n - 1 - i)");
                    case RUN_TIME_STRIDE -> offset() + times(scale(), name + "Stride * i");
                };
        return member == 0 ? group : group + " + " + member * scale();
    }

    private String offset() {
        return hasOffset ? name + "Start + " : "";
    }

    private static String times(int factor, String term) {
        return factor == 1 ? term : factor + " * " + term;
    }

    /** What moves this sequence on at the end of an iteration. */
    List<String> advance() {
        return walk == Walk.CURSOR ? List.of(name + "At += " + stride * scale()) : List.of();
    }

    /** Declares the parameters, just long enough for the members used, and returns the statements before the loop. */
    List<String> declare(Scope scope) {
        int widest = walk == Walk.RUN_TIME_STRIDE ? LARGEST_RUN_TIME_STRIDE : stride;
        int per = widest * scale();
        int plus = walk == Walk.RUN_TIME_STRIDE ? 2 * per : (lastMember + 1 - widest) * scale();
        String length = per == 1 && plus == 0 ? "" : "@Length(per = %d, plus = %d) ".formatted(per, plus);
        scope.parameter(length + declaredType(), name);
        if (hasOffset) {
            scope.parameter("@Offset int", name + "Start");
        }
        if (walk == Walk.RUN_TIME_STRIDE) {
            scope.parameter("@Range(min = 2, max = %d) int".formatted(LARGEST_RUN_TIME_STRIDE), name + "Stride");
        }
        List<String> statements = new ArrayList<>(prepareStorage(scope));
        if (walk == Walk.CURSOR) {
            statements.add("int %sAt = %s;".formatted(name, hasOffset ? name + "Start" : "0"));
        }
        return statements;
    }

    private String declaredType() {
        return switch (storage) {
            case ARRAY, FIELD -> type + "[]";
            case ROW -> "@Rows(2) " + type + "[][]";
            case HEAP_BUFFER -> "ByteBuffer";
            case DIRECT_BUFFER -> "@Direct ByteBuffer";
            case HANDLE -> "byte[]";
        };
    }

    private List<String> prepareStorage(Scope scope) {
        String order = bigEndian ? "ByteOrder.BIG_ENDIAN" : "ByteOrder.LITTLE_ENDIAN";
        return switch (storage) {
            case ARRAY, ROW -> List.of();
            case FIELD ->
                List.of(scope.member(array(), "static %s[] %s;".formatted(type, array())) + " = " + name + ";");
            case HEAP_BUFFER, DIRECT_BUFFER -> bigEndian ? List.of() : List.of("%s.order(%s);".formatted(name, order));
            case HANDLE -> {
                scope.member(
                        name + "View",
                        "static final VarHandle %sView = MethodHandles.byteArrayViewVarHandle(%s[].class, %s);"
                                .formatted(name, type, order));
                yield List.of();
            }
        };
    }
}
