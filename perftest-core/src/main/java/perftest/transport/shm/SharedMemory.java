package perftest.transport.shm;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import perftest.spec.Failure;
import perftest.spec.Side;
import perftest.spec.SkipException;
import perftest.transport.ConnectionContext;
import perftest.transport.Endpoint;
import perftest.transport.LinkRequest;
import perftest.transport.Transport;

/** Connects two processes through one file, which is unlinked while still empty, so that a killed test leaks no memory. */
public final class SharedMemory implements Transport {
    /** Allocated on first use, since every process constructs this provider. */
    private static final class Zeros {
        static final ByteBuffer BUFFER = ByteBuffer.allocateDirect(256 << 10);
    }

    @Override
    public String name() {
        return "shm";
    }

    /** UCX's names for shared memory. */
    @Override
    public Set<String> aliases() {
        return Set.of("posix", "sysv", "cma", "sm", "mm");
    }

    /** The file is closed once it is mapped. */
    @Override
    public int getDescriptorsPerLink(LinkRequest request) {
        return 0;
    }

    @Override
    public void connect(LinkRequest request, ConnectionContext peer, List<Endpoint> endpoints) {
        Path path = peer.getSharedFile();
        try {
            if (peer.side() == Side.SERVER) {
                createAndMap(request, peer, path, endpoints);
            } else {
                openAndMap(request, peer, path, endpoints);
            }
        } catch (IOException e) {
            throw new Failure("cannot use the shared-memory file " + path, e);
        }
    }

    private static void createAndMap(LinkRequest request, ConnectionContext peer, Path path, List<Endpoint> endpoints)
            throws IOException {
        try (FileChannel file = FileChannel.open(
                path,
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
            SegmentPlan plan;
            try {
                plan = SegmentPlan.selectBestFit(request, path.toFile().getUsableSpace());
                peer.send(plan.ringBytes(), plan.sharesBuffers() ? 1 : 0);
                peer.receive();
            } finally {
                Files.deleteIfExists(path);
            }
            // Writing allocates the pages and can fail cleanly, whereas a page fault on a full file system raises
            // SIGBUS.
            for (long position = 0; position < plan.getFileBytes(); ) {
                int length = (int) Math.min(Zeros.BUFFER.capacity(), plan.getFileBytes() - position);
                position += file.write(Zeros.BUFFER.slice(0, length), position);
            }
            peer.send();
            mapEndpoints(plan, Side.SERVER, file, endpoints);
        }
    }

    private static void openAndMap(LinkRequest request, ConnectionContext peer, Path path, List<Endpoint> endpoints)
            throws IOException {
        long[] offer = peer.receive();
        SegmentPlan plan = offer.length == 2 ? new SegmentPlan(request, offer[0], offer[1] != 0) : null;
        if (plan == null || !plan.isValid()) {
            throw new Failure("invalid shared-memory offer from the server: " + Arrays.toString(offer));
        }
        if (!Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
            throw new SkipException("the ends share no memory: the server's file is not in " + path.getParent());
        }
        try (FileChannel file =
                FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
            if (file.size() != 0) {
                throw new FileAlreadyExistsException(path.toString());
            }
            Files.delete(path);
            peer.send();
            peer.receive();
            if (file.size() != plan.getFileBytes()) {
                throw new Failure(
                        "the server's shared memory has " + file.size() + " bytes, not " + plan.getFileBytes());
            }
            mapEndpoints(plan, Side.CLIENT, file, endpoints);
        }
    }

    private static void mapEndpoints(SegmentPlan plan, Side side, FileChannel file, List<Endpoint> endpoints)
            throws IOException {
        for (int index = 0; index < plan.request().links(); index++) {
            endpoints.add(new SegmentEndpoint(plan, side, file, index));
        }
    }
}
