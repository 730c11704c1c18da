package perftest.platform;

import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import perftest.spec.Failure;

/** An address of this machine, with its subnet and its network interface. */
public record LocalAddress(InetAddress address, int prefixBits, String device) {
    static final String LOOPBACK = "lo";
    private static final int DISCARD_PORT = 9;

    /** Returns the addresses of the interfaces that are up. */
    public static List<LocalAddress> listAll() {
        List<LocalAddress> all = new ArrayList<>();
        try {
            for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                for (InterfaceAddress bound :
                        device.isUp() ? device.getInterfaceAddresses() : List.<InterfaceAddress>of()) {
                    all.add(new LocalAddress(bound.getAddress(), bound.getNetworkPrefixLength(), device.getName()));
                }
            }
        } catch (SocketException e) {
            throw new Failure("cannot list the network interfaces", e);
        }
        return all;
    }

    public static Optional<LocalAddress> find(InetAddress address, List<LocalAddress> candidates) {
        if (address.isLoopbackAddress()) {
            return Optional.of(new LocalAddress(address, 0, LOOPBACK));
        }
        return candidates.stream()
                .filter(local -> local.address.equals(address))
                .findFirst();
    }

    /** Returns the source address that the routing table selects for {@code target}, without sending a packet. */
    public static Optional<LocalAddress> findSourceAddress(InetAddress target, List<LocalAddress> all) {
        if (find(target, all).isPresent()) {
            return Optional.of(new LocalAddress(target, 0, LOOPBACK));
        }
        try (DatagramChannel probe = DatagramChannel.open()) {
            probe.connect(new InetSocketAddress(target, DISCARD_PORT));
            return find(probe.socket().getLocalAddress(), all);
        } catch (IOException noRoute) {
            return Optional.empty();
        }
    }

    public boolean isLoopback() {
        return device.equals(LOOPBACK);
    }

    /** Returns whether {@code other} is in this address's subnet. */
    public boolean isOnLink(InetAddress other) {
        int hostBits = Byte.SIZE * address.getAddress().length - prefixBits;
        BigInteger difference = new BigInteger(1, address.getAddress()).xor(new BigInteger(1, other.getAddress()));
        return address.getClass() == other.getClass() && difference.bitLength() <= hostBits;
    }
}
