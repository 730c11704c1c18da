package perftest.session;

import java.io.ByteArrayInputStream;
import java.util.List;
import perftest.control.RecordCodec;
import perftest.measure.Measurement;

/** The measurements of a trial, one for each result. Compression shrinks a histogram from about 100 KB to a few. */
sealed interface StoredTrial {
    List<Measurement> load();

    StoredTrial compress();

    record Plain(List<Measurement> parts) implements StoredTrial {
        @Override
        public List<Measurement> load() {
            return parts;
        }

        @Override
        public StoredTrial compress() {
            return new Compressed(RecordCodec.encode(this));
        }
    }

    final class Compressed implements StoredTrial {
        private final byte[] bytes;

        private Compressed(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public List<Measurement> load() {
            return RecordCodec.decode(Plain.class, new ByteArrayInputStream(bytes)).parts;
        }

        @Override
        public StoredTrial compress() {
            return this;
        }
    }
}
