package dev.weft.plugin.compiler.tables;

import static java.util.stream.Collectors.toSet;
import static jdk.graal.compiler.bytecode.Bytecodes.*;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import jdk.graal.compiler.bytecode.BytecodeLookupSwitch;
import jdk.graal.compiler.bytecode.BytecodeStream;
import jdk.graal.compiler.bytecode.BytecodeSwitch;
import jdk.graal.compiler.bytecode.BytecodeTableSwitch;
import jdk.vm.ci.meta.ConstantPool;
import jdk.vm.ci.meta.ExceptionHandler;
import jdk.vm.ci.meta.JavaField;
import jdk.vm.ci.meta.JavaMethod;
import jdk.vm.ci.meta.JavaType;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** Follows arrays through one call of a method, and on into its callees, and records their uses. */
final class ArrayFlow {
    private static final int MAX_CALL_DEPTH = 6;

    private final ResolvedJavaMethod method;
    private final ConstantPool pool;
    private final BytecodeStream at;
    private final TableUses uses;
    /** The first method, and then the position of each call that led here. */
    private final List<Object> path;

    private final boolean initializing;
    private final Map<Integer, Frame> frames = new HashMap<>();
    private final BitSet pending = new BitSet();
    private final Set<ArrayRef> returned = new HashSet<>();

    private ArrayFlow(ResolvedJavaMethod method, TableUses uses, List<Object> path, boolean initializing) {
        this.method = method;
        this.pool = method.getConstantPool();
        this.at = new BytecodeStream(method.getCode());
        this.uses = uses;
        this.path = path;
        this.initializing = initializing;
    }

    /** Follows a method that anybody may call. */
    static void followFrom(ResolvedJavaMethod method, TableUses uses) {
        uses.escape(new ArrayFlow(method, uses, List.of(method), uses.isInitializer(method)).run(List.of()));
    }

    private Set<ArrayRef> run(List<Set<ArrayRef>> arguments) {
        uses.read(method);
        ExceptionHandler[] handlers = method.getExceptionHandlers();
        reach(0, Frame.onEntry(method.getMaxLocals(), arguments));
        while (!pending.isEmpty() && uses.takeStep()) {
            int bci = pending.nextSetBit(0);
            pending.clear(bci);
            at.setBCI(bci);
            Frame frame = Objects.requireNonNull(frames.get(bci)).copy();
            for (ExceptionHandler handler : handlers) {
                if (handler.getStartBCI() <= bci && bci < handler.getEndBCI()) {
                    reach(handler.getHandlerBCI(), frame.caught());
                }
            }
            execute(at.currentBC(), frame);
            successors(at.currentBC()).forEach(next -> reach(next, frame));
        }
        return returned;
    }

    private void reach(int bci, Frame frame) {
        Frame known = frames.putIfAbsent(bci, frame.copy());
        if (known == null || known.absorb(frame)) {
            pending.set(bci);
        }
    }

    private List<Integer> successors(int opcode) {
        return switch (opcode) {
            case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN, RETURN, ATHROW -> List.of();
            case GOTO, GOTO_W -> List.of(at.readBranchDest());
            case TABLESWITCH -> targets(new BytecodeTableSwitch(at, at.currentBCI()));
            case LOOKUPSWITCH -> targets(new BytecodeLookupSwitch(at, at.currentBCI()));
            default -> isBranch(opcode) ? List.of(at.readBranchDest(), at.nextBCI()) : List.of(at.nextBCI());
        };
    }

    private static List<Integer> targets(BytecodeSwitch cases) {
        List<Integer> targets = new ArrayList<>(List.of(cases.defaultTarget()));
        for (int i = 0; i < cases.numberOfCases(); i++) {
            targets.add(cases.targetAt(i));
        }
        return targets;
    }

    private void execute(int opcode, Frame frame) {
        switch (opcode) {
            case ACONST_NULL -> frame.push(Set.of());
            case ALOAD -> frame.push(frame.local(at.readLocalIndex()));
            case ALOAD_0, ALOAD_1, ALOAD_2, ALOAD_3 -> frame.push(frame.local(opcode - ALOAD_0));
            case ASTORE -> frame.setLocal(at.readLocalIndex(), frame.pop());
            case ASTORE_0, ASTORE_1, ASTORE_2, ASTORE_3 -> frame.setLocal(opcode - ASTORE_0, frame.pop());
            case DUP, DUP_X1, DUP_X2 -> frame.duplicate(1, opcode - DUP);
            case DUP2, DUP2_X1, DUP2_X2 -> frame.duplicate(2, opcode - DUP2);
            case SWAP -> frame.pop(2).reversed().forEach(frame::push);
            case NEWARRAY -> allocate(frame, 1, 1);
            case ANEWARRAY -> {
                int ofRows = ArrayRef.dimensionsOf(pool.lookupType(at.readCPI(), opcode));
                allocate(frame, 1, ofRows == 0 ? 0 : ofRows + 1);
            }
            case MULTIANEWARRAY ->
                allocate(
                        frame,
                        at.readUByte(at.currentBCI() + 3),
                        ArrayRef.dimensionsOf(pool.lookupType(at.readCPI(), opcode)));
            case AALOAD -> frame.push(rowsOf(frame.pop(2).getFirst()));
            case IALOAD, LALOAD, FALOAD, DALOAD, BALOAD, CALOAD, SALOAD -> {
                frame.pop(2);
                frame.adjust(2 + stackEffectOf(opcode));
            }
            case ARRAYLENGTH, INSTANCEOF -> {
                frame.pop();
                frame.adjust(1);
            }
            case AASTORE -> {
                List<Set<ArrayRef>> operands = frame.pop(3);
                write(operands.getFirst());
                uses.join(operands.getFirst(), operands.getLast());
            }
            case IASTORE, LASTORE, FASTORE, DASTORE, BASTORE, CASTORE, SASTORE ->
                write(frame.pop(-stackEffectOf(opcode)).getFirst());
            case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD -> accessField(opcode, frame);
            case INVOKESTATIC, INVOKESPECIAL, INVOKEVIRTUAL, INVOKEINTERFACE, INVOKEDYNAMIC -> invoke(opcode, frame);
            case ARETURN -> returned.addAll(frame.pop());
            case JSR, JSR_W, RET -> uses.giveUp();
            // The rest compute with primitives, or only look at a reference.
            default -> frame.adjust(stackEffectOf(opcode));
        }
    }

