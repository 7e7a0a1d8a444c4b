package dev.weft.tests.harness;

import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Direct;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Offset;
import dev.weft.tests.harness.Case.Range;
import dev.weft.tests.harness.Case.Rows;
import dev.weft.tests.harness.Case.Table;
import dev.weft.tests.harness.Case.Wild;
import dev.weft.tests.harness.Trial.Kind;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes the arguments of one trial from the annotations on a case's parameters. */
public final class Arguments {
    /** The largest offsets: within a register, within a step, and beyond an unrolled step. */
    private static final int[] ROOMS = {3, 40, 300};

    private final Parameter[] parameters;
    private final Trial trial;
    private final SplittableRandom random;
    private final int room;
    private final @Nullable Object[] values;

    private Arguments(Method method, Trial trial) {
        this.parameters = method.getParameters();
        this.trial = trial;
        this.random = new SplittableRandom(trial.seed());
        boolean hasOffsets = Arrays.stream(parameters).anyMatch(p -> p.isAnnotationPresent(Offset.class));
        this.room = hasOffsets ? ROOMS[random.nextInt(ROOMS.length)] : 0;
        this.values = Arrays.stream(parameters).map(this::valid).toArray();
    }

    public static @Nullable Object[] of(Method method, Trial trial) {
        Arguments arguments = new Arguments(method, trial);
        arguments.spoil();
        return arguments.values;
    }

    static boolean canBeWild(Method method) {
        return Arrays.stream(method.getParameters()).anyMatch(Arguments::isWild);
    }

    private static boolean isWild(Parameter parameter) {
        return parameter.isAnnotationPresent(Wild.class);
    }

    private Object valid(Parameter parameter) {
        if (parameter.isAnnotationPresent(Count.class)) {
            return trial.size();
        }
        if (parameter.isAnnotationPresent(Offset.class)) {
            return Math.clamp(random.nextInt(-room / 3, room + room / 3 + 1), 0, room);
        }
        return parameter.getType().isPrimitive()
                ? valuesOf(parameter).scalar(parameter.getType())
                : memory(parameter, parameter.getType(), length(parameter));
    }

    private Object memory(Parameter parameter, Class<?> type, int length) {
        if (type == ByteBuffer.class) {
            byte[] bytes = (byte[]) memory(parameter, byte[].class, length);
            return parameter.isAnnotationPresent(Direct.class)
                    ? ByteBuffer.allocateDirect(length).put(0, bytes)
                    : ByteBuffer.wrap(bytes);
        }
        Class<?> element = type.getComponentType();
        if (element == null) {
            throw new IllegalArgumentException("a case cannot take a " + type.getTypeName());
        }
        if (element.isArray()) {
            Object[] rows = (Object[]) Array.newInstance(
                    element, parameter.getAnnotation(Rows.class).value());
            Arrays.setAll(rows, _ -> memory(parameter, element, length));
            return rows;
        }
        Table table = parameter.getAnnotation(Table.class);
        return table != null && table.affine()
                ? valuesOf(parameter).affineTable(element, length)
                : valuesOf(parameter).array(element, length);
    }

    private Values valuesOf(Parameter parameter) {
        return new Values(random, parameter.getAnnotation(Range.class), trial.kind() == Kind.EDGES);
    }

    private int length(Parameter parameter) {
        Table table = parameter.getAnnotation(Table.class);
        if (table != null) {
            return table.value();
        }
        Length length = parameter.getAnnotation(Length.class);
        return room + (length == null ? trial.size() : Math.max(0, length.per() * trial.size() + length.plus()));
    }

    private void spoil() {
        List<Slot> memories = slots(parameter -> !parameter.getType().isPrimitive() && !isWild(parameter));
        switch (trial.kind()) {
            case PLAIN, EDGES -> {}
            case STRAY ->
                pick(slots(parameter -> promisesValues(parameter) && !isWild(parameter)))
                        .forEach(this::stray);
            case ALIASED -> alias(memories);
            case SHORT -> pick(memories).forEach(this::shorten);
            case NULL -> pick(memories).forEach(slot -> slot.set(null));
            case WILD -> runWild(slots(Arguments::isWild));
        }
    }

