package perftest.transport;

/** The addresses of the message buffers that are in shared memory; 0 for the others. */
public record SharedBufferAddresses(long sendBuffer, long receiveBuffer, long peerSendBuffer, long peerReceiveBuffer) {
    public static final SharedBufferAddresses PRIVATE = new SharedBufferAddresses(0, 0, 0, 0);
}
