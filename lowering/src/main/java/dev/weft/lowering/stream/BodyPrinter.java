package dev.weft.lowering.stream;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Fold;
import dev.weft.lowering.carried.Result.Last;
import dev.weft.lowering.carried.Result.Leader;
import dev.weft.lowering.carried.Result.Polynomial;
import dev.weft.lowering.carried.Result.Position;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.carried.Result.Reduction;
import dev.weft.lowering.carried.Result.SumOfSums;
import dev.weft.lowering.carried.Result.Term;
import dev.weft.lowering.carried.Result.Total;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Printer;
import dev.weft.lowering.ir.Stream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The text form of a body. {@code s1[4]} is the member at byte 4 of stream 1. */
public final class BodyPrinter {
    private BodyPrinter() {}

    /** What the vector unit does. */
    public static String print(Body body) {
        Printer printer = new Printer(body.origin(), body.roots());
        printer.tableChecks(body.tableChecks());
        body.nest()
                .loops()
                .forEach(inner -> printer.line(printer.text(inner.round()) + " < " + printer.text(inner.count())));
        body.nest().checks().forEach(check -> printer.line("leave unless scalar " + printer.text(check.condition())));
        body.laneGuards().forEach(guard -> printer.line("leave unless " + printer.text(guard)));
        for (Body.Store store : body.stores()) {
            printer.line("%ss%d[%d] = %s%s"
                    .formatted(
                            body.streams().get(store.stream()).isPacked() ? "packed " : "",
                            store.stream(),
                            store.offset(),
                            printer.text(store.value()),
                            printer.where(store.mask())));
        }
        for (Result result : body.results()) {
            printer.line(
                    switch (result) {
                        case Reduction reduction ->
                            reduction.op().name().toLowerCase(Locale.ROOT) + " of " + printer.text(reduction.term());
                        case Total total ->
                            total.op().name().toLowerCase(Locale.ROOT) + " of "
                                    + total.terms().stream().map(printer::text).toList();
                        case Last last -> "last of " + printer.text(last.term());
                        case Polynomial sum ->
                            "polynomial in %d of %s".formatted(sum.factor(), text(sum.terms(), printer));
                        case SumOfSums sums ->
                            "sum of %d * result%d + %s"
                                    .formatted(
                                            sums.weight(),
                                            body.results().indexOf(sums.sum()),
                                            text(sums.terms(), printer));
                        case Leader leader ->
                            "%s %s of %s"
                                    .formatted(
                                            leader.yieldsToTies() ? "last" : "first",
                                            leader.op().name().toLowerCase(Locale.ROOT),
                                            leader.candidates().stream()
                                                    .map(each ->
                                                            printer.text(each.key()) + printer.where(each.enters()))
                                                    .collect(Collectors.joining(", ")));
                        case Fold fold ->
                            "fold of "
                                    + fold.bytes().stream().map(printer::text).collect(Collectors.joining(", "));
                        case Result.UpperHalf half ->
                            "upper half of result" + body.results().indexOf(half.fold());
                        case Position position ->
                            "position of result" + body.results().indexOf(position.leader());
                        case Recurrence each -> printer.text(each.value()) + " = " + printer.text(each.next());
                    });
        }
        return printer.toString();
    }

    private static String text(List<Term> terms, Printer printer) {
        return terms.isEmpty()
                ? "0"
                : terms.stream()
                        .map(term -> term.weight() + " * " + printer.text(term.node()))
                        .collect(Collectors.joining(" + "));
    }

    /** What the scalar code before and after it does. */
    public static String printEntry(Body body) {
        Entry entry = body.entry();
        List<Node> roots = new ArrayList<>(entry.roots());
        roots.addAll(body.resume());
        Printer printer = new Printer(body.origin(), roots);
        Consumer<Node> check = condition -> printer.line("check " + printer.text(condition));
        entry.tripChecks().forEach(check);
        printer.line("trips " + printer.text(entry.trips()));
        entry.safetyChecks().forEach(check);
        printer.line("safe trips " + printer.text(entry.safeTrips()));
        entry.overlapChecks().forEach(check);
        for (int i = 0; i < body.streams().size(); i++) {
            Stream stream = body.streams().get(i);
            printer.line("s%d = %s from %s, stride %d, extent %d"
                    .formatted(
                            i,
                            printer.text(stream.memory()),
                            printer.text(stream.start()),
                            stream.stride(),
                            stream.extent()));
        }
        body.resume().forEach(value -> printer.line("resume " + printer.text(value)));
        return printer.toString();
    }
}
