package perftest.run;

import java.util.Map;
import perftest.analysis.TrialSource;
import perftest.plan.TestPlan;
import perftest.platform.cpu.CpuList;
import perftest.result.Observer;

/** A connection to a server, which the implementation may also start. */
public interface ServerConnection {
    /** Returns the description of the server's machine. */
    Map<String, String> connect();

    /** Returns the CPUs that the connected server can pin threads to. */
    CpuList getPermittedCpus();

    /** Sets up a test that needs the server or has {@code --jvm}. */
    TrialSource open(TestPlan plan, Observer listener);

    boolean isServerStopping();

    /** Closes the connection without waiting for the server. */
    void abort();

    /** Does nothing if there is no connection. */
    void disconnect();
}
