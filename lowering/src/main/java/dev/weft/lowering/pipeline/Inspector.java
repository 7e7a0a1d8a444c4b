package dev.weft.lowering.pipeline;

import dev.weft.lowering.Switches;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Printer;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.KernelPrinter;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.BodyPrinter;
import java.util.function.Supplier;

/** Looks at what each pass made: it prints that on request, and with assertions on it verifies it. */
record Inspector(Switches switches, Origin origin) {
    void after(String pass, Loop loop) {
        print(pass, () -> Printer.print(loop));
        assert Verifier.verify(loop, pass);
    }

    void after(String pass, Body body) {
        print(pass, () -> BodyPrinter.printEntry(body) + BodyPrinter.print(body));
        assert Verifier.verify(body, pass);
    }

    void after(String pass, Kernel kernel) {
        print(pass, () -> KernelPrinter.print(kernel, origin));
        assert KernelVerifier.verify(kernel, pass);
    }

    /** A pass that changed nothing needs no verifying. */
    void afterNoChange(String pass, Body body) {
        if (switches.printed().contains(pass)) {
            after(pass, body);
        }
    }

    private void print(String pass, Supplier<String> listing) {
        if (switches.printed().contains(pass)) {
            switches.out()
                    .accept("line %d after %s:\n%s"
                            .formatted(origin.line(), pass, listing.get().indent(4)));
        }
    }
}
