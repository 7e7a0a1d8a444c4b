package dev.weft.tests.generated;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a program's loop body uses, collected while it is written, so that nothing else gets declared. */
final class Scope {
    private final Map<String, String> parameters = new LinkedHashMap<>();
    private final Map<String, String> members = new LinkedHashMap<>();
    private final Map<Term, String> accumulators = new LinkedHashMap<>();
    private final List<Term> locals = new ArrayList<>();
    private int nextLocal;

    /** Declares a parameter unless it exists, and returns its name. */
    String parameter(String annotatedType, String name) {
        parameters.putIfAbsent(name, annotatedType + " " + name);
        return name;
    }

    /** Declares a field or method of the class unless it exists, and returns its name. */
    String member(String name, String declaration) {
        members.putIfAbsent(name, declaration);
        return name;
    }

    /** A variable that is declared before the loop and is part of the result. */
    Term accumulator(Term variable, String initial) {
        accumulators.putIfAbsent(variable, initial);
        return variable;
    }

    Term newLocal(Primitive type) {
        locals.add(new Term("v" + nextLocal++, type));
        return locals.getLast();
    }

    List<Term> locals() {
        return List.copyOf(locals);
    }

    /** Ends a block, which began when this many locals were visible. */
    void keepLocals(int count) {
        locals.subList(count, locals.size()).clear();
    }

    List<String> parameters() {
        return List.copyOf(parameters.values());
    }

    List<String> members() {
        return List.copyOf(members.values());
    }

    Map<Term, String> accumulators() {
        return accumulators;
    }
}
