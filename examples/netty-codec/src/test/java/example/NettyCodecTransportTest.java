package example;

import java.util.List;
import perftest.session.TransportContract;

class NettyCodecTransportTest extends TransportContract {
    @Override
    protected List<String> getTransports() {
        return List.of("-x netty-codec");
    }
}
