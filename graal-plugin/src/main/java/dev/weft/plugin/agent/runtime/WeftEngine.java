package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.bridge.IterationCounter;
import dev.weft.plugin.agent.hotspot.ArchivedLambdas;
import dev.weft.plugin.agent.hotspot.Subtypes;
import dev.weft.plugin.agent.loading.CompilerHost;
import dev.weft.plugin.agent.options.BadOptionException;
import dev.weft.plugin.agent.options.Options;
import dev.weft.plugin.agent.report.Escape;
import dev.weft.plugin.agent.report.Reporter;
import dev.weft.plugin.boot.Agent;
import dev.weft.plugin.boot.Engine;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Executable;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Starts the runtime. The application waits for this, so it only checks the options and starts a thread. */
public final class WeftEngine implements Engine {
    private volatile @Nullable OnDemand onDemand;

    @Override
    public void start(Instrumentation instrumentation) {
        Properties properties = (Properties) System.getProperties().clone();
        Options options;
        try {
            options = Options.parse(properties);
        } catch (BadOptionException e) {
            System.err.println("weft: " + Escape.printable(String.valueOf(e.getMessage())));
            System.exit(1);
            return;
        }

        Optional<String> obstacle = Environment.isSuspect(options) ? Environment.obstacle(options) : Optional.empty();
        if (obstacle.isPresent()) {
            Agent.stepAside(obstacle.get());
            return;
        }
        if (Environment.isTopTier()) {
            return; // Graal's compiler threads do the rest.
        }
        ArchivedLambdas.avoidWhereUnsafe();
        Subtypes.findWith(instrumentation);
        Reporter reporter = new Reporter(options, System.err);
        Installer installer = new Installer(new CompilerHost(properties), reporter);
        onDemand = new OnDemand(installer, reporter);
        if (options.auto()) {
            startDaemon(new Watcher(instrumentation, options, installer));
        }
    }

    /** The thread goes in the JVM's own group, where a program that counts or interrupts its threads will not meet it. */
    private static void startDaemon(Runnable task) {
        Thread thread = new Thread(Thread.currentThread().getThreadGroup().getParent(), task, "Weft", 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(WeftEngine.class.getClassLoader());
        thread.start();
    }

    @Override
    public String optimize(Executable method) {
        return onDemand().optimize(method);
    }

    @Override
    public boolean isInstalled(Executable method) {
        onDemand();
        return InstalledCode.isCurrent(method);
    }

    @Override
    public long vectorIterations() {
        onDemand();
        return IterationCounter.read();
    }

    private OnDemand onDemand() {
        OnDemand started = onDemand;
        if (started == null) {
            throw new IllegalStateException("Weft is off in this JVM; it said why on standard error");
        }
        return started;
    }
}
