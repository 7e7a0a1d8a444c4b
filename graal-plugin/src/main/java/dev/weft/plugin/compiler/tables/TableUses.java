package dev.weft.plugin.compiler.tables;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.graal.compiler.bytecode.BytecodeStream;
import jdk.graal.compiler.bytecode.Bytecodes;
import jdk.vm.ci.meta.JavaField;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;

/**
 * What the code does with one table and with the arrays that may become part of it. Storing one array in another, or in
 * the table's field, joins the two in a group; to escape is to join the group of {@link ArrayRef#FOREIGN}.
 */
final class TableUses {
    /** The proof gives up after so many instructions. A literal table of 4096 entries takes 16,000. */
    private static final int BUDGET = 500_000;

    private final ResolvedJavaField field;
    private final ConstantTables others;
    private final ArrayRef table;
    private final Map<ResolvedJavaType, ResolvedJavaMethod> classesRead = new HashMap<>();
    private final Map<List<Object>, Integer> allocations = new HashMap<>();
    /** A union-find forest over the arrays' numbers. */
    private final Map<Integer, Integer> parents = new HashMap<>();

    private final Set<ArrayRef> writtenLate = new HashSet<>();
    /** For an instance field: the constant tables that its code names, and what each clone may have been made from. */
    private final Map<ArrayRef, ResolvedJavaField> constants = new HashMap<>();

    private final Map<ArrayRef, Set<ArrayRef>> clones = new HashMap<>();
    private int steps;

    TableUses(ResolvedJavaField field, ConstantTables others) {
        this.others = others;
        this.field = field;
        this.table = new ArrayRef(1, ArrayRef.dimensionsOf(field.getType()));
    }

    void read(ResolvedJavaMethod method) {
        if (method.hasBytecodes()) {
            classesRead.putIfAbsent(method.getDeclaringClass(), method);
        }
    }

    /** A redefinition replaces all the methods of a class, so one stands for the rest. */
    Collection<ResolvedJavaMethod> oneMethodOfEachClassRead() {
        return classesRead.values();
    }

    boolean isNamedIn(ResolvedJavaMethod method) {
        byte[] code = method.getCode();
        if (code == null) {
            return false;
        }
        for (var at = new BytecodeStream(code); at.currentBCI() < at.endBCI(); at.next()) {
            int opcode = at.currentBC();
            boolean mayName = field.isStatic()
                    ? opcode == Bytecodes.GETSTATIC || opcode == Bytecodes.PUTSTATIC
                    : opcode == Bytecodes.GETFIELD || opcode == Bytecodes.PUTFIELD;
            if (mayName
                    && contentsOf(method.getConstantPool().lookupField(at.readCPI(), method, opcode))
                            .contains(table)) {
                return true;
            }
        }
        return false;
    }

    boolean isInitializer(ResolvedJavaMethod method) {
        return field.isStatic()
                && method.isClassInitializer()
                && method.getDeclaringClass().equals(field.getDeclaringClass());
    }

    /** A standard charset is like null: it is no array, and keeps none. */
    Set<ArrayRef> contentsOf(JavaField other) {
        if (other.getDeclaringClass().getName().equals("Ljava/nio/charset/StandardCharsets;")) {
            return Set.of();
        }
        if (other instanceof ResolvedJavaField resolved) {
            return other.equals(field) ? Set.of(table) : constantIn(resolved);
        }
        return other.getName().equals(field.getName()) ? Set.of(table, ArrayRef.FOREIGN) : ArrayRef.UNKNOWN;
    }

    private Set<ArrayRef> constantIn(ResolvedJavaField other) {
        if (field.isStatic()
                || !other.getDeclaringClass().equals(field.getDeclaringClass())
                || !others.isConstant(other)) {
            return ArrayRef.UNKNOWN;
        }
        Set<ArrayRef> array = allocate(List.of(other), ArrayRef.dimensionsOf(other.getType()));
        array.forEach(each -> constants.put(each, other));
        return array;
    }

    /** The clone of a flat array. */
    Set<ArrayRef> allocateClone(List<Object> site, Set<ArrayRef> originals) {
        Set<ArrayRef> clone = allocate(site, 1);
        clone.forEach(each -> clones.computeIfAbsent(each, _ -> new HashSet<>()).addAll(originals));
        return clone;
    }

    /** The array that is allocated at the end of a chain of calls. */
    Set<ArrayRef> allocate(List<Object> site, int dimensions) {
        if (dimensions == 0) {
            return ArrayRef.UNKNOWN;
        }
        int number = allocations.computeIfAbsent(site, _ -> table.number() + 1 + allocations.size());
        return Set.of(new ArrayRef(number, dimensions));
    }

    void join(Set<ArrayRef> some, Set<ArrayRef> more) {
        for (ArrayRef one : some) {
            for (ArrayRef other : more) {
                int first = groupOf(one);
                int second = groupOf(other);
                if (first != second) {
                    parents.put(Math.max(first, second), Math.min(first, second));
                }
            }
        }
    }

    void escape(Set<ArrayRef> arrays) {
        join(arrays, ArrayRef.UNKNOWN);
    }

    /** Records a write that may happen after the class initializer. */
    void writeLate(Set<ArrayRef> arrays) {
        writtenLate.addAll(arrays);
    }

    void giveUp() {
        escape(Set.of(table));
    }

    /** Counts one instruction, and says whether the proof is still worth going on with. */
    boolean takeStep() {
        if (++steps > BUDGET) {
            giveUp();
        }
        return !hasEscaped();
    }

    /** The constant tables whose elements the field may hold, of which a static one is its own. None if that is unproved. */
    List<ResolvedJavaField> originals() {
        if (hasEscaped() || writtenLate.stream().anyMatch(array -> groupOf(array) == groupOf(table))) {
            return List.of();
        }
        if (field.isStatic()) {
            return List.of(field);
        }
        // An array that is no clone counts as made from something unknown.
        List<ArrayRef> originals = allocations.values().stream()
                .map(number -> new ArrayRef(number, 1))
                .filter(array -> groupOf(array) == groupOf(table))
                .flatMap(array -> clones.getOrDefault(array, ArrayRef.UNKNOWN).stream())
                .filter(original -> !original.equals(table))
                .distinct()
                .toList();
        return constants.keySet().containsAll(originals)
                ? originals.stream().map(constants::get).toList()
                : List.of();
    }

    private boolean hasEscaped() {
        return groupOf(table) == groupOf(ArrayRef.FOREIGN);
    }

    private int groupOf(ArrayRef array) {
        int number = array.number();
        for (Integer parent = parents.get(number); parent != null; parent = parents.get(number)) {
            number = parent;
        }
        return number;
    }
}
