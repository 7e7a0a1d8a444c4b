package dev.weft.plugin.agent.screen;

import java.lang.classfile.Opcode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One bytecode of a loaded method. The class-file API cannot read these: JVMCI gives code without a class file.
 *
 * @param poolIndex JVMCI's index of the method or field that it names
 * @param targets where a branch or switch may jump, with a switch's default last
 */
record Instruction(int bci, Opcode opcode, int poolIndex, List<Integer> targets) {
    private static final int WIDE = 0xc4;
    private static final Opcode[] OPCODES = new Opcode[1 << 9];

    static {
        for (Opcode opcode : Opcode.values()) {
            OPCODES[(opcode.isWide() ? 0x100 : 0) | (opcode.bytecode() & 0xff)] = opcode;
        }
    }

    static List<Instruction> decode(byte[] bytes) {
        ByteBuffer code = ByteBuffer.wrap(bytes);
        List<Instruction> instructions = new ArrayList<>();
        while (code.hasRemaining()) {
            int bci = code.position();
            int first = code.get() & 0xff;
            Opcode opcode = OPCODES[first == WIDE ? 0x100 | (code.get() & 0xff) : first];
            boolean namesMember = opcode.kind() == Opcode.Kind.INVOKE || opcode.kind() == Opcode.Kind.FIELD_ACCESS;
            int poolIndex = namesMember ? code.getChar() : 0;
            List<Integer> targets =
                    switch (opcode.kind()) {
                        case BRANCH -> List.of(bci + (opcode == Opcode.GOTO_W ? code.getInt() : code.getShort()));
                        case TABLE_SWITCH, LOOKUP_SWITCH -> switchTargets(code, bci, opcode);
                        default -> List.of();
                    };
            if (opcode.sizeIfFixed() > 0) {
                code.position(bci + opcode.sizeIfFixed());
            }
            instructions.add(new Instruction(bci, opcode, poolIndex, targets));
        }
        return instructions;
    }

    private static List<Integer> switchTargets(ByteBuffer code, int bci, Opcode opcode) {
        code.position((bci + 4) & -4);
        int fallback = code.getInt();
        int lowOrCount = code.getInt();
        int cases = opcode == Opcode.TABLESWITCH ? code.getInt() - lowOrCount + 1 : lowOrCount;
        List<Integer> targets = new ArrayList<>();
        for (int i = 0; i < cases; i++) {
            if (opcode == Opcode.LOOKUPSWITCH) {
                code.position(code.position() + Integer.BYTES);
            }
            targets.add(bci + code.getInt());
        }
        targets.add(bci + fallback);
        return targets;
    }

    boolean touchesElement() {
        return opcode.kind() == Opcode.Kind.ARRAY_LOAD || opcode.kind() == Opcode.Kind.ARRAY_STORE;
    }

    boolean leavesMethod() {
        return opcode.kind() == Opcode.Kind.RETURN || opcode == Opcode.ATHROW;
    }

    boolean isConditional() {
        return opcode.kind() == Opcode.Kind.BRANCH && opcode != Opcode.GOTO && opcode != Opcode.GOTO_W;
    }
}
