package dev.weft.targets.arm.isa;

import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Feature;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** The {@code .ARM.attributes} section, from which a linker learns what an object needs and how it is called. */
final class BuildAttributes {
    private static final int FILE = 1;
    private static final int CPU_NAME = 5;
    private static final int CPU_ARCH = 6;
    private static final int CPU_ARCH_PROFILE = 7;
    private static final int THUMB_ISA_USE = 9;
    private static final int FP_ARCH = 10;
    private static final int ADVANCED_SIMD_ARCH = 12;
    private static final int ABI_PCS_RO_DATA = 16;
    private static final int ABI_FP_DENORMAL = 20;
    private static final int ABI_FP_NUMBER_MODEL = 23;
    private static final int ABI_ALIGN_NEEDED = 24;
    private static final int ABI_ALIGN_PRESERVED = 25;
    private static final int ABI_VFP_ARGS = 28;
    private static final int CPU_UNALIGNED_ACCESS = 34;
    private static final int DIV_USE = 44;
    private static final int MVE_ARCH = 48;

    private final ByteArrayOutputStream tags = new ByteArrayOutputStream();

    private BuildAttributes() {}

    static byte[] of(Cpu cpu) {
        boolean mve = cpu.has(Feature.MVE);
        BuildAttributes attributes = new BuildAttributes();
        attributes.tags.write(CPU_NAME);
        attributes.tags.writeBytes(terminated(cpu.name()));
        attributes.put(CPU_ARCH, mve ? 21 : 10); // Armv8.1-M Mainline, or Armv7
        attributes.put(CPU_ARCH_PROFILE, mve ? 'M' : 'A');
        attributes.put(THUMB_ISA_USE, mve ? 3 : 2); // as the architecture has it, or Thumb-2
        attributes.put(FP_ARCH, mve ? 8 : 5); // Armv8's with 16 D registers, or VFPv4
        attributes.put(ADVANCED_SIMD_ARCH, mve ? 0 : 2); // NEON with FMA
        attributes.put(ABI_PCS_RO_DATA, 1); // relative to the PC
        attributes.put(ABI_FP_DENORMAL, 1); // the caller must not have turned on flush-to-zero
        attributes.put(ABI_FP_NUMBER_MODEL, 3); // IEEE 754
        attributes.put(ABI_ALIGN_NEEDED, 1); // this and the next: a stack aligned to 8 bytes
        attributes.put(ABI_ALIGN_PRESERVED, 1);
        attributes.put(ABI_VFP_ARGS, 1); // hard float
        attributes.put(CPU_UNALIGNED_ACCESS, 1);
        attributes.put(DIV_USE, mve ? 0 : 2); // an extension to Armv7-A
        attributes.put(MVE_ARCH, mve ? 2 : 0); // with floating point
        return attributes.section();
    }

    /** Every tag and value here is below 128, and so is its own LEB128 form. Zero is each tag's default. */
    private void put(int tag, int value) {
        if (value != 0) {
            tags.write(tag);
            tags.write(value);
        }
    }

    private byte[] section() {
        byte[] vendor = terminated("aeabi");
        int fileSize = 1 + Integer.BYTES + tags.size();
        int vendorSize = Integer.BYTES + vendor.length + fileSize;
        return ByteBuffer.allocate(1 + vendorSize)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) 'A')
                .putInt(vendorSize)
                .put(vendor)
                .put((byte) FILE)
                .putInt(fileSize)
                .put(tags.toByteArray())
                .array();
    }

    static byte[] terminated(String text) {
        return (text + '\0').getBytes(StandardCharsets.US_ASCII);
    }
}