    private void allocate(Frame frame, int lengths, int dimensions) {
        frame.pop(lengths);
        frame.push(uses.allocate(here(), dimensions));
    }

    private void write(Set<ArrayRef> arrays) {
        if (!initializing) {
            uses.writeLate(arrays);
        }
    }

    private void accessField(int opcode, Frame frame) {
        JavaField field = pool.lookupField(at.readCPI(), method, opcode);
        Set<ArrayRef> contents = uses.contentsOf(field);
        int slots = field.getJavaKind().getSlotCount();
        if (opcode == PUTSTATIC || opcode == PUTFIELD) {
            // Another array in an instance field changes no elements, and the proof looks at each such array.
            if (opcode == PUTSTATIC) {
                write(contents);
            }
            uses.join(contents, frame.pop(slots).getFirst());
        }
        if (opcode == GETFIELD || opcode == PUTFIELD) {
            frame.pop();
        }
        if (opcode == GETSTATIC || opcode == GETFIELD) {
            frame.push(contents);
            frame.adjust(slots - 1);
        }
    }

    private void invoke(int opcode, Frame frame) {
        int index = opcode == INVOKEDYNAMIC ? at.readCPI4() : at.readCPI();
        JavaMethod callee = pool.lookupMethod(index, opcode, method);
        boolean hasReceiver = opcode != INVOKESTATIC && opcode != INVOKEDYNAMIC;
        boolean adapted = false;
        if (callee instanceof ResolvedJavaMethod resolved) {
            // HotSpot links a dynamic call to an adapter, which takes one more argument.
            hasReceiver = resolved.hasReceiver();
            adapted = pool.lookupAppendix(index, opcode) != null;
            frame.adjust(adapted ? 1 : 0);
        }
        int slots = hasReceiver ? 1 : 0;
        for (int i = 0; i < callee.getSignature().getParameterCount(false); i++) {
            slots += callee.getSignature().getParameterKind(i).getSlotCount();
        }
        List<Set<ArrayRef>> arguments = frame.pop(slots);
        Set<ArrayRef> result = adapted ? callUnseen(arguments) : call(callee, arguments);
        int resultSlots = callee.getSignature().getReturnKind().getSlotCount();
        frame.push(result);
        frame.adjust(resultSlots - 1);
    }

    private Set<ArrayRef> call(JavaMethod callee, List<Set<ArrayRef>> arguments) {
        JavaType holder = callee.getDeclaringClass();
        String owner = holder.isArray() ? "java.lang.Object" : holder.toJavaName();
        return switch (owner + "#" + callee.getName()) {
            case "java.lang.System#arraycopy" -> {
                write(arguments.get(2));
                uses.join(withRows(arguments.getFirst()), withRows(arguments.get(2)));
                yield ArrayRef.UNKNOWN;
            }
            case "java.lang.Object#clone" -> copyOf(arguments.getFirst());
            case "java.lang.String#toCharArray" -> uses.allocate(here(), 1);
            // The encoder sees the result, so a charset that the program may have written lets it escape.
            case "java.lang.String#getBytes" ->
                arguments.size() == 1
                                || (arguments.size() == 2 && arguments.getLast().isEmpty())
                        ? uses.allocate(here(), 1)
                        : callUnseen(arguments);
            default ->
                callee instanceof ResolvedJavaMethod resolved && isWorthFollowing(resolved, arguments)
                        ? new ArrayFlow(resolved, uses, here(), initializing).run(arguments)
                        : callUnseen(arguments);
        };
    }

    private boolean isWorthFollowing(ResolvedJavaMethod callee, List<Set<ArrayRef>> arguments) {
        boolean mayMakeTable =
                initializing && ArrayRef.dimensionsOf(callee.getSignature().getReturnType(null)) > 0;
        return (mayMakeTable || !arguments.stream().allMatch(ArrayRef.UNKNOWN::containsAll))
                && path.size() <= MAX_CALL_DEPTH
                && callee.canBeStaticallyBound()
                && callee.getCode() != null;
    }

    private Set<ArrayRef> callUnseen(List<Set<ArrayRef>> arguments) {
        arguments.forEach(uses::escape);
        return ArrayRef.UNKNOWN;
    }

    /** The clone of a jagged array shares its rows, so it counts as the same array. */
    private Set<ArrayRef> copyOf(Set<ArrayRef> arrays) {
        Set<ArrayRef> copies = new HashSet<>(withRows(arrays));
        if (copies.size() < arrays.size()) {
            copies.addAll(uses.allocateClone(here(), arrays));
        }
        return copies;
    }

    private List<Object> here() {
        List<Object> site = new ArrayList<>(path);
        site.add(at.currentBCI());
        return site;
    }

    private static Set<ArrayRef> rowsOf(Set<ArrayRef> arrays) {
        return arrays.stream().map(ArrayRef::row).collect(toSet());
    }

    private static Set<ArrayRef> withRows(Set<ArrayRef> arrays) {
        return arrays.stream().filter(ArrayRef::hasRows).collect(toSet());
    }
}
