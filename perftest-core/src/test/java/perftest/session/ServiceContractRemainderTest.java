package perftest.session;

import org.junit.jupiter.api.Tag;

/** The rows of each matrix that the pairwise selection omits. */
@Tag("stress")
class ServiceContractRemainderTest extends ServiceContractTest {
    @Override
    CaseMatrix selectRows(CaseMatrix matrix) {
        return matrix.selectRemainder();
    }
}
