package perftest.session;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestInstance;
import perftest.spec.IoPath;
import perftest.transport.socket.SocketPaths;

/** A suite of case matrices. It runs a pairwise selection of each, and a subclass tagged {@code stress} runs the other rows. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class MatrixContract extends Contract {
    static final List<String> IO_PATHS = Stream.of(IoPath.values())
            .filter(path -> SocketPaths.getUnavailabilityReason(path).isEmpty())
            .map(path -> "--io " + path)
            .toList();

    CaseMatrix selectRows(CaseMatrix matrix) {
        return matrix.selectPairwise();
    }

    Stream<String> selectCases(CaseMatrix matrix, List<String> transports) {
        return selectRows(matrix.cross(transports).filter(Contract::isApplicable))
                .toOptions();
    }
}
