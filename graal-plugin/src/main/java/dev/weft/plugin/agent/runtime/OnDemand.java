package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.bridge.Attempt;
import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.agent.hotspot.JvmciInternals;
import dev.weft.plugin.agent.report.Decision;
import dev.weft.plugin.agent.report.Reporter;
import dev.weft.plugin.agent.screen.Screen;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Executable;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;

/** Compiles the methods that a test asks for. Nothing watches this code: once it is thrown away, it stays away. */
final class OnDemand {
    private final Installer installer;
    private final Reporter reporter;

    OnDemand(Installer installer, Reporter reporter) {
        this.installer = installer;
        this.reporter = reporter;
    }

    String optimize(Executable executable) {
        HotSpotResolvedJavaMethod method = Jvmci.method(executable);
        method.getDeclaringClass().initialize();
        if (!method.hasBytecodes()) {
            throw new IllegalArgumentException(executable + " has no bytecode");
        }
        Screen.Verdict screened = Screen.examine(method);
        Attempt attempt = installer.installNow(method);
        if (attempt instanceof Attempt.Installed installed) {
            JvmciInternals.setDontInline(method, true);
            InstalledCode.remember(installed);
        }
        StringWriter text = new StringWriter();
        PrintWriter lines = new PrintWriter(text);
        for (Decision decision : attempt.decisions()) {
            reporter.report(decision);
            lines.println(decision.text());
        }
        if (attempt instanceof Attempt.Installed && screened instanceof Screen.Rejected rejected) {
            lines.println("note: the screen would not have nominated it: " + rejected.reason());
        }
        if (attempt instanceof Attempt.Failed failed) {
            failed.cause().printStackTrace(lines);
        }
        return text.toString();
    }
}
