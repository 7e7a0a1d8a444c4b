package dev.weft.plugin.agent.report;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Percentage;
import jdk.jfr.StackTrace;

/** A decision in Flight Recorder. */
@Name("dev.weft.Decision")
@Label("Weft Decision")
@Description("Weft optimized a loop, declined it, or failed on it")
@Category("Weft")
@StackTrace(false)
final class DecisionEvent extends Event {
    @Label("Method")
    String method = "";

    @Label("Line")
    int line;

    @Label("Outcome")
    String outcome = "";

    @Label("Passes or Reason")
    String detail = "";

    @Label("Share of the Program's Time")
    @Percentage
    double share;

    @Label("Measured Speed-up")
    double measuredSpeedUp;

    static void emit(Decision decision) {
        DecisionEvent event = new DecisionEvent();
        event.method = decision.method();
        event.line = decision.line();
        event.outcome = decision.outcome();
        event.detail = decision.detail();
        event.share = decision.share().orElse(Double.NaN);
        event.measuredSpeedUp = decision.measuredSpeedUp().orElse(Double.NaN);
        event.commit();
    }
}