    /** Often only a few, since the first check that fails takes the rest of the call out of compiled code. */
    private void runWild(List<Slot> slots) {
        int percent = random.nextInt(20, 90);
        WildValues wild = new WildValues(random);
        for (Slot slot : slots) {
            Class<?> type = slot.parameter().getType();
            if (random.nextInt(100) >= (type.isPrimitive() ? percent : percent / 4)) {
                continue;
            }
            if (type == int.class) {
                slot.set((int) wild.insteadOf((int) slot.get(), Integer.SIZE));
            } else if (type == long.class) {
                slot.set(wild.insteadOf((long) slot.get(), Long.SIZE));
            } else {
                shorten(slot);
            }
        }
    }

    private static boolean promisesValues(Parameter parameter) {
        return parameter.isAnnotationPresent(Range.class)
                || parameter.isAnnotationPresent(Table.class)
                || parameter.isAnnotationPresent(Count.class)
                || parameter.isAnnotationPresent(Offset.class);
    }

    private void stray(Slot slot) {
        Values any = new Values(random, null, true);
        Object value = slot.get();
        if (slot.parameter().isAnnotationPresent(Count.class)
                || slot.parameter().isAnnotationPresent(Offset.class)) {
            int valid = (Integer) value;
            int[] strays = {-1, valid + 1, valid + room + 1, Integer.MIN_VALUE, Integer.MAX_VALUE - random.nextInt(99)};
            slot.set(strays[random.nextInt(strays.length)]);
        } else if (slot.parameter().getType().isPrimitive()) {
            // Near the range, since the value may be a trip count.
            Range range = slot.parameter().getAnnotation(Range.class);
            if (value instanceof Integer) {
                slot.set(random.nextBoolean() ? range.min() - 1 : range.max() + 1);
            }
        } else if (value instanceof ByteBuffer buffer) {
            buffer.put(random.nextInt(buffer.limit()), (byte) any.scalar(byte.class));
        } else if (Array.getLength(value) > 0) {
            Array.set(
                    value,
                    random.nextInt(Array.getLength(value)),
                    any.scalar(value.getClass().getComponentType()));
        }
    }

    private void shorten(Slot slot) {
        int length = length(slot.parameter());
        int cut = random.nextBoolean() ? 1 : random.nextInt(length + 1);
        slot.set(memory(
                slot.parameter(),
                slot.get().getClass().isArray() ? slot.get().getClass() : ByteBuffer.class,
                Math.max(0, length - cut)));
    }

    /** Puts the longer of two in the shorter's place, so that most such calls still run to their end. */
    private void alias(List<Slot> memories) {
        List<List<Slot>> pairs = new ArrayList<>();
        for (Slot from : memories) {
            for (Slot to : memories) {
                if (from.get() != to.get()
                        && from.get().getClass() == to.get().getClass()
                        && length(from.parameter()) >= length(to.parameter())) {
                    pairs.add(List.of(from, to));
                }
            }
        }
        for (List<Slot> pair : pick(pairs)) {
            Object shared = pair.getFirst().get();
            if (shared instanceof ByteBuffer buffer) {
                int shift = random.nextInt(Math.min(buffer.limit(), 70) + 1);
                pair.getLast().set(buffer.slice(shift, buffer.limit() - shift));
            } else {
                pair.getLast().set(shared);
            }
        }
    }

    /** Each chosen argument, or each of its rows. */
    private List<Slot> slots(Predicate<Parameter> chosen) {
        List<Slot> slots = new ArrayList<>();
        for (int i = 0; i < parameters.length; i++) {
            if (!chosen.test(parameters[i])) {
                continue;
            }
            if (values[i] instanceof Object[] rows) {
                for (int row = 0; row < rows.length; row++) {
                    slots.add(new Slot(parameters[i], Arrays.asList(rows), row));
                }
            } else {
                slots.add(new Slot(parameters[i], Arrays.asList(values), i));
            }
        }
        return slots;
    }

    /** One of the candidates, if there are any. */
    private <T> List<T> pick(List<T> candidates) {
        return candidates.isEmpty() ? List.of() : List.of(candidates.get(random.nextInt(candidates.size())));
    }

    private record Slot(Parameter parameter, List<@Nullable Object> holder, int index) {
        Object get() {
            return holder.get(index);
        }

        void set(@Nullable Object value) {
            holder.set(index, value);
        }
    }
}
