package dev.weft.plugin.tools.cli;

import dev.weft.plugin.agent.options.BadOptionException;
import dev.weft.plugin.agent.options.Spelling;
import dev.weft.plugin.agent.report.Decisions;
import dev.weft.plugin.agent.report.Escape;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The root of the command line. Every fault ends as one line on standard error. */
@Command(
        name = "weft",
        description = "Runs unmodified Java loops on the CPU's vector and crypto instructions.",
        versionProvider = Version.class,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            AotCommand.class,
            DemoCommand.class,
            DoctorCommand.class,
            ExplainCommand.class,
            ReportCommand.class,
            TopTierOptionsCommand.class
        },
        footer = {
            "  flag     Prints the JVM flag that turns Weft on. With --top-tier, Graal",
            "             replaces C2 and runs Weft's phases.",
            "  java     Runs JDK 25 with that flag."
        })
public final class WeftCommand {
    private static final int FAILURE = 1;
    private static final int BAD_USAGE = 2;

    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    @CommandLine.Option(names = "--version", versionHelp = true, description = "Shows Weft's version.")
    boolean version;

    private final Path lib;

    private WeftCommand(Path lib) {
        this.lib = lib;
    }

    /** Runs a command with the jars in a directory, and gives its exit status. */
    public static int run(File lib, String[] arguments) {
        try {
            return execute(lib, arguments);
        } catch (Error fault) { // Picocli handles only exceptions.
            return complain(Decisions.describe(fault), FAILURE);
        }
    }

    private static int execute(File lib, String[] arguments) {
        return new CommandLine(new WeftCommand(lib.toPath()))
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((fault, _) -> complain(describe(fault), BAD_USAGE))
                .setExecutionExceptionHandler((fault, _, _) -> fault instanceof BadOptionException
                        ? complain(Objects.requireNonNull(fault.getMessage()), BAD_USAGE)
                        : complain(Decisions.describe(fault), FAILURE))
                .execute(asksForHelp(arguments) ? new String[] {"--help"} : arguments);
    }

    private static boolean asksForHelp(String[] arguments) {
        return arguments.length == 0 || List.of(arguments).equals(List.of("help"));
    }

    Path lib() {
        return lib;
    }

    private static String describe(ParameterException fault) {
        CommandLine command = fault.getCommandLine();
        if (fault instanceof UnmatchedArgumentException unmatched) {
            String typed = unmatched.getUnmatched().getFirst();
            if (unmatched.isUnknownOption()) {
                return "unknown option " + typed
                        + Spelling.suggest(
                                typed, command.getCommandSpec().optionsMap().keySet());
            }
            if (command.getParent() == null) {
                List<String> commands =
                        new ArrayList<>(command.getHelp().subcommands().keySet());
                commands.addAll(List.of("flag", "java"));
                return "unknown command '" + typed + "'" + Spelling.suggest(typed, commands);
            }
        }
        return fault.getMessage() + "; see `" + command.getCommandSpec().qualifiedName() + " --help`";
    }

    private static int complain(String message, int status) {
        warn(message);
        return status;
    }

    static void warn(String message) {
        System.err.println("weft: " + Escape.printable(message));
    }
}
