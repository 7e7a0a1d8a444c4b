package dev.weft.targets.arm.isa;

import dev.weft.lowering.target.Cpu;
import dev.weft.targets.arm.isa.Assembler.Image;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Writes a relocatable ELF32 object that defines one Thumb function. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is a whole array of its own.
public final class ElfObject {
    private static final int HEADER_SIZE = 52;
    private static final int SECTION_HEADER_SIZE = 40;
    private static final int SYMBOL_SIZE = 16;

    private static final short ET_REL = 1;
    private static final short EM_ARM = 40;
    private static final int EABI_VERSION_5 = 0x05000000;
    private static final int SHT_PROGBITS = 1;
    private static final int SHT_SYMTAB = 2;
    private static final int SHT_STRTAB = 3;
    private static final int SHT_ARM_ATTRIBUTES = 0x70000003;
    private static final int ALLOC_AND_EXECUTE = 6;
    private static final int GLOBAL_FUNCTION = 0x12;
    private static final int THUMB_BIT = 1;

    // Positions in the section table, which starts with a null entry.
    private static final short TEXT = 1;
    private static final short STRINGS = 5;

    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never shared.
    private record Section(int name, int type, int flags, int firstGlobal, byte[] contents) {}

    private final ByteArrayOutputStream strings = new ByteArrayOutputStream();

    private ElfObject() {
        strings.write(0);
    }

    public static byte[] write(String symbol, Cpu cpu, Image image) {
        ElfObject object = new ElfObject();
        byte[] text = new byte[image.bytes().capacity()];
        image.bytes().get(0, text);
        byte[] symbols = object.symbols(symbol, image.codeSize(), text.length);
        return file(List.of(
                new Section(object.intern(".text." + symbol), SHT_PROGBITS, ALLOC_AND_EXECUTE, 0, text),
                new Section(object.intern(".ARM.attributes"), SHT_ARM_ATTRIBUTES, 0, 0, BuildAttributes.of(cpu)),
                // Without this one, a linker for Linux makes the stack executable.
                new Section(object.intern(".note.GNU-stack"), SHT_PROGBITS, 0, 0, new byte[0]),
                new Section(object.intern(".symtab"), SHT_SYMTAB, 0, symbols.length / SYMBOL_SIZE - 1, symbols),
                new Section(object.intern(".strtab"), SHT_STRTAB, 0, 0, object.strings.toByteArray())));
    }

    private int intern(String name) {
        int offset = strings.size();
        strings.writeBytes(BuildAttributes.terminated(name));
        return offset;
    }

    /** $t and $d tell tools where the Thumb code and the data start. */
    private byte[] symbols(String function, int codeSize, int size) {
        boolean hasData = size > codeSize;
        ByteBuffer table = littleEndian((hasData ? 4 : 3) * SYMBOL_SIZE).position(SYMBOL_SIZE);
        putSymbol(table, "$t", 0, 0, 0);
        if (hasData) {
            putSymbol(table, "$d", codeSize, 0, 0);
        }
        putSymbol(table, function, THUMB_BIT, size, GLOBAL_FUNCTION);
        return table.array();
    }

    private void putSymbol(ByteBuffer table, String name, int value, int size, int kind) {
        table.putInt(intern(name)).putInt(value).putInt(size);
        table.put((byte) kind).put((byte) 0).putShort(TEXT);
    }

    private static byte[] file(List<Section> sections) {
        int tableStart = aligned(HEADER_SIZE)
                + sections.stream()
                        .mapToInt(section -> aligned(section.contents().length))
                        .sum();
        ByteBuffer file = littleEndian(tableStart + (1 + sections.size()) * SECTION_HEADER_SIZE);
        file.put(new byte[] {0x7f, 'E', 'L', 'F', 1, 1, 1}).position(16); // 32 bits, little-endian, version 1
        file.putShort(ET_REL).putShort(EM_ARM).putInt(1).putInt(0).putInt(0);
        file.putInt(tableStart).putInt(EABI_VERSION_5);
        file.putShort((short) HEADER_SIZE).putShort((short) 0).putShort((short) 0);
        file.putShort((short) SECTION_HEADER_SIZE).putShort((short) (1 + sections.size()));
        file.putShort(STRINGS).position(tableStart + SECTION_HEADER_SIZE);
        int offset = aligned(HEADER_SIZE);
        for (Section section : sections) {
            boolean isSymbols = section.type() == SHT_SYMTAB;
            file.put(offset, section.contents());
            file.putInt(section.name()).putInt(section.type()).putInt(section.flags());
            file.putInt(0).putInt(offset).putInt(section.contents().length);
            file.putInt(isSymbols ? STRINGS : 0).putInt(section.firstGlobal());
            file.putInt(section.flags() != 0 ? Assembler.ALIGNMENT : isSymbols ? Integer.BYTES : 1);
            file.putInt(isSymbols ? SYMBOL_SIZE : 0);
            offset += aligned(section.contents().length);
        }
        return file.array();
    }

    private static int aligned(int size) {
        return Math.ceilDiv(size, Assembler.ALIGNMENT) * Assembler.ALIGNMENT;
    }

    private static ByteBuffer littleEndian(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }
}
