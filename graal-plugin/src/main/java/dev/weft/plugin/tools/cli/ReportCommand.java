package dev.weft.plugin.tools.cli;

import dev.weft.plugin.tools.report.ReportFile;
import dev.weft.plugin.tools.report.Summary;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "report", description = "Sums up reports: the hottest methods, and what the whole program gains.")
final class ReportCommand implements Runnable {
    private static final int METHODS_ON_A_SCREEN = 10;

    @Option(names = "--all", description = "Lists every method, not only the ten hottest.")
    boolean all;

    @Parameters(arity = "1..*", paramLabel = "FILE", description = "What a JVM wrote with -Dweft.report=FILE.")
    List<String> names = new ArrayList<>();

    @Override
    public void run() {
        List<ReportFile> files = names.stream().map(ReportFile::read).toList();
        files.forEach(file -> file.warnings().forEach(WeftCommand::warn));
        new Summary(files).lines(all ? Integer.MAX_VALUE : METHODS_ON_A_SCREEN).forEach(System.out::println);
    }
}
