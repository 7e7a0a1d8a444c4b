package dev.weft.tests.vm;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.ArrayReference;
import com.sun.jdi.Bootstrap;
import com.sun.jdi.StackFrame;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.ExceptionEvent;
import com.sun.jdi.request.ExceptionRequest;
import dev.weft.tests.harness.Jit;
import dev.weft.tests.harness.Jvm;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A debugger that stops in Weft's code finds what it would in the interpreter. */
class DebuggerTest {
    private static final long PATIENCE_MILLIS = 120_000;

    @Test
    void seesCaughtExceptionsAndDeadVariablesAndCanRestartAFrame() throws Exception {
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
                .filter(each -> each.name().equals("com.sun.jdi.SocketListen"))
                .findFirst()
                .orElseThrow();
        var settings = connector.defaultArguments();
        settings.get("localAddress").setValue("127.0.0.1");
        settings.get("timeout").setValue(Long.toString(PATIENCE_MILLIS));
        String agent = "-agentlib:jdwp=transport=dt_socket,address=" + connector.startListening(settings);
        var output = CompletableFuture.supplyAsync(
                () -> Jvm.host().onRequest().with(agent).run(Program.class));
        VirtualMachine vm = connector.accept(settings);
        connector.stopListening(settings);
        try {
            ExceptionRequest caught = vm.eventRequestManager().createExceptionRequest(null, true, false);
            caught.addClassFilter(Program.class.getName());
            caught.enable();
            assertThat(nextException(vm).location().method().name()).isEqualTo("brighten");
            vm.resume();

            ThreadReference thread = nextException(vm).thread();
            StackFrame frame = thread.frame(1);
            assertThat(frame.location().method().name()).isEqualTo("brighten");
            assertThat(frame.getArgumentValues())
                    .doesNotContainNull()
                    .element(2)
                    .hasToString("7");
            ArrayReference temporary = (ArrayReference) frame.getValue(frame.visibleVariableByName("temporary"));
            assertThat(temporary.getValue(0)).hasToString("8");
            caught.disable();
            thread.popFrames(frame);
        } finally {
            vm.dispose();
        }
        assertThat(output.get().lines()).containsExactly("entered 2 times, and gave 8");
    }

    private static ExceptionEvent nextException(VirtualMachine vm) throws InterruptedException {
        while (true) {
            EventSet events = vm.eventQueue().remove(PATIENCE_MILLIS);
            if (events.eventIterator().nextEvent() instanceof ExceptionEvent exception) {
                return exception;
            }
            events.resume();
        }
    }

    static final class Program {
        private static boolean stops;
        private static int entries;

        private Program() {}

        static int brighten(byte[] in, byte[] out, int gain, boolean throwsAndCatches) {
            entries++;
            for (int i = 0; i < out.length; i++) {
                int sum = in[3 * i] + gain;
                out[i] = (byte) sum;
            }
            int[] temporary = {gain + 1};
            int result = temporary[0];
            try {
                if (throwsAndCatches) {
                    throw new IllegalStateException();
                }
            } catch (RuntimeException e) {
                return -1;
            }
            stop();
            return result;
        }

        /** Stays a call, because it is never compiled. */
        static void stop() {
            try {
                if (stops) {
                    throw new IllegalStateException();
                }
            } catch (RuntimeException e) {
                stops = false;
            }
        }

        public static void main(String[] args) {
            byte[] in = new byte[3 * 4096];
            byte[] out = new byte[4096];
            Jit.keepInterpreted(Program.class, "stop");
            Runnable quiet = () -> brighten(in, out, 7, false);
            Jit.optimize(Program.class, "brighten", quiet);
            Jit.runVectorized(() -> brighten(in, out, 7, true));
            Jit.optimize(Program.class, "brighten", quiet);
            stops = true;
            entries = 0;
            int[] result = new int[1];
            Jit.runVectorized(() -> result[0] = brighten(in, out, 7, false));
            System.out.println("entered " + entries + " times, and gave " + result[0]);
        }
    }
}
