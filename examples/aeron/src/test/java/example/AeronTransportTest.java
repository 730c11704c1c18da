package example;

import java.util.List;
import perftest.session.TransportContract;

class AeronTransportTest extends TransportContract {
    @Override
    protected List<String> getTransports() {
        return List.of("-x aeron-ipc", "-x aeron-udp");
    }
}
