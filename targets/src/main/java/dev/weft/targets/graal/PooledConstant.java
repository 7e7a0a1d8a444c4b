package dev.weft.targets.graal;

import dev.weft.lowering.machine.Bytes;
import java.nio.ByteBuffer;
import jdk.graal.compiler.asm.AbstractAddress;
import jdk.graal.compiler.lir.asm.CompilationResultBuilder;
import jdk.vm.ci.meta.SerializableConstant;

/** A vector in a method's data section. Graal keeps one copy of equal ones, so a kernel's stages share their cache lines. */
public record PooledConstant(Bytes bytes) implements SerializableConstant {
    /** The address by which the next instruction reaches it. */
    public AbstractAddress reference(CompilationResultBuilder crb) {
        return crb.recordDataReferenceInCode(this, crb.dataBuilder.ensureValidDataAlignment(bytes.size()));
    }

    @Override
    public int getSerializedSize() {
        return bytes.size();
    }

    @Override
    public void serialize(ByteBuffer buffer) {
        buffer.put(bytes.toArray());
    }

    @Override
    public boolean isDefaultForKind() {
        return false;
    }

    @Override
    public String toValueString() {
        return bytes.toString();
    }
}
