package dev.weft.plugin.agent.hotspot;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import jdk.internal.loader.BootLoader;
import jdk.internal.misc.Unsafe;

/**
 * The layout of HotSpot's C++ objects, from the tables that it exports for debuggers. Nothing is assumed about an
 * offset: a JVM whose tables lack an entry makes the look-up throw {@link UnsupportedOperationException}.
 */
final class VmStructs {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private final String prefix;
    private final Map<String, Long> values = new HashMap<>();

    /** Reads only the names that start with a prefix, since all of them take tens of milliseconds. */
    VmStructs(String prefix) {
        this.prefix = prefix;
        long type = variable("gHotSpotVMStructEntryTypeNameOffset");
        long field = variable("gHotSpotVMStructEntryFieldNameOffset");
        long isStatic = variable("gHotSpotVMStructEntryIsStaticOffset");
        long offset = variable("gHotSpotVMStructEntryOffsetOffset");
        long address = variable("gHotSpotVMStructEntryAddressOffset");
        forEachEntry(
                "Struct",
                type,
                entry -> values.put(
                        text(entry + type) + "::" + text(entry + field),
                        UNSAFE.getLong(entry + (UNSAFE.getInt(entry + isStatic) != 0 ? address : offset))));

        long typeName = variable("gHotSpotVMTypeEntryTypeNameOffset");
        long size = variable("gHotSpotVMTypeEntrySizeOffset");
        forEachEntry("Type", typeName, entry -> values.put(text(entry + typeName), UNSAFE.getLong(entry + size)));

        long name = variable("gHotSpotVMIntConstantEntryNameOffset");
        long value = variable("gHotSpotVMIntConstantEntryValueOffset");
        forEachEntry("IntConstant", name, entry -> values.put(text(entry + name), (long) UNSAFE.getInt(entry + value)));
    }

    /** A field's offset, a static field's address, a type's size or a constant's value. */
    long get(String name) {
        Long value = values.get(name);
        if (value == null) {
            throw new UnsupportedOperationException("this JVM does not describe " + name);
        }
        return value;
    }

    private void forEachEntry(String table, long nameOffset, LongConsumer action) {
        long stride = variable("gHotSpotVM" + table + "EntryArrayStride");
        for (long entry = variable("gHotSpotVM" + table + "s");
                UNSAFE.getLong(entry + nameOffset) != 0;
                entry += stride) {
            if (startsWith(UNSAFE.getLong(entry + nameOffset), prefix)) {
                action.accept(entry);
            }
        }
    }

    static boolean startsWith(long cString, String prefix) {
        for (int i = 0; i < prefix.length(); i++) {
            if (UNSAFE.getByte(cString + i) != prefix.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private static long variable(String symbol) {
        long address = BootLoader.getNativeLibraries().find(symbol);
        if (address == 0) {
            throw new UnsupportedOperationException("this JVM does not export " + symbol);
        }
        return UNSAFE.getLong(address);
    }

    private static String text(long pointerAddress) {
        StringBuilder text = new StringBuilder();
        for (long at = UNSAFE.getLong(pointerAddress); UNSAFE.getByte(at) != 0; at++) {
            text.append((char) UNSAFE.getByte(at));
        }
        return text.toString();
    }
}
