package perftest.workload.hot;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import perftest.plan.FlowPlan;
import perftest.platform.jvm.hot.JitConstants;
import perftest.spec.Action;
import perftest.spec.Failure;
import perftest.spec.Role;
import perftest.spec.TrafficPattern;
import perftest.transport.MessageHeader;
import perftest.transport.hot.BufferedLink;
import perftest.workload.BufferRegion;
import perftest.workload.LoopSetup;
import perftest.workload.MessageKinds;

/**
 * Atomic operations on a word of the peer's memory, applied directly if it is mapped and by the peer otherwise.
 * Operation n changes the word from n to n + 1, so every fetched value and the final value can be verified.
 */
final class Atomics extends Operation {
    private final Action action;
    private final boolean is64Bit;
    private final long mask;
    private final boolean fetches;
    private final boolean sendsReplies;
    private final boolean pollsMemory;
    private final boolean notifiesPeer;
    private final BufferRegion word;
    private final boolean ownsWord;
    private final long remoteWord;
    private final boolean mapped;
    private final int requestBytes;
    private long fetched;

    private Atomics(LoopSetup setup, BufferedLink link) {
        super(link);
        FlowPlan flow = setup.flow();
        action = flow.action();
        is64Bit = flow.sizes().request().size() == Long.BYTES;
        mask = is64Bit ? -1L : 0xFFFF_FFFFL;
        fetches = action.fetches();
        sendsReplies = fetches && setup.role() == Role.RESPONDER;
        mapped = setup.route().mapped();
        boolean mappedPingPong = mapped && flow.pattern() == TrafficPattern.PING_PONG;

        notifiesPeer = mappedPingPong && JitConstants.SLEEPS;
        pollsMemory = mappedPingPong && !notifiesPeer;
        word = setup.receiveBuffer();
        ownsWord = flow.sendsPayload(setup.role().peer());
        remoteWord = setup.sharedBuffers().peerReceiveBuffer();
        requestBytes = action == Action.COMPARE_SWAP ? 2 * Long.BYTES : Long.BYTES;
    }

    static Operation create(LoopSetup setup, BufferedLink link) {
        return new Atomics(setup, link);
    }

    @Override
    void send() {
        long number = sent++;
        long operand = action == Action.ADD || action == Action.FETCH_ADD ? 1 : number + 1;
        if (mapped) {
            long old = apply(null, remoteWord, operand, number);
            if (fetches) {
                checkFetchedValue(old);
            } else if (notifiesPeer) {
                notifyPeer();
            }
        } else if (sendsReplies) {
            link.begin(MessageHeader.of(MessageKinds.DATA, 0, Long.BYTES));
            link.writeLong(fetched);
        } else {
            link.begin(MessageHeader.of(MessageKinds.DATA, 0, requestBytes));
            link.writeLong(operand);
            if (action == Action.COMPARE_SWAP) {
                link.writeLong(number);
            }
        }
    }

    @Override
    void receive(long header) {
        if (MessageHeader.length(header) != (mapped ? 0 : ownsWord ? requestBytes : Long.BYTES)
                || (mapped && !notifiesPeer)) {
            throw MessageHeader.newInvalidMessageFailure(header);
        } else if (mapped) {
            checkFetchedValue(readWord() - 1);
        } else if (ownsWord) {
            long operand = link.readLong();
            fetched = apply(word.array(), word.address(), operand, action == Action.COMPARE_SWAP ? link.readLong() : 0);
            checkFetchedValue(fetched);
        } else {
            checkFetchedValue(link.readLong());
        }
    }

    @Override
    boolean pollMemory() {
        if (!pollsMemory || ((readWord() ^ received) & mask) == 0) {
            return false;
        }
        lastNumber = received++;
        return true;
    }

    private long apply(@Nullable Object array, long address, long operand, long expected) {
        if (action == Action.SWAP) {
            return is64Bit
                    ? UnsafeApi.getAndSetLong(array, address, operand)
                    : UnsafeApi.getAndSetInt(array, address, (int) operand);
        } else if (action == Action.COMPARE_SWAP) {
            return is64Bit
                    ? UnsafeApi.compareAndExchangeLong(array, address, expected, operand)
                    : UnsafeApi.compareAndExchangeInt(array, address, (int) expected, (int) operand);
        }
        return is64Bit
                ? UnsafeApi.getAndAddLong(array, address, operand)
                : UnsafeApi.getAndAddInt(array, address, (int) operand);
    }

    private long readWord() {
        return is64Bit
                ? UnsafeApi.getLongAcquire(word.array(), word.address())
                : UnsafeApi.getIntAcquire(word.array(), word.address());
    }

    private void checkFetchedValue(long old) {
        if (((old ^ received) & mask) != 0) {
            throw newMismatchFailure(old);
        }
        lastNumber = received++;
    }

    private Failure newMismatchFailure(long old) {
        return new Failure("atomic operation " + (received + 1) + " fetched a wrong value: expected="
                + (received & mask) + ", actual=" + (old & mask));
    }

    /** Derives the count from the word. A 32-bit word may have wrapped, and a mapped one may exceed {@code peerSentCount}. */
    @Override
    long getDeliveredCount(long peerSentCount) {
        return is64Bit ? readWord() : peerSentCount + (int) (readWord() - peerSentCount);
    }

    @Override
    void verifyFinalState(long peerSentCount) {
        if (ownsWord && getDeliveredCount(peerSentCount) != peerSentCount) {
            throw new Failure("wrong final value of the atomic word: expected=" + peerSentCount + ", actual="
                    + getDeliveredCount(peerSentCount));
        }
    }
}
