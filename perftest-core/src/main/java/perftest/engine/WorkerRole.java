package perftest.engine;

import perftest.measure.Throughput;

/** The initiator's or the responder's use of a worker. */
interface WorkerRole {
    Worker getWorker();

    /** The iterations since the test began, and any latencies since the round began. Any thread may call this. */
    Throughput readCounters();
}
